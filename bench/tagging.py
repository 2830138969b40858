"""The shipped taggers' F1, and tagging speed beside transformers' pipeline on the same encoder and papers."""

import time
from collections.abc import Callable

import numpy as np
from corpora import DATA
from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from ideagraph.taggers import score_tagger
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file
from ideagraph_loaders.records import paper_text
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.records import open_tagger, tag_records
from ideagraph_models.text import ENCODER

PAPERS = 256


def rate(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(PAPERS / (time.perf_counter() - started), 1)


print("SciERC", score_tagger(DATA / "entities/scierc/test.json", "cs", device="cpu"))
print("BC5CDR", score_tagger(DATA / "entities/bc5cdr/CDR_TestSet.PubTator.txt", "biomed", device="cpu"))

records = read_file(DATA / "corpora/cv.jsonl.xz", Filter(years=range(2000, 2017))).records
records = records.take(np.linspace(0, records.num_rows - 1, PAPERS).astype(int))
texts = [paper_text(**paper) for paper in records.select(["title", "abstract"]).to_pylist()]

# The peer's head is untrained, and set to say "no entity" of most tokens, as a trained one does.
model = AutoModelForTokenClassification.from_pretrained(ENCODER, id2label=dict(enumerate(["O", "B-X", "I-X"])))
model.classifier.bias.data[0] = 0.5
peer = pipeline(
    "token-classification",
    model,
    tokenizer=AutoTokenizer.from_pretrained(ENCODER),
    aggregation_strategy="simple",
    device="cpu",
)
tagger = open_tagger(Settings("cs"), "cpu")
peer(texts[:4])
tagger.find(texts[:4])

rates = {size: rate(lambda size=size: peer(texts, batch_size=size)) for size in (1, 4, 16)}
ours = rate(lambda: tag_records(records, np.arange(PAPERS), tagger))
print(f"Papers a second: pipeline by batch size {rates}, ours {ours}: {ours / max(rates.values()):.2f} times")
