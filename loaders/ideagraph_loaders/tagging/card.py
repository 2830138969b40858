"""What a tagger's file says about itself. Reading it needs no torch."""

import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from ideagraph_loaders.errors import InputError


@dataclass(frozen=True)
class Card:
    """`encoder` is a BERT-style model's hub name or folder, of which the first `layers` are used.

    A small network has layers of its own and needs nothing from the hub: `pieces` holds its tokenizer, as JSON.
    """

    encoder: str
    layers: int
    types: list[str]
    pieces: str | None = None

    @classmethod
    def read(cls, path: Path) -> "Card":
        try:
            with safe_open(path, "numpy") as file:
                return cls(**json.loads((file.metadata() or {})["card"]))
        except (SafetensorError, KeyError) as error:
            raise InputError(f"{path} is no tagger made by `platform tagger train`: {error}") from error

    def tokenizer(self) -> Tokenizer:
        if self.pieces:
            return Tokenizer.from_str(self.pieces)
        from huggingface_hub import hf_hub_download

        folder = Path(self.encoder)
        try:
            file = folder / "tokenizer.json" if folder.is_dir() else hf_hub_download(self.encoder, "tokenizer.json")
        except OSError as error:
            raise InputError(f"The encoder {self.encoder} cannot be loaded: {str(error).splitlines()[0]}") from error
        return Tokenizer.from_file(str(file))
