"""The tagger of the general domain. It needs no training: it only cuts text into runs of content words.

Which runs hold key phrases depends on the whole corpus, and is decided in `vocabulary.keyphrases`.
"""

import re
from collections.abc import Iterator, Sequence

from ideagraph_loaders.english import is_break
from ideagraph_loaders.tagging.labelled import Label

PHRASE = "Phrase"

_TOKEN = re.compile(r"[^\W_]+(?:(?:[-']|(?<=\d)\.(?=\d))[^\W_]+)*\+*|\S|\n")


class PhraseTagger:
    name = "phrases:1"

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        return [list(_runs(text)) for text in texts]


def _runs(text: str) -> Iterator[Label]:
    start = end = None
    for token in _TOKEN.finditer(f"{text}\n"):
        if token[0][0].isalnum() and not is_break(token[0]):
            start, end = token.start() if start is None else start, token.end()
        elif start is not None and end is not None:
            yield start, end, PHRASE
            start = None
