"""Makes new texts from old ones, so that a teacher can show its student more names than a corpus holds."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.tagging.labelled import Labelled

# The shares of texts that are labelled ones, of their names that are swapped, and of all words that are.
LABELLED, NAMES, WORDS = 0.3, 0.6, 0.04


class Variations:
    """The texts need no labels: the teacher reads each one afresh, whatever sense it makes."""

    def __init__(self, labelled: Sequence[Labelled], unlabelled: Sequence[str], words: Iterable[str]) -> None:
        self._labelled, self._unlabelled = labelled, unlabelled
        names = defaultdict(set)
        for document in labelled:
            for start, end, kind in document.labels:
                names[kind].add(document.text[start:end])
        self._names = {kind: sorted(forms) for kind, forms in names.items()}
        self._words = sorted(set(words).union(*names.values()))

    def draw(self, chance: random.Random) -> str:
        if chance.random() < LABELLED:
            text = self._renamed(chance.choice(self._labelled), chance)
        else:
            text = clean(chance.choice(self._unlabelled)).text
        words = text.split(" ")
        for at in chance.sample(range(len(words)), int(len(words) * chance.uniform(0, 2 * WORDS))):
            words[at] = chance.choice(self._words)
        return " ".join(words)

    def _renamed(self, document: Labelled, chance: random.Random) -> str:
        parts: list[str] = []
        swaps: dict[str, str] = {}
        done = 0
        for start, end, kind in sorted(document.labels):
            if start >= done:
                name = document.text[start:end]
                if name not in swaps:
                    swaps[name] = self._name(kind, chance) if chance.random() < NAMES else name
                parts += document.text[done:start], swaps[name]
                done = end
        return "".join(parts) + document.text[done:]

    def _name(self, kind: str, chance: random.Random) -> str:
        """Another name of the type, any word, or the start of one of these before the end of a name."""
        name = chance.choice(self._names[kind] if chance.random() < 0.6 else self._words)
        if chance.random() < 0.5:
            return name
        other = chance.choice(self._names[kind])
        if " " in other:
            return f"{re.sub(r' [^ ]*$', '', name)} {other.split(' ', 1)[1]}"
        return name[: chance.randint(2, 8)] + other[-chance.randint(3, 8) :]
