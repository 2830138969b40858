"""Sets of concepts, as the rows of an integer matrix that is padded with -1."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ideagraph_models.slice import MAX_CONCEPTS, Ints, Mask, Slice

PAD = -1
TRAINING_SIZE = 4


def pad(sets: Sequence[Sequence[int] | Ints]) -> Ints:
    matrix = np.full((len(sets), max((len(members) for members in sets), default=2)), PAD, dtype=np.int64)
    for row, members in enumerate(sets):
        matrix[row, : len(members)] = members
    return matrix


def paper_sets(slice_: Slice, year: int, among: Mask | None = None) -> Ints:
    """The distinct sets of two or more concepts that the papers of one year mention, perhaps only `among` some."""
    rows = slice_.incidence[slice_.years == year]
    members = np.split(rows.indices, rows.indptr[1:-1])
    found = {tuple(sorted((row if among is None else row[among[row]]).tolist())) for row in members}
    return pad([row for row in sorted(found) if 2 <= len(row) <= MAX_CONCEPTS])


def contained(sets: Ints, incidence: sparse.csr_array) -> Mask:
    """Whether some paper mentions every member of each set."""
    papers_of = sparse.csr_array(incidence.T)
    counts = np.pad(np.diff(papers_of.indptr), (0, 1), constant_values=np.iinfo(np.int32).max)
    rarest = sets[np.arange(len(sets)), counts[sets].argmin(axis=1)]
    found = np.zeros(len(sets), dtype=bool)
    for block in np.array_split(np.arange(len(sets)), counts[rarest].sum() // 2_000_000 + 1):
        row, paper = papers_of[rarest[block]].nonzero()
        for members in sets[block].T:
            if len(row):
                holds = (members[row] == PAD) | (incidence[paper, members[row]] > 0)
                row, paper = row[holds], paper[holds]
        found[block[row]] = True
    return found


def split_sets(sets: Ints, random: np.random.Generator) -> Ints:
    """Deal each set of more than TRAINING_SIZE concepts into random parts of even size."""
    parts = []
    for row in sets:
        members = random.permutation(row[row != PAD])
        parts += np.array_split(members, -(-len(members) // TRAINING_SIZE))
    return pad(parts)


def corrupt(sets: Ints, pool: Ints, copies: int, random: np.random.Generator) -> Ints:
    """`copies` false sets for each set, in its order: one member is replaced by a uniform draw from `pool`."""
    true = np.repeat(sets, copies, axis=0)
    drawn = random.choice(pool, len(true))
    for _ in range(100):
        if not (clash := (true == drawn[:, None]).any(axis=1)).any():
            break
        drawn[clash] = random.choice(pool, clash.sum())
    true[np.arange(len(true)), random.integers((true != PAD).sum(axis=1))] = drawn
    return true
