"""Adding 1% more papers to nlp, tagging included, beside loading the rest into an empty workspace.

The cold load is run with its tags cached. The time of the tagger's network is added, scaled from a sample.
"""

import shutil

import numpy as np
from commands import empty_workspace, measure
from slices import data, loaded_corpus, workspace
from timing import Race, timed
from xopen import xopen

from ideagraph.corpus import Corpus
from ideagraph.deriving import derive, graph_of
from ideagraph.publishing import write_graph
from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.records import paper_text
from ideagraph_loaders.tagging.records import open_tagger

SAMPLE = 800


def tagging_seconds(corpus: Corpus) -> float:
    rows = np.linspace(0, corpus.records.num_rows - 1, SAMPLE).astype(int)
    papers = corpus.records.select(["title", "abstract"]).take(rows).to_pylist()
    texts, tagger = [clean(paper_text(**paper)).text for paper in papers], open_tagger(corpus.settings, "cpu")
    tagger.find(texts[:8])
    return timed(lambda: tagger.find(texts))[0] * corpus.records.num_rows / SAMPLE


def races() -> list[Race]:
    at_once = loaded_corpus("nlp")
    with empty_workspace() as home, xopen(data("corpora/nlp.jsonl.xz"), "rb") as file:
        tags = shutil.copy(workspace("nlp").cache / "tags.sqlite", home.cache / "tags.sqlite")
        first, more = (home.home.with_name(name) for name in ("first.jsonl", "more.jsonl"))
        lines = file.readlines()
        more.write_bytes(b"".join(lines[100::101]))
        del lines[100::101]
        first.write_bytes(b"".join(lines))
        rest = measure(home, "load", first, "--domain", "cs").seconds
        tagging = tagging_seconds(Corpus.open(home.corpus_file))
        tags.unlink()
        added = measure(home, "load", more).seconds
        graph = graph_of(derive(at_once, []))
        differing = write_graph(home, Corpus.open(home.corpus_file), graph, verify=True)
    note = f"{differing} of {graph.size:,} nodes and edges differ from one load of all"
    return [Race("1% more of nlp", f"A cold load ({tagging:.0f} s of it tagging)", rest + tagging, added, 20, note)]
