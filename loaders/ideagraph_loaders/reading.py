"""Streams the records of a file, which may be compressed or a zip, into a table."""

import lzma
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from isal.isal_zlib import error as IsalError
from xopen import xopen

from ideagraph_loaders.errors import InputError
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.formats import FORMATS
from ideagraph_loaders.records import RECORDS, Filtered, Record, Rejected

_HEAD = 8192
_BATCH = 20_000
_DAMAGE: tuple[Any, ...] = (EOFError, OSError, UnicodeError, zipfile.BadZipFile, zlib.error, IsalError, lzma.LZMAError)

Opener = Callable[[], IO[bytes]]


@dataclass
class Reading:
    """What became of each record of a file. `filtered` counts by venue."""

    records: pa.Table = field(default_factory=RECORDS.empty_table)
    filtered: Counter[str | None] = field(default_factory=Counter)
    rejected: list[Rejected] = field(default_factory=list)


def read_file(path: Path, wanted: Filter, advance: Callable[[int], object] = lambda _: None) -> Reading:
    """A bad record is noted and the rest is read. A file without a single paper is an error."""
    reading, source = Reading(), str(path.resolve())
    batches: list[pa.Table] = []
    rows: list[dict[str, object]] = []
    for count, item in enumerate(_items(path, wanted), 1):
        if isinstance(item, Filtered):
            reading.filtered[item.venue] += 1
        elif isinstance(item, Rejected):
            reading.rejected.append(item)
        else:
            rows.append(vars(item) | {"source": source})
        if count % _BATCH == 0:
            batches.append(pa.Table.from_pylist(rows, RECORDS))
            rows = []
            advance(_BATCH)
    reading.records = pa.concat_tables([*batches, pa.Table.from_pylist(rows, RECORDS)])
    if not (reading.records.num_rows or reading.filtered):
        first = "".join(f" {bad.place}: {bad.reason}." for bad in reading.rejected[:1])
        known = "; ".join(known.DESCRIPTION for known in FORMATS)
        raise InputError(f"{path} holds no papers.{first} The formats are: {known}.")
    return reading


def _items(path: Path, wanted: Filter) -> Iterator[Record | Filtered | Rejected]:
    with _members(path) as members:
        for name, opener in members:
            count = 0
            try:
                for item in _read(opener, wanted):
                    count += 1
                    yield Rejected(f"{name}, {item.place}", item.reason) if isinstance(item, Rejected) else item
            except _DAMAGE as error:
                yield Rejected(f"{name}, after record {count}", f"the rest cannot be read: {error}")


def _read(opener: Opener, wanted: Filter) -> Iterator[Record | Filtered | Rejected]:
    with opener() as stream:
        head = stream.read(_HEAD)
    for known in FORMATS:
        if known.recognises(head):
            with opener() as stream:
                yield from known.read(stream, head, wanted)
            return
    if head.startswith(b"PK\3\4"):
        yield Rejected("byte 1", "it is a zip that is cut off, or that lies within another archive")
    elif head.strip():
        yield Rejected("line 1", "the file is in no known format")


@contextmanager
def _members(path: Path) -> Iterator[list[tuple[str, Opener]]]:
    """The name of each file to read, and how to open it."""
    if not path.is_file():
        raise InputError(f"{path} is a folder; name the files in it." if path.is_dir() else f"There is no file {path}.")
    if not zipfile.is_zipfile(path):
        yield [(str(path), lambda: xopen(path, "rb", threads=0))]
        return
    with zipfile.ZipFile(path) as archive:
        files = [entry for entry in archive.infolist() if not (entry.is_dir() or Path(entry.filename).name[0] == ".")]
        if any(entry.flag_bits & 1 for entry in files):
            raise InputError(f"{path} is locked with a password. Unpack it first.")
        yield [(f"{path}: {entry.filename}", partial(archive.open, entry)) for entry in files]
