"""All that a workspace shows, as a value to compare."""

import hashlib
import json
import time
from pathlib import Path
from typing import NamedTuple

from ideagraph.errors import UsageError
from ideagraph.workspace import Workspace
from ideagraph_models.storage import trainings

_EVERYTHING = (
    "MATCH (n WHERE NOT n:Ideagraph) RETURN labels(n) AS labels, properties(n)",
    "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)",
    "SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint",
)


class State(NamedTuple):
    graph: list[str]
    models: dict[str, str]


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
    text = json.dumps(rows)
    for number, run in enumerate(runs):
        text = text.replace(run["id"], f"run {number}").replace(run["created"], "")
    lines = [json.dumps(row, sort_keys=True) for row in json.loads(text, object_hook=_in_order)]
    # The latest training of a model hides any other that a kill has left.
    models = {folder.name.partition("-")[2]: _digest(folder) for folder in trainings(workspace.models, None)}
    return State(sorted(lines), models)


def _in_order(values: dict) -> dict:
    """Labels have no order, and `lists` has that of the runs' ids, which is by chance within one second."""
    return values | {name: sorted(values[name]) for name in values.keys() & {"labels", "lists"}}


def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.iterdir()))).hexdigest()
