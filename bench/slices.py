"""Slices of the public corpora, each from a workspace of its own that is kept between runs."""

import logging
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from ideagraph.corpus import Corpus
from ideagraph.devices import choose_device
from ideagraph.loading import Choices, load
from ideagraph.slicing import pull_slice, with_words
from ideagraph.workspace import Workspace
from ideagraph_loaders.filters import Filter
from ideagraph_models.model import Resources
from ideagraph_models.slice import Slice

DOMAINS = {"nlp": "cs", "cv": "cs", "drug-reviews": "biomed", "trials": "biomed"}

logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
for package in ("ideagraph", "ideagraph_models"):
    logging.getLogger(package).setLevel(logging.INFO)


def data(path: str) -> Path:
    return Path(os.environ["IDEAGRAPH_TEST_DATA"], path)


def workspace(name: str) -> Workspace:
    return Workspace(Workspace().cache / "bench" / name)


def resources() -> Resources:
    return Resources(choose_device("auto"), Workspace().cache)


@cache
def corpus(name: str) -> Slice:
    return loaded(workspace(name), [(data(f"corpora/{name}.jsonl.xz"), Filter())], DOMAINS[name])


def loaded_corpus(name: str) -> Corpus:
    corpus(name)
    return Corpus.open(workspace(name).corpus_file)


def loaded(home: Workspace, sources: Iterable[tuple[Path, Filter]], domain: str) -> Slice:
    """The whole slice of a workspace, after loading some files. Loading again tags nothing twice."""
    try:
        for file, wanted in sources:
            load(home, [file], wanted, Choices(domain))
        with home.graph() as database:
            return with_words(database, pull_slice(database, None))
    finally:
        home.server.stop()


def markdown(title: str, table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), "")
    rows = [list(table.columns), ["---"] * table.shape[1], *cells.to_numpy().tolist()]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
