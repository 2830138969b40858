"""The trained span tagger."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.decoding import decode
from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.tagging.runtime import Scorer, fingerprint, open_scorer
from ideagraph_loaders.tagging.windows import Encoder, windows


class SpanTagger:
    """Loads its network only when it first has text to read."""

    def __init__(self, path: Path, device: str) -> None:
        self._path, self._device, self._card = path, device, Card.read(path)
        self.name = f"spans:{fingerprint(path)}"

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        cut = [list(windows(text)) for text in texts]
        scores = iter(self._score([self._encode(window) for text in cut for window in text]))
        return [[label for window in text for label in decode(window, next(scores), self._card.types)] for text in cut]

    @cached_property
    def _encode(self) -> Encoder:
        return Encoder(self._card.tokenizer())

    @cached_property
    def _score(self) -> Scorer:
        return open_scorer(self._path, self._device)
