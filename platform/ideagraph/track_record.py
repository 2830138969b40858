"""How runs turned out, and deleting one."""

from collections.abc import Sequence
from statistics import fmean

import pandas as pd

from ideagraph.exploring import query
from ideagraph.hypotheses import hypothesis_id, settle_in
from ideagraph.listing import find_run
from ideagraph.shortlists import Choice, ordered, pick, ranked
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Row, Run

TOPS = (20, 100)
BINS = 5
RECORD_COLUMNS = ["list", "ideas", "predicted", "confirmed", "open", "precision", "surprise"]


def runs(workspace: Workspace) -> pd.DataFrame:
    return query(workspace, "runs")


def record(workspace: Workspace, run_id: str) -> pd.DataFrame:
    """A row for each ordering of a run, as `ideas` shows it."""
    with workspace.graph() as database:
        find_run(database, run_id)
        rows = database.transaction(lambda run: graded(run, run_id), write=False)
    return pd.DataFrame(orderings(rows), columns=RECORD_COLUMNS, dtype=object)


def graded(run: Run, run_id: str) -> list[Row]:
    """All that a run proposed and that was new. What was dismissed or hidden since counts too, or hindsight would."""
    return ranked(run, run_id, Choice(everything=True))


def orderings(rows: list[Row]) -> list[Row]:
    found = {}
    for top in (top for top in TOPS if top < len(rows)):
        found[f"top {top}"] = pick(rows, Choice(top=top))
        if rows[0]["surprise"] is not None:
            found[f"top {top}, by surprise"] = pick(ordered(rows, "surprise"), Choice(top=top))
        found[f"top {top}, ranked"] = rows[:top]
    return [{"list": name} | tally(some) for name, some in (found | {"all": rows}).items() if some]


def bins(rows: list[Row]) -> list[Row]:
    """Equal parts of a ranked list, the best first."""
    parts = (rows[at * len(rows) // BINS : (at + 1) * len(rows) // BINS] for at in range(BINS))
    return [{"ranks": [part[0]["rank"], part[-1]["rank"]]} | tally(part) for part in parts if part]


def tally(rows: Sequence[Row]) -> Row:
    """`predicted` is how many were expected to come true. `precision` can only rise while some are `open`."""
    statuses = [row["status"] for row in rows]
    return {
        "ideas": len(rows),
        "predicted": None if rows[0]["probability"] is None else round(sum(row["probability"] for row in rows), 1),
        "confirmed": statuses.count("confirmed"),
        "open": statuses.count("open"),
        "precision": round(statuses.count("confirmed") / len(rows), 3),
        "surprise": None if rows[0]["surprise"] is None else round(fmean(row["surprise"] for row in rows), 1),
    }


def delete_run(workspace: Workspace, run_id: str) -> int:
    """Returns how many hypotheses went with it. Their ids still resolve, and their marks wait for a later run."""
    with workspace.editing() as database:
        find_run(database, run_id)
        return database.transaction(lambda run: _delete(run, run_id), write=True)


def _delete(run: Run, run_id: str) -> int:
    ours, others = {}, set()
    for one in run("proposals"):
        for proposal in one["proposals"]:
            name = hypothesis_id(proposal["kind"], proposal["link"]["members"])
            if one["run"]["id"] != run_id:
                others.add(name)
            else:
                marks = {key: proposal[key] for key in ("kind", "statement", "dismissed", "note")}
                ours[name] = marks | {"id": name, "members": proposal["link"]["members"]}
    before = run("counts")[0]["hypotheses"]
    run("run_delete", run=run_id, withdrawn=[row for name, row in ours.items() if name not in others])
    settle_in(run)
    return int(before - run("counts")[0]["hypotheses"])
