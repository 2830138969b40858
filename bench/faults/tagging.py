"""Kills a load of raw text, to see that its rerun tags nothing twice."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from bench.faults import disturbing
from bench.faults.disturbing import kill_command
from bench.faults.trials import succeed, wipe
from ideagraph.workspace import Workspace
from ideagraph_loaders.tagging.cache import Cache, Entries
from ideagraph_loaders.tagging.records import CHUNK
from tests.corpora import write_papers


def tagged_around_a_kill(home: Path, folder: Path) -> tuple[list[str], list[str]]:
    """The texts whose tags a load of raw text kept before it was killed, and those that its rerun tagged."""
    papers = [
        {"id": f"raw-{at}", "year": 2010, "title": f"Beam search for parsing, part {at}"} for at in range(CHUNK + 40)
    ]
    command = ["load", write_papers(folder / "raw.jsonl", papers), "--domain", "cs", "--device", "cpu"]
    first, second = folder / "tagged-first", folder / "tagged-second"
    assert disturbing.run(home, command, prepare=partial(_note_tags, first, until=1)).status == -9
    succeed(disturbing.run(home, command, prepare=partial(_note_tags, second)))
    return first.read_text().split(), second.read_text().split()


def _note_tags(file: Path, until: float = math.inf) -> None:
    """Note the key of each text that the network tags. After `until` groups, die in place of keeping the next."""
    write, groups = Cache.write, count()
    file.write_text("")

    def noting(cache: Cache, entries: Entries) -> None:
        if next(groups) == until:
            kill_command(file)
        write(cache, entries)
        file.write_text(file.read_text() + "".join(f"{key.hex()}\n" for key in entries))

    Cache.write = noting


def tagging(home: Path, folder: Path) -> Iterator[str]:
    wipe(Workspace(home))
    first, second = tagged_around_a_kill(home, folder)
    verdict = "passed" if first and second and not set(first) & set(second) else "FAILED"
    yield f"tagging 0: a load of raw text: {verdict} ({len(first)} texts before the kill, {len(second)} after)"
