"""Sets of concepts, as the rows of an integer matrix that is padded with -1."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy import sparse

from ideagraph_models.products import CELLS, runs
from ideagraph_models.slice import MAX_CONCEPTS, Ints, Mask, Slice

PAD = -1
TRAINING_SIZE = 4
# Making bits of a concept's papers costs as much as looking through them for so many sets, and so many looks besides.
_SETS_FOR_BITS, _LOOKS_FOR_BITS = 15, 30_000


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


def contained(sets: Ints, incidence: sparse.csr_array, papers_of: sparse.csr_array | None = None) -> Mask:
    """Whether some paper mentions every member of each set. `papers_of` is the incidence turned, if it is at hand.

    Only the papers of a set's rarest member are looked at. Many sets that have one in common go through them together.
    """
    papers_of = incidence.T.tocsr() if papers_of is None else papers_of
    counts = np.pad(np.diff(papers_of.indptr), (0, 1), constant_values=np.iinfo(np.int32).max)
    rarest = sets[np.arange(len(sets)), counts[sets].argmin(axis=1)]
    sets, found = np.where(sets == PAD, rarest[:, None], sets), np.zeros(len(sets), dtype=bool)
    sharing = np.bincount(rarest, minlength=len(counts))
    is_shared = (sharing - _SETS_FOR_BITS) * counts > _LOOKS_FOR_BITS
    order, ends = np.argsort(rarest), np.cumsum(sharing)
    for concept in np.flatnonzero(is_shared):
        rows = order[ends[concept] - sharing[concept] : ends[concept]]
        papers = papers_of.indices[papers_of.indptr[concept] : papers_of.indptr[concept + 1]]
        found[rows] = _in_any(sets[rows], incidence[papers])
    rest = np.flatnonzero(~is_shared[rarest])
    found[rest] = _among_papers(sets[rest], incidence, papers_of, rarest[rest])
    return found


def _among_papers(sets: Ints, incidence: sparse.csr_array, papers_of: sparse.csr_array, rarest: Ints) -> Mask:
    """A word with a bit for each concept, modulo 64, rules out most papers before their rows are looked at."""
    words, filled = np.zeros(incidence.shape[0], np.int64), np.flatnonzero(np.diff(incidence.indptr))
    words[filled] = np.bitwise_or.reduceat(np.int64(1) << (incidence.indices & 63), incidence.indptr[filled])
    wanted, found = np.bitwise_or.reduce(np.int64(1) << (sets & 63), axis=1), np.zeros(len(sets), bool)
    for run in runs(np.diff(papers_of.indptr)[rarest], CELLS // 4):
        papers = papers_of[rarest[run]]
        likely = np.flatnonzero(np.repeat(wanted[run], np.diff(papers.indptr)) & ~words.take(papers.indices) == 0)
        row, paper = run.start + np.searchsorted(papers.indptr, likely, "right") - 1, papers.indices[likely]
        for members in sets.T:
            if len(row):
                holds = incidence[paper, members[row]] > 0
                row, paper = row[holds], paper[holds]
        found[row] = True
    return found


def _in_any(sets: Ints, papers: sparse.csr_array) -> Mask:
    """Each member becomes a row of bits, with one for each of a few papers."""
    members, places = np.unique(sets, return_inverse=True)
    mentions, table = papers[:, members].tocoo(), np.zeros((len(members), papers.shape[0]), bool)
    table[mentions.col, mentions.row] = True
    bits = np.packbits(table, axis=1)
    return np.asarray(reduce(np.bitwise_and, (bits[column] for column in places.T)).any(axis=1))


def split_sets(sets: Ints, random: np.random.Generator) -> Ints:
    """Deal each set of more than TRAINING_SIZE concepts into random parts of even size."""
    sizes = (sets != PAD).sum(axis=1)
    counts = -(-sizes // TRAINING_SIZE)
    shuffled = np.take_along_axis(sets, np.argsort(random.random(sets.shape) + (sets == PAD), axis=1), axis=1)
    row, place = np.nonzero(shuffled != PAD)
    column, part = np.divmod(place, counts[row])
    parts = np.full((counts.sum(), column.max(initial=1) + 1), PAD)
    parts[(np.cumsum(counts) - counts)[row] + part, column] = shuffled[row, place]
    return parts


def by_size(sets: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For each size, the row numbers of its sets and their members without padding."""
    sizes = (sets != PAD).sum(axis=1)
    for size in np.flatnonzero(np.bincount(sizes)):
        rows = np.flatnonzero(sizes == size)
        yield rows, sets[rows][sets[rows] != PAD].reshape(-1, size)


def member_pairs(sets: Ints) -> tuple[Ints, Ints, Ints]:
    """The pairs within some sets, and for each use of one its set's row and its own. Larger sets share their pairs."""
    if sets.shape[1] == 2:
        return sets, np.arange(len(sets)), np.arange(len(sets))
    owners, ends = [], []
    for rows, members in by_size(sets):
        first, second = np.triu_indices(members.shape[1], 1)
        owners.append(np.repeat(rows, len(first)))
        ends.append(np.column_stack([members[:, first].ravel(), members[:, second].ravel()]))
    both = np.concatenate(ends)
    pair, codes = pd.factorize(both.min(axis=1) << 32 | both.max(axis=1))
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF]), np.concatenate(owners), pair


def set_keys(sets: Ints) -> Ints:
    """A 64-bit hash of each unpadded set, whatever its members' order."""
    return np.asarray(pd.util.hash_array(sets.ravel() + 1).reshape(sets.shape).sum(axis=1).view(np.int64))


def distinct(sets: Ints) -> Ints:
    """Unpadded sets, each once and with its members sorted."""
    return np.sort(sets[~pd.Index(set_keys(sets)).duplicated()], axis=1)


def subsets(incidence: sparse.csr_array, size: int, most: int, random: np.random.Generator) -> tuple[Ints, float]:
    """The distinct sets of a size within the papers, and the share that was drawn if they hold more than `most`."""
    lengths = np.diff(incidence.indptr)
    counts = {length: comb(length, size) for length in np.unique(lengths).tolist() if size <= length <= MAX_CONCEPTS}
    share = min(1, most / max(sum(count * int((lengths == length).sum()) for length, count in counts.items()), 1))
    found = [np.zeros((0, size), np.int64)]
    for length, count in counts.items():
        members = incidence[lengths == length].indices.reshape(-1, length).astype(np.int64)
        if share == 1:
            found.append(members[:, list(combinations(range(length), size))].reshape(-1, size))
        else:
            drawn = members[random.integers(len(members), size=random.poisson(share * count * len(members)))]
            found.append(random.permuted(drawn, axis=1)[:, :size])
    return distinct(np.concatenate(found)), share


def stack(parts: Sequence[Ints]) -> Ints:
    """Padded sets of several widths, as one array."""
    width = max(part.shape[1] for part in parts)
    return np.concatenate([np.pad(part, [(0, 0), (0, width - part.shape[1])], constant_values=PAD) for part in parts])
