"""Starts, finds and stops the Neo4j server of one folder."""

import json
import logging
import os
import re
import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock

from ideagraph_cypher.address import Address
from ideagraph_cypher.connection import Database
from ideagraph_cypher.disk import is_full
from ideagraph_cypher.errors import DatabaseError, HaltedError
from ideagraph_cypher.guide import write_guide
from ideagraph_cypher.locks import holding
from ideagraph_cypher.server import processes
from ideagraph_cypher.server.classes import ClassArchive
from ideagraph_cypher.server.distribution import cache_folder, distribution
from ideagraph_cypher.server.java import find_java
from ideagraph_cypher.server.settings import BRIEF, jvm_flags, settings
from ideagraph_cypher.server.state import PORTS, State

log = logging.getLogger(__name__)

START_SECONDS = 300
STOP_SECONDS = 120
SERVER = "org.neo4j.server.CommunityEntryPoint"
# Arguments show in the process list. Those in Java's argument file, which only we can read, do not.
ADMIN = "@admin-arguments"


class LocalServer:
    """The server outlives the command that starts it, until `stop`."""

    def __init__(self, home: Path, password_file: Path) -> None:
        self.home = home
        self._password_file = password_file
        self._state = State(home / "server.json")
        self._log_file = home / "logs" / "console.log"
        self._lock = FileLock(home / "server.lock")

    def address(self) -> Address | None:
        """Where the server answers, or None if it is not running."""
        state = self._state.read()
        ready = state.get("ready") and processes.identify(state["pid"], SERVER, self.home)
        return self._address(state) if ready else None

    def start(self) -> Address:
        """Return once the server answers queries."""
        with self._turn():
            if address := self.address():
                with suppress(HaltedError):
                    return _answering(address)
                log.info("Neo4j has halted after an error, so it is restarted.")
            elif self._state.file.exists() and self._state.read().get("ready", True):
                log.info("%s is stale: it names no running Neo4j.", self._state.file)
            self.stop()  # whatever a killed command left
            self._check_room()
            java = self.java()
            if not (self.home / "data" / "dbms" / "auth.ini").exists():
                self._set_password()
            # One start at a time for a user: a port is chosen seconds before the server takes it.
            with holding(FileLock(cache_folder() / "start.lock"), "starting Neo4j for another workspace"):
                return self._launch(java)

    def stop(self) -> bool:
        """Whether there was a server to stop. An admin command whose starter was killed is ended too."""
        if not self.home.exists():
            return False
        with self._turn():
            for stray in processes.find(ADMIN, self.home):
                processes.end(stray, patience=0)
            servers = processes.find(SERVER, self.home)
            for server in servers:
                # On a full disk it would try for ever to write its checkpoint. Halted by one, it would write the
                # failed buffer again after the part that fitted, and garble its log. The next start recovers.
                processes.end(server, patience=0 if is_full(self.home) or self._has_halted() else STOP_SECONDS)
            if (state := self._state.read()).get("ready"):
                with suppress(OSError):  # a full disk must not keep the server from being stopped
                    self._state.save(state | {"ready": False})
            return bool(servers)

    @contextmanager
    def stopped(self) -> Iterator[bool]:
        """Stop the server, and yield whether it ran. Until the block ends, only this object can start or use it."""
        with self._turn():
            yield self.stop()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Kill the server if the disk fills meanwhile. It would wait for ever on an index that it is building."""
        over = Event()

        def watch() -> None:
            while not over.wait(1):
                for server in processes.find(SERVER, self.home) if is_full(self.home) else []:
                    processes.end(server, patience=0)

        Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def erase(self) -> None:
        """Delete the database. The next start makes an empty one, with the password that is in the file."""
        with self.stopped():
            if (self.home / "data").exists():
                shutil.rmtree(self.home / "data")

    def admin(self, *arguments: str, flags: Sequence[str] = ()) -> str:
        """Run neo4j-admin in `home`, with the server stopped, and return its output. `flags` are Java's."""
        with self.stopped():
            self._lay_out(**PORTS)
            file = self.home / ADMIN.removeprefix("@")
            file.touch(0o600)
            try:
                words = ["org.neo4j.cli.AdminTool", *arguments, "--verbose"]
                file.write_text("\n".join(json.dumps(word, ensure_ascii=False) for word in words))
                done = subprocess.run(
                    [*self.java(), *ClassArchive(self.java(), distribution()).reading(), *flags, ADMIN],
                    cwd=self.home,
                    env=os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    errors="replace",
                    check=False,
                )
            finally:
                file.unlink()
        if done.returncode:
            kept = self.home / "logs" / "admin.log"
            kept.write_text(done.stdout + done.stderr)
            cause = "it was killed" if done.returncode < 0 else _cause(done.stderr or done.stdout)
            raise DatabaseError(f"neo4j-admin {' '.join(arguments[:2])} failed: {cause} (see {kept})")
        return done.stdout

    def _has_halted(self) -> bool:
        try:
            if address := self.address():
                _answering(address)
        except DatabaseError as error:
            return isinstance(error, HaltedError)
        return False

    def _turn(self) -> AbstractContextManager[None]:
        return holding(self._lock, f"starting, stopping or filling the database in {self.home}")

    def java(self) -> list[str]:
        """The command that runs a class of Neo4j. Java and the jars are downloaded if need be."""
        java, jars = find_java(), distribution()
        return [java, *jvm_flags(), "-cp", os.pathsep.join([str(jars / "lib" / "*"), str(jars / "web")])]

    def _launch(self, java: list[str]) -> Address:
        log.info("Starting Neo4j.")
        state, jars, cut_before = self._state.next_ports(), distribution(), self._cut_logs()
        java = [*java, *ClassArchive(java, jars).reading_or_writing()]
        self._lay_out(state["bolt"], state["http"])
        write_guide(jars / "web" / "browser" / "guides")
        with self._log_file.open("w") as output:
            server = subprocess.Popen(
                [*java, SERVER, f"--home-dir={self.home}", f"--config-dir={self.home}/conf", "--console-mode"],
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            self._wait(server, self._address(state))
            self._state.save(state | {"pid": server.pid, "ready": True})
        except BaseException:
            server.kill()
            server.wait()
            raise
        for kept in self._cut_logs() - cut_before:
            log.warning("Neo4j's log ended in a broken write, as after a full disk. That was set aside in %s.", kept)
        return self._address(state)

    def _lay_out(self, bolt: int, http: int) -> None:
        for folder in ("conf", "import", "logs"):
            (self.home / folder).mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{name}={value}\n" for name, value in settings(bolt, http).items())
        (self.home / "conf" / "neo4j.conf").write_text(f"# Written anew at each start.\n{lines}")

    def _set_password(self) -> None:
        self._password_file.touch(0o600)
        if not self._password():
            self._password_file.write_text(f"{secrets.token_hex(12)}\n")
        self.admin("dbms", "set-initial-password", self._password(), flags=BRIEF)

    def _wait(self, server: subprocess.Popen[bytes], address: Address) -> None:
        deadline = time.monotonic() + START_SECONDS
        while " Started." not in (output := self._log_file.read_text(errors="replace")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise DatabaseError(f"Neo4j did not start: {_cause(output)} (see {self._log_file})")
            self._check_room()
            time.sleep(0.05)
        try:
            _answering(address)
        except HaltedError as error:
            raise DatabaseError(
                f"Neo4j could not open its database (see {self._log_file.with_name('debug.log')}). "
                "If that is damaged, run: platform db restore --force BACKUP"
            ) from error

    def _check_room(self) -> None:
        """Neo4j would hang, or spoil the files that it is creating."""
        if is_full(self.home):
            raise DatabaseError(f"Neo4j cannot start in {self.home}: No space left on device.")

    def _cut_logs(self) -> set[Path]:
        """Where Neo4j keeps what it could not read of a transaction log."""
        return set(self.home.glob("data/databases/*/corrupted-*/*.zip"))

    def _password(self) -> str:
        if not self._password_file.exists():
            raise DatabaseError(f"The database's password file {self._password_file} is missing. Put it back.")
        return self._password_file.read_text().strip()

    def _address(self, state: dict[str, int]) -> Address:
        bolt, http = f"bolt://localhost:{state['bolt']}", f"http://localhost:{state['http']}"
        return Address(bolt, http, "neo4j", self._password(), str(self._password_file.parent), "neo4j", local=True)


def _answering(address: Address) -> Address:
    with closing(Database(address)) as database:
        database.read("store_read")
    return address


def _cause(output: str) -> str:
    """The root of a Java stack trace, or else the first complaint."""
    remarks = re.compile(r"Picked up | INFO |\[cds|HugePages|^\s")
    lines = [line for line in output.splitlines() if line.strip() and not remarks.search(line)]
    causes = [line for line in lines if line.startswith("Caused by:")]
    cause = causes[-1] if causes else next(iter(lines), "it gave no reason")
    return re.sub(r"^(Caused by: )?([\w.$]+(Exception|Error): )*", "", cause)[:300]
