"""What a training is given of the machine and the workspace."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from ideagraph.devices import choose_device
from ideagraph.progress import progress
from ideagraph.workspace import Workspace
from ideagraph_cypher.locks import holding
from ideagraph_models.model import Resources


@contextmanager
def long_job(workspace: Workspace, label: str, device: str, *choices: object) -> Iterator[Resources]:
    """Shows progress, and keeps checkpoints until the job with this label and these choices has ended well."""
    folder = workspace.cache / "checkpoints" / hashlib.sha256(repr((label, choices)).encode()).hexdigest()[:12]
    # The same job started twice would write, and then remove, the same checkpoints.
    with holding(FileLock(workspace.cache / "locks" / folder.name), "doing the same training"):
        with progress(label) as bar:
            yield Resources(choose_device(device), workspace.cache, bar.advance, folder)
        shutil.rmtree(folder, ignore_errors=True)
