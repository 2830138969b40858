"""A connection to Neo4j, with its failures put in plain words."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j import exceptions, graph

from ideagraph_cypher.address import Address
from ideagraph_cypher.errors import DatabaseError, HaltedError
from ideagraph_cypher.queries import internal, with_labels

T = TypeVar("T")
Row = dict[str, Any]

# Labels and types given as parameters, which every write uses, came with 5.26.
OLDEST_SERVER = (5, 26)
_READ_ONLY = "That query writes, and queries here are read-only."


class Run(Protocol):
    """Runs one of the internal queries by name and returns its rows."""

    def __call__(self, name: str, /, **parameters: Any) -> list[Row]: ...


class Database:
    """`read` and `write` are each one transaction, retried by the driver when the failure is passing."""

    def __init__(self, address: Address) -> None:
        self.address = address
        # Runs at the end of each transaction, and raises if what was read is not to be trusted.
        self.check: Callable[[Run], None] = lambda _: None
        with self._plain_errors():
            self._driver = neo4j.GraphDatabase.driver(
                address.bolt_url,
                auth=(address.username, address.password),
                connection_timeout=10,
                # A cluster may be electing a leader. Nobody restarts our own server while we wait.
                max_transaction_retry_time=2 if address.local else 30,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                agent = self._driver.get_server_info().agent
            except BaseException:
                self.close()
                raise
        if tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2])) < OLDEST_SERVER:
            self.close()
            raise DatabaseError(f"The server at {address.bolt_url} is {agent}. Ideagraph needs Neo4j 5.26 or later.")

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transaction(lambda run: run(name, **parameters), write=False)

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transaction(lambda run: run(name, **parameters), write=True)

    def transaction(self, work: Callable[[Run], T], *, write: bool) -> T:
        """Do all of `work` or none of it. It may be called again after a passing failure."""

        def attempt(transaction: neo4j.ManagedTransaction) -> T:
            def run(name: str, /, **parameters: Any) -> list[Row]:
                return [dict(record) for record in transaction.run(with_labels(internal(name), parameters), parameters)]

            result = work(run)
            self.check(run)
            return result

        with self._session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(attempt) if write else session.execute_read(attempt)

    def script(self, name: str) -> None:
        """Run each statement of an internal file in a transaction of its own."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            for statement in filter(str.strip, internal(name).split(";")):
                session.run(statement).consume()

    def query(self, text: str, parameters: Row) -> tuple[list[str], list[Row]]:
        """The columns and rows of any Cypher, as plain values. The server refuses it if it writes."""
        with self._session(neo4j.READ_ACCESS) as session:
            _refuse_commands(session, text, parameters)
            result = session.run(text, parameters)
            found = list(result.keys()), [_plain(dict(record)) for record in result]
        self.transaction(lambda _: None, write=False)  # for the sake of `check`
        return found

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        # The shared bookmarks make a read on a cluster wait for this connection's earlier writes.
        session = self._driver.session(
            database=self.address.database,
            default_access_mode=mode,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )
        with self._plain_errors(), session:
            try:
                yield session
            except KeyboardInterrupt:
                # Closing the session would wait for the query, and read on in a reply that was cut off.
                # Neo4j ends the transaction of a connection that hangs up.
                self.close()
                raise

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        where = f"{self.address.bolt_url} (from {self.address.origin})"
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(f"Neo4j at {where} refused the password of {self.address.username}.") from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise DatabaseError(_READ_ONLY) from error
            halted = isinstance(error, exceptions.DatabaseUnavailable) or "needs to be restarted" in str(error.message)
            raise (HaltedError if halted else DatabaseError)(f"Neo4j says: {error.message}") from error
        except exceptions.ConfigurationError as error:
            raise DatabaseError(f"{where} is no Neo4j address: {error}") from error
        except exceptions.DriverError as error:
            raise DatabaseError(f"Neo4j does not answer at {where}: {str(error).splitlines()[0]}") from error


def _refuse_commands(session: neo4j.Session, text: str, parameters: Row) -> None:
    """Read access still lets a query end others' work or set the server up anew. Only its plan tells if it would."""
    if not re.search(r"terminate|kill|setConfig|\\u00", text, re.IGNORECASE):
        return
    unprofiled = re.sub(r"(?i)^\s*PROFILE\b", "", text)
    steps = [session.run(f"EXPLAIN {unprofiled}", parameters).consume().plan or {}]
    for step in steps:
        described = f"{step.get('operatorType')} {step.get('args', {}).get('Details')}"
        if re.match(
            r"TerminateTransactions|AdministrationCommand|(ProcedureCall\S* )?dbms\.(kill|setConfig)", described
        ):
            raise DatabaseError("That query acts on the server, and queries here are read-only.")
        steps += step.get("children", [])


def _plain(value: Any) -> Any:
    if isinstance(value, graph.Path):
        return [_plain(node) for node in value.nodes]
    if isinstance(value, graph.Relationship):
        return {"type": value.type, **_plain(dict(value))}
    if isinstance(value, dict | graph.Node):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.iso_format() if hasattr(value, "iso_format") else value
