"""Sentence vectors from a frozen encoder, cached on disk."""

import hashlib
import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ideagraph_models.slice import Floats

log = logging.getLogger(__name__)

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_SAVED_TOGETHER = 20_000
_ASKED_TOGETHER = 999  # the most parameters that every SQLite takes


def text_vectors(
    texts: Sequence[str],
    encoder: str = ENCODER,
    device: str = "cpu",
    cache: Path | None = None,
    pooling: str = "mean",
    depth: int = 0,
) -> Floats:
    """One vector for each of one or more texts, rounded to half precision. `Encoder` explains the last two."""
    variant = encoder if (pooling, depth) == ("mean", 0) else f"{encoder} {pooling} {depth}"
    file = cache / f"vectors-{hashlib.sha256(variant.encode()).hexdigest()[:12]}.sqlite" if cache else ":memory:"
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        found: dict[str, bytes] = {}
        for at in range(0, len(texts), _ASKED_TOGETHER):
            asked = texts[at : at + _ASKED_TOGETHER]
            found |= dict(store.execute(f"SELECT * FROM vectors WHERE text IN ({','.join('?' * len(asked))})", asked))
        missing = sorted(set(texts) - found.keys())
        for at in range(0, len(missing), _SAVED_TOGETHER):
            if len(missing) > _SAVED_TOGETHER:
                log.info("Encoding texts, once: %s of %s", f"{at:,}", f"{len(missing):,}")
            part = missing[at : at + _SAVED_TOGETHER]
            vectors = _frozen(encoder, pooling, depth, device).read(part)
            found |= (new := {text: vector.tobytes() for text, vector in zip(part, vectors, strict=True)})
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
    return np.frombuffer(b"".join(found[text] for text in texts), np.float16).reshape(len(texts), -1).astype(np.float32)


@lru_cache(maxsize=2)
def _frozen(encoder: str, pooling: str, depth: int, device: str) -> Any:
    import torch

    from ideagraph_models.encoder import Encoder

    # Loading may draw random weights for unused parts, and a model must not depend on whether the cache was warm.
    with torch.random.fork_rng(devices=[]):
        return Encoder(encoder, pooling, depth).requires_grad_(False).eval().to(device)
