"""Starts, finds and stops the Neo4j server of one folder."""

import json
import logging
import os
import secrets
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil
from filelock import FileLock

from ideagraph_cypher.address import Address
from ideagraph_cypher.errors import DatabaseError
from ideagraph_cypher.guide import write_guide
from ideagraph_cypher.server.distribution import cache_folder, distribution
from ideagraph_cypher.server.java import find_java
from ideagraph_cypher.server.settings import JVM_FLAGS, free_port, settings

log = logging.getLogger(__name__)

START_SECONDS = 300
STOP_SECONDS = 120


class LocalServer:
    """The server outlives the command that starts it, until `stop`."""

    def __init__(self, home: Path, password_file: Path) -> None:
        self.home = home
        self._password_file = password_file
        self._state_file = home / "server.json"
        self._log_file = home / "logs" / "console.log"

    def address(self) -> Address | None:
        """Where the server answers, or None if it is not running."""
        state = self._state()
        return self._address(state) if self._process() and state["ready"] else None

    def start(self) -> Address:
        """Return once the server answers queries."""
        if address := self.address():
            return address
        # One start at a time for a user: a port is chosen seconds before the server takes it.
        with FileLock(cache_folder() / "start.lock"):
            if address := self.address():
                return address
            self.stop()  # a server whose starter was killed
            return self._launch(find_java(), distribution())

    def stop(self) -> bool:
        """Whether there was a server to stop."""
        if not (process := self._process()):
            return False
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            deadline = time.monotonic() + STOP_SECONDS
            while self._process():
                if time.monotonic() > deadline:
                    process.kill()
                time.sleep(0.05)
        return True

    def _launch(self, java: str, jars: Path) -> Address:
        log.info("Starting Neo4j.")
        last = self._state()
        state = {"bolt": free_port(last.get("bolt", 7687)), "http": free_port(last.get("http", 7474))}
        self._lay_out(jars, settings(state["bolt"], state["http"]))
        command = [java, *JVM_FLAGS, "-cp", os.pathsep.join([str(jars / "web"), str(jars / "lib" / "*")])]
        if not (self.home / "data" / "dbms" / "auth.ini").exists():
            self._set_password(command)
        entry = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.home}", f"--config-dir={self.home}/conf"]
        with self._log_file.open("w") as output:
            server = subprocess.Popen(
                [*command, *entry, "--console-mode"],
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            self._save(state | {"pid": server.pid, "ready": False})
            self._wait(server, self._address(state))
            self._save(state | {"pid": server.pid, "ready": True})
        except BaseException:
            server.kill()
            server.wait()
            raise
        return self._address(state)

    def _lay_out(self, jars: Path, configuration: dict[str, str]) -> None:
        for folder in ("conf", "import", "logs"):
            (self.home / folder).mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{name}={value}\n" for name, value in configuration.items())
        (self.home / "conf" / "neo4j.conf").write_text(f"# Written anew at each start.\n{lines}")
        write_guide(jars / "web" / "browser" / "guides")

    def _set_password(self, java: list[str]) -> None:
        if not self._password_file.exists():
            self._password_file.touch(0o600)
            self._password_file.write_text(f"{secrets.token_hex(12)}\n")
        # Arguments show in the process list. Those in Java's argument file, which only we can read, do not.
        with NamedTemporaryFile("w", dir=self.home) as arguments:
            arguments.write(f"org.neo4j.cli.AdminTool dbms set-initial-password {json.dumps(self._password())}")
            arguments.flush()
            done = subprocess.run(
                [*java, "-XX:TieredStopAtLevel=1", f"@{arguments.name}"],
                cwd=self.home,
                env=os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                capture_output=True,
                text=True,
                check=False,
            )
        if done.returncode:
            raise DatabaseError(f"Neo4j's password could not be set: {(done.stderr or done.stdout).strip()[:300]}")

    def _wait(self, server: subprocess.Popen[bytes], address: Address) -> None:
        from ideagraph_cypher.connection import Database

        deadline = time.monotonic() + START_SECONDS
        while " Started." not in (output := self._log_file.read_text(errors="replace")):
            if server.poll() is not None or time.monotonic() > deadline:
                causes = [line for line in output.splitlines() if line.startswith("Caused by:")]
                cause = (causes or output.strip().splitlines() or ["it gave no reason"])[-1][:300]
                raise DatabaseError(f"Neo4j did not start: {cause} (see {self._log_file})")
            time.sleep(0.1)
        database = Database(address)
        try:
            database.read("counts")
        finally:
            database.close()

    def _process(self) -> psutil.Process | None:
        """The running server. A process that only inherited its id does not work in our folder."""
        with suppress(KeyError, psutil.Error, OSError):
            process = psutil.Process(self._state()["pid"])
            if "org.neo4j.server.CommunityEntryPoint" in process.cmdline() and self.home.samefile(process.cwd()):
                return process
        return None

    def _password(self) -> str:
        if not self._password_file.exists():
            raise DatabaseError(f"The database's password file {self._password_file} is missing. Put it back.")
        return self._password_file.read_text().strip()

    def _address(self, state: dict[str, int]) -> Address:
        bolt, http = f"bolt://localhost:{state['bolt']}", f"http://localhost:{state['http']}"
        return Address(bolt, http, "neo4j", self._password(), str(self._password_file.parent), "neo4j", local=True)

    def _state(self) -> dict[str, int]:
        return dict(json.loads(self._state_file.read_text())) if self._state_file.exists() else {}

    def _save(self, state: dict[str, int]) -> None:
        partial = self._state_file.with_suffix(".partial")
        partial.write_text(json.dumps(state))
        partial.replace(self._state_file)
