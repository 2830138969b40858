"""Gives a load's records their mentions."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from ideagraph.devices import choose_device
from ideagraph.progress import progress
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.records import open_tagger, tag_records


def with_mentions(records: pa.Table, rows: np.ndarray, settings: Settings, cache: Path, device: str) -> pa.Table:
    """The records, with `rows` tagged anew. What the network finds is kept in the folder `cache` as it arrives."""
    tagger = open_tagger(settings, choose_device(device), cache / "tags.sqlite")
    with progress("Finding concepts", len(rows)) as bar:
        return tag_records(records, rows, tagger, bar.advance)
