"""Sentence vectors from a pretrained encoder, cached on disk."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path

import numpy as np

from ideagraph_models.errors import ModelError
from ideagraph_models.slice import Floats

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_PIECES = 96
_BATCH_PIECES = 2_048


def text_vectors(
    texts: Sequence[str], encoder: str = ENCODER, device: str = "cpu", cache: Path | None = None
) -> Floats:
    """One unit vector for each of one or more texts: the mean of its pieces' states, rounded to half precision."""
    file = cache / f"vectors-{hashlib.sha256(encoder.encode()).hexdigest()[:12]}.sqlite" if cache else ":memory:"
    with closing(sqlite3.connect(file)) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        found = dict(row for text in texts for row in store.execute("SELECT * FROM vectors WHERE text = ?", [text]))
        if missing := sorted(set(texts) - found.keys()):
            new = _encode(missing, encoder, device)
            store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
            found |= new
    return np.frombuffer(b"".join(found[text] for text in texts), np.float16).reshape(len(texts), -1).astype(np.float32)


def _encode(texts: list[str], encoder: str, device: str) -> dict[str, bytes]:
    import torch
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder).to(device)
    except (OSError, ValueError) as error:
        raise ModelError(f"The encoder {encoder} cannot be loaded: {str(error).splitlines()[0]}") from error
    pieces = dict(zip(texts, tokenizer(texts, truncation=True, max_length=_MAX_PIECES)["input_ids"], strict=True))
    vectors: dict[str, bytes] = {}
    # Texts of one length go together, so that no work is spent on padding.
    for length, group in groupby(sorted(texts, key=lambda text: len(pieces[text])), lambda text: len(pieces[text])):
        alike, size = list(group), _BATCH_PIECES // length
        for batch in (alike[at : at + size] for at in range(0, len(alike), size)):
            with torch.inference_mode():
                states = model(torch.tensor([pieces[text] for text in batch], device=device)).last_hidden_state
            units = torch.nn.functional.normalize(states.float().mean(1)).half().cpu().numpy()
            vectors |= {text: unit.tobytes() for text, unit in zip(batch, units, strict=True)}
    return vectors
