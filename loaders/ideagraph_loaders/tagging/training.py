"""Recipes that train a tagger: on labels alone, or as the student of a teacher."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.tagging.cache import Tagger
from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.distilling import Size, distil
from ideagraph_loaders.tagging.fitting import Example, Schedule, evaluate, fit, labelled_examples
from ideagraph_loaders.tagging.labelled import Labelled
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.spans import SpanTagger
from ideagraph_loaders.tagging.tuned import TunedNetwork
from ideagraph_loaders.tagging.variations import Variations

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
    device: str,
    taught: Sequence[Example] = (),
) -> TunedNetwork:
    """Train on labelled texts and on a teacher's examples."""
    types = _types(labelled)
    torch.manual_seed(0)
    network = TunedNetwork(Card(recipe.encoder, recipe.layers, types)).to(device)
    examples = [*labelled_examples(labelled, types), *taught]
    log.info("Training %s on %d windows of text.", recipe.encoder, len(examples))
    fit(network, examples, recipe.schedule, lambda: evaluate(network, validation))
    return network


def train_small(
    labelled: Sequence[Labelled],
    validation: Sequence[Labelled],
    texts: Sequence[str],
    teacher: Tagger,
    size: Size,
    device: str,
) -> SpanNetwork:
    """Train a small network on labelled texts, and on what a teacher finds in the unlabelled `texts`."""
    log.info("Training a small network on %d labelled and %d unlabelled abstracts.", len(labelled), len(texts))
    source = TunedNetwork(Card(TEACHER.encoder, 0, _types(labelled)))  # its pieces suit scientific text
    lessons = Variations(labelled, texts, teacher)
    return distil(source, lessons, size, device, lambda student: evaluate(student, validation))


def teach(teacher: Path, texts: Sequence[str], device: str) -> list[Example]:
    """The teacher's probabilities for every span of unlabelled texts."""
    log.info("The teacher is reading %d unlabelled abstracts.", len(texts))
    scored = SpanTagger(teacher, device).score([clean(text).text for text in texts])
    return [example for text in scored for example in text]


def _types(labelled: Sequence[Labelled]) -> list[str]:
    return sorted({kind for document in labelled for _, _, kind in document.labels})
