"""Cuts text into words, sentences and windows, and lists the spans that could be mentions.

None of this depends on an encoder's vocabulary, so a teacher and its student score the same spans.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import numpy.typing as npt
from tokenizers import Tokenizer

Ints = npt.NDArray[np.int64]
Flags = npt.NDArray[np.bool_]

WINDOW_WORDS = 110
MAX_SPAN_WORDS = 14
MAX_PIECES = 510
SHAPES = 4

WORD = re.compile(r"[^\W_]+|\S")
_SENTENCE_END = re.compile(
    r"[\n.!?](?:(?<=\n)|(?!\n)(?<!\b[A-Za-z]\.[a-z]\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bcf\.)\s+(?=[A-Z0-9(\"“]))"
)
# Every span that a window could hold, by its first word and then by its last.
_FIRST, _WIDTH = np.divmod(np.arange(WINDOW_WORDS * MAX_SPAN_WORDS), MAX_SPAN_WORDS)
_LAST = _FIRST + _WIDTH


@dataclass(frozen=True)
class Window:
    """Whole sentences that the encoder reads together, and their candidate spans."""

    words: list[str]
    shapes: Ints
    starts: list[int]
    ends: list[int]
    first: Ints
    last: Ints


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. A line break always ends one."""
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [(start, end) for start, end in itertools.pairwise(cuts) if start < end]


def windows(text: str) -> Iterator[Window]:
    """Cover text of any length with windows of at most WINDOW_WORDS words."""
    held: list[list[re.Match[str]]] = []
    for start, end in sentences(text):
        words = list(WORD.finditer(text, start, end))
        for at in range(0, len(words), WINDOW_WORDS):
            run = words[at : at + WINDOW_WORDS]
            if sum(map(len, held)) + len(run) > WINDOW_WORDS:
                yield _window(held)
                held = []
            held.append(run)
    if held:
        yield _window(held)


def _window(runs: list[list[re.Match[str]]]) -> Window:
    matches = list(itertools.chain.from_iterable(runs))
    words = list(map(re.Match.group, matches))
    sentence = np.arange(len(runs)).repeat([len(run) for run in runs])
    opens, closes, *case = np.frombuffer(b"".join(map(_traits, words)), bool).reshape(len(words), -1).T
    inside = len(words) > _LAST
    first, last = _FIRST[inside], _LAST[inside]
    keep = opens[first] & closes[last] & (sentence[first] == sentence[last])
    starts, ends = list(map(re.Match.start, matches)), list(map(re.Match.end, matches))
    return Window(words, _shapes(sentence, *case), starts, ends, first[keep], last[keep])


@lru_cache(maxsize=200_000)
def _traits(word: str) -> bytes:
    """Whether a word can open a span and close one, then the arguments of `_shapes`."""
    edges = word[0].isalnum() or word in "([", word[0].isalnum() or word in ")]+*'"
    long = len(word) > 3 and word.isalpha()
    return bytes((*edges, long, word[0].isupper(), word[1:] != word[1:].lower(), word.isupper()))


def _shapes(sentence: Ints, long: Flags, capital: Flags, inner_capital: Flags, upper: Flags) -> Ints:
    """Give back the letter case that an uncased encoder loses, unless it is only a title's style."""
    longs, capitals, uppers = (np.bincount(sentence, flags) for flags in (long, long & capital, long & upper))
    named = capital & (capitals <= 0.7 * longs)[sentence]
    named[0] = False
    named[1:] &= sentence[1:] == sentence[:-1]
    shapes: Ints = np.where(inner_capital, 2 - upper, 3 * named) * ((longs <= 2) | (uppers < longs))[sentence]
    return shapes


class Encoder:
    """Turns a window into the integer inputs of `SpanNetwork`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._open, self._close = tokenizer.encode("").ids
        unknown = [tokenizer.token_to_id("[UNK]")]
        self._pieces = lru_cache(maxsize=200_000)(
            lambda word: tokenizer.encode(word, add_special_tokens=False).ids or unknown
        )

    def __call__(self, window: Window) -> dict[str, Ints]:
        pieces = list(map(self._pieces, window.words))
        if sum(map(len, pieces)) > MAX_PIECES:
            pieces = [word[: MAX_PIECES // len(pieces)] for word in pieces]
        sizes = np.fromiter(map(len, pieces), np.int64)
        ends = sizes.cumsum()
        ids = np.fromiter(itertools.chain([self._open], *pieces, [self._close]), np.int64)
        shapes = np.zeros_like(ids)
        shapes[1:-1] = window.shapes.repeat(sizes)
        return {
            "ids": ids[None],
            "shapes": shapes[None],
            "first": (ends - sizes + 1)[window.first],
            "last": ends[window.last],
            "width": window.last - window.first,
        }
