"""Derives the concepts of a corpus from its papers' mentions, its settings and the user's decisions."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.vocabulary.analytes import analytes
from ideagraph_loaders.vocabulary.curation import Decision, owners, verdicts
from ideagraph_loaders.vocabulary.grouped import Grouped, group_mentions
from ideagraph_loaders.vocabulary.hierarchy import broader_links
from ideagraph_loaders.vocabulary.labelling import label_groups
from ideagraph_loaders.vocabulary.names import name_key
from ideagraph_loaders.vocabulary.vagueness import find_vague

CONCEPTS = pa.schema(
    [
        ("id", pa.string()),
        ("name", pa.string()),
        ("type", pa.string()),
        ("aliases", pa.list_(pa.string())),
        ("keys", pa.list_(pa.string())),
        ("vague", pa.bool_()),
        ("excluded", pa.string()),
    ]
)

_MENTIONS, _BROADER = ["paper", "concept", "sentence", "at"], ["concept", "broader"]

# Taggers also mark metrics, datasets and other terms. A name is a concept if this share of its mentions say so.
LEAST_TYPED = 0.4


@dataclass(frozen=True)
class Vocabulary:
    """`concepts` is sorted by id. `mentions` and `broader` refer to papers and concepts by row number.

    `at` is a mention's position among those of its record.
    """

    concepts: pa.Table
    mentions: pa.Table
    broader: pa.Table


def derive_vocabulary(papers: pa.Table, settings: Settings, decisions: list[Decision]) -> Vocabulary:
    grouped = group_mentions(papers, settings, decisions)
    owner = owners(grouped.names)
    decided = {group: "hidden" if hidden else None for group, hidden in verdicts(owner, decisions).items()}
    listed = dict.fromkeys(owner[key] for key in map(name_key, settings.terms) if key in owner)
    stated = pd.concat([_given(grouped.mentions), pd.Series(listed | decided, dtype=object)])
    stated = stated[~stated.index.duplicated(keep="last")]

    if not len(groups := concept_groups(grouped, stated.index)):
        none = pa.array([], pa.int64())
        return Vocabulary(CONCEPTS.empty_table(), pa.table([none] * 4, _MENTIONS), pa.table([none] * 2, _BROADER))
    concepts = label_groups(grouped, owner, groups, longest=settings.grouping == "paper")
    excluded, unstated = stated.reindex(concepts.index), ~concepts.index.isin(stated.index)
    if unstated.any():
        excluded = excluded.mask(unstated, find_vague(concepts, grouped))
    concepts = concepts.assign(excluded=excluded.astype("str"), vague=excluded.notna())

    rows = concepts.index.get_indexer(pd.Index(grouped.names["group"]))[grouped.mentions["name"]]
    mentions = pa.table(
        [grouped.mentions["paper"], rows, grouped.mentions["sentence"], grouped.mentions["at"]], _MENTIONS
    )
    return Vocabulary(
        pa.table({name: concepts[name].array for name in CONCEPTS.names}).cast(CONCEPTS),
        mentions.filter(rows >= 0),
        pa.table(list(broader_links(concepts, grouped.mentions, owner)), _BROADER),
    )


def concept_groups(grouped: Grouped, named: Collection[int] = ()) -> pd.Index:
    """The groups that are concepts. One that the user has `named` needs only one mention of a concept's type."""
    mentions = grouped.mentions
    typed = mentions["type"].isin(CONCEPT_TYPES).groupby(mentions["group"]).mean()
    found = (typed >= LEAST_TYPED) & ~typed.index.isin(list(analytes(mentions, grouped.names)))
    return typed.index[found | ((typed > 0) & typed.index.isin(named))]


def _given(mentions: pd.DataFrame) -> pd.Series:
    """Why a group is excluded, or None, where files brought most of its mentions."""
    said = mentions["vague"].groupby(mentions["group"]).agg(["sum", "count", "size"])
    said = said[2 * said["count"] >= said["size"]]
    return pd.Series("vague", said.index, dtype=object).where(2 * said["sum"] > said["count"], None)
