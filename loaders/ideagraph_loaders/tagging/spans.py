"""The trained span tagger."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from joblib import cpu_count

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.decoding import Floats, decode
from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.tagging.runtime import Scorer, fingerprint, open_encoder, open_scorer
from ideagraph_loaders.tagging.windows import Encoder, Window, windows

Scored = list[tuple[Window, Floats]]


class SpanTagger:
    """Loads its network only when it first has text to read. On a CPU it takes every core, or `cores` of them."""

    def __init__(self, path: Path, device: str, cores: int | None = None) -> None:
        self._path, self._device, self._cores, self._types = path, device, cores, Card.read(path).types
        self.name = f"spans:{fingerprint(path)}"

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        return [[label for window in text for label in decode(*window, self._types)] for text in self.score(texts)]

    def score(self, texts: Sequence[str]) -> list[Scored]:
        """The windows of each text, with the probabilities of their spans."""
        encode, score = self._network

        def read(texts: Sequence[str]) -> list[Scored]:
            cut = [list(windows(text)) for text in texts]
            scores = iter(score([encode(window) for text in cut for window in text]))
            return [[(window, next(scores)) for window in text] for text in cut]

        if self._device != "cpu":
            return read(texts)
        # One thread cuts its text while the others are in ONNX Runtime, which lets go of the interpreter's lock.
        with ThreadPoolExecutor(self._cores or cpu_count()) as pool:
            return list(pool.map(lambda text: read([text])[0], texts))

    @cached_property
    def _network(self) -> tuple[Encoder, Scorer]:
        return open_encoder(self._path), open_scorer(self._path, self._device)
