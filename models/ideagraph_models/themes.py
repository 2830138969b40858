"""Groups concepts that a reader would take for much the same thing: synonyms that grouping left apart, and variants.

Two concepts are alike if their names nearly agree, if one name ends in the other, or if one concept seldom appears
without the other. Less agreement will do if one is a kind of the other, or if they keep the same company. Each
concept joins the most popular one that it is like, so likeness does not chain.
"""

import re

import numpy as np
from scipy import sparse

from ideagraph_models.eligibility import Vectors
from ideagraph_models.products import blocks, crossed, dense
from ideagraph_models.slice import Ints, Mask, Slice

# The cosine of two names' text vectors that suffices alone, for relatives, and with the same company.
SAME_NAME = 0.72
RELATED_NAME = 0.58
KINDRED_NAME = 0.4
# The cosine of what each shares more papers with than chance would have it.
SAME_COMPANY = 0.3
# The share of the rarer one's papers that mention the other.
INSEPARABLE = 0.35
_UNSEEN_PAPERS = 3
_SHORTEST_ENDING = 4


def themes(slice_: Slice, concepts: Ints, vectors: Vectors) -> dict[int, int]:
    """For each of some concepts, the one that stands for its theme."""
    concepts = np.unique(concepts)
    concepts = concepts[np.argsort(-slice_.popularity()[concepts], kind="stable")]
    likeness, places = _Likeness(slice_, concepts, vectors), np.arange(len(concepts))
    leader = places.copy()
    for rows in blocks(len(concepts), len(concepts)):
        for row, alike in zip(rows, likeness(rows), strict=True):
            leader[row] = np.argmax((alike | (places == row)) & (leader == places))
    return dict(zip(concepts.tolist(), concepts[leader].tolist(), strict=True))


class _Likeness:
    """A concept is known here by its place among the chosen ones."""

    def __init__(self, slice_: Slice, concepts: Ints, vectors: Vectors) -> None:
        names, shared = slice_.names(concepts), slice_.co_occurrence(1, concepts)
        self._vectors, self._company = vectors(names), _company(slice_, shared, concepts)
        self._letters = np.array(["".join(filter(str.isalnum, name.casefold())).removesuffix("s") for name in names])
        self._stems = np.array([re.sub("(e|ing)$", "", letters) for letters in self._letters])
        self._shared, self._counts = shared[:, concepts], slice_.counts[concepts] + _UNSEEN_PAPERS
        lineage = slice_.ancestors[concepts][:, concepts]
        self._lineage, self._is_problem = sparse.csr_array(lineage + lineage.T), slice_.is_problem[concepts]

    def __call__(self, rows: Ints) -> Mask:
        cosines = self._vectors[rows] @ self._vectors.T
        related = (dense(self._lineage[rows]) > 0) & (cosines > RELATED_NAME)
        kindred = crossed(self._company[rows], self._company) > SAME_COMPANY
        inseparable = dense(self._shared[rows]) > INSEPARABLE * np.minimum.outer(self._counts[rows], self._counts)
        ours, theirs = self._letters[rows, None], self._letters
        is_long = np.minimum(np.strings.str_len(ours), np.strings.str_len(theirs)) >= _SHORTEST_ENDING
        variant = is_long & (np.strings.endswith(ours, theirs) | np.strings.endswith(theirs, ours))
        variant |= is_long & (self._stems[rows, None] == self._stems)
        alike = (cosines > SAME_NAME) | related | inseparable | kindred & (cosines > KINDRED_NAME) | variant
        return np.asarray(alike & (self._is_problem[rows, None] == self._is_problem))


def _company(slice_: Slice, shared: sparse.csr_array, concepts: Ints) -> sparse.csr_array:
    """Unit rows of positive pointwise mutual information, in which one shared paper counts for little."""
    others = (np.diff(slice_.incidence.indptr) - 1).astype(np.float32)
    totals, rows = slice_.linking(slice_.papers_of, 1) @ others, sparse.coo_array(shared)
    expected = totals[concepts][rows.row] * totals[rows.col] / max(totals.sum(), 1)
    found = sparse.csr_array((np.log(np.maximum(rows.data / (expected + 0.7), 1)), rows.coords), rows.shape)
    return sparse.csr_array(sparse.diags_array(np.maximum((found * found).sum(axis=1), 1e-12) ** -0.5) @ found)
