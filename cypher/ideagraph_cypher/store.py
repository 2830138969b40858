"""Whose graph a server holds, in which format, and whether its last load finished."""

from dataclasses import dataclass

from ideagraph_cypher.connection import Database
from ideagraph_cypher.errors import DatabaseError

FORMAT = 2


@dataclass(frozen=True)
class Store:
    """The one `:Ideagraph` node. `corpus` is the id of the workspace's corpus that the graph is derived from.

    `stamp` names the snapshot that the graph equals.
    """

    format: int
    corpus: str
    loading: bool
    stamp: str | None


def inspect(database: Database, *, beside_other_data: bool) -> Store | None:
    """The store that a server holds, or None before its first load. Refuses a server that is not ours to use."""
    [row] = database.read("store_read")
    url = database.address.bolt_url
    if row["store"]:
        if row["store"]["format"] > FORMAT:
            raise DatabaseError(f"The graph at {url} was written by a newer Ideagraph. Upgrade to open it.")
        return Store(**row["store"])
    if row["clashes"]:
        raise DatabaseError(
            f"{url} holds {', '.join(row['clashes'])} nodes that Ideagraph did not write, and a load would "
            "replace them. Use an empty server or database."
        )
    if row["occupied"] and not (beside_other_data or database.address.local):
        raise DatabaseError(
            f"{url} holds data that Ideagraph did not write. Use an empty server, or pass --allow-other-data "
            "to keep the graph beside that data."
        )
    return None


def is_empty(database: Database) -> bool:
    return not database.read("store_read")[0]["occupied"]


def unfinished(corpus: str) -> dict[str, object]:
    """The store's properties while a load runs."""
    return {"format": FORMAT, "corpus": corpus, "loading": True}


def begin_load(database: Database, corpus: str) -> None:
    """Mark the graph as unfinished until `end_load`, and make sure of its constraints."""
    database.write("store_write", store=unfinished(corpus) | {"stamp": None})
    try:
        database.script("schema")
    except DatabaseError:
        # A server that died while it built a constraint keeps the index, which then blocks the constraint's name.
        if not (orphans := database.read("indexes_orphaned")):
            raise
        for orphan in orphans:
            database.write("index_drop", name=orphan["name"])
        database.script("schema")


def end_load(database: Database, corpus: str, stamp: str) -> None:
    database.write("store_write", store=unfinished(corpus) | {"loading": False, "stamp": stamp})
