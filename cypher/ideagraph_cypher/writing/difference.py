"""Compares the rows that a graph holds with those that it should hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_cypher.writing.parts import ENDS, Graph, Links, Nodes

_COMPARED = 100_000


class Difference(NamedTuple):
    """`stale` has the `id` of nodes, or the ends of links. `changed` and `new` are rows of the wanted table.

    `columns` are those in which any row changed.
    """

    stale: pa.Table
    changed: np.ndarray
    new: np.ndarray
    columns: list[str]


def differences(held: Graph, wanted: Graph) -> Iterator[tuple[Nodes | Links, Difference]]:
    """Each part of the wanted graph, with what it takes to get there. Stale links leave out those of stale nodes."""
    matches = {}
    for old, nodes in zip(held.nodes, wanted.nodes, strict=True):
        found = pc.index_in(old.table["id"], nodes.table["id"].combine_chunks())
        matches[nodes.label] = np.asarray(found.fill_null(-1), dtype=np.int64)
        stale = old.table.select(["id"]).filter(matches[nodes.label] < 0)
        yield nodes, Difference(stale, *compare(old.table, nodes.table.drop_columns("id"), matches[nodes.label]))
    for before, links in zip(held.links, wanted.links, strict=True):
        pairs = _pairs(matches[links.start][before.table["start"]], matches[links.end][before.table["end"]])
        same = _match(pairs, _pairs(*(np.asarray(links.table[name]) for name in ENDS)))
        gone = np.unique(pairs[(same < 0) & (pairs >= 0)])
        stale = pa.table([gone >> 32, gone & 0xFFFFFFFF], list(ENDS))
        yield links, Difference(stale, *compare(before.table, links.table.select(links.keys), same))


def _pairs(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """One number for each two row numbers, which is negative if either is."""
    return np.asarray(starts.astype(np.int64) << 32 | ends)


def _match(held: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each held pair the wanted row, or -1. Links that are held twice match nothing, so they are made anew."""
    if not len(wanted):
        return np.full(len(held), -1)
    order = np.argsort(wanted, kind="stable")
    rows = order[np.searchsorted(wanted[order], held).clip(max=len(order) - 1)]
    rows[wanted[rows] != held] = -1
    rows[np.bincount(rows + 1)[rows + 1] > 1] = -1
    return np.asarray(rows)


def compare(held: pa.Table, wanted: pa.Table, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The changed and the new rows of `wanted`, and the changed columns. `matches` has each held row's, or -1."""
    kept = np.flatnonzero(matches >= 0)
    changed, columns = np.zeros(wanted.num_rows, bool), set()
    for name in wanted.column_names:
        old, new = (table.select([name]).combine_chunks()[name] for table in (held, wanted))
        for rows in np.array_split(kept, len(kept) // _COMPARED + 1):
            if (differs := _differ(old.take(rows).combine_chunks(), new.take(matches[rows]).combine_chunks())).any():
                changed[matches[rows[differs]]] = True
                columns.add(name)
    missing = np.ones(wanted.num_rows, bool)
    missing[matches[kept]] = False
    return np.flatnonzero(changed), np.flatnonzero(missing), sorted(columns)


def _differ(old: pa.Array, new: pa.Array) -> np.ndarray:
    """Arrow compares no lists, and finds null neither equal nor unequal to anything."""
    if not pa.types.is_list(old.type):
        return np.array(pc.coalesce(pc.not_equal(old, new), pc.xor(old.is_null(), new.is_null())), dtype=bool)
    differs = _differ(pc.list_value_length(old), pc.list_value_length(new))
    rows = np.flatnonzero(~differs)
    old, new = old.take(rows), new.take(rows)
    differs[rows[np.asarray(pc.list_parent_indices(old))[_differ(old.flatten(), new.flatten())]]] = True
    return differs
