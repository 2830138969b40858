"""Reads ideas, concepts and the results of queries from the graph."""

import logging
from collections.abc import Mapping
from typing import Any, Unpack

import pandas as pd

from ideagraph.errors import UsageError
from ideagraph.listing import Wanted, listing
from ideagraph.naming import find_concept
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Row
from ideagraph_cypher.queries import NamedQuery, find_query, named_queries
from ideagraph_loaders.vocabulary.names import name_key

log = logging.getLogger(__name__)

IDEA_COLUMNS = [
    "rank", "id", "statement", "kind", "score", "probability", "surprise", "status", "as_of", "run", "concepts", "note",
]  # fmt: skip
CONCEPT_COLUMNS = ["id", "name", "type", "papers", "first_year", "vague", "excluded", "aliases", "broader"]
CAUTION = "These are leads from the literature, not evidence of effect."


def ideas(workspace: Workspace, **options: Unpack[Wanted]) -> pd.DataFrame:
    """The best hypotheses of a run, by default the latest of the kind."""
    with workspace.graph() as database:
        rows = listing(workspace, database, **options)
    if any(row["medical"] for row in rows):
        log.warning(CAUTION)
    return pd.DataFrame(rows, columns=IDEA_COLUMNS, dtype=object)


def search_concepts(workspace: Workspace, text: str, top: int = 20) -> pd.DataFrame:
    with workspace.graph() as database:
        rows = database.read("concepts_search", key=name_key(text) or text, text=text, top=top)
    return pd.DataFrame(rows, columns=CONCEPT_COLUMNS, dtype=object)


def query(workspace: Workspace, text: str, parameters: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Every row of a named query or of any Cypher that only reads."""
    parameters = dict(parameters or {})
    if named := find_query(text):
        return _named(workspace, named, parameters)
    if len(text.split()) == 1 and "(" not in text:
        raise UsageError(f"There is no query named {text!r}. Choose from {', '.join(named_queries())}.")
    with workspace.connect() as (database, _):
        columns, rows = database.query(text, parameters)
    return pd.DataFrame(rows, columns=columns, dtype=object)


def _named(workspace: Workspace, named: NamedQuery, parameters: Row) -> pd.DataFrame:
    """A concept may be given in any spelling, as everywhere else."""
    parameters = {key: None for key, example in named.examples.items() if example is None} | parameters
    if parameters.keys() != named.examples.keys():
        wanted = " ".join(f'--param {key}="{value}"' for key, value in named.examples.items() if value is not None)
        raise UsageError(
            f"The query {named.name} takes {f'this, for example: {wanted}' if wanted else 'no parameters.'}"
        )
    with workspace.graph() as database:
        parameters |= {key: find_concept(database, str(parameters[key]))["name"] for key in named.concepts}
        columns, rows = database.query(named.text, parameters)
        if rows and named.suggests and database.read("medical")[0]["medical"]:
            log.warning(CAUTION)
    return pd.DataFrame(rows, columns=columns, dtype=object)
