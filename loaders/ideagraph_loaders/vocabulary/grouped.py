"""Gathers the mentions of a corpus, and gives each the group of its name."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.records import CONCEPT_TYPES, explode
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.vocabulary.coordination import split_coordinations
from ideagraph_loaders.vocabulary.counting import PerPaper
from ideagraph_loaders.vocabulary.curation import Decision, regroup
from ideagraph_loaders.vocabulary.grouping import Groups, group_names
from ideagraph_loaders.vocabulary.keyphrases import mine_keyphrases
from ideagraph_loaders.vocabulary.wordlists import as_array, as_column, id_keys, normalise_all


class Grouped(NamedTuple):
    """Mentions and distinct names, each with its `group`, and the keys of ambiguous acronyms.

    A mention's `name` is a row of the names. A name has its `form` and `expansion`, the form's normalised words
    (`plain`) and `key`, and the same with acronyms spelt out (`words`, `full_key`).
    """

    mentions: pd.DataFrame
    names: pd.DataFrame
    ambiguous: set[str]


def group_mentions(papers: pa.Table, settings: Settings, decisions: list[Decision]) -> Grouped:
    mentions, names = _named(split_coordinations(mine_keyphrases(_mentions(papers, settings))))
    if settings.grouping == "paper":
        from ideagraph_loaders.vocabulary.similarity import group_by_similarity

        # Spellings of one key share a concept under any rule, or a name would not tell its concept.
        leaders = pd.Series(group_by_similarity(names["form"].tolist())).groupby(names["key"]).transform("first")
        groups = Groups(as_array(names["plain"]), as_array(names["key"]), leaders.to_numpy(), set())
    else:
        groups = group_names(names, medical=bool(mentions["type"].isin(["Drug", "Disease"]).any()))
    names = names.assign(
        words=as_column(groups.words), full_key=as_column(groups.keys), group=pd.factorize(groups.group)[0]
    )
    names["group"] = regroup(names, decisions)
    return Grouped(mentions.assign(group=names["group"].to_numpy()[mentions["name"]]), names, groups.ambiguous)


def _mentions(papers: pa.Table, settings: Settings) -> pd.DataFrame:
    """One row a mention, `at` its position in its record. In the general domain keywords count, in no sentence."""
    rows, items = explode(papers, "mentions")
    table = pa.Table.from_struct_array(items).drop_columns(["start", "end"]).append_column("paper", rows)
    at = np.arange(len(rows)) - np.searchsorted(rows, rows)
    table = table.append_column("at", pa.array(at, pa.int32()))
    if settings.domain == "general":
        rows, keywords = explode(papers, "keywords")
        given = pa.table({"paper": rows, "form": keywords, "type": pa.repeat("Topic", len(rows))})
        table = pa.concat_tables([table, given], promote_options="default")
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype(), pa.int32(): pd.Int32Dtype()}.get)
    return frame.fillna(dict.fromkeys(("expansion", "before", "after"), ""))


def _named(mentions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions with a `name` in place of their text, and the names in the order of their forms and expansions."""
    (form, forms), (expansion, expansions) = (_in_order(mentions[column]) for column in ("form", "expansion"))
    plain = normalise_all(forms)
    if not (worded := np.asarray(pc.binary_length(plain))[form] > 0).all():
        mentions, form, expansion = mentions[worded], form[worded], expansion[worded]
    distinct, name = np.unique(form * len(expansions) + expansion, return_inverse=True)
    form, expansion = np.divmod(distinct, max(len(expansions), 1))
    columns = {"form": forms, "plain": plain, "key": id_keys(plain)}
    names = pd.DataFrame({column: as_column(texts.take(form)) for column, texts in columns.items()})

    mentions = mentions.drop(columns=["form", "expansion"]).assign(name=name)
    mentions = mentions.astype(dict.fromkeys(("type", "before", "after"), "category"))
    papers = PerPaper(name, mentions["paper"].to_numpy(), len(names))
    # Titles are capitalised by style, so they do not vote on a spelling unless nothing else does.
    votes = papers.count(mentions["sentence"].ne(0).to_numpy(bool, na_value=True)) * 100 + papers.sizes
    uses = papers.count(mentions["type"].isin(CONCEPT_TYPES).to_numpy())
    return mentions, names.assign(
        expansion=as_column(expansions.take(expansion)), papers=papers.sizes, uses=uses, votes=votes
    )


def _in_order(column: pd.Series) -> tuple[np.ndarray, pa.Array]:
    """The distinct texts, sorted, and each row's position among them."""
    encoded = as_array(column).dictionary_encode()
    order = np.asarray(pc.sort_indices(encoded.dictionary), dtype=np.int64)
    return np.argsort(order)[np.asarray(encoded.indices)], encoded.dictionary.take(order)
