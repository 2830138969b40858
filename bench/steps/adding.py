"""Adding 1% more papers to nlp, tagging included, beside loading the corpus into an empty workspace."""

import shutil

from commands import empty_workspace, measure
from corpora import DATA
from timing import Race
from xopen import xopen

from ideagraph.corpus import Corpus
from ideagraph.deriving import derive, graph_of
from ideagraph.publishing import write_graph

NLP = DATA / "corpora/nlp.jsonl.xz"


def races() -> list[Race]:
    with empty_workspace() as stepwise, empty_workspace() as at_once, xopen(NLP, "rb") as file:
        first, more = (stepwise.home.with_name(name) for name in ("first.jsonl", "more.jsonl"))
        lines = file.readlines()
        more.write_bytes(b"".join(lines[100::101]))
        del lines[100::101]
        first.write_bytes(b"".join(lines))
        cold = measure(stepwise, "load", first, "--domain", "cs")
        added = measure(stepwise, "load", more)

        shutil.copy(stepwise.cache / "tags.sqlite", at_once.cache)
        measure(at_once, "load", NLP, "--domain", "cs")
        graph = graph_of(derive(Corpus.open(at_once.corpus_file), []))
        differing = write_graph(stepwise, Corpus.open(stepwise.corpus_file), graph, verify=True)
    note = f"{differing} of {graph.size:,} nodes and links differ from one load of all"
    return [Race("1% more of nlp", "A cold load of the rest", cold.seconds, added.seconds, 20, note)]
