"""Lets commands take turns."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, Timeout

log = logging.getLogger(__name__)


@contextmanager
def holding(lock: BaseFileLock, others: str) -> Iterator[None]:
    """Hold a lock, and say whom we wait for if that takes a noticeable time. It is freed if its holder is killed."""
    try:
        lock.acquire(timeout=0.2)
    except Timeout:
        log.info("Waiting for another command that is %s.", others)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
