"""A workspace: one folder with one corpus, its database, models, caches and password."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values
from filelock import FileLock

from ideagraph.errors import UsageError
from ideagraph_cypher.address import Address
from ideagraph_cypher.connection import Database, Run
from ideagraph_cypher.locks import holding
from ideagraph_cypher.server.local import LocalServer
from ideagraph_cypher.store import FORMAT, Store, inspect

# Raised whenever an earlier release must keep out of the folder. It is read before Neo4j or anything else is touched.
WORKSPACE_FORMAT = 1


class _NotWholeError(UsageError):
    """Unless a load is running, and can be waited for."""


class Workspace:
    """`home` defaults to IDEAGRAPH_HOME, and then to ./.ideagraph. Nothing is created until it is needed."""

    def __init__(self, home: Path | str | None = None, *, allow_other_data: bool = False) -> None:
        self.home = Path(home or os.environ.get("IDEAGRAPH_HOME") or ".ideagraph").expanduser().resolve()
        self.corpus_file = self.home / "corpus.parquet"
        self.curation_file = self.home / "curation.txt"
        self.rejected_file = self.home / "rejected.txt"
        self.models = self.home / "models"
        self.restoring = self.home / "restoring"
        self.server = LocalServer(self.home / "neo4j", self.home / "password")
        self._allow_other_data = allow_other_data
        self._format_file = self.home / "format"
        self._lock = FileLock(self.home / "lock")

    @property
    def cache(self) -> Path:
        self._create()
        (self.home / "cache").mkdir(exist_ok=True)
        return self.home / "cache"

    def other_server(self) -> Address | None:
        """The server that NEO4J_URI names: in the environment, or else in the workspace's server.env."""
        if os.environ.get("NEO4J_URI"):
            return _address(os.environ, "NEO4J_URI")
        file = self.home / "server.env"
        values = {key: value for key, value in dotenv_values(file, interpolate=False).items() if value}
        return _address(values, str(file)) if "NEO4J_URI" in values else None

    @contextmanager
    def connect(self, *, as_it_is: bool = False) -> Iterator[tuple[Database, Store | None]]:
        """The database, started if need be, and the store that it holds.

        A graph of an earlier format is upgraded first, unless it is wanted `as_it_is`.
        """
        self._check_format()
        if self.restoring.exists() and not self._lock.is_locked:
            with self.writing():
                pass  # which finishes the restore
        if not (address := self.other_server()):
            self._create()
            address = self.server.start()
        with closing(Database(address)) as database:
            store = inspect(database, beside_other_data=self._allow_other_data)
            if store and store.format < FORMAT and not as_it_is:
                from ideagraph.upgrading import upgrade

                upgrade(self)
                store = inspect(database, beside_other_data=self._allow_other_data)
            yield database, store

    @contextmanager
    def graph(self) -> Iterator[Database]:
        """The database, which must hold a whole corpus. A load that is writing is waited for.

        One that begins later ends the reading with an error, so that nothing is made from parts of two graphs.
        """
        with ExitStack() as stack:
            try:
                database = stack.enter_context(self._whole_graph())
            except _NotWholeError:
                if not Path(self._lock.lock_file).exists():
                    raise
                with self.writing():
                    database = stack.enter_context(self._whole_graph())
            yield database

    @contextmanager
    def editing(self) -> Iterator[Database]:
        """The whole graph, which no other command changes meanwhile."""
        with self.graph(), self.writing(), self._whole_graph() as database:
            yield database

    @contextmanager
    def writing(self, *, as_it_is: bool = False) -> Iterator[None]:
        """One command at a time changes a workspace; the others wait.

        An interrupted restore is finished first, unless the workspace is wanted `as_it_is`.
        """
        self._create()
        with holding(self._lock, f"changing {self.home}"):
            if self.restoring.exists() and self._lock.lock_counter == 1 and not as_it_is:
                from ideagraph.backups import finish_restore

                finish_restore(self)
            yield

    def _check_format(self) -> None:
        noted = self._format_file.read_text(errors="replace").strip() if self._format_file.exists() else ""
        if noted.isdecimal() and int(noted) > WORKSPACE_FORMAT:
            raise UsageError(f"The workspace {self.home} was written by a newer Ideagraph. Upgrade to open it.")

    @contextmanager
    def _whole_graph(self) -> Iterator[Database]:
        empty = _NotWholeError(f"The workspace {self.home} holds no papers yet. Run: platform load FILE")
        if not (self.other_server() or self.server.home.exists() or self.corpus_file.exists()):
            self._check_format()
            raise empty
        with self.connect() as (database, store):
            if store is None and not self.corpus_file.exists():
                raise empty
            if store is None or store.loading:
                raise _NotWholeError("The graph is not whole: a load was interrupted. To finish it, run: platform load")
            database.check = partial(self._check_unchanged, store)
            yield database

    def _check_unchanged(self, store: Store, run: Run) -> None:
        if not self._lock.is_locked and run("store_read")[0]["store"] != asdict(store):
            raise UsageError("A load changed the graph while this command was reading it. Run the command again.")

    def _create(self) -> None:
        self._check_format()
        if not self.home.exists():
            self.home.mkdir(0o700, parents=True, exist_ok=True)
            (self.home / ".gitignore").write_text("*\n")  # it holds a password
        if not (self._format_file.exists() and self._format_file.stat().st_size):
            self._format_file.write_text(f"{WORKSPACE_FORMAT}\n")


def _address(values: Mapping[str, str], origin: str) -> Address:
    url = urlsplit(values["NEO4J_URI"])
    if url.password:
        raise UsageError(f"{origin} holds a password in its address. Give it in NEO4J_PASSWORD.")
    host = url.hostname or "localhost"
    browser = "https://browser.neo4j.io" if host.endswith(".neo4j.io") else f"http://{host}:7474"
    return Address(
        values["NEO4J_URI"],
        values.get("NEO4J_HTTP_URL", browser),
        values.get("NEO4J_USERNAME", "neo4j"),
        values.get("NEO4J_PASSWORD", ""),
        origin,
        values.get("NEO4J_DATABASE"),
    )
