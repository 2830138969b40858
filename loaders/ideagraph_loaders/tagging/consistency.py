"""Makes the tags of one text agree with each other. A network reads a window at a time, and cannot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ideagraph_loaders.tagging.acronyms import definitions
from ideagraph_loaders.tagging.cache import Tagger
from ideagraph_loaders.tagging.labelled import Label


class ConsistentTagger:
    """A name has one type throughout a text, and an acronym that of its long form, or none if that has none."""

    def __init__(self, tagger: Tagger) -> None:
        self.name, self._tagger = tagger.name, tagger

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        return [_consistent(text, labels) for text, labels in zip(texts, self._tagger.find(texts), strict=True)]


def _consistent(text: str, labels: list[Label]) -> list[Label]:
    votes: dict[str, list[str]] = defaultdict(list)
    for start, end, kind in labels:
        votes[text[start:end]].append(kind)
    types: dict[str, str | None] = {form: max(dict.fromkeys(cast), key=cast.count) for form, cast in votes.items()}
    for short, definition in definitions(text).items():
        last = definition.long_at[1]
        kinds = (kind for start, end, kind in labels if start < last <= end)
        types[short] = types[definition.short] = next(kinds, None)

    repeats = (span for form in sorted(types, key=len, reverse=True) for span in _occurrences(text, form))
    taken = bytearray(len(text))
    kept = []
    for start, end in (*(label[:2] for label in labels), *repeats):
        if (agreed := types[text[start:end]]) and 1 not in taken[start:end]:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, agreed))
    return sorted(kept)


def _occurrences(text: str, form: str) -> Iterator[tuple[int, int]]:
    start = text.find(form) if len(form) > 1 else -1
    while start >= 0:
        end = start + len(form)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(form, end)
