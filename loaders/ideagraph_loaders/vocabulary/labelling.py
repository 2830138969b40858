"""Gives each group of names the id, name, type and aliases of its concept."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.vocabulary.grouped import Grouped
from ideagraph_loaders.vocabulary.wordlists import as_array, as_column, id_keys, look_up, normalise_all


def label_groups(grouped: Grouped, owner: pd.Series, groups: pd.Index, *, longest: bool = False) -> pd.DataFrame:
    """One row for each of `groups`, sorted by id. The name is the one most papers write, or else the `longest`.

    `words` are that name's, and `source` is its row among the names.
    """
    names = grouped.names.assign(source=grouped.names.index)[grouped.names["group"].isin(groups)]
    # A form that stands for another concept when undefined (LDA) cannot name this one; its expansion can.
    defined = names[names["expansion"] != ""]
    spelt_out = defined["expansion"][look_up(defined["key"], owner) != defined["group"]]
    ids = normalise_all(spelt_out)
    shown = pd.DataFrame({"name": spelt_out, "id": as_column(ids), "key": as_column(id_keys(ids))})
    as_written = names[["form", "plain", "key"]].set_axis(shown.columns, axis=1).drop(shown.index)
    spellings = pd.concat([as_written, shown]).sort_index().join(names[["group", "papers", "votes", "words", "source"]])

    several = spellings.duplicated("group", keep=False)
    concepts = pd.concat([spellings[~several], _chosen(spellings[several], longest)]).set_index("group").sort_index()
    concepts["type"] = _usual_types(grouped.mentions, concepts.index)
    # Names are in the order of their forms, and only those with a definition can repeat one.
    aliases = names[["group", "form", "papers"]].sort_values("papers", ascending=False, kind="stable")
    repeats = aliases[aliases["group"].isin(defined["group"])].duplicated(["group", "form"])
    concepts["aliases"] = _lists(aliases.drop(repeats.index[repeats]), "form", concepts.index)
    keys = _with_own_ids(concepts, owner)
    concepts["keys"] = _lists(keys[keys["group"].isin(groups)].sort_values("key"), "key", concepts.index)
    return concepts[["id", "name", "type", "aliases", "keys", "words", "source"]].sort_values("id")


def _chosen(spellings: pd.DataFrame, longest: bool) -> pd.DataFrame:
    same = spellings.sort_values("papers", ascending=False, kind="stable").groupby(["group", "key", "name"], sort=False)
    ranked = same.agg(
        {"papers": "sum", "votes": "sum"} | dict.fromkeys(("id", "words", "source"), "first")
    ).reset_index()
    rank = ranked["name"].str.len() if longest else ranked.groupby(["group", "key"])["papers"].transform("sum")
    ranked = ranked.assign(rank=rank, brevity=-ranked["key"].str.len())
    return ranked.sort_values(["rank", "brevity", "votes", "name"], ascending=False).drop_duplicates("group")


def _usual_types(mentions: pd.DataFrame, groups: pd.Index) -> pd.api.extensions.ExtensionArray:
    kinds, numbers = sorted(CONCEPT_TYPES), mentions["group"].to_numpy()
    counts = [np.bincount(numbers, mentions["type"] == kind)[groups] for kind in kinds]
    return as_column(pa.array(kinds).take(np.argmax(counts, axis=0)))


def _with_own_ids(concepts: pd.DataFrame, owner: pd.Series) -> pd.DataFrame:
    """Makes the ids distinct, and returns every `key` with its `group`.

    After a split, a concept's only names may all stand for another. Its id must still lead back to it.
    """
    owners = look_up(concepts["key"], owner)
    doubtful = concepts.assign(taken=(owners >= 0) & (owners != concepts.index))
    doubtful = doubtful[doubtful["id"].isin(doubtful["id"][owners != concepts.index].unique())]
    doubtful = doubtful.sort_values(["taken", "papers", "votes", "name"], ascending=[True, False, False, False])
    clash = doubtful.groupby("id").cumcount().add(doubtful["taken"])
    ids = doubtful["id"].where(clash == 0, doubtful["id"] + " ~" + clash.astype("str"))
    concepts.loc[ids.index, "id"] = ids
    own = pd.DataFrame({"key": as_column(id_keys(ids)), "group": ids.index})
    return pd.concat([owner.reset_index(), own[look_up(own["key"], owner) < 0].drop_duplicates("key")])


def _lists(frame: pd.DataFrame, column: str, groups: pd.Index) -> pd.api.extensions.ExtensionArray:
    """The values of a column for each of some sorted groups, in the frame's order."""
    order = np.argsort(frame["group"].to_numpy(), kind="stable")
    offsets = np.append(np.searchsorted(frame["group"].to_numpy()[order], groups), len(order)).astype(np.int32)
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(offsets, as_array(frame[column]).take(order)))
