"""Skip-gram vectors (Mikolov et al. 2013) for concepts, from the text up to a slice's year."""

import hashlib
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from ideagraph_models.slice import Floats, Ints, Slice
from ideagraph_models.solutions.documents import concept_words, documents
from ideagraph_models.solutions.points import PointModel
from ideagraph_models.solutions.settings import TextSettings
from ideagraph_models.solutions.triples import Triples
from ideagraph_models.workers import from_first

_SETTINGS = {"sg": 1, "window": 8, "negative": 3, "alpha": 0.05, "min_count": 5}
# Words are thinned out once they come more often than both this share of the text and this count.
_COMMON = 3e-5, 50
# A small corpus is read more often, so that any is given about this many words.
_WORDS = 12_000_000
_PASSES = 2, 40


class SkipGram(PointModel):
    """The cosine of a problem's and a solution's vectors."""

    Settings, by_distance = TextSettings, False

    def place(self, triples: Triples, concepts: Ints, seed: int) -> Floats:
        """Unit vectors, less their mean. Rare words all share that, and would seem nearer each other than any."""
        vectors = skip_gram(triples.slice, concepts, self.settings.dimensions, seed, self.resources.cache)
        centred = vectors - vectors.mean(axis=0)
        return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def skip_gram(slice_: Slice, concepts: Ints, dimensions: int, seed: int, cache: Path | None) -> Floats:
    """A row for each of some concepts, which must have papers. Workers cannot share this work, so the first does it."""
    return from_first(lambda: _cached(slice_, concepts, dimensions, seed, cache))


def _cached(slice_: Slice, concepts: Ints, dimensions: int, seed: int, cache: Path | None) -> Floats:
    """The cache spares models that share the vectors a wait."""
    texts, words = documents(slice_, concepts), concept_words(slice_, concepts)
    if not cache:
        return _train(texts, words, dimensions, seed)
    digest = hashlib.sha256(repr((_SETTINGS, _COMMON, _WORDS, dimensions, seed, words)).encode())
    for text in texts:
        digest.update(" ".join([*text, "\n"]).encode())
    if not (file := cache / f"skip-gram-{digest.hexdigest()[:16]}.safetensors").exists():
        save_file({"vectors": _train(texts, words, dimensions, seed)}, partial := file.with_suffix(".partial"))
        partial.replace(file)
    return np.asarray(load_file(file)["vectors"])


def _train(texts: list[list[str]], words: list[str], dimensions: int, seed: int) -> Floats:
    from gensim.models import Word2Vec
    from gensim.utils import RULE_DEFAULT, RULE_KEEP

    kept, length = set(words), sum(map(len, texts))
    model = Word2Vec(
        texts,
        vector_size=dimensions,
        epochs=int(np.clip(round(_WORDS / length), *_PASSES)),
        sample=min(max(_COMMON[0], _COMMON[1] / length), 0.5),
        trim_rule=lambda word, *_: RULE_KEEP if word in kept else RULE_DEFAULT,
        seed=seed,
        workers=1,  # gensim's threads race, so with more one seed would not give one result
        **_SETTINGS,
    )
    return np.asarray(model.wv[words], np.float32)
