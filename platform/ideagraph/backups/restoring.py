"""Restores a backup.

It is checked and unpacked beside the workspace's files, and one rename then commits it. Every later step may be
repeated, and whichever command comes next finishes the job. So commands see the old workspace or the new, never a mix.
"""

import hashlib
import json
import logging
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from ideagraph import loading
from ideagraph.backups.archives import HISTORY, check_archive, unpack
from ideagraph.backups.history import write_history
from ideagraph.backups.saving import totals
from ideagraph.corpus import Corpus
from ideagraph.errors import UsageError
from ideagraph.workspace import Workspace
from ideagraph_cypher.store import begin_load
from ideagraph_loaders.vocabulary.curation import read_decisions

log = logging.getLogger(__name__)

_PLAN = "plan.json"


@dataclass(frozen=True)
class _Plan:
    """`backup` is the file's digest. The graph may be replaced if it is of the `corpus`, or of the one it `held`."""

    backup: str
    entries: list[str]
    server: str
    corpus: str
    held: str | None


def restore(workspace: Workspace, file: Path, *, force: bool = False) -> dict[str, int]:
    """Returns how much the workspace then holds. Only with `force` does it replace one that holds data."""
    names = check_archive(file)
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    with workspace.writing(as_it_is=True):
        pending = _pending(workspace)
        if not (pending and (pending.backup, pending.server) == (digest, _server(workspace))):
            unpacked = _scratch(workspace)
            try:
                unpacked.mkdir()
                unpack(file, names, unpacked)
                _commit(workspace, unpacked, digest, force=force)
            finally:
                _remove(unpacked)
        finish_restore(workspace)
        with workspace.graph() as database:
            return totals(workspace, database)


def finish_restore(workspace: Workspace) -> None:
    """The caller holds the workspace's lock."""
    if not (plan := _pending(workspace)) or plan.server != _server(workspace):
        raise UsageError(
            f"A restore into {workspace.home} was interrupted, and cannot go on with {_server(workspace)}. "
            "Run: platform db restore --force BACKUP"
        )
    log.info("Restoring %s from its backup.", workspace.home)
    _clear_graph(workspace, plan)
    for target in _replaced(workspace):
        source = workspace.restoring / target.name
        if source.exists() or target.name not in plan.entries:
            _remove(target)
        if source.exists():
            source.rename(target)
    loading.store(workspace, Corpus.open(workspace.corpus_file), loading.Choices())
    with workspace.connect() as (database, _):
        write_history(database, json.loads((workspace.restoring / HISTORY).read_bytes()))
    _remove(workspace.restoring.rename(_scratch(workspace)))


def _commit(workspace: Workspace, unpacked: Path, digest: str, *, force: bool) -> None:
    read_decisions(unpacked / workspace.curation_file.name)
    corpus, held = Corpus.open(unpacked / workspace.corpus_file.name).id, None
    if workspace.other_server():
        with workspace.connect(as_it_is=True) as (_, store):
            held = store.corpus if store else None
        if held not in (None, corpus) and held != Corpus.open(workspace.corpus_file).id:
            raise _foreign(workspace)
    # With `force` a local database is not opened: that it no longer opens may be the reason for the restore.
    if not force and (held or _holds_data(workspace)):
        raise UsageError(
            f"The workspace {workspace.home}, with {_server(workspace)}, holds data. "
            "Restore into another --home, or pass --force to replace it."
        )
    plan = _Plan(digest, [path.name for path in unpacked.iterdir()], _server(workspace), corpus, held)
    (unpacked / _PLAN).write_text(json.dumps(asdict(plan)))
    _remove(workspace.restoring / _PLAN)
    _remove(workspace.restoring)
    unpacked.rename(workspace.restoring)


def _pending(workspace: Workspace) -> _Plan | None:
    file = workspace.restoring / _PLAN
    return _Plan(**json.loads(file.read_text())) if file.exists() else None


def _holds_data(workspace: Workspace) -> bool:
    if any(path.exists() for path in (workspace.restoring, *_replaced(workspace))):
        return True
    if workspace.other_server() or not (workspace.server.home / "data").exists():
        return False
    with workspace.connect(as_it_is=True) as (database, _):
        return bool(database.read("store_read")[0]["occupied"])


def _clear_graph(workspace: Workspace, plan: _Plan) -> None:
    if not workspace.other_server():
        workspace.server.erase()
        return
    with workspace.connect(as_it_is=True) as (database, store):
        if store and store.corpus not in (plan.corpus, plan.held):
            raise _foreign(workspace)
        begin_load(database, plan.corpus)
        database.write("history_delete")


def _foreign(workspace: Workspace) -> UsageError:
    return UsageError(
        f"The graph at {_server(workspace)} is neither this workspace's nor the backup's, so it is not replaced. "
        "Use an empty server."
    )


def _replaced(workspace: Workspace) -> list[Path]:
    return [workspace.corpus_file, workspace.curation_file, workspace.rejected_file, workspace.models]


def _server(workspace: Workspace) -> str:
    other = workspace.other_server()
    return " ".join(filter(None, [other.bolt_url, other.database])) if other else "its own server"


def _scratch(workspace: Workspace) -> Path:
    """A path that is free, even if a killed restore left something there."""
    _remove(scratch := workspace.restoring.with_suffix(".partial"))
    return scratch


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
