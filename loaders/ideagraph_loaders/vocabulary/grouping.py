"""Decides which names are one concept.

Each rule links a name to a plainer one that the corpus also uses, by dictionary look-up. No rule
compares all pairs, and none links by likeness, which chains unrelated names together.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ideagraph_loaders.english import EMPTY_HEADS, JUDGEMENTS
from ideagraph_loaders.tagging.mentions import is_brand
from ideagraph_loaders.vocabulary.acronyms import Acronyms
from ideagraph_loaders.vocabulary.medicine import MedicalNames
from ideagraph_loaders.vocabulary.names import Words, words_key
from ideagraph_loaders.vocabulary.wordlists import WordLists, as_array, as_column, id_keys, normalise_all

# These say nothing in any phrase. The other empty heads can be part of a term: topic model, EM algorithm.
_WAYS = {"approach", "method", "methodology", "technique", "framework", "scheme", "strategy", "based"}
# These are empty only after a name that says the same: LSTM network, random forest classifier.
_REDUNDANT = {"network", "classifier", "layer", "descriptor"}
_PADDING = EMPTY_HEADS | _REDUNDANT
# A name mends its damaged copies if it has this many papers, and this many times theirs.
_OFTEN = 5
# Praise that often names a method of its own: Fast R-CNN, simple recurrent network.
_NAMING = {"fast", "full", "complete", "simple", "improved", "prior", "new"}
_ACTIVITY = re.compile(r".{3,}(?:ing|[ts]ion|sis|ment)$")
_DOERS = [
    ("ing", "er"),
    ("ing", ""),
    ("ction", "ctor"),
    ("ation", "ator"),
    ("ication", "ier"),
    ("ization", "izer"),
    ("ition", "izer"),
    ("sis", "zer"),
]


@dataclass(frozen=True)
class Groups:
    """For each name its spelt-out `words`, their key and its `group`. `ambiguous` acronyms have no usual meaning."""

    words: pa.Array
    keys: pa.Array
    group: np.ndarray
    ambiguous: set[str]


def group_names(names: pd.DataFrame, medical: bool) -> Groups:
    """`names` has a `form`, its `expansion`, and the `papers` that write it, of which `uses` as a concept."""
    acronyms, plain = Acronyms(names), as_array(names["plain"])
    defined = (names["expansion"] != "").to_numpy()
    expansions = normalise_all(names["expansion"][defined])
    written = pc.replace_with_mask(
        plain, defined, pc.if_else(pc.equal(expansions, ""), plain.filter(defined), expansions)
    )
    words = acronyms.spell_all(written)
    keys = id_keys(words)
    by_key = names["uses"].groupby(as_column(keys), sort=False).sum()
    uses = Counter(dict(zip(by_key.index.tolist(), by_key.tolist(), strict=True)))

    links = list(_Rules(uses, acronyms, by_key.index[by_key >= _OFTEN]).links(words, keys))
    if medical:
        distinct = [tuple(name.split()) for name in words.unique().to_pylist()]
        medicine = MedicalNames(uses, distinct)
        links += [(words_key(name), plainer) for name in distinct for plainer in medicine.plainer(name)]
    # Unlike an acronym, a brand means the same in every paper.
    brands = names[defined][["form", "key"]].assign(full=as_column(keys.filter(defined))).to_numpy().tolist()
    links += [(key, full) for form, key, full in brands if is_brand(form)]
    # One spelling is one name, however its words are cut.
    rewritten = pc.not_equal(written, words)
    links += zip(id_keys(written.filter(rewritten)).to_pylist(), keys.filter(rewritten).to_pylist(), strict=True)
    return Groups(words, keys, _components(keys, links), acronyms.ambiguous)


def _components(keys: pa.Array, links: list[tuple[str, str]]) -> np.ndarray:
    encoded = pa.concat_arrays([keys, as_array(list(chain.from_iterable(links)))]).dictionary_encode()
    own, linked = np.split(np.asarray(encoded.indices), [len(keys)])
    graph = sparse.coo_array((np.ones(len(links), bool), linked.reshape(-1, 2).T), (len(encoded.dictionary),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][own])


class _Rules:
    def __init__(self, uses: Counter[str], acronyms: Acronyms, common: Iterable[str]) -> None:
        self._uses, self._acronyms = uses, acronyms
        self._damaged = {
            re.sub("ffi|f[ifl]", "", key): key for key in sorted(common) if len(key) > 9 and re.search("f[ifl]", key)
        }

    def links(self, names: pa.Array, keys: pa.Array) -> Iterator[tuple[str, str]]:
        """The key of a name and that of a plainer one. Most names begin and end with words that no rule is about."""
        lists, doers = WordLists(names), ("model", "filter", *(doer for _, doer in _DOERS if doer))
        concerned = (
            lists.where(lambda word: word in _PADDING or word.endswith(doers))[lists.lasts]
            | lists.where(lambda word: word in JUDGEMENTS or word == "automatic")[lists.firsts]
            | np.asarray(pc.is_in(keys, as_array(list(self._damaged))))
        )
        for name in names.filter(concerned).unique().to_pylist():
            words = tuple(name.split())
            yield from ((words_key(words), plainer) for plainer in self._plainer(words))

    def _plainer(self, words: Words) -> Iterator[str]:
        key = words_key(words)
        if key in self._damaged and self._uses[self._damaged[key]] >= _OFTEN * self._uses[key]:
            yield self._damaged[key]  # a ligature that a PDF lost
        if plainer := self._without_padding(words) or self._as_activity(words):
            yield plainer

    def _count(self, words: Words) -> int:
        return self._uses[words_key(words)]

    def _without_padding(self, words: Words) -> str | None:
        """The name without its empty heads and praise, if what is left is a name in its own right."""
        count = self._count(words)
        cores = [words]
        while len(cores[-1]) > 1 and cores[-1][-1] in _PADDING:
            cores.append(cores[-1][:-1])
        for core in cores[1:]:
            if self._stands_alone(core, words[len(core) :], count):
                return words_key(core)
        if len(words) > 1 and self._is_praised(words, count):
            return words_key(words[1:])
        if len(cores) > 1 and (words[-1] in _WAYS or "based" in words[-2:]):
            return words_key((*words[:-1], "method") if words[-1] != "based" else (*words, "method"))
        return None

    def _is_praised(self, words: Words, count: int) -> bool:
        """A standard CRF is a CRF, but robust PCA, which has an acronym of its own, is not PCA."""
        if words[0] == "automatic" and len(words) > 2:
            return self._count(words[1:]) > 0
        is_praise = words[0] in JUDGEMENTS and words[0] not in _NAMING and not self._acronyms.is_term(words)
        return is_praise and self._count(words[1:]) >= 8 * max(count, 1)

    def _stands_alone(self, core: Words, heads: Words, count: int) -> bool:
        alone, is_term = self._count(core), self._acronyms.is_term(core)
        if not _REDUNDANT.isdisjoint(heads):
            return is_term and alone >= count
        if is_term or (_ACTIVITY.match(core[-1]) and (len(core) > 1 or alone)):
            return alone >= 0.1 * count or heads[0] != "model"
        return alone >= max(count * (0.5 if heads[0] == "model" else 0.2), 1)

    def _as_activity(self, words: Words) -> str | None:
        """A dependency parser is dependency parsing. One word alone is left: a generator is not generation."""
        for activity, doer in _DOERS if len(words) > 1 else []:
            if words[-1].endswith(doer) and (doer or words[-1] in ("model", "filter")):
                stem = words[-1].removesuffix(doer)
                if self._count(named := (*words[:-1], stem + activity)) and len(stem) >= 3:
                    return words_key(named)
        return None
