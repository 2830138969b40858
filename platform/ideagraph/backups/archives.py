"""A backup's file: a zip of the workspace's own files, the graph's history, and a list of them."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ideagraph.errors import UsageError
from ideagraph.workspace import WORKSPACE_FORMAT

CONTENTS = "ideagraph-backup.json"
HISTORY = "history.json"

_NAME = re.compile(r"history\.json|corpus\.parquet|curation\.txt|rejected\.txt|models(/\w[\w.-]*)+")
# What zipfile and json raise, each for some damaged byte or other.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, NotImplementedError, RuntimeError, TypeError, ValueError)


def write_archive(file: Path, home: Path, files: Sequence[Path], history: Mapping[str, Any]) -> None:
    """Only its owner may read it, like the workspace."""
    names = [path.relative_to(home).as_posix() for path in files]
    file.touch(0o600)
    with file.open("wb") as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(CONTENTS, json.dumps({"format": WORKSPACE_FORMAT, "files": [HISTORY, *names]}))
            archive.writestr(HISTORY, json.dumps(history, default=str))
            for path, name in zip(files, names, strict=True):
                archive.write(path, name, ZIP_STORED if path.suffix in (".parquet", ".safetensors") else None)
        stream.flush()
        os.fsync(stream.fileno())


def is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return CONTENTS in archive.namelist()
    except (*_DAMAGE, OSError):
        return False


def check_archive(file: Path) -> list[str]:
    """Read all of it against its checksums, and return the names of its files."""
    with file.open("rb") as stream:
        try:
            with ZipFile(stream) as archive:
                contents = json.loads(archive.read(CONTENTS))
                if contents["format"] <= WORKSPACE_FORMAT:
                    return _checked(archive, contents["files"])
        except (*_DAMAGE, OSError) as error:
            raise UsageError(f"{file} is damaged, or is no backup of Ideagraph's: {error}") from error
    raise UsageError(f"{file} was written by a newer Ideagraph. Upgrade to restore it.")


def unpack(file: Path, names: Sequence[str], folder: Path) -> None:
    """As plain files, whatever the archive says they are."""
    with ZipFile(file) as archive:
        if (size := sum(archive.getinfo(name).file_size for name in names)) > shutil.disk_usage(folder).free:
            raise UsageError(f"{file} unpacks to {size / 1e6:,.0f} MB, and the disk has no room for that at {folder}.")
        for name in names:
            with Path(archive.extract(name, folder)).open("rb") as written:
                os.fsync(written.fileno())


def _checked(archive: ZipFile, names: list[str]) -> list[str]:
    if strange := [name for name in names if not _NAME.fullmatch(name)]:
        raise BadZipFile(f"{strange[0]!r} is no file of a workspace")
    if missing := {HISTORY, "corpus.parquet", *names} - (set(names) & set(archive.namelist())):
        raise BadZipFile(f"{min(missing)} is missing")
    if bad := archive.testzip():
        raise BadZipFile(f"{bad} does not match its checksum")
    return names
