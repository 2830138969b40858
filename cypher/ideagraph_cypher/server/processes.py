"""Finds and ends the Java processes of one folder, whoever started them and whatever was noted of them."""

import time
from contextlib import suppress
from pathlib import Path

import psutil


def find(folder: Path, argument: str) -> list[psutil.Process]:
    """The processes that work in `folder` and have that argument."""
    return [process for process in map(_process, psutil.pids()) if process and _matches(process, folder, argument)]


def is_running(pid: int, folder: Path, argument: str) -> bool:
    """A process that only inherited the id does not work in that folder."""
    return bool((process := _process(pid)) and _matches(process, folder, argument))


def end(process: psutil.Process, patience: float) -> None:
    """Ask it to stop, kill it after `patience` seconds, and return once its files are closed."""
    deadline = time.monotonic() + patience
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        # Nobody may ever reap an orphan, and its other threads can outlive the first.
        while process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)


def _process(pid: int) -> psutil.Process | None:
    with suppress(psutil.Error, ValueError):
        return psutil.Process(pid)
    return None


def _matches(process: psutil.Process, folder: Path, argument: str) -> bool:
    with suppress(psutil.Error, OSError):
        return argument in process.cmdline() and folder.samefile(process.cwd())
    return False
