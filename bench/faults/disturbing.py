"""Runs a command in a process of its own, and strikes it at a chosen point.

A step is a file written, renamed or removed in the workspace, a Java process started, or a query that writes. A point
is a step and a delay after its start, so points fall where a command writes, however long its imports take.
"""

import json
import multiprocessing
import os
import re
import shutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

from ideagraph.cli import main
from ideagraph_cypher import connection
from ideagraph_cypher.server import local, processes

_FORKS = multiprocessing.get_context("forkserver")
_SLOW_IMPORTS = ["ideagraph_models.paper.cp_gnn", "ideagraph_models.encoder", "transformers.models.bert.modeling_bert"]
_FORKS.set_forkserver_preload([__name__, "ideagraph.api", "torch._dynamo", *_SLOW_IMPORTS])
_WRITES = re.compile(r"\b(CREATE|MERGE|SET|DELETE)\b")


@dataclass(frozen=True)
class Point:
    """`step` is a step's number, or a part of its name for the first that has it."""

    fault: Callable[[Path], None]
    step: int | str
    delay: float


@dataclass(frozen=True)
class Outcome:
    """`steps` has each step's name and how long it was until the next."""

    status: int
    said: str
    steps: list[tuple[str, float]]


def kill_command(_: Path) -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def press_ctrl_c(_: Path) -> None:
    os.killpg(0, signal.SIGINT)


def kill_neo4j(home: Path) -> None:
    """It waits a little for a process that is just being started."""
    deadline = time.monotonic() + 2
    while not (found := java_processes(home)) and time.monotonic() < deadline:
        time.sleep(0.01)
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    if found:
        print("[struck]", file=sys.stderr)


def fill_disk(home: Path) -> None:
    with filler(home).open("ab", buffering=0) as file, suppress(OSError):
        os.posix_fallocate(file.fileno(), 0, max(shutil.disk_usage(home.parent).free - (1 << 20), 1))
        while True:
            file.write(bytes(4096))


def filler(home: Path) -> Path:
    return home.with_name("filler")


def java_processes(home: Path) -> list[psutil.Process]:
    return [process for name in (local.SERVER, local.ADMIN) for process in processes.find(name, home / "neo4j")]


def run(
    home: Path, arguments: Sequence[object], point: Point | None = None, prepare: Callable[[], None] | None = None
) -> Outcome:
    """`prepare` runs first, in the command's process."""
    with NamedTemporaryFile("r") as output, NamedTemporaryFile("r") as steps:
        words = [str(word) for word in ("--home", home, *arguments)]
        child = _FORKS.Process(
            target=_command, args=(home, words, point, prepare, dict(os.environ), output.name, steps.name)
        )
        child.start()
        child.join(120)
        child.kill()
        child.join()
        names, times = zip(*map(json.loads, steps), ("end", time.time()), strict=True)
        lengths = [later - earlier for earlier, later in zip(times, times[1:], strict=False)]  # noqa: RUF007
        return Outcome(child.exitcode or 0, output.read(), list(zip(names, lengths, strict=False)))


def _command(
    home: Path,
    words: list[str],
    point: Point | None,
    prepare: Callable[[], None] | None,
    environment: dict[str, str],
    output: str,
    steps: str,
) -> None:
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(output, os.O_WRONLY), 2)
    sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
    noted, numbers = os.open(steps, os.O_WRONLY), count()
    timer = threading.Timer(point.delay, point.fault, [home]) if point else None

    def step(name: str) -> None:
        os.write(noted, f"{json.dumps([name, time.time()])}\n".encode())
        number = next(numbers)
        if point and timer and (point.step in name if isinstance(point.step, str) else point.step == number):
            with suppress(RuntimeError):  # it has been started
                timer.start()
                if not point.delay:
                    timer.join()

    if prepare:
        prepare()
    _watch(home, step)
    try:
        main(words)
    except SystemExit as end:
        status = end.code
    except BaseException:
        traceback.print_exc()
        status = 2
    with suppress(KeyboardInterrupt):
        if timer and timer.is_alive():
            timer.join()
    os._exit(status or 0)


def _watch(home: Path, step: Callable[[str], None]) -> None:
    def audit(event: str, arguments: tuple) -> None:
        if event == "subprocess.Popen" and {local.SERVER, local.ADMIN} & set(arguments[1]):
            step("start Java")
        elif event in ("os.rename", "shutil.rmtree", "sqlite3.connect") or (event == "open" and arguments[2] & 1):
            name = str(arguments[0])
            if name.startswith(str(home)) and "lock" not in name:
                step(f"{event} {Path(name).relative_to(home)}")

    def internal(name: str, read: Callable[[str], str] = connection.internal) -> str:
        if _WRITES.search(text := read(name)):
            step(f"query {name}")
        return text

    sys.addaudithook(audit)
    connection.internal = internal
