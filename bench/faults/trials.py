"""A job that is struck at a point, run again, and compared with an undisturbed one."""

import filecmp
import json
import random
import shutil
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bench.faults import disturbing
from bench.faults.disturbing import Outcome, Point, fill_disk, kill_command, kill_neo4j, press_ctrl_c
from bench.faults.states import State, state
from ideagraph import loading
from ideagraph.backups.history import read_history, write_history
from ideagraph.corpus import Corpus
from ideagraph.workspace import Workspace
from ideagraph_cypher.store import begin_load
from ideagraph_cypher.writing import importing
from tests.corpora import make_papers, write_papers

TRAIN = ("train", "cp-gnn", "--until", "2013", "--set", "epochs=2", "--device", "cpu")
# Each job's command. All but `first` begin with papers, a model and a run.
JOBS = {
    "first": ("load", "{folder}/early.jsonl"),
    "grow": ("load", "{folder}/late.jsonl"),
    "train": (*TRAIN, "--seed", "1"),
    "predict": ("predict", "--top", "100", "--device", "cpu"),
    "restore": ("db", "restore", "--force", "{folder}/other.zip"),
}


class Undisturbed(NamedTuple):
    before: State
    after: State
    steps: list[tuple[str, float]]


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
            wipe(workspace)
            return
        if not kept.exists():
            wipe(workspace)
            for arguments in (JOBS["first"], TRAIN):
                succeed(self._run(arguments))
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
        succeed(self.command())

    @cached_property
    def undisturbed(self) -> Undisturbed:
        file = self._folder / f"{self.job}.json"
        if not file.exists():
            if self.job == "restore":
                self.reset()
                for arguments in (JOBS["grow"], JOBS["train"], ("db", "backup", "{folder}/other.zip")):
                    succeed(self._run(arguments))
            self.reset()
            before, steps, once = state(self.workspace), succeed(self.command()).steps, state(self.workspace)
            file.write_text(json.dumps([before, once, steps]))
        before, once, steps = json.loads(file.read_text())
        return Undisturbed(State(*before or [[], {}]), State(*once), steps)

    @cached_property
    def twice(self) -> State | None:
        """What a rerun is to give if the struck command had finished its work."""
        self.reset()
        for _ in range(2):
            succeed(self.command())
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
        succeed(self.command())
        assert len(disturbing.java_processes(self.workspace.home)) <= 1, "a process is left over"
        done, mended = left and left.graph == once.graph, state(self.workspace)
        wanted = self.twice if done and self.job in ("train", "predict") else once
        assert mended == wanted, f"the rerun differs from an undisturbed one: {_difference(mended, wanted)}"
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


def _difference(one: State | None, other: State | None) -> str:
    lines = sorted({*one.graph} ^ {*other.graph}) if one and other else []
    return f"{len(lines)} lines of the graph, as {lines[:2]}"


def wipe(workspace: Workspace) -> None:
    workspace.server.stop()
    shutil.rmtree(workspace.home, ignore_errors=True)


def succeed(outcome: Outcome) -> Outcome:
    assert outcome.status == 0, f"exit {outcome.status}: {outcome.said}"
    return outcome
