"""Many names at once, as numbered words: what is asked of a word is asked once, however many names hold it."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.vocabulary.names import IN_CONTEXT, id_key, normalise

Texts: TypeAlias = pd.Series | pd.Index | pa.Array


class WordLists:
    """The words of all names stand in one row. `firsts` and `lasts` are each name's positions in it."""

    def __init__(self, names: Texts) -> None:
        lists = pc.split_pattern(as_array(names), " ")
        encoded = lists.flatten().dictionary_encode()
        self.vocabulary, self.codes = encoded.dictionary, np.asarray(encoded.indices)
        self.sizes = np.asarray(pc.list_value_length(lists), dtype=np.int64)
        self.lasts = self.sizes.cumsum() - 1
        self.firsts = self.lasts - self.sizes + 1
        # For each position, its name and how many words of that name come before it.
        self.rows = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.places = np.arange(len(self.codes)) - self.firsts[self.rows]

    def where(self, test: Callable[[str], object]) -> npt.NDArray[np.bool_]:
        """Whether the word at each position passes."""
        passed = np.array([bool(test(word)) for word in self.vocabulary.to_pylist()], dtype=bool)
        return np.asarray(passed[self.codes])

    def all(self, passed: np.ndarray) -> npt.NDArray[np.bool_]:
        """Whether every word of each name did."""
        return np.asarray(np.bincount(self.rows[~passed], minlength=len(self.sizes)) == 0)

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """For each word of the vocabulary, the weights of the names that hold it."""
        return np.bincount(self.codes, weights[self.rows], len(self.vocabulary))

    def runs(self, widest: int) -> Iterator[np.ndarray]:
        """For each width, a row of positions for every run of that many words within a name."""
        starts, left = np.arange(len(self.codes)), self.sizes[self.rows] - self.places
        for width in range(1, min(widest, self.sizes.max(initial=0)) + 1):
            starts = starts[left[starts] >= width]
            yield starts[:, None] + np.arange(width)

    def joined(self, runs: np.ndarray) -> pa.Array:
        """The words of each row of positions, with spaces."""
        words = (self.vocabulary.take(self.codes[column]) for column in runs.T)
        return pc.binary_join_element_wise(*words, pa.scalar(" ", self.vocabulary.type))

    def numbered(self, starts: np.ndarray, sizes: np.ndarray, step: int) -> np.ndarray:
        """Reading `sizes` words from `starts` by `step`, a number at each position for all that was read up to it."""
        numbers, used = np.full(len(self.codes), -1), 0
        rows, previous = np.arange(len(starts)), np.zeros(len(starts), np.int64)
        for depth in range(sizes.max(initial=0)):
            rows = rows[sizes[rows] > depth]
            positions = starts[rows] + step * depth
            previous[rows], distinct = pd.factorize(previous[rows] * len(self.vocabulary) + self.codes[positions])
            numbers[positions], used = used + previous[rows], used + len(distinct)
        return numbers


def normalise_all(names: Texts) -> pa.Array:
    """The words of `normalise` for each name, with spaces."""
    names = as_array(names)
    lists = WordLists(names)
    spelt = pa.array([" ".join(normalise(word)) for word in lists.vocabulary.to_pylist()], names.type)
    kept = np.asarray(pc.binary_length(spelt))[lists.codes] > 0
    offsets = np.append(0, kept.cumsum())[np.append(lists.firsts, len(kept))]
    words = pa.LargeListArray.from_arrays(offsets, spelt.take(lists.codes[kept]))
    joined = pc.binary_join(words, pa.scalar(" ", names.type))
    return _redone(joined, IN_CONTEXT, names, lambda name: " ".join(normalise(name)))


def id_keys(spelt: Texts) -> pa.Array:
    """The `id_key` of each."""
    spelt = as_array(spelt)
    return _redone(spelt, r"\p{Nd} \p{Nd}", spelt, id_key, pc.replace_substring(spelt, " ", ""))


def name_keys(names: Texts) -> pa.Array:
    """The `name_key` of each."""
    return id_keys(normalise_all(names))


def look_up(keys: Texts, values: pd.Series) -> np.ndarray:
    """The number that a series has for each key, or -1."""
    found = pc.index_in(as_array(keys), as_array(values.index)).fill_null(-1)
    return np.asarray(np.append(values.to_numpy(np.int64), -1)[np.asarray(found)])


def as_array(texts: Any) -> pa.Array:
    array = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())
    return (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).cast(pa.large_string())


def as_column(texts: pa.Array) -> pd.api.extensions.ExtensionArray:
    return pd.array(texts, dtype="str")


def _redone(
    spelt: pa.Array, pattern: str, names: pa.Array, redo: Callable[[str], str], usual: pa.Array | None = None
) -> pa.Array:
    """The `usual` result, except for the few names whose spelling has a pattern that needs more care."""
    special = pc.match_substring_regex(spelt, pattern)
    redone = pa.array(map(redo, names.filter(special).to_pylist()), names.type)
    return pc.replace_with_mask(spelt if usual is None else usual, special, redone)
