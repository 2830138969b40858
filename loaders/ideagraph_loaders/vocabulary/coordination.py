"""Splits a mention that names two concepts: "syntactic and semantic parsing", "object detection and tracking"."""

import re
from collections import Counter

import pandas as pd

from ideagraph_loaders.english import looks_adjectival
from ideagraph_loaders.vocabulary.names import name_key
from ideagraph_loaders.vocabulary.wordlists import as_column, name_keys

_JOINT = re.compile(r",? (?:and/or|and|or|&) |, ")
# A phrase that this many papers write whole, with parts no commoner, is a term: head and neck cancer.
_FIXED = 5


def split_coordinations(mentions: pd.DataFrame) -> pd.DataFrame:
    joined = mentions["form"].str.contains(" and | or | and/or ") & mentions["vague"].isna()
    if not joined.any():
        return mentions
    papers = mentions[["paper", "form"]].drop_duplicates()["form"].value_counts()
    by_key = papers.groupby(as_column(name_keys(papers.index)), sort=False).sum()
    uses = Counter(dict(zip(by_key.index.tolist(), by_key.tolist(), strict=True)))
    readings = {form: parts for form in mentions["form"][joined].unique() if (parts := conjuncts(form, uses))}
    joined &= mentions["form"].isin(readings)
    parts = mentions[joined].assign(form=mentions["form"][joined].astype(object).map(readings), expansion="")
    return pd.concat([mentions[~joined], parts.explode("form").astype({"form": "str"})], ignore_index=True)


def conjuncts(form: str, uses: Counter[str]) -> list[str] | None:
    """The reading whose parts the corpus knows best, or None if the form is one name."""
    parts = [part.split() for part in _JOINT.split(form)]
    if not all(parts):
        return None
    first, last = parts[0], parts[-1]
    shared_heads = [[[*part, *last[at:]] for part in parts[:-1]] + [last] for at in range(1, len(last))]
    shared_modifiers = [[first] + [[*first[:at], *part] for part in parts[1:]] for at in range(1, len(first))]
    readings = [
        [" ".join(part).replace("- ", " ") for part in reading] for reading in (*shared_heads, *shared_modifiers, parts)
    ]

    def rarest(reading: list[str]) -> int:
        return min(uses[name_key(part)] for part in reading)

    whole = uses[name_key(form)]
    least = whole if whole >= _FIXED else 1
    if known := next((reading for reading in readings if rarest(reading) >= least), None):
        return known
    modifiers = all(len(part) == 1 and (part[0].endswith("-") or looks_adjectival(part[0])) for part in parts[:-1])
    return readings[0] if modifiers and shared_heads and whole < _FIXED else None
