"""Writes the list of Neo4j's jars and their checksums: `python tools/jars.py SERVER_VERSION BROWSER_VERSION`.

It needs Maven, which users do not.
"""

import hashlib
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ideagraph_cypher.server.distribution import JARS

POM = """<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
<dependencies>
<dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version></dependency>
<dependency><groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version></dependency>
</dependencies></project>"""

with TemporaryDirectory() as folder:
    Path(folder, "pom.xml").write_text(POM.format(*sys.argv[1:]))
    options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=jars"]
    subprocess.run(["mvn", "-q", "-B", "dependency:list", *options], cwd=folder, check=True)
    found = re.findall(
        r"(\S+:\S+):jar:(?:([^:]+):)?([^:]+):(?:compile|runtime):(.+\.jar)", Path(folder, "jars").read_text()
    )

lines = [
    f"{':'.join(filter(None, [name, version, classifier]))} {hashlib.sha256(Path(path).read_bytes()).hexdigest()}\n"
    for name, classifier, version, path in found
]
JARS.write_text("".join(sorted(lines)))
