"""Gives each group of names the id, name, type and aliases of its concept."""

import pandas as pd
import pyarrow as pa

from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.vocabulary.grouped import Grouped
from ideagraph_loaders.vocabulary.names import id_key, name_key, normalise


def label_groups(grouped: Grouped, owner: pd.Series, groups: pd.Index, *, longest: bool = False) -> pd.DataFrame:
    """One row for each of `groups`, sorted by id. The name is the one most papers write, or else the `longest`."""
    mentions, names = (frame[frame["group"].isin(groups)] for frame in (grouped.mentions, grouped.names))
    # A form that stands for another concept when undefined (LDA) cannot name this one; its expansion can.
    owned = names["key"].map(owner) == names["group"]
    names = names.assign(shown=names["form"].where(owned | (names["expansion"] == ""), names["expansion"]))
    # Titles are capitalised by style, so they do not vote on a spelling unless nothing else does.
    votes = (
        mentions.assign(vote=mentions["sentence"].ne(0).fillna(True) + 0.01).groupby(["name", "paper"])["vote"].max()
    )
    names = names.assign(
        votes=votes.groupby("name").sum(), shown_key=[name_key(form) for form in names["shown"].tolist()]
    )

    spellings = names.sort_values("papers", ascending=False, kind="stable").groupby(
        ["group", "shown_key", "shown"], as_index=False
    )
    ranked = spellings.agg(papers=("papers", "sum"), votes=("votes", "sum"), words=("words", "first"))
    ranked["rank"] = (
        ranked["shown"].str.len() if longest else ranked.groupby(["group", "shown_key"])["papers"].transform("sum")
    )
    ranked["brevity"] = -ranked["shown_key"].str.len()
    ranked = ranked.sort_values(["rank", "brevity", "votes", "shown"], ascending=False, kind="stable")
    concepts = ranked.drop_duplicates("group").set_index("group")[["shown", "words"]].rename(columns={"shown": "name"})

    types = mentions[mentions["type"].isin(CONCEPT_TYPES)].groupby(["group", "type"]).size()
    concepts["type"] = (
        types.sort_values(ascending=False, kind="stable")
        .reset_index()
        .drop_duplicates("group")
        .set_index("group")["type"]
    )
    concepts["aliases"] = _lists(names.sort_values(["papers", "form"], ascending=[False, True]), "form")
    concepts["id"] = pd.array([" ".join(normalise(name)) for name in concepts["name"].tolist()], dtype="str")
    # After a split, a concept's only names may all stand for another. Its id must still lead back to it.
    taken = concepts["id"].map(id_key).map(owner).fillna(concepts.index.to_series()) != concepts.index
    clash = concepts.assign(taken=taken).sort_values("taken", kind="stable").groupby("id").cumcount().add(taken)
    concepts["id"] = concepts["id"].where(clash == 0, concepts["id"] + " ~" + clash.astype("str"))
    own_keys = concepts["id"].map(id_key).rename("key").reset_index()
    keys = pd.concat([owner.reset_index(), own_keys]).drop_duplicates("key").sort_values("key")
    concepts["keys"] = _lists(keys[keys["group"].isin(groups)], "key")
    return concepts.sort_values("id")


def _lists(frame: pd.DataFrame, column: str) -> pd.Series:
    """The distinct values of a column for each group, in the frame's order."""
    table = pa.Table.from_pandas(frame[["group", column]].drop_duplicates(), preserve_index=False)
    lists = table.group_by("group", use_threads=False).aggregate([(column, "list")])
    return pd.Series(lists[f"{column}_list"].to_pylist(), lists["group"].to_numpy(), dtype=object)
