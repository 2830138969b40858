"""Counts papers, not mentions: a paper that says a thing twice counts once."""

import numpy as np


class PerPaper:
    """Built from the number of each mention's name or concept, and its paper. `sizes` are the papers of each number."""

    def __init__(self, numbers: np.ndarray, papers: np.ndarray, count: int) -> None:
        pairs, self._pair = np.unique(papers.astype(np.int64) << 32 | numbers, return_inverse=True)
        self._numbers = pairs & 0xFFFFFFFF
        self.sizes = np.bincount(self._numbers, minlength=count)

    def count(self, flags: np.ndarray) -> np.ndarray:
        """For each number, the papers in which any of its mentions is flagged."""
        flagged = np.zeros(len(self._numbers), bool)
        flagged[self._pair[flags]] = True
        return np.bincount(self._numbers[flagged], minlength=len(self.sizes))

    def repeats(self) -> np.ndarray:
        """Whether each mention's paper has another of its number."""
        return np.asarray(np.bincount(self._pair)[self._pair] > 1)
