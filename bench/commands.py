"""Times whole commands, with Neo4j's memory counted in."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from ideagraph.workspace import Workspace


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


@contextmanager
def empty_workspace() -> Iterator[Workspace]:
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder, "home"))
        try:
            yield workspace
        finally:
            workspace.server.stop()


def measure(workspace: Workspace, *arguments: str | Path) -> Cost:
    started, peak = time.perf_counter(), 0
    command = subprocess.Popen([sys.executable, "-m", "ideagraph", "--home", workspace.home, *arguments])
    while command.returncode is None:
        peak = max(peak, _resident(workspace, command.pid))
        with suppress(subprocess.TimeoutExpired):
            command.wait(0.25)
    if command.returncode:
        raise SystemExit(command.returncode)
    cost = Cost(time.perf_counter() - started, peak / 1e9)
    print(f"== {' '.join(map(str, arguments[:2]))}: {cost.seconds:.2f} s, {cost.gigabytes:.1f} GB", flush=True)
    return cost


def _resident(workspace: Workspace, command: int) -> int:
    """Of the command, its children, and the Java processes that work in the workspace."""
    total = 0
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            ours = command in (process.pid, process.ppid()) or Path(process.cwd()) == workspace.server.home
            total += process.memory_info().rss if ours else 0
    return total
