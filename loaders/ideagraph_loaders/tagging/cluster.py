"""Tags on a Ray cluster. A task is one chunk of papers, and runs the code that tags a chunk on one machine.

Only the loader's machine holds the workspace, so a task takes along what the cache knows of its papers and brings back
what it found. It is plain tasks, not Ray Data, so that each result is cached the moment it arrives.
"""

import hashlib
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
import ray
from ray.exceptions import RayError, RayTaskError

import ideagraph_loaders
from ideagraph_loaders.errors import InputError
from ideagraph_loaders.records import with_columns
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.cache import Cache, CachedTagger, Entries, Excerpt, Tagger, cache_keys
from ideagraph_loaders.tagging.records import (
    chunks,
    cleaned_texts,
    complete_tagger,
    network_source,
    open_network,
    tag_chunk,
)
from ideagraph_loaders.tagging.runtime import prepared

# One process cuts text more slowly than a GPU reads it, so several share one.
_GPU_SHARE = 0.25
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class _Network:
    """How a worker gets the loader's network: from `files` in Ray's object store, or else by `source` from the hub."""

    name: str
    source: str
    device: str
    files: Any


def tag_on_cluster(
    records: pa.Table,
    rows: np.ndarray,
    settings: Settings,
    *,
    address: str,
    device: str,
    cache: Path,
    advance: Callable[[int], object] = lambda _: None,
) -> pa.Table:
    """As `tag_records`. The device `auto` takes the cluster's GPUs if it has any."""
    store, todo = Cache(cache), chunks(records, rows)
    done: dict[int, pa.Table] = {}
    running: dict[Any, int] = {}
    with _connected(address):
        device = _device(device)
        network = _sent(network_source(settings), device)
        shared = ray.put(settings)
        # Ray would otherwise end a GPU's worker after each task, and the next would load the network again.
        task = ray.remote(num_cpus=1, num_gpus=_GPU_SHARE if device == "cuda" else 0, max_calls=0)(_work)
        while len(done) < len(todo):
            room = 2 * max(int(ray.cluster_resources().get("CPU", 0)), 1) - len(running)
            for at in range(len(done) + len(running), len(todo))[: max(room, 0)]:
                texts = [text.text for text in cleaned_texts(todo[at])]
                known = store.read(cache_keys(network.name, texts)) if network else {}
                running[task.remote(todo[at], shared, network, known, _code())] = at
            (ready,), _ = ray.wait(list(running))
            tagged, new = ray.get(ready)
            store.write(new)
            done[running.pop(ready)] = tagged
            advance(tagged.num_rows)
    return with_columns(records, rows, pa.concat_tables(done[at] for at in range(len(todo)))) if todo else records


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """Joins a running cluster, and never starts one."""
    _check_listening(address)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise InputError(f"The Ray cluster at {address} cannot be joined: {_cause(error)}") from error
    try:
        yield
    except RayError as error:
        raise InputError(f"Tagging failed on the Ray cluster at {address}: {_cause(error)}") from error
    finally:
        ray.shutdown()


def _check_listening(address: str) -> None:
    """Ray itself tries a dead address for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.path:
            raise ValueError("it is not HOST:PORT")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at {address}: {error}. Give what `ray start` printed.") from error


def _cause(error: BaseException) -> str:
    cause = error.cause if isinstance(error, RayTaskError) else error
    return str(cause).strip().partition("\n")[0] or type(cause).__name__


def _device(wanted: str) -> str:
    offered = "cuda" if ray.cluster_resources().get("GPU") else "cpu"
    if wanted not in ("auto", "cpu", offered):
        raise InputError(f"The Ray cluster has no {wanted} device. Use --device cpu.")
    return offered if wanted == "auto" else wanted


def _sent(source: str | None, device: str) -> _Network | None:
    if source is None:
        return None
    name, path = open_network(source, device).name, Path(source)
    found = sorted(path.iterdir()) if path.is_dir() else [path]
    files = {file.name: file.read_bytes() for file in found if file.is_file()}
    return _Network(name, path.name if path.is_file() else "" if files else source, device, ray.put(files))


@cache
def _code() -> str:
    files = sorted(Path(ideagraph_loaders.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _work(
    chunk: pa.RecordBatch, settings: Settings, network: _Network | None, known: Entries, code: str
) -> tuple[pa.Table, Entries]:
    if code != _code():
        raise InputError(f"{socket.gethostname()} has another version of Ideagraph than this machine.")
    excerpt = Excerpt(known)
    tagger = complete_tagger(CachedTagger(_received(network), excerpt) if network else None, settings)
    return tag_chunk(chunk, tagger), excerpt.new


@lru_cache(maxsize=1)
def _received(network: _Network) -> Tagger:
    files: dict[str, bytes] = ray.get(network.files)

    def unpack(folder: Path) -> None:
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)

    digest = hashlib.sha256(b"".join(name.encode() + content for name, content in files.items())).hexdigest()[:16]
    source = str(prepared(digest, unpack) / network.source) if files else network.source
    tagger = open_network(source, network.device, cores=1)
    tagger.name = network.name
    return tagger
