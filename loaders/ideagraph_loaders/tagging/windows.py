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

WINDOW_WORDS = 110
MAX_SPAN_WORDS = 14
MAX_PIECES = 510
SHAPES = 4

WORD = re.compile(r"[^\W_]+|\S")
_SENTENCE_END = re.compile(r"\n|(?<!\b[A-Za-z]\.[a-z]\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bcf\.)(?<=[.!?])\s+(?=[A-Z0-9(\"“])")


@dataclass(frozen=True)
class Window:
    """Whole sentences that the encoder reads together, and their candidate spans."""

    words: list[str]
    shapes: list[int]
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
    matches = [match for run in runs for match in run]
    words = [match.group() for match in matches]
    sentence = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    opens = np.array([word[0].isalnum() or word in "([" for word in words])
    closes = np.array([word[0].isalnum() or word in ")]+*'" for word in words])
    first, width = np.divmod(np.arange(len(words) * MAX_SPAN_WORDS), MAX_SPAN_WORDS)
    inside = first + width < len(words)
    first, last = first[inside], (first + width)[inside]
    keep = opens[first] & closes[last] & (sentence[first] == sentence[last])
    shapes = [shape for run in runs for shape in _shapes([match.group() for match in run])]
    starts, ends = [match.start() for match in matches], [match.end() for match in matches]
    return Window(words, shapes, starts, ends, first[keep], last[keep])


def _shapes(words: list[str]) -> list[int]:
    """Give back the letter case that an uncased encoder loses, unless it is only a title's style."""
    long = [word for word in words if len(word) > 3 and word.isalpha()]
    if len(long) > 2 and all(word.isupper() for word in long):
        return [0] * len(words)
    title_case = sum(word[0].isupper() for word in long) > 0.7 * len(long)

    def shape(at: int, word: str) -> int:
        if word[1:] != word[1:].lower():
            return 1 if word.isupper() else 2
        return 3 if word[0].isupper() and at > 0 and not title_case else 0

    return [shape(at, word) for at, word in enumerate(words)]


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
        pieces = [self._pieces(word) for word in window.words]
        if sum(map(len, pieces)) > MAX_PIECES:
            pieces = [word[: MAX_PIECES // len(pieces)] for word in pieces]
        sizes = np.array([len(word) for word in pieces])
        ends = np.cumsum(sizes)
        return {
            "ids": np.array([[self._open, *(piece for word in pieces for piece in word), self._close]]),
            "shapes": np.pad(np.repeat(window.shapes, sizes), 1)[None],
            "first": (ends - sizes + 1)[window.first],
            "last": ends[window.last],
            "width": window.last - window.first,
        }
