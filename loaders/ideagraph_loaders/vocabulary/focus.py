"""Measures how widely a concept co-occurs. A vague name turns up anywhere, so its papers share little else."""

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy import sparse

from ideagraph_loaders.vocabulary.wordlists import WordLists

# Imagined pairs of papers, twice as alike as any two, so that a concept with few papers proves little.
_PRIOR_PAIRS = 12


def measure_focus(words: WordLists, mentions: pd.DataFrame, concepts: np.ndarray, size: int) -> np.ndarray:
    """The logarithm of how much more alike a concept's papers are than any two papers.

    A paper is the TF-IDF vector of the words of its mentions. The concept's own words do not count.
    `words` are those of each name, and `concepts` has its row among the `size` concepts, or -1.
    """
    papers, all_names = int(mentions["paper"].max()) + 1, len(concepts)
    words_of = _ones(words.rows, words.codes, all_names, len(words.vocabulary))
    vectors = (_ones(mentions["paper"], mentions["name"], papers, all_names) @ words_of).sign()
    vectors = vectors * np.log((papers + 1) / (vectors.sum(axis=0) + 1)).astype(np.float32)
    vectors = sparse.csr_array(vectors / np.sqrt(vectors.power(2).sum(axis=1) + 1e-9)[:, None])

    papers_of = _ones(concepts[mentions["name"]], mentions["paper"], size, papers)
    count = papers_of.sum(axis=1)
    papers_of = sparse.diags_array((count > 1).astype(np.float32)) @ papers_of
    own = (_ones(concepts, np.arange(all_names), size, all_names) @ words_of).sign()

    # Over all pairs of papers, a word's products sum to the square of its sum less the sum of its squares.
    products = (papers_of @ vectors).power(2) - papers_of @ vectors.power(2)
    shared = np.maximum(products.sum(axis=1) - products.multiply(own).sum(axis=1), 0)
    anywhere = (np.square(vectors.sum(axis=0)) - vectors.power(2).sum(axis=0)) / max(papers * (papers - 1), 1)
    usual = np.maximum(anywhere.sum() - own @ anywhere, 1e-6)
    likeness = (shared / usual + 2 * _PRIOR_PAIRS) / (count * (count - 1) + _PRIOR_PAIRS)
    return np.asarray(np.log(np.clip(likeness, 0.5, 20)))


def _ones(rows: npt.ArrayLike, columns: npt.ArrayLike, height: int, width: int) -> sparse.csr_array:
    """A one in each of some cells. A row of -1 is left out."""
    rows, columns = np.asarray(rows), np.asarray(columns)
    kept = rows >= 0
    return sparse.csr_array((np.ones(kept.sum(), np.float32), (rows[kept], columns[kept])), (height, width)).sign()
