"""Derives the concepts of a corpus from its papers' mentions, its settings and the user's decisions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ideagraph_loaders.papers import explode
from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.vocabulary.coordination import split_coordinations
from ideagraph_loaders.vocabulary.curation import Decision, owners, regroup, verdicts
from ideagraph_loaders.vocabulary.grouping import Groups, group_names
from ideagraph_loaders.vocabulary.hierarchy import broader_links
from ideagraph_loaders.vocabulary.keyphrases import keyword_name, mine_keyphrases
from ideagraph_loaders.vocabulary.labelling import label_groups
from ideagraph_loaders.vocabulary.medicine import analytes
from ideagraph_loaders.vocabulary.names import name_key, normalise, words_key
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

# Taggers also mark metrics, datasets and other terms. A name is a concept if this share of its mentions say so.
LEAST_TYPED = 0.4


@dataclass(frozen=True)
class Vocabulary:
    """`concepts` is sorted by id. `mentions` (paper, concept, sentence) and `broader` (concept, broader) hold row numbers."""

    concepts: pa.Table
    mentions: pa.Table
    broader: pa.Table


class Grouped(NamedTuple):
    """Mentions and distinct names, each with its `key` and `group`, and the keys of ambiguous acronyms."""

    mentions: pd.DataFrame
    names: pd.DataFrame
    ambiguous: set[str]


def derive_vocabulary(papers: pa.Table, settings: Settings, decisions: list[Decision]) -> Vocabulary:
    mentions, names, ambiguous = group_mentions(papers, settings, decisions)
    owner = owners(names)
    chosen = _verdicts(mentions, owner, settings) | verdicts(owner, decisions)

    typed = mentions["type"].isin(CONCEPT_TYPES).groupby(mentions["group"]).mean()
    measured = analytes(mentions) - {group for group, hidden in chosen.items() if not hidden}
    wanted = (typed >= LEAST_TYPED) | ((typed > 0) & typed.index.isin(list(chosen)))
    concepts = label_groups(
        mentions, names, owner, typed.index[wanted].difference(list(measured)), longest=settings.grouping == "paper"
    )

    hidden = verdicts(owner, decisions)
    concepts["excluded"] = find_vague(concepts, mentions, names, papers, ambiguous)
    for group, vague in chosen.items():
        if group in concepts.index:
            concepts.loc[group, "excluded"] = ("hidden" if hidden.get(group) else "vague") if vague else None
    concepts["vague"] = concepts["excluded"].notna()

    mentions = mentions[mentions["group"].isin(concepts.index)]
    links = np.array(_broader(concepts, mentions, names, owner), dtype=np.int64).reshape(-1, 2)
    number = concepts.index.get_indexer
    return Vocabulary(
        pa.Table.from_pandas(concepts[CONCEPTS.names].astype(object), CONCEPTS, preserve_index=False),
        pa.table(
            {
                "paper": mentions["paper"],
                "concept": number(pd.Index(mentions["group"])),
                "sentence": mentions["sentence"],
            }
        ),
        pa.table({"concept": number(pd.Index(links[:, 0])), "broader": number(pd.Index(links[:, 1]))}),
    )


def _mentions(papers: pa.Table, settings: Settings) -> pd.DataFrame:
    """One row a mention. In the general domain a paper's keywords are mentions too, of no sentence."""
    rows, items = explode(papers, "mentions")
    table = pa.Table.from_struct_array(items).drop_columns(["start", "end"]).append_column("paper", rows)
    if settings.domain == "general":
        rows, keywords = explode(papers, "keywords")
        forms = pa.array(map(keyword_name, keywords.to_pylist()), pa.string())
        given = pa.table({"paper": rows, "form": forms, "type": pa.repeat("Topic", len(rows))})
        table = pa.concat_tables([table, given], promote_options="default")
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype(), pa.int32(): pd.Int32Dtype()}.get)
    return frame.fillna({"expansion": ""})


def group_mentions(papers: pa.Table, settings: Settings, decisions: list[Decision]) -> Grouped:
    mentions = split_coordinations(mine_keyphrases(_mentions(papers, settings)))
    mentions = mentions.assign(name=mentions.groupby(["form", "expansion"]).ngroup())
    by_paper = mentions.assign(uses=mentions["type"].isin(CONCEPT_TYPES)).groupby(["name", "paper"])["uses"].any()
    names = mentions.groupby("name")[["form", "expansion"]].first()
    names = names.join(by_paper.groupby("name").agg(papers="size", uses="sum"))
    names["key"] = pd.array([name_key(form) for form in names["form"].tolist()], dtype="str")
    names = names[names["key"] != ""]

    if settings.grouping == "paper":
        from ideagraph_loaders.vocabulary.similarity import group_by_similarity

        # Spellings of one key share a concept under any rule, or a name would not tell its concept.
        leaders = (
            pd.Series(group_by_similarity(names["form"].tolist()), names.index).groupby(names["key"]).transform("first")
        )
        groups = Groups([normalise(form) for form in names["form"]], leaders.tolist(), set())
    else:
        groups = group_names(names, medical=bool(mentions["type"].isin(["Drug", "Disease"]).any()))
    names = names.assign(
        words=pd.Series(groups.words, names.index, dtype=object),
        full_key=pd.array([words_key(words) for words in groups.words], dtype="str"),
        group=pd.factorize(pd.Series(groups.group, dtype="str"))[0],
    )
    names["group"] = regroup(names, decisions)
    return Grouped(mentions.join(names[["key", "group"]], on="name", how="inner"), names, groups.ambiguous)


def _verdicts(mentions: pd.DataFrame, owner: pd.Series, settings: Settings) -> dict[int, bool]:
    """Whether each group is vague, where a file said so with its concepts or the user listed it as a term."""
    said = mentions["vague"].groupby(mentions["group"]).agg(["mean", "count", "size"])
    said = said[2 * said["count"] >= said["size"]]
    listed = {owner[key]: False for key in map(name_key, settings.terms) if key in owner}
    return dict(zip(said.index, (said["mean"] > 0.5).tolist(), strict=True)) | listed


def _broader(
    concepts: pd.DataFrame, mentions: pd.DataFrame, names: pd.DataFrame, owner: pd.Series
) -> list[tuple[int, int]]:
    eligible = concepts.index[~concepts["vague"]]
    group_of = owner[owner.isin(eligible)].to_dict()
    examples = mentions[mentions["kind_of"].notna()].drop_duplicates(["paper", "group", "kind_of"])
    examples = examples.assign(
        broader=[group_of.get(name_key(name), -1) for name in examples["kind_of"]], weight=1 + examples["vague"].notna()
    )
    stated = (
        examples.groupby(["group", "broader"])["weight"]
        .sum()
        .rename("papers")
        .reset_index()
        .rename(columns={"group": "narrower"})
    )
    stated = stated[(stated["papers"] >= 2) & (stated["broader"] >= 0) & (stated["narrower"] != stated["broader"])]
    return broader_links({group: [words] for group, words in concepts["words"].items()}, group_of, stated)
