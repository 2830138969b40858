"""Keeps each text's spans on disk, so that an interrupted or repeated load tags nothing twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ideagraph_loaders.tagging.labelled import Label

# Spans as JSON, by the key of their tagger and text.
Entries = dict[bytes, str]


class Tagger(Protocol):
    """`name` changes whenever the spans would."""

    name: str

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        """The sorted spans of each text."""


def cache_keys(tagger: str, texts: Sequence[str]) -> list[bytes]:
    return [hashlib.sha256(f"{tagger}\n{text}".encode()).digest()[:16] for text in texts]


@dataclass(frozen=True)
class Cache:
    file: Path

    def read(self, keys: Sequence[bytes]) -> Entries:
        with self._open() as cache:
            return dict(row for key in keys for row in cache.execute("SELECT * FROM spans WHERE key = ?", [key]))

    def write(self, entries: Entries) -> None:
        with self._open() as cache:
            cache.executemany("INSERT OR REPLACE INTO spans VALUES (?, ?)", entries.items())

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file)) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS spans (key BLOB PRIMARY KEY, labels TEXT) WITHOUT ROWID")
            yield cache


@dataclass(frozen=True)
class Excerpt:
    """A cache's entries for some texts, for a machine that cannot reach its file. `new` is to be written back."""

    known: Entries
    new: Entries = field(default_factory=dict)

    def read(self, keys: Sequence[bytes]) -> Entries:
        return {key: self.known[key] for key in keys if key in self.known}

    def write(self, entries: Entries) -> None:
        self.new.update(entries)


class CachedTagger:
    def __init__(self, tagger: Tagger, cache: Cache | Excerpt) -> None:
        self.name, self._tagger, self._cache = tagger.name, tagger, cache

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        keys = cache_keys(self.name, texts)
        found = self._cache.read(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            new = dict(zip(missing, map(json.dumps, self._tagger.find(list(missing.values()))), strict=True))
            self._cache.write(new)
            found |= new
        return [[(start, end, kind) for start, end, kind in json.loads(found[key])] for key in keys]
