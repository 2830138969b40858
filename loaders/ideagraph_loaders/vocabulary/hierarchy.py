"""Broader and narrower concepts, from the words of their names and from what papers give as examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ideagraph_loaders.english import NEGATIONS, PREPOSITIONS
from ideagraph_loaders.vocabulary.wordlists import WordLists, as_array, id_keys, look_up, name_keys

# How many papers must give one concept as an example of another. A file that states the link is enough alone.
LEAST_STATED = 2


def broader_links(concepts: pd.DataFrame, mentions: pd.DataFrame, owner: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Rows of concepts and of their nearest broader ones, without cycles. A vague concept is never broader."""
    rows = pd.Series(concepts.index.get_indexer(pd.Index(owner)), owner.index)
    rows = rows[(rows >= 0) & ~concepts["vague"].to_numpy()[rows]]
    names, parts = zip(*_parts(concepts), strict=True)
    narrower, broader = np.concatenate(names), look_up(id_keys(pa.concat_arrays(parts)), rows)
    narrower, broader = narrower[broader >= 0], broader[broader >= 0]
    _, cycles = connected_components(_matrix(narrower, broader, len(concepts)), connection="strong")
    apart = cycles[narrower] != cycles[broader]
    links = _matrix(narrower[apart], broader[apart], len(concepts))
    narrower, broader = _without_cycles(_stated(concepts, mentions, rows), links)
    links += _matrix(narrower, broader, len(concepts))
    far = further = links @ links
    while (further := (links @ further) > far).nnz:
        far += further
    nearest = sparse.coo_array(links > far)
    return nearest.row, nearest.col


def _matrix(narrower: np.ndarray, broader: np.ndarray, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(narrower), bool), (narrower, broader)), (size, size))


def _stated(concepts: pd.DataFrame, mentions: pd.DataFrame, rows: pd.Series) -> list[tuple[int, int]]:
    """The links that papers state, the best attested first."""
    examples = mentions[mentions["kind_of"].notna()].drop_duplicates(["paper", "group", "kind_of"])
    ends = concepts.index.get_indexer(pd.Index(examples["group"])), look_up(name_keys(examples["kind_of"]), rows)
    papers: Counter[tuple[int, int]] = Counter()
    for narrower, broader, given in zip(*(end.tolist() for end in ends), examples["vague"].notna(), strict=True):
        papers[narrower, broader] += LEAST_STATED if given else 1
    return [link for link, count in papers.most_common() if count >= LEAST_STATED and min(link) >= 0]


def _without_cycles(stated: list[tuple[int, int]], links: sparse.csr_array) -> np.ndarray:
    """The narrower and the broader ends of those that close no cycle, taken in turn."""
    added: dict[int, list[int]] = defaultdict(list)
    for narrower, broader in stated:
        above, waiting = {broader}, [broader]
        while waiting:
            row = waiting.pop()
            parents = {*links.indices[links.indptr[row] : links.indptr[row + 1]].tolist(), *added.get(row, ())}
            waiting += parents - above
            above |= parents
        if narrower not in above:
            added[narrower].append(broader)
    return np.array([(row, parent) for row in added for parent in added[row]], dtype=np.int64).reshape(-1, 2).T


def _parts(concepts: pd.DataFrame) -> Iterator[tuple[np.ndarray, pa.Array]]:
    """Rows of concepts, and the shorter names that each is a kind of, or is built from."""
    words = WordLists(concepts["words"])
    generic = (concepts["type"] == "Drug").to_numpy() & (words.sizes == 1)
    yield _stems(concepts["words"].reset_index(drop=True)[generic])

    negations, rows, places = words.where(NEGATIONS.__contains__), words.rows, words.places
    heads, breaks = words.sizes.copy(), words.where(PREPOSITIONS.__contains__) & (places > 0)
    np.minimum.at(heads, rows[breaks], places[breaks])
    negated = np.roll(negations, 1) & (places > 0)
    # One word counts only as the head: "attention" in self-attention, but not in attention deficit.
    alone = (places + 1 == heads[rows]) | np.roll(words.where("based".__eq__) & (places > 0), -1)
    for runs in words.runs(words.sizes.max()):
        starts = runs[:, 0]
        runs = runs[~negated[starts] & ~generic[rows[starts]] & (alone[starts] | (runs.shape[1] > 1))]
        yield rows[runs[:, 0]], words.joined(runs)
    inner = np.flatnonzero((places > 0) & (places < heads[rows] - 1) & ~negations)
    for size in np.unique(heads[rows[inner]]):
        left_out = inner[heads[rows[inner]] == size]
        runs = words.firsts[rows[left_out], None] + np.arange(size - 1)
        yield rows[left_out], words.joined(runs + (runs >= left_out[:, None]))


def _stems(drugs: pd.Series) -> tuple[np.ndarray, pa.Array]:
    """A generic name ends in its class's stem, or in the drug that it derives from: sumatriptan, desloratadine."""
    stems = [(row, drug[at:]) for row, drug in drugs.items() for at in range(2, len(drug) - 5)]
    return np.array([row for row, _ in stems], dtype=np.int64), as_array([stem for _, stem in stems])
