"""Both taggers, from raw text to finished mentions, beside transformers' pipeline on MiniLM-L6."""

from functools import partial

import numpy as np
import pyarrow as pa
from corpora import DATA
from tagging import scores
from timing import Race, timed
from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file
from ideagraph_loaders.records import paper_text
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.acronyms import definitions
from ideagraph_loaders.tagging.records import open_tagger, tag_records
from ideagraph_models.text import ENCODER

PAPERS = 384
WARM_UP = ["We apply conditional random fields to named entity recognition."] * 4


def races() -> list[Race]:
    records = read_file(DATA / "corpora/cv.jsonl.xz", Filter(years=range(2000, 2017))).records
    records = records.take(np.linspace(0, records.num_rows - 1, PAPERS).astype(int))
    peer_seconds, size = _peer(records)
    peer = f"transformers' pipeline, in batches of {size}"
    found = []
    for name, target in ("fast", 10), (None, 2):
        seconds = _ours(records, name)
        f1 = ", ".join(f"{score['all']} on {test}" for test, score in scores(name).items())
        note = f"{PAPERS / seconds:.0f} papers a second; F1 {f1}"
        found.append(Race(f"{PAPERS} cv papers, {name or 'default'} tagger", peer, peer_seconds, seconds, target, note))
    return found


def _peer(records: pa.Table) -> tuple[float, int]:
    """The seconds at the best batch size, and that size."""
    texts = [paper_text(**paper) for paper in records.select(["title", "abstract"]).to_pylist()]
    # The head is untrained, and set to say "no entity" of most tokens, as a trained one does.
    model = AutoModelForTokenClassification.from_pretrained(ENCODER, id2label=dict(enumerate(["O", "B-X", "I-X"])))
    model.classifier.bias.data[0] = 0.5
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    peer = pipeline("token-classification", model, tokenizer=tokenizer, aggregation_strategy="simple", device="cpu")
    peer(WARM_UP)
    return min((timed(partial(peer, texts, batch_size=size))[0], size) for size in (1, 4, 16))


def _ours(records: pa.Table, name: str | None) -> float:
    tagger = open_tagger(Settings("cs", name), "cpu")
    tagger.find(WARM_UP)
    definitions.cache_clear()
    return timed(partial(tag_records, records, np.arange(records.num_rows), tagger))[0]
