"""Reads ideas, concepts and the results of queries from the graph."""

from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import combinations
from typing import Any

import pandas as pd

from ideagraph.errors import UsageError
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database, Row
from ideagraph_cypher.queries import named_queries
from ideagraph_loaders.papers import author_id
from ideagraph_loaders.vocabulary.names import name_key

IDEA_COLUMNS = ["rank", "id", "statement", "kind", "score", "probability", "status", "as_of", "run", "concepts"]
CONCEPT_COLUMNS = ["id", "name", "type", "papers", "first_year", "vague", "excluded", "aliases", "broader"]

# Of each 20 ideas shown, no concept is in more than this many, while others are to be had.
MOST_PER_CONCEPT = 3


def ideas(
    workspace: Workspace,
    *,
    about: str | None = None,
    author: str | None = None,
    kind: str | None = None,
    status: str | None = None,
    run: str | None = None,
    top: int = 20,
    varied: bool = True,
) -> pd.DataFrame:
    """The best hypotheses of a run, by default the latest. `author` keeps those that hold a concept of theirs."""
    with workspace.graph() as database:
        concept = find_concept(database, about) if about else {"id": None, "name": None}
        [exists] = database.read("exists", run=run, author=author and author_id(author))
        if run and not exists["run"]:
            raise UsageError(f"There is no run {run!r}. `platform runs` lists them.")
        if author and not exists["author"]:
            raise UsageError(f"No paper in the graph is by {author!r}.")
        if not database.read("counts")[0]["runs"]:
            raise UsageError("There are no hypotheses yet. Run: platform train")
        rows = database.read(
            "ideas", run=run, kind=kind, status=status, about=concept["id"], author=author and author_id(author)
        )
    return pd.DataFrame(thin(rows, top, concept["name"]) if varied else rows[:top], columns=IDEA_COLUMNS, dtype=object)


def thin(rows: list[Row], top: int, exempt: str | None = None) -> list[Row]:
    """`top` of some ranked ideas, skipping those that repeat a concept too often or a pair of concepts at all."""
    chosen: dict[int, Row] = {}
    uses: Counter[str] = Counter()
    pairs: set[tuple[str, str]] = set()
    most = MOST_PER_CONCEPT * -(-top // 20)
    for slack in (0, 1, 2, 4, 8, len(rows)):
        for row in rows:
            concepts = sorted(set(row["concepts"]) - {exempt})
            fresh = all(uses[name] < most + slack for name in concepts)
            fresh = fresh and (slack > 0 or pairs.isdisjoint(combinations(concepts, 2)))
            if fresh and len(chosen) < top and row["rank"] not in chosen:
                chosen[row["rank"]] = row
                uses.update(concepts)
                pairs.update(combinations(concepts, 2))
    return [chosen[rank] for rank in sorted(chosen)]


def find_concept(database: Database, name: str) -> Row:
    """The `id` and `name` of the concept that goes by a name, in any of its spellings."""
    if found := database.read("concept_by_name", key=name_key(name), name=name):
        return found[0]
    names = {known.casefold(): known for known in database.read("concept_names")[0]["names"]}
    close = "; ".join(names[known] for known in get_close_matches(name.casefold(), names, cutoff=0.7))
    raise UsageError(
        f"No concept is called {name!r}. " + (f"Did you mean: {close}?" if close else "Try `platform concepts search`.")
    )


def search_concepts(workspace: Workspace, text: str, top: int = 20) -> pd.DataFrame:
    with workspace.graph() as database:
        rows = database.read("concepts_search", key=name_key(text) or text, text=text, top=top)
    return pd.DataFrame(rows, columns=CONCEPT_COLUMNS, dtype=object)


def query(workspace: Workspace, text: str, parameters: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Every row of a named query or of any Cypher that only reads."""
    parameters = dict(parameters or {})
    if named := named_queries().get(text.strip().lower().replace("_", "-")):
        if parameters.keys() != named.examples.keys():
            wanted = " ".join(f'--param {key}="{value}"' for key, value in named.examples.items())
            raise UsageError(
                f"The query {named.name} takes {f'this, for example: {wanted}' if wanted else 'no parameters.'}"
            )
        text = named.text
    elif len(text.split()) == 1 and "(" not in text:
        raise UsageError(f"There is no query named {text!r}. Choose from {', '.join(named_queries())}.")
    with workspace.connect() as (database, _):
        columns, rows = database.query(text, parameters)
    return pd.DataFrame(rows, columns=columns, dtype=object)
