"""Finds and ends the Java processes of one folder, whoever started them and whatever was noted of them."""

import time
from contextlib import suppress
from pathlib import Path

import psutil


def find(argument: str, folder: Path | None = None) -> list[psutil.Process]:
    """The processes that have that argument and, if a folder is given, work in it."""
    return [process for pid in psutil.pids() if (process := identify(pid, argument, folder))]


def identify(pid: int, argument: str, folder: Path | None) -> psutil.Process | None:
    """None if the process is gone, or if another has inherited its id."""
    with suppress(psutil.Error, OSError, ValueError, OverflowError):
        process = psutil.Process(pid)
        if argument in process.cmdline() and (folder is None or folder.samefile(process.cwd())):
            return process
    return None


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
