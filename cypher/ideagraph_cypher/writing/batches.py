"""Sends batches of rows side by side, so that Neo4j works on one while the next is packed."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from operator import call
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ideagraph_cypher.connection import Database, Row, Run

T = TypeVar("T")
Jobs = list[Callable[[], T]]

WRITERS = 2
NODE_BATCH = 5_000
LINK_BATCH = 10_000
# Many times as long as a commit takes.
PATIENCE = 10


def batches(work: Callable[[np.ndarray], T], rows: np.ndarray, size: int) -> Jobs[T]:
    return [partial(work, rows[at : at + size]) for at in range(0, len(rows), size)]


def together(jobs: Jobs[T]) -> list[T]:
    """Their results, in order. A failure or Ctrl-C cancels the jobs that have not begun."""
    with ThreadPoolExecutor(WRITERS) as pool:
        return list(pool.map(call, jobs))


def in_turns(database: Database) -> Run:
    """For writes that run side by side and commit one at a time.

    Neo4j takes shared locks as it makes links, and exclusive ones on their ends and neighbours only as it commits.
    So two commits would deadlock, where a query and a commit do not. If a server locks sooner, a commit may wait for
    one that waits for its turn. That one goes ahead in the end, and the driver sends again whichever of them loses.
    """
    lock = Lock()

    def write(name: str, /, **parameters: Any) -> list[Row]:
        def work(run: Run) -> list[Row]:
            turn.close()
            rows = run(name, **parameters)
            if lock.acquire(timeout=PATIENCE):
                turn.callback(lock.release)
            return rows

        with ExitStack() as turn:
            return database.transaction(work, write=True)

    return write
