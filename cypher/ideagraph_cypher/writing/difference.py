"""Compares the rows that a graph holds with those that it should hold."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_COMPARED = 1_000_000


class Difference(NamedTuple):
    """Row numbers: `stale` of the held table, `changed` and `new` of the wanted one."""

    stale: np.ndarray
    changed: np.ndarray
    new: np.ndarray


def match_nodes(held: pa.Table, wanted: pa.Table) -> np.ndarray:
    """For each held row the wanted row with its id, or -1."""
    return np.asarray(pc.index_in(held["id"], wanted["id"].combine_chunks()).fill_null(-1), dtype=np.int64)


def match_links(held: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The same for links, given as `pairs`. Links that are held twice match nothing, so they are made anew."""
    if not len(wanted):
        return np.full(len(held), -1)
    order = np.argsort(wanted, kind="stable")
    rows = order[np.searchsorted(wanted[order], held).clip(max=len(order) - 1)]
    rows[wanted[rows] != held] = -1
    rows[np.bincount(rows + 1)[rows + 1] > 1] = -1
    return np.asarray(rows)


def pairs(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """One number for each two row numbers, which is negative if either is."""
    return np.asarray(starts.astype(np.int64) << 32 | ends)


def compare(held: pa.Table, wanted: pa.Table, matches: np.ndarray) -> Difference:
    """`matches` has the wanted row of each held one. The tables have only the columns that count."""
    kept = np.flatnonzero(matches >= 0)
    differs = np.zeros(len(kept), bool)
    for name in wanted.column_names:
        old, new = held[name].combine_chunks(), wanted[name].combine_chunks()
        for at in range(0, len(kept), _COMPARED):
            rows = kept[at : at + _COMPARED]
            differs[at : at + _COMPARED] |= _differ(old.take(rows), new.take(matches[rows]))
    missing = np.ones(wanted.num_rows, bool)
    missing[matches[kept]] = False
    return Difference(np.flatnonzero(matches < 0), matches[kept[differs]], np.flatnonzero(missing))


def _differ(old: pa.Array, new: pa.Array) -> np.ndarray:
    """Arrow compares no lists, and finds null neither equal nor unequal to anything."""
    if not pa.types.is_list(old.type):
        return np.array(pc.coalesce(pc.not_equal(old, new), pc.xor(old.is_null(), new.is_null())), dtype=bool)
    differs = _differ(pc.list_value_length(old), pc.list_value_length(new))
    rows = np.flatnonzero(~differs)
    old, new = old.take(rows), new.take(rows)
    differs[rows[np.asarray(pc.list_parent_indices(old))[_differ(old.flatten(), new.flatten())]]] = True
    return differs
