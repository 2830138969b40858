"""Finds a Java that can run Neo4j."""

import logging
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from ideagraph_cypher.errors import DatabaseError

log = logging.getLogger(__name__)

OLDEST = 17


@cache
def find_java() -> str:
    """The user's own Java if it is new enough, or else a Temurin runtime that is downloaded once."""
    home = os.environ.get("JAVA_HOME")
    for java in (home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")):
        if java and _version(java) >= OLDEST:
            return java

    import cjdk

    log.info("No Java %d or later was found, so a Temurin runtime is used.", OLDEST)
    try:
        return str(cjdk.java_home(vendor="temurin-jre", version="21") / "bin" / "java")
    except (cjdk.CjdkError, OSError) as error:
        raise DatabaseError(
            "Neo4j needs Java 17 or 21, and none could be found or downloaded. "
            "Install one (`apt install default-jre-headless`, `brew install --cask temurin@21`) or set JAVA_HOME."
        ) from error


def _version(java: str) -> int:
    # macOS has a `java` that only says that there is none.
    output = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    match = re.search(r'version "(\d+)', output)
    return int(match[1]) if match else 0
