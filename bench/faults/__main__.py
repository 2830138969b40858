"""Strikes commands at seeded points, and checks what they leave: `python -m bench.faults CAMPAIGN... [--points 0-19]`.

After each fault the workspace must show its state from before the command or from after it, or say that a load is
unfinished. The command is then run again, and graph, schema and models must equal those of an undisturbed workspace.
"""

import argparse
import math
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.faults.disturbing import fill_disk, kill_command, kill_neo4j, press_ctrl_c
from bench.faults.tagging import tagging
from bench.faults.trials import Trial
from ideagraph.workspace import Workspace
from ideagraph_cypher.errors import DatabaseError

POINTS = 20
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
