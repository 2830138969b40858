"""Finds the run that answers a request for ideas, and has one computed if none does."""

import logging
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from ideagraph.errors import UsageError
from ideagraph.interests import interests_of
from ideagraph.naming import find_concept
from ideagraph.shortlists import NEW, ORDERS, Choice, shortlist
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database, Row
from ideagraph_models.variety import PAGE

log = logging.getLogger(__name__)

KINDS = ("pair", "combination", "solution")
STATUSES = (*NEW, "known")


class Wanted(TypedDict, total=False):
    """Ideas `about` some concepts, or near the work of an `author` or a file of `papers`, are computed if none are
    stored. `fresh` has them computed in any case, or never.
    """

    about: str | Sequence[str] | None
    author: str | None
    papers: Path | str | None
    kind: str | None
    status: str | None
    run: str | None
    by: str
    top: int
    varied: bool
    dismissed: bool
    fresh: bool | None


def listing(workspace: Workspace, database: Database, **wanted: Unpack[Wanted]) -> list[Row]:
    check_options(wanted, Wanted)
    kind, run, fresh = wanted.get("kind"), wanted.get("run"), wanted.get("fresh")
    about = [find_concept(database, name) for name in listed(wanted.get("about"))]
    if vague := [one["name"] for one in about if one["vague"]]:
        log.warning(
            "No idea holds %r, which is hidden or was judged too vague. To let it in: platform concepts show %s",
            vague[0], shlex.quote(vague[0]),
        )  # fmt: skip
    interests = interests_of(database, [one["id"] for one in about], wanted.get("author"), wanted.get("papers"), kind)
    if fresh and (run or not interests.request):
        raise UsageError("--fresh needs --about, --author or --papers, and no --run. `platform predict` makes a run.")
    choice = _choice(wanted, interests.about, interests.near)
    source = find_run(database, run, kind, interests.request, required=not interests.request)
    rows = [] if fresh else _stored(database, source, kind, choice)
    may_compute = interests.request and fresh is None and not (run or wanted.get("status") or choice.dismissed)
    may_compute = may_compute and len(rows) < choice.top and not vague and (not source or has_model(workspace))
    if (fresh and not vague) or (may_compute and not rows):
        from ideagraph.demanding import compute

        return _stored(database, compute(workspace, database, interests, kind, source, choice.top), None, choice)
    if may_compute and source and not source["request"]:
        log.info("The run holds only %d of these. `platform ideas --fresh` computes more.", len(rows))
    return rows


def has_model(workspace: Workspace, name: str | None = None) -> bool:
    """It tells without loading one. A workspace that reads another's graph may have none."""
    from ideagraph_models.storage import trainings

    return bool(trainings(workspace.models, name))


def _choice(wanted: Wanted, about: Sequence[str], near: Sequence[str] | None) -> Choice:
    status, by, top = wanted.get("status"), wanted.get("by", ORDERS[0]), wanted.get("top", PAGE)
    check_choices(kind=(wanted.get("kind"), KINDS), status=(status, STATUSES), by=(by, ORDERS))
    if top < 1:
        raise UsageError("top is 1 or more.")
    varied, dismissed = wanted.get("varied", True), wanted.get("dismissed", False)
    return Choice(about, near, [status] if status else NEW, by, top, varied, dismissed, everything=status == "known")


def _stored(database: Database, source: Row | None, kind: str | None, choice: Choice) -> list[Row]:
    if not source or kind not in (None, source["kind"]):
        return []
    rows = database.transaction(lambda run: shortlist(run, source["id"], choice), write=False)
    if choice.by == "surprise" and rows and rows[0]["surprise"] is None:
        raise UsageError(f"The run {source['id']} holds no surprise. `platform predict` makes one that does.")
    return rows


def listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def check_options(given: Mapping[str, object], known: type) -> None:
    """Python checks the keywords of a TypedDict no more than those of any dict."""
    if unknown := sorted(given.keys() - known.__annotations__.keys()):
        raise TypeError(f"There is no option {unknown[0]!r}. Choose from {', '.join(known.__annotations__)}.")


def check_choices(**given: tuple[str | None, Sequence[str]]) -> None:
    for name, (value, choices) in given.items():
        if value is not None and value not in choices:
            raise UsageError(f"{name} is one of {', '.join(choices)}, not {value!r}.")


def find_run(
    database: Database, run: str | None, kind: str | None = None, request: str | None = None, *, required: bool = False
) -> Row | None:
    """A run by id, or the latest. With `required`, a graph without any run is an error."""
    if found := database.read("run", run=run, kind=kind, request=request):
        return dict(found[0]["run"])
    if run:
        raise UsageError(f"There is no run {run!r}. `platform runs` lists them.")
    if required and not database.read("counts")[0]["runs"]:
        raise UsageError("There are no hypotheses yet. Run: platform train")
    return None
