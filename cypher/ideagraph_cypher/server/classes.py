"""Keeps the classes that Neo4j loads in an archive (Java's AppCDS), which nearly halves its start.

The first server of a user writes the archive as it stops. Java checks an archive, and runs without one that is unfit.
"""

import hashlib
import subprocess
from pathlib import Path

from ideagraph_cypher.server import processes


class ClassArchive:
    """`java` is a command without its main class. An archive is good for one Java and one set of jars."""

    def __init__(self, java: list[str], jars: Path) -> None:
        made_from = [(str(path), path.stat().st_mtime_ns) for path in (Path(java[0]).resolve(), jars / "lib")]
        self._java = java
        self._file = jars / f"classes-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:12]}.jsa"
        self._new = self._file.with_suffix(".new")

    def reading(self) -> list[str]:
        """Java's flags for using the archive, if there is one."""
        return _reading(self._file) if self._file.exists() else []

    def reading_or_writing(self) -> list[str]:
        """The flags for a server. The caller sees to it that no two are started at once."""
        writing = f"-XX:ArchiveClassesAtExit={self._new}"
        if self._file.exists() or processes.find(writing):
            return self.reading()
        if self._new.exists() and self._starts(*_reading(self._new)):
            for outdated in self._file.parent.glob("classes-*.jsa"):
                outdated.unlink()
            self._new.replace(self._file)
            return self.reading()
        self._new.unlink(missing_ok=True)
        # The archive extends Java's own, and a Java that lacks that one would refuse to start.
        return [writing] if self._starts() else []

    def _starts(self, *flags: str) -> bool:
        command = [*self._java, "-Xshare:on", *flags, "-version"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _reading(file: Path) -> list[str]:
    return [f"-XX:SharedArchiveFile={file}", "-XX:+VerifySharedSpaces"]
