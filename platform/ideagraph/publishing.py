"""Makes a workspace's graph equal to the one that its corpus gives, by the quickest way that is safe."""

from concurrent.futures import ThreadPoolExecutor

from ideagraph.corpus import Corpus
from ideagraph.errors import UsageError
from ideagraph.hypotheses import settle
from ideagraph.progress import progress
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database
from ideagraph_cypher.store import Store, begin_load, end_load, is_empty, unfinished
from ideagraph_cypher.writing import importing
from ideagraph_cypher.writing.parts import Graph
from ideagraph_cypher.writing.reading import read_graph
from ideagraph_cypher.writing.snapshot import open_snapshot, save_snapshot
from ideagraph_cypher.writing.sync import Sync


def check_owner(workspace: Workspace, corpus: Corpus) -> None:
    """Writing a corpus replaces the graph, so the graph must be this corpus's own."""
    if _is_unborn(workspace):
        workspace.server.java()  # to fail before any tagging
        return
    with workspace.connect(as_it_is=True) as (database, store):
        _check(database, store, corpus)


def write_graph(workspace: Workspace, corpus: Corpus, wanted: Graph, *, verify: bool = False) -> int:
    """Returns how many nodes and links changed. With `verify` it reads the graph, whatever was last written to it."""
    imported = _imported(workspace, corpus, wanted)
    with workspace.connect(as_it_is=True) as (database, store):
        _check(database, store, corpus)
        held = imported or _held(workspace, database, None if verify or not store else store.stamp, wanted)
        with workspace.server.watched():
            begin_load(database, corpus.id)
        with progress("Writing the graph", None if imported else wanted.size) as bar, ThreadPoolExecutor(1) as aside:
            stamp = aside.submit(save_snapshot, workspace.cache / "graph", wanted)
            if imported:
                importing.complete_import(database, imported, wanted)
            changes = wanted.size if imported else Sync(database, wanted, bar.advance).apply(held)
        settle(database)
        end_load(database, corpus.id, stamp.result())
    return changes


def _check(database: Database, store: Store | None, corpus: Corpus) -> None:
    if store and store.corpus != corpus.id:
        raise UsageError(
            f"The graph at {database.address.bolt_url} was loaded from another workspace, and loading from this "
            "one would replace it. Pass that workspace as --home, or use an empty server."
        )


def _is_unborn(workspace: Workspace) -> bool:
    return not (workspace.other_server() or (workspace.server.home / "data" / "databases").exists())


def _imported(workspace: Workspace, corpus: Corpus, wanted: Graph) -> Graph | None:
    """The importer replaces a whole database, so it serves only our own, and only while that holds nothing."""
    if wanted.size < importing.WORTH_IMPORTING or workspace.other_server():
        return None
    if not _is_unborn(workspace):
        with workspace.connect(as_it_is=True) as (database, _):
            if not is_empty(database):
                return None
    with progress("Importing the graph"):
        return importing.import_graph(workspace.server, wanted, unfinished(corpus.id))


def _held(workspace: Workspace, database: Database, stamp: str | None, like: Graph) -> Graph:
    if stamp and (held := open_snapshot(workspace.cache / "graph", stamp, like, database)):
        return held
    with progress("Reading the graph") as bar:
        return read_graph(database, like, bar.advance)
