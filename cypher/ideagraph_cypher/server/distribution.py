"""Fetches Neo4j and Browser into a per-user cache. They are GPL, so the package holds only their checksums."""

import hashlib
import logging
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ideagraph_cypher.errors import DatabaseError

log = logging.getLogger(__name__)

# One "group:artifact:version[:classifier] sha256" a line.
JARS = Path(__file__).with_name("jars.txt")


def cache_folder() -> Path:
    return user_cache_path("ideagraph", ensure_exists=True)


def distribution() -> Path:
    """A folder with the server's jars in `lib/` and Browser's files in `web/browser/`."""
    listing = JARS.read_text(encoding="utf-8")
    folder = cache_folder() / f"neo4j-{hashlib.sha256(listing.encode()).hexdigest()[:12]}"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            _assemble([line.split() for line in listing.splitlines()], folder)
    return folder


def _assemble(jars: list[list[str]], folder: Path) -> None:
    log.info("Downloading Neo4j Community and Browser (137 MB), once, to %s", folder)
    partial = folder.with_suffix(".partial")
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda jar: fetch_jar(jar[0], jar[1], partial / "downloads"), jars))
    (partial / "lib").mkdir(exist_ok=True)
    for (coordinates, _), path in zip(jars, paths, strict=True):
        if ":neo4j-browser:" in coordinates:
            with zipfile.ZipFile(path) as browser:
                browser.extractall(partial / "web")
        else:
            shutil.copyfile(path, partial / "lib" / f"{coordinates.replace(':', '-')}.jar")
    shutil.rmtree(partial / "downloads")
    partial.rename(folder)


def fetch_jar(coordinates: str, sha256: str, folder: Path, repository: str | None = None) -> Path:
    """Download one jar, unless `folder` has it whole. `repository` is Maven Central by default."""
    from jgo.constants import MAVEN_CENTRAL_URL
    from jgo.maven import MavenContext

    group, name, version, *classifier = coordinates.split(":")
    remotes = {"central": repository or MAVEN_CENTRAL_URL}
    context = MavenContext(repo_cache=folder, remote_repos=remotes, timeout=60)
    artifact = context.project(group, name).at_version(version).artifact(classifier="".join(classifier))
    # A download that was cut off stays in jgo's cache, so a wrong sum gets one more try.
    for _ in range(2):
        try:
            path = Path(artifact.resolve())
        except (OSError, RuntimeError) as error:
            raise DatabaseError(
                f"Could not download {coordinates} from Maven Central ({type(error).__name__}). "
                "Check the network and run the command again, or set NEO4J_URI to a server of your own."
            ) from error
        if hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
            return path
        path.unlink()
    raise DatabaseError(f"The download of {coordinates} does not match its checksum, so it was not used.")
