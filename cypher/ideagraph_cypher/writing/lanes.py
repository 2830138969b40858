"""Cuts rows into batches, and sends several at a time so that their locks seldom meet.

Neo4j also locks a new link's neighbours in the store. After such a deadlock the driver sends the batch again, alone.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

T = TypeVar("T")

WRITERS = 2
NODE_BATCH = 5_000
LINK_BATCH = 20_000


def together(work: Callable[[np.ndarray], T], lanes: Sequence[np.ndarray], size: int) -> list[T]:
    """Do each lane's rows in batches, one batch of every lane at a time, so that Ctrl-C waits for few."""
    results: list[T] = []
    with ThreadPoolExecutor(WRITERS) as pool:
        for at in range(0, max(map(len, lanes), default=0), size):
            results += pool.map(work, [lane[at : at + size] for lane in lanes if len(lane) > at])
    return results


def spread(rows: np.ndarray) -> list[np.ndarray]:
    """Lanes for rows that each lock only what is their own."""
    return np.array_split(rows, WRITERS)


def rounds(starts: np.ndarray, ends: np.ndarray) -> Iterator[list[np.ndarray]]:
    """The positions of new links, in rounds of lanes that share no node.

    Nodes fall into classes by their id, and the classes that differ by the same bits pair off without overlap.
    """
    order = np.lexsort((ends, starts))
    if len(order) <= LINK_BATCH:
        yield [order]
        return
    first, second = starts[order] % (2 * WRITERS), ends[order] % (2 * WRITERS)
    for bits in range(2 * WRITERS):
        own = first ^ second == bits
        lanes = np.minimum(first, second)[own]
        yield [order[own][lanes == lane] for lane in np.unique(lanes)]
