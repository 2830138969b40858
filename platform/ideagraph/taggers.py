"""Trains and scores span taggers."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ideagraph.devices import choose_device
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file
from ideagraph_loaders.records import paper_text
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.labelled import f1_scores, read_labelled, unlike
from ideagraph_loaders.tagging.records import open_tagger

UNLABELLED = 4_000


def train_tagger(
    target: Path,
    labelled: Sequence[Path],
    held_out: Sequence[Path],
    unlabelled: Sequence[Path] = (),
    *,
    device: str = "auto",
) -> None:
    """Train on labelled files. With `unlabelled` corpora a larger teacher learns first, and labels a sample of them.

    `held_out` files are never learnt from: their abstracts are dropped from that sample too.
    """
    from ideagraph_loaders.tagging.training import ALONE, STUDENT, TEACHER, teach, train_network

    device = choose_device(device)
    lessons, tests = ([one for file in files for one in read_labelled(file)] for files in (labelled, held_out))
    target.parent.mkdir(parents=True, exist_ok=True)
    if not unlabelled:
        train_network(ALONE, lessons, target, device)
        return
    tables = (read_file(file, Filter(needs_abstract=True)).records for file in unlabelled)
    texts = [paper_text(**paper) for table in tables for paper in table.select(["title", "abstract"]).to_pylist()]
    sample = [texts[at] for at in np.random.default_rng(0).permutation(len(texts))[: 2 * UNLABELLED]]
    with TemporaryDirectory() as folder:
        teacher = Path(folder, "teacher.safetensors")
        train_network(TEACHER, lessons, teacher, device)
        train_network(STUDENT, lessons, target, device, teach(teacher, unlike(sample, tests)[:UNLABELLED], device))


def score_tagger(file: Path, domain: str = "cs", tagger: str | None = None, device: str = "auto") -> dict[str, float]:
    """F1 on a labelled file for exact span and type, of a tagger as a load runs it."""
    documents = read_labelled(file)
    found = open_tagger(Settings(domain, tagger), choose_device(device)).find([one.text for one in documents])
    return f1_scores(documents, found)
