"""Measures how a corpus uses each concept. No measure names a word of any one field."""

from collections import Counter, defaultdict
from math import log1p

import numpy as np
import pandas as pd

from ideagraph_loaders.english import (
    EMPTY_HEADS,
    FUNCTION_WORDS,
    GENERAL_MODIFIERS,
    GENERAL_NOUNS,
    JUDGEMENTS,
    PREPOSITIONS,
    REPORTING_VERBS,
    looks_adjectival,
)
from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.vocabulary.focus import measure_focus
from ideagraph_loaders.vocabulary.names import Words

# A share is drawn towards the corpus's own by this many imagined papers, so that few papers prove little.
_PRIOR_PAPERS = 4
# A word in this share of all names is one of the field's everyday words: "text", "image", "neural".
_COMMONPLACE = 0.006
_GENERAL = GENERAL_NOUNS | GENERAL_MODIFIERS | EMPTY_HEADS


def measure_usage(concepts: pd.DataFrame, mentions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """A row of measures for each concept. `mentions` and `names` include those that are of no concept."""
    return pd.concat(
        [_in_sentences(concepts, mentions), _among_names(concepts, names), measure_focus(concepts, mentions, names)],
        axis=1,
    )


def _in_sentences(concepts: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """The share of its papers that put a concept in the title, repeat it, call it "our" something, and so on."""
    own = mentions[mentions["group"].isin(concepts.index)]
    previous = own["before"].fillna("").str.replace(r"^.* ", "", regex=True)
    following = own["after"].fillna("").str.replace(r" .*", "", regex=True)
    in_title = own["sentence"].eq(0).fillna(False).astype(bool)
    cues = {
        "titled": in_title,
        "capitalised": own["form"].str.contains(r"(?:^|\D)[A-Z]|[a-z]\d") & ~in_title & ~previous.isin([".", ""]),
        "abbreviated": own["expansion"] != "",
        "indefinite": previous.isin(["a", "an"]),
        "definite": previous == "the",
        "judged": previous.isin(JUDGEMENTS - {"a", "an", "the"}),
        "plural": own["form"].str.contains(r"[a-z]{2}[^su]s$"),
        "modifying": ~following.isin(FUNCTION_WORDS | REPORTING_VERBS) & following.str.contains(r"^[a-z]{3}"),
        "untyped": ~own["type"].isin(CONCEPT_TYPES),
        "field": own["form"].str.contains(r" (?:tasks|applications|problems|research)$")
        | own["after"].fillna("").str.contains(r"^(?:community|field|literature|researchers)"),
        # A keyword, which is in no sentence, was chosen to describe its paper: that counts like a repetition.
        "repeated": own.duplicated(["group", "paper"]) | own["sentence"].isna(),
    }
    by_paper = pd.DataFrame(cues).groupby([own["group"], own["paper"]]).any()
    by_concept = by_paper.groupby("group")
    shares = (by_concept.sum() + _PRIOR_PAPERS * by_paper.mean()).div(by_concept.size() + _PRIOR_PAPERS, axis=0)
    strong = 3 * shares[["titled", "capitalised", "abbreviated", "repeated"]].add_prefix("mostly_")
    return np.log(shares + 0.03).join(strong).assign(papers=by_concept.size(), truncated=_truncated(own))


def _truncated(mentions: pd.DataFrame) -> pd.Series:
    """The share of a concept's mentions that follow its two usual content words, as "pylori" follows "Helicobacter"."""
    previous = mentions["before"].fillna("").str.replace(r"^(\w) \.$|^.* ", r"\1", regex=True)
    is_content = previous.str.contains(r"^[a-z]") & ~previous.isin(FUNCTION_WORDS | REPORTING_VERBS | JUDGEMENTS)
    counts = mentions[is_content].groupby(["group", previous[is_content]]).size().sort_values(ascending=False)
    usual = counts.groupby("group").head(2).groupby("group").sum()
    return (usual / (mentions.groupby("group").size() + 2 * _PRIOR_PAPERS)).fillna(0)


def _among_names(concepts: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """How a concept's words behave in other names: what they head, what they open, and how freely they combine."""
    papers: Counter[Words] = Counter()
    for words, count in zip(names["words"], names["papers"].tolist(), strict=True):
        papers[words] += count
    heading: Counter[Words] = Counter()
    opening: Counter[Words] = Counter()
    worn: Counter[str] = Counter()
    emptied: dict[Words, Counter[str]] = defaultdict(Counter)
    for words, count in papers.items():
        if len(words) > 1 and words[-1] in EMPTY_HEADS:
            emptied[words[:-1]][words[-1]] += count
        core = _core(words)
        for word in words:
            worn[word] += count
        for at in range(1, len(core)):
            heading[core[at:]] += count
            opening[core[:at]] += count * (core[at] not in PREPOSITIONS)

    total = papers.total()
    commonplace = _GENERAL | {word for word, count in worn.items() if count > _COMMONPLACE * total}

    def measures(words: Words, own: int) -> dict[str, float]:
        core = _core(words)
        heads = emptied.get(words[:-1], Counter()) if core != words else Counter()
        return {
            "one_word": len(words) == 1,
            "empty_head": core != words,
            "adjectival": looks_adjectival(core[-1]) and papers[core] < own / 2,
            "general": _GENERAL.issuperset(words),
            "commonplace": words[-1] in _GENERAL and commonplace.issuperset(words),
            "general_head": core[-1] in _GENERAL,
            "adjective": len(words) == 1 and words[0].endswith(("ic", "ive", "ous", "ical")),
            "general_word": core[-1] in _GENERAL and len(core) == 1,
            "emptied_word": core != words and len(core) == 1,
            "praised": words[0] in JUDGEMENTS,
            "loose_head": 1 - heads[words[-1]] / heads.total() if heads else 0,
            "heads_others": log1p(heading[core] / own),
            "opens_others": log1p(opening[core] / own),
            "unfinished": log1p((opening[words] + emptied.get(words, Counter()).total()) / own) * (core == words),
            "common_modifier": log1p(opening[core[:1]] / own) * (len(words) > 1),
            "common_head": log1p(heading[core[-1:]] / own),
        }

    own = names.groupby("group")["papers"].sum()[concepts.index]
    return pd.DataFrame(map(measures, concepts["words"], own.tolist()), concepts.index, dtype=float)


def _core(words: Words) -> Words:
    while len(words) > 1 and words[-1] in EMPTY_HEADS:
        words = words[:-1]
    return words
