"""Decides which names are one concept.

Each rule links a name to a plainer one that the corpus also uses, by dictionary look-up. No rule
compares all pairs, and none links by likeness, which chains unrelated names together.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from ideagraph_loaders.english import EMPTY_HEADS, JUDGEMENTS
from ideagraph_loaders.tagging.mentions import is_brand
from ideagraph_loaders.vocabulary.acronyms import Acronyms
from ideagraph_loaders.vocabulary.medicine import MedicalNames
from ideagraph_loaders.vocabulary.names import Words, name_key, normalise, words_key

# These say nothing in any phrase. The other empty heads can be part of a term: topic model, EM algorithm.
_WAYS = {"approach", "method", "methodology", "technique", "framework", "scheme", "strategy", "based"}
# These are empty only after a name that says the same: LSTM network, random forest classifier.
_REDUNDANT = {"network", "classifier", "layer", "descriptor"}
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
    """For each name, its spelt-out `words` and its `group`. `ambiguous` holds the acronyms with no usual meaning."""

    words: list[Words]
    group: list[str]
    ambiguous: set[str]


def group_names(names: pd.DataFrame, medical: bool) -> Groups:
    """`names` has a `form`, its `expansion`, and the `papers` that write it, of which `uses` as a concept."""
    rows = list(zip(names["form"].tolist(), names["expansion"].tolist(), names["papers"].tolist(), strict=True))
    acronyms = Acronyms(rows)
    words = [acronyms.spell_out(normalise(expansion or form)) for form, expansion, _ in rows]
    keys = [words_key(name) for name in words]
    uses: Counter[str] = Counter()
    for key, count in zip(keys, names["uses"].tolist(), strict=True):
        uses[key] += count

    distinct = set(words) - {()}
    rules = [_Rules(uses, acronyms).plainer, *([MedicalNames(uses, distinct).plainer] if medical else [])]
    links = [(words_key(name), plainer) for name in distinct for rule in rules for plainer in rule(name)]
    for (form, expansion, _), key in zip(rows, keys, strict=True):
        links.append((name_key(expansion or form), key))  # one spelling, however its words are cut
        if expansion and is_brand(form):
            links.append((name_key(form), key))  # unlike an acronym, a brand means the same in every paper
    sets = DisjointSet([*keys, *chain.from_iterable(links)])
    for link in links:
        sets.merge(*link)
    return Groups(words, [sets[key] for key in keys], acronyms.ambiguous)


class _Rules:
    def __init__(self, uses: Counter[str], acronyms: Acronyms) -> None:
        self._uses, self._acronyms = uses, acronyms
        self._damaged = {
            re.sub("ffi|f[ifl]", "", key): key
            for key, count in sorted(uses.items())
            if count >= 5 and len(key) > 9 and re.search("f[ifl]", key)
        }

    def plainer(self, words: Words) -> Iterator[str]:
        key = words_key(words)
        if key in self._damaged and self._uses[self._damaged[key]] >= 5 * self._uses[key]:
            yield self._damaged[key]  # a ligature that a PDF lost
        if plainer := self._without_padding(words) or self._as_activity(words):
            yield plainer

    def _count(self, words: Words) -> int:
        return self._uses[words_key(words)]

    def _without_padding(self, words: Words) -> str | None:
        """The name without its empty heads and praise, if what is left is a name in its own right."""
        count = self._count(words)
        cores = [words]
        while len(cores[-1]) > 1 and cores[-1][-1] in EMPTY_HEADS | _REDUNDANT:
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
        is_praise = words[0] in JUDGEMENTS - _NAMING and not self._acronyms.is_term(words)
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
