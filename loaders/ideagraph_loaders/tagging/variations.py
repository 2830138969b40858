"""Draws lessons for a small network: labelled texts and those that a teacher labels, with some names swapped."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.tagging.cache import Tagger
from ideagraph_loaders.tagging.labelled import Label, Labelled

# A labelled text is drawn this many times as often as an unlabelled one, but they are at most half of all.
LABELLED = 7
# The share of names that are swapped in a labelled text, and in an unlabelled one.
SWAPS = 0.4, 0.15


class Variations:
    """A name is swapped for any other of its type, so that rare names are seen as often as common ones."""

    def __init__(self, labelled: Sequence[Labelled], unlabelled: Sequence[str], teacher: Tagger) -> None:
        self._labelled, self._unlabelled, self._teacher = labelled, cycle(unlabelled), teacher
        self._share = min(LABELLED * len(labelled) / (LABELLED * len(labelled) + len(unlabelled)), 0.5)
        self._chance = random.Random(0)
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        self._learn_names(labelled)

    def draw(self, count: int) -> list[Labelled]:
        """The teacher's mentions count only where the labelled texts have their type."""
        known = self._chance.choices(self._labelled, k=round(count * self._share))
        texts = [clean(text).text for text in islice(self._unlabelled, count - len(known))]
        taught = [
            Labelled(text, [label for label in labels if label[2] in self._names], [])
            for text, labels in zip(texts, self._teacher.find(texts), strict=True)
        ]
        self._learn_names(taught)
        names = {kind: list(forms) for kind, forms in self._names.items()}
        groups = zip((known, taught), SWAPS, strict=True)
        return [self._renamed(document, share, names) for documents, share in groups for document in documents]

    def _learn_names(self, documents: Iterable[Labelled]) -> None:
        for document in documents:
            for start, end, kind in document.labels:
                self._names[kind][document.text[start:end]] = None

    def _renamed(self, document: Labelled, share: float, names: dict[str, list[str]]) -> Labelled:
        text, done = "", 0
        labels: list[Label] = []
        for start, end, kind in sorted(document.labels, key=lambda label: (label[0], -label[1])):
            if start >= done:
                name = self._chance.choice(names[kind]) if self._chance.random() < share else document.text[start:end]
                text += document.text[done:start] + name
                labels.append((len(text) - len(name), len(text), kind))
                done = end
        return Labelled(text + document.text[done:], labels, [])
