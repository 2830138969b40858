"""Trains and scores span taggers."""

import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ideagraph.devices import choose_device
from ideagraph.errors import UsageError
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file
from ideagraph_loaders.records import paper_text
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.labelled import Labelled, f1_scores, read_labelled, unlike
from ideagraph_loaders.tagging.records import open_tagger

UNLABELLED = 4_000


def train_tagger(
    target: Path,
    labelled: Sequence[Path],
    *,
    validation: Path | None = None,
    held_out: Sequence[Path] = (),
    unlabelled: Sequence[Path] = (),
    teacher: Path | None = None,
    layers: int = 4,
    steps: int = 7_000,
    device: str = "auto",
) -> None:
    """Train on labelled files, of which the last tenth validates unless a file is given for that.

    With `unlabelled` corpora a larger teacher learns first, and labels a sample of them for the
    tagger. Given a trained `teacher`, a small network of so many `layers` learns from it instead, for `steps`.
    Abstracts that are also in the validation or `held_out` files stay out.
    """
    if teacher and not unlabelled:
        raise UsageError("A teacher needs a corpus to label. Name one with --unlabelled.")
    from ideagraph_loaders.tagging.distilling import Size
    from ideagraph_loaders.tagging.network import SpanNetwork
    from ideagraph_loaders.tagging.training import ALONE, STUDENT, TEACHER, teach, train_network, train_small
    from ideagraph_loaders.tagging.weights import save_network

    device = choose_device(device)
    lessons, tests = ([one for file in files for one in read_labelled(file)] for files in (labelled, held_out))
    cut = len(lessons) - len(lessons) // 10
    lessons, checks = (lessons, read_labelled(validation)) if validation else (lessons[:cut], lessons[cut:])
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        if not unlabelled:
            network: SpanNetwork = train_network(ALONE, lessons, checks, device)
        elif teacher:
            tagger = open_tagger(Settings(tagger=str(teacher)), device, Path(folder, "tags.sqlite"))
            texts = _abstracts(unlabelled, checks + tests)
            network = train_small(lessons, checks, texts, tagger, Size(layers, steps), device)
        else:
            sample = _abstracts(unlabelled, checks + tests, 2 * UNLABELLED)[:UNLABELLED]
            larger = Path(folder, "teacher.safetensors")
            save_network(train_network(TEACHER, lessons, checks, device), larger)
            network = train_network(STUDENT, lessons, checks, device, teach(larger, sample, device))
    save_network(network, target)


def _abstracts(corpora: Sequence[Path], held_out: Sequence[Labelled], most: int | None = None) -> list[str]:
    tables = (read_file(file, Filter(needs_abstract=True)).records for file in corpora)
    texts = [paper_text(**paper) for table in tables for paper in table.select(["title", "abstract"]).to_pylist()]
    random.Random(0).shuffle(texts)
    if not (kept := unlike(texts[:most], held_out)):
        raise UsageError(f"{', '.join(map(str, corpora))}: no abstract here is outside the labelled files.")
    return kept


def score_tagger(file: Path, domain: str = "cs", tagger: str | None = None, device: str = "auto") -> dict[str, float]:
    """F1 on a labelled file for exact span and type, of a tagger as a load runs it."""
    documents = read_labelled(file)
    found = open_tagger(Settings(domain, tagger), choose_device(device)).find([one.text for one in documents])
    return f1_scores(documents, found)
