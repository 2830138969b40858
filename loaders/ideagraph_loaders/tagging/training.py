"""Recipes that train a tagger: on labels alone, or as the student of a larger teacher."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.fitting import Example, Schedule, evaluate, fit, labelled_examples
from ideagraph_loaders.tagging.labelled import Labelled
from ideagraph_loaders.tagging.network import SpanNetwork, save_network
from ideagraph_loaders.tagging.runtime import open_scorer
from ideagraph_loaders.tagging.windows import Encoder, windows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    encoder: str
    layers: int
    schedule: Schedule


TEACHER = Recipe("sentence-transformers/allenai-specter", 9, Schedule(5, 1e-4, pieces=330))
STUDENT = Recipe("sentence-transformers/all-MiniLM-L6-v2", 6, Schedule(2, 3e-4, pieces=800, dropout=0.0))
ALONE = Recipe(STUDENT.encoder, 6, Schedule(4, 3e-4, pieces=800))


def train_network(
    recipe: Recipe,
    labelled: Sequence[Labelled],
    validation: Sequence[Labelled],
    target: Path,
    device: str,
    taught: Sequence[Example] = (),
) -> None:
    """Train on labelled texts and on a teacher's examples, and save to `target`."""
    types = sorted({kind for document in labelled for _, _, kind in document.labels})
    torch.manual_seed(0)
    network = SpanNetwork(Card(recipe.encoder, recipe.layers, types)).to(device)
    examples = [*labelled_examples(labelled, types), *taught]
    log.info("Training %s on %d windows of text.", recipe.encoder, len(examples))
    fit(network, examples, recipe.schedule, lambda: evaluate(network, validation))
    save_network(network, target)


def teach(teacher: Path, texts: Sequence[str], device: str) -> list[Example]:
    """The teacher's probabilities for every span of unlabelled texts."""
    log.info("The teacher is reading %d unlabelled abstracts.", len(texts))
    cut = [window for text in texts for window in windows(clean(text).text)]
    encode = Encoder(Card.read(teacher).tokenizer())
    return list(zip(cut, open_scorer(teacher, device)([encode(window) for window in cut]), strict=True))
