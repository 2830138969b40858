"""Gives a load's records their mentions, on this machine or on a cluster."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa

from ideagraph.devices import choose_device
from ideagraph.errors import UsageError
from ideagraph.progress import progress
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.records import open_tagger, tag_records


def with_mentions(
    records: pa.Table, rows: np.ndarray, settings: Settings, cache: Path, device: str, ray: str | None = None
) -> pa.Table:
    """The records, with `rows` tagged anew. What the network finds is kept in the folder `cache` as it arrives.

    `ray` is the address of a cluster to do the work.
    """
    file = cache / "tags.sqlite"
    if ray and not find_spec("ray"):
        raise UsageError("--ray needs the extra ideagraph[ray] on every machine: pip install '.[ray]' in the source.")
    with progress("Finding concepts", len(rows)) as bar:
        if not ray:
            return tag_records(records, rows, open_tagger(settings, choose_device(device), file), bar.advance)
        from ideagraph_loaders.tagging.cluster import tag_on_cluster

        return tag_on_cluster(records, rows, settings, address=ray, device=device, cache=file, advance=bar.advance)
