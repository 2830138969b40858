"""Keeps each text's spans on disk, so that an interrupted or repeated load tags nothing twice."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

from ideagraph_loaders.tagging.labelled import Label


class Tagger(Protocol):
    """`name` changes whenever the spans would."""

    name: str

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        """The sorted spans of each text."""


class CachedTagger:
    def __init__(self, tagger: Tagger, file: Path) -> None:
        self.name, self._tagger, self._file = tagger.name, tagger, file

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        keys = [hashlib.sha256(f"{self.name}\n{text}".encode()).digest()[:16] for text in texts]
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file)) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS spans (key BLOB PRIMARY KEY, labels TEXT) WITHOUT ROWID")
            found = dict(row for key in keys for row in cache.execute("SELECT * FROM spans WHERE key = ?", [key]))
            if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
                new = dict(zip(missing, map(json.dumps, self._tagger.find(list(missing.values()))), strict=True))
                cache.executemany("INSERT OR REPLACE INTO spans VALUES (?, ?)", new.items())
                found |= new
        return [[(start, end, kind) for start, end, kind in json.loads(found[key])] for key in keys]
