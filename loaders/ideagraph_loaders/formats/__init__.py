"""The formats that a load recognises. A new one is one module and one line in FORMATS."""

from collections.abc import Iterator
from typing import IO, Protocol

from ideagraph_loaders.filters import Filter
from ideagraph_loaders.formats import json_lines
from ideagraph_loaders.records import Filtered, Record, Rejected


class Format(Protocol):
    DESCRIPTION: str

    def recognises(self, head: bytes) -> bool:
        """Whether a file that starts so is of this format."""

    def read(self, stream: IO[bytes], head: bytes, wanted: Filter) -> Iterator[Record | Filtered | Rejected]:
        """One item for each record of the file."""


FORMATS: list[Format] = [json_lines]
