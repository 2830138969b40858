"""Strikes commands at seeded points, and checks what they leave: `python -m bench.faults CAMPAIGN... [--points 0-19]`.

After each fault the workspace must show its state from before the command or from after it, or say that a load is
unfinished. The command is then run again, and graph, schema and models must equal those of an undisturbed workspace.
"""

import argparse
import filecmp
import hashlib
import json
import math
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bench import disturbing
from bench.disturbing import Outcome, Point, fill_disk, kill_command, kill_neo4j, press_ctrl_c
from ideagraph import loading
from ideagraph.backups.history import read_history, write_history
from ideagraph.corpus import Corpus
from ideagraph.errors import UsageError
from ideagraph.workspace import Workspace
from ideagraph_cypher.errors import DatabaseError
from ideagraph_cypher.store import begin_load
from ideagraph_cypher.writing import importing
from ideagraph_loaders.tagging.cache import Cache, Entries
from ideagraph_loaders.tagging.records import CHUNK
from ideagraph_models.storage import trainings
from tests.corpora import make_papers, write_papers

POINTS = 20
TRAIN = ("train", "cp-gnn", "--until", "2013", "--set", "epochs=2", "--device", "cpu")
# Each job's command. All but `first` begin with papers, a model and a run.
JOBS = {
    "first": ("load", "{folder}/early.jsonl"),
    "grow": ("load", "{folder}/late.jsonl"),
    "train": (*TRAIN, "--seed", "1"),
    "predict": ("predict", "--top", "100", "--device", "cpu"),
    "restore": ("db", "restore", "--force", "{folder}/other.zip"),
}
# A fault, and the jobs that take turns to meet it.
CAMPAIGNS = {
    "loader": (kill_command, ["grow", "first", "grow"]),
    "trainer": (kill_command, ["train"]),
    "predictor": (kill_command, ["predict"]),
    "restorer": (kill_command, ["restore"]),
    "neo4j": (kill_neo4j, ["grow", "first", "grow", "train", "predict"]),
    "ctrl-c": (press_ctrl_c, ["grow", "first", "train", "predict"]),
    "disk": (fill_disk, ["grow", "first", "train", "predict"]),
}
_EVERYTHING = (
    "MATCH (n WHERE NOT n:Ideagraph) RETURN labels(n) AS labels, properties(n)",
    "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)",
    "SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint",
)


class State(NamedTuple):
    graph: list[str]
    models: dict[str, str]


class Undisturbed(NamedTuple):
    before: State
    after: State
    steps: list[tuple[str, float]]


def state(workspace: Workspace) -> State | None:
    """None if commands refuse the graph. Runs go by their order, as their ids and times differ."""
    try:
        with workspace.graph() as database:
            # The server may still be committing the last thing that a killed command sent.
            while database.query("SHOW TRANSACTIONS WHERE NOT currentQuery STARTS WITH 'SHOW'", {})[1]:
                time.sleep(0.05)
            rows = [row for text in _EVERYTHING for row in database.query(text, {})[1]]
            runs = database.query("MATCH (r:Run) RETURN r.id AS id, r.created AS created ORDER BY created", {})[1]
    except UsageError:
        return None
    text = "\n".join(json.dumps(row | {"labels": sorted(row.get("labels", []))}, sort_keys=True) for row in rows)
    for number, run in enumerate(runs):
        text = text.replace(run["id"], f"run {number}").replace(run["created"], "")
    # The latest training of a model hides any other that a kill has left.
    models = {folder.name.partition("-")[2]: _digest(folder) for folder in trainings(workspace.models, None)}
    return State(sorted(text.splitlines()), models)


def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.iterdir()))).hexdigest()


def import_any_size() -> None:
    """So that a small first load goes the way of a large one."""
    importing.WORTH_IMPORTING = 0


class Trial:
    """A job in the workspace `home`. Its inputs are kept in `folder`."""

    def __init__(self, job: str, home: Path, folder: Path, per_year: int) -> None:
        self.job, self.workspace, self._folder = job, Workspace(home), folder
        papers = make_papers(range(2008, 2016), per_year, tagged=True)
        write_papers(folder / "early.jsonl", papers[: 6 * per_year])
        # Some papers come again with other concepts, so the load also changes and deletes.
        write_papers(folder / "late.jsonl", make_papers(range(2013, 2016), per_year, tagged=True))

    def command(self, job: str | None = None, point: Point | None = None) -> Outcome:
        return self._run(JOBS[job or self.job], point)

    def reset(self) -> None:
        """Bring the workspace to where the job begins."""
        workspace, kept = self.workspace, self._folder / "begun"
        if self.job == "first":
            _wipe(workspace)
            return
        if not kept.exists():
            _wipe(workspace)
            for arguments in (JOBS["first"], TRAIN):
                _succeed(self._run(arguments))
            with workspace.graph() as database:
                shutil.copytree(workspace.models, kept / "models")
                shutil.copy(workspace.corpus_file, kept)
                (kept / "history").write_text(json.dumps(read_history(database)))
        if not (workspace.corpus_file.exists() and filecmp.cmp(workspace.corpus_file, kept / "corpus.parquet", False)):
            with workspace.writing(), workspace.connect() as (database, _):
                corpus = Corpus.open(kept / workspace.corpus_file.name)
                begin_load(database, corpus.id)
                database.write("history_delete")
                loading.store(workspace, corpus, loading.Choices())
        shutil.rmtree(workspace.models, ignore_errors=True)
        shutil.copytree(kept / "models", workspace.models)
        with workspace.graph() as database:
            write_history(database, json.loads((kept / "history").read_text()))

    def warm_up(self) -> None:
        """A server that has not met the job's queries would stretch the steps that the points are drawn from."""
        self.reset()
        _succeed(self.command())

    @cached_property
    def undisturbed(self) -> Undisturbed:
        file = self._folder / f"{self.job}.json"
        if not file.exists():
            if self.job == "restore":
                self.reset()
                for arguments in (JOBS["grow"], JOBS["train"], ("db", "backup", "{folder}/other.zip")):
                    _succeed(self._run(arguments))
            self.reset()
            before, steps, once = state(self.workspace), _succeed(self.command()).steps, state(self.workspace)
            file.write_text(json.dumps([before, once, steps]))
        before, once, steps = json.loads(file.read_text())
        return Undisturbed(State(*before or [[], {}]), State(*once), steps)

    @cached_property
    def twice(self) -> State | None:
        """What a rerun is to give if the struck command had finished its work."""
        self.reset()
        for _ in range(2):
            _succeed(self.command())
        return state(self.workspace)

    def point(self, fault: Callable[[Path], None], number: int, of: int) -> Point:
        """A seeded point in one of some equal shares of the steps. A long step counts a little more."""
        steps, chance = self.undisturbed.steps, random.Random(f"{fault.__name__} {self.job} {number}")
        names = [name for name, _ in steps]
        begin = names.index("start Java") if fault is kill_neo4j and self.job == "first" else 0
        weights = [0.0] * begin + [min(length, 0.5) ** 0.5 for _, length in steps[begin:]]
        left = (number + chance.random()) / of * sum(weights)
        for step, weight in enumerate(weights):
            if left < weight:
                return Point(fault, step, left / weight * steps[step][1])
            left -= weight
        return Point(fault, len(steps) - 1, 0)

    def strike(self, point: Point) -> str:
        """Raises AssertionError unless all is well, and else says what the fault left."""
        before, once, _ = self.undisturbed
        self.reset()
        struck = self.command(point=point)
        disturbing.filler(self.workspace.home).unlink(missing_ok=True)
        self._check_ending(point, struck)
        # Looking would start the server of a first load, and the rerun is to meet what the fault left.
        left = None if self.job == "first" else state(self.workspace)
        if left:
            assert left.graph in (before.graph, once.graph), "half of the graph's change is visible"
            assert left.models in (before.models, once.models), "half a model is visible"
        else:
            assert self.job in ("first", "grow"), "the graph is refused"
        _succeed(self.command())
        assert len(disturbing.java_processes(self.workspace.home)) <= 1, "a process is left over"
        done, mended = left and left.graph == once.graph, state(self.workspace)
        wanted = self.twice if done and self.job in ("train", "predict") else once
        assert mended == wanted, "the rerun differs from an undisturbed one"
        return f"exit {struck.status}, " + ("done" if done else "as before" if left else "unfinished")

    def _check_ending(self, point: Point, struck: Outcome) -> None:
        assert "Traceback" not in struck.said, struck.said
        assert (struck.status == -9) == (point.fault is kill_command), f"exit {struck.status}: {struck.said}"
        assert point.fault is not kill_neo4j or "[struck]" in struck.said, "there was no Java process to kill"
        if point.fault is press_ctrl_c:
            serving = bool(self.workspace.server.address())
            assert len(disturbing.java_processes(self.workspace.home)) == serving, "Ctrl-C left a process"
        elif struck.status > 0:
            last = struck.said.replace("[struck]\n", "").splitlines()[-1]
            assert last.startswith("Error: The disk is full" if point.fault is fill_disk else "Error: "), struck.said

    def _run(self, arguments: Sequence[str], point: Point | None = None) -> Outcome:
        words = [word.format(folder=self._folder) for word in arguments]
        return disturbing.run(self.workspace.home, words, point, import_any_size if self.job == "first" else None)


def _wipe(workspace: Workspace) -> None:
    workspace.server.stop()
    shutil.rmtree(workspace.home, ignore_errors=True)


def _succeed(outcome: Outcome) -> Outcome:
    assert outcome.status == 0, f"exit {outcome.status}: {outcome.said}"
    return outcome


def campaign(name: str, numbers: Sequence[int], home: Path, folder: Path) -> Iterator[str]:
    """Yields a line for each point."""
    if name == "tagging":
        yield from tagging(home, folder) if 0 in numbers else ()
        return
    fault, jobs = CAMPAIGNS[name]
    for job in dict.fromkeys(jobs):
        trial = Trial(job, home, folder, per_year=60)
        own = [number for number in range(POINTS) if jobs[number % len(jobs)] == job]
        for number in sorted(set(own) & set(numbers)):
            if job not in ("first", "restore") and not (folder / f"{job}.json").exists():
                trial.warm_up()
            point = trial.point(fault, own.index(number), len(own))
            step, _ = trial.undisturbed.steps[int(point.step)]
            where = f"{name} {number}: {job}, {point.delay * 1000:.0f} ms after {step}"
            try:
                yield f"{where}: passed ({trial.strike(point)})"
            except (AssertionError, DatabaseError) as failure:
                trial.workspace.server.stop()
                kept = shutil.move(home, tempfile.mkdtemp(prefix="failed-", dir=folder))
                yield f"{where}: FAILED, kept in {kept}: {str(failure)!r}"


def tagged_around_a_kill(home: Path, folder: Path) -> tuple[list[str], list[str]]:
    """The texts whose tags a load of raw text kept before it was killed, and those that its rerun tagged."""
    papers = [
        {"id": f"raw-{at}", "year": 2010, "title": f"Beam search for parsing, part {at}"} for at in range(CHUNK + 40)
    ]
    command = ["load", write_papers(folder / "raw.jsonl", papers), "--domain", "cs", "--device", "cpu"]
    first, second = folder / "tagged-first", folder / "tagged-second"
    assert disturbing.run(home, command, prepare=partial(_note_tags, first, until=1)).status == -9
    _succeed(disturbing.run(home, command, prepare=partial(_note_tags, second)))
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
    _wipe(Workspace(home))
    first, second = tagged_around_a_kill(home, folder)
    verdict = "passed" if first and second and not set(first) & set(second) else "FAILED"
    yield f"tagging 0: a load of raw text: {verdict} ({len(first)} texts before the kill, {len(second)} after)"


def _numbers(text: str) -> list[int]:
    spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
    return [number for span in spans for number in range(span[0], span[-1] + 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campaigns", nargs="+", choices=[*CAMPAIGNS, "tagging"])
    parser.add_argument("--points", type=_numbers, default=range(POINTS), help="such as 0-9 or 1,3,5")
    parser.add_argument("--disk", type=Path, help="a file system of under 1 GB, which `disk` may fill")
    parser.add_argument("--folder", type=Path, help="keeps the work and the results, to go on from where it stopped")
    parser.add_argument("--seconds", type=float, default=math.inf, help="begin no point after this long")
    options = parser.parse_args()
    if "disk" in options.campaigns and not (options.disk and shutil.disk_usage(options.disk).total < 1 << 30):
        parser.error("disk needs --disk, such as after: mount -t tmpfs -o size=200m tmpfs FOLDER")
    if "NEO4J_URI" in os.environ:
        parser.error("This wipes its server, so it uses only one of its own. Unset NEO4J_URI.")
    folder = (options.folder or Path(tempfile.mkdtemp(prefix="faults-"))).resolve()
    folder.mkdir(exist_ok=True)
    (results := folder / "results.txt").touch()
    home, deadline = (options.disk or folder).resolve() / "struck-workspace", time.monotonic() + options.seconds
    done = {line.partition(":")[0] for line in results.read_text().splitlines()}
    wanted = {name: [at for at in options.points if f"{name} {at}" not in done] for name in options.campaigns}
    try:
        for line in (line for name, numbers in wanted.items() for line in campaign(name, numbers, home, folder)):
            print(line, flush=True)
            with results.open("a") as file:
                print(line, file=file)
            if time.monotonic() > deadline:
                break
    finally:
        Workspace(home).server.stop()
    lines = results.read_text().splitlines()
    passed = sum(": passed (" in line for line in lines)
    print(f"{passed} of {len(lines)} points passed. {results} lists them.")
    sys.exit(passed < len(lines))


if __name__ == "__main__":
    main()
