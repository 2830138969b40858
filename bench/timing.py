"""What each step of `speed.py` reports, and the clock that they share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Race:
    """One job, done by a peer and by us on the same data in one run. `target` is the ratio that we aim for."""

    job: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float
    note: str = ""


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result
