"""A user's own list of terms, found in text beside what the tagger finds."""

import csv
import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ideagraph_loaders.errors import InputError
from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.tagging.cache import Tagger
from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.textfiles import read_lines
from ideagraph_loaders.vocabulary.names import name_key, normalise

_WORD = re.compile(r"[^\W_]+[+#*]*")
_HEADERS = {"term", "terms", "name", "concept"}


def read_terms(path: Path, default_type: str) -> dict[str, str]:
    """The type of each term. A line is a term, then perhaps a tab, comma or semicolon and its type."""
    terms: dict[str, str] = {}
    for number, line in read_lines(path):
        term, kind = re.fullmatch(
            rf"(?is)(.*?)(?:\s*[\t,;]\s*\"?({'|'.join(CONCEPT_TYPES)}|type)\"?)?[\s,;]*", line
        ).groups()  # type: ignore[union-attr]
        if "\t" in term or ";" in term:
            raise InputError(
                f"{path}, line {number}: after a term must come one of {', '.join(CONCEPT_TYPES)}, or nothing."
            )
        term = next(csv.reader([term], delimiter="\t"), [""])[0].strip()
        if (kind or "").lower() == "type" or (not terms and term.lower() in _HEADERS):
            terms.clear()  # whatever stands above a header is a title
        elif name_key(term):
            terms[term] = (kind or default_type).capitalize()
    if not terms:
        raise InputError(f"{path} holds no terms.")
    return terms


class TermTagger:
    """A term is found in any spelling that grouping takes for the same name. A span equal to it takes its type."""

    def __init__(self, tagger: Tagger, terms: dict[str, str]) -> None:
        self._tagger = tagger
        self._types = {name_key(term): kind for term, kind in terms.items()}
        self._longest = max(len(normalise(term)) for term in terms) + 2
        self.name = f"{tagger.name}+terms:{hashlib.sha256(repr(sorted(terms.items())).encode()).hexdigest()[:8]}"

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        merged = []
        for text, labels in zip(texts, self._tagger.find(texts), strict=True):
            spans = {(start, end): kind for start, end, kind in (*labels, *self._matches(text))}
            merged.append(sorted((start, end, kind) for (start, end), kind in spans.items()))
        return merged

    def _matches(self, text: str) -> Iterator[Label]:
        words = list(_WORD.finditer(text))
        done = 0
        for at, word in enumerate(words):
            for last in reversed(words[at : at + self._longest] if word.start() >= done else []):
                span = text[word.start() : last.end()]
                if (kind := self._types.get(name_key(span))) and not re.search(r"[.,;:] |\n", span):
                    yield word.start(), last.end(), kind
                    done = last.end()
                    break
