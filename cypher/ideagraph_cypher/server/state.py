"""The file in which a start notes the server's ports and process."""

import json
import logging
from pathlib import Path

from ideagraph_cypher.server.settings import free_ports

log = logging.getLogger(__name__)

PORTS = {"bolt": 7687, "http": 7474}


class State:
    def __init__(self, file: Path) -> None:
        self.file = file

    def read(self) -> dict[str, int]:
        """Nothing if it is lost or garbled. The next start then stops the server and notes it anew."""
        try:
            noted = json.loads(self.file.read_bytes())
            return {name: int(noted[name]) for name in (*PORTS, "pid", "ready")}
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return {}

    def save(self, state: dict[str, int]) -> None:
        partial = self.file.with_suffix(".partial")
        partial.write_text(json.dumps(state))
        partial.replace(self.file)

    def next_ports(self) -> dict[str, int]:
        """Those of the last start if they are free, so that a tunnel or a bookmark keeps working."""
        wanted = {name: self.read().get(name, usual) for name, usual in PORTS.items()}
        ports = dict(zip(wanted, free_ports(*wanted.values()), strict=True))
        if moved := [f"{ports[name]} in place of {wanted[name]}" for name in ports if ports[name] != wanted[name]]:
            log.info("A port is in use, so Neo4j takes %s.", " and ".join(moved))
        return ports
