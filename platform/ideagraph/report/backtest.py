"""How forecasts like a run's turned out: a stored run whose years have passed, or else one that is made for this."""

import hashlib
import json
import logging
from dataclasses import replace

from scipy.stats import binomtest

from ideagraph.errors import UsageError
from ideagraph.hypotheses import covered_year, outcomes
from ideagraph.track_record import bins, graded, orderings
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database, Row
from ideagraph_cypher.queries import named_queries
from ideagraph_models.errors import ModelError
from ideagraph_models.storage import load_training, trainings

log = logging.getLogger(__name__)


def backtest_of(workspace: Workspace, database: Database, like: Row, size: int, *, may_train: bool) -> Row:
    """The `orderings` and `bins` of a forecast as of `until`, or `why` there is none."""
    about = {name: like[name] for name in ("model", "kind", "horizon")}
    until = database.transaction(covered_year, write=False) - like["horizon"]
    _, runs = database.query(named_queries()["runs"].text, {})
    for one in runs:
        if about.items() <= one.items() and one["until"] <= until and not one["request"]:
            rows = database.transaction(lambda run: graded(run, one["id"]), write=False)  # noqa: B023
            if rows and len(rows[0]["ids"]) == size:
                return about | _figures(rows, one["until"])
    if not may_train:
        return about | {"why": "No run of this model is old enough to have been settled."}
    try:
        return about | _figures(_hindcast(workspace, database, like, size, until), until)
    except (ModelError, UsageError) as reason:
        log.warning("The report has no back-test. %s", reason)
        return about | {"why": f"The model could not be trained as of {until}."}


def _figures(rows: list[Row], until: int) -> Row:
    parts = bins(rows)
    for part in parts:
        part["interval"] = list(binomtest(part["confirmed"], part["ideas"]).proportion_ci(method="wilson"))
    return {"until": until, "orderings": orderings(rows), "bins": parts, "why": None}


def _hindcast(workspace: Workspace, database: Database, like: Row, size: int, until: int) -> list[Row]:
    """Train the run's model as of an earlier year, and settle what it proposes. Only the cache keeps the forecast."""
    saved = [path.name for path in trainings(workspace.models, like["model"])]
    [counts] = database.read("counts")
    key = repr((saved, like["kind"], like["horizon"], size, until, counts["papers"], counts["concepts"]))
    file = workspace.cache / f"hindcast-{hashlib.sha256(key.encode()).hexdigest()[:12]}.json"
    if not file.exists():
        file.with_suffix(".partial").write_text(json.dumps(_forecast(workspace, database, like, size, until)))
        file.with_suffix(".partial").replace(file)
    described = json.loads(file.read_text())
    statuses = database.transaction(lambda run: outcomes(run, described), write=False)
    links = [proposal["link"] for proposal in described["proposals"]]
    return [
        {"probability": None, "status": status, "ids": link["members"]}
        | link
        | {"themes": dict(zip(link["members"], link["themes"], strict=True))}
        for link, status in zip(links, statuses, strict=True)
        if status != "known"
    ]


def _forecast(workspace: Workspace, database: Database, like: Row, size: int, until: int) -> Row:
    from ideagraph.forecasting import TOP
    from ideagraph.predicting import best_ideas
    from ideagraph.resources import long_job
    from ideagraph.runs import describe_run
    from ideagraph.slicing import slice_for
    from ideagraph_models.years import complete_years

    log.info("Back-testing %s as of %d, once. --no-backtest leaves this out.", like["model"], until)
    with long_job(workspace, "Back-testing", "auto", like["id"], until) as resources:
        trained, training = load_training(workspace.models, like["model"], resources)
        model, training = (
            type(trained)(trained.settings, resources),
            replace(training, until=until, horizon=like["horizon"]),
        )
        slice_ = slice_for(model, database, until)
        model.fit(complete_years(slice_), training.seed, training.horizon)
    proposed = best_ideas(model, slice_, like["kind"], size, TOP, seed=training.seed)
    return describe_run(training, slice_, proposed, resources)
