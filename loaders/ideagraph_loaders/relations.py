"""What each sentence of a corpus says of the problems and solutions that it names, concept by concept."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.records import MAX_CONCEPTS, SOLUTION_TYPES, explode
from ideagraph_loaders.vocabulary.concepts import Vocabulary

_PAIR = ["problem", "solution"]
_PLACED = ["paper", *_PAIR, "sentence"]
# Within one paper the first of these that any sentence takes on a pair stands, and the pair's other sentences go.
_PRECEDENCE = {"induced": 0, "negated": 1, "solves": 2, "listed": 3}


def find_relations(papers: pa.Table, vocabulary: Vocabulary) -> pd.DataFrame:
    """One row for each `paper`, `problem`, `solution` (row numbers) and `sentence`, with its `stance`."""
    mentions = _placed(vocabulary.mentions)
    pairs = _sharing_a_sentence(mentions, vocabulary.concepts).merge(_said(papers, mentions), "left", _PLACED)
    pairs["stance"] = pairs["stance"].fillna("listed")
    rank = pairs["stance"].map(_PRECEDENCE).astype("int64")
    standing = pairs[rank == rank.groupby([pairs[name] for name in ("paper", *_PAIR)]).transform("min")]
    return _doubt_cures_of_harms(standing.drop_duplicates(ignore_index=True), papers)


def _placed(mentions: pa.Table) -> pd.DataFrame:
    """The mentions that stand in a sentence, of papers with few enough concepts."""
    frame: pd.DataFrame = mentions.to_pandas()
    crowded = frame[(np.bincount(frame["paper"]) > MAX_CONCEPTS)[frame["paper"]]].groupby("paper")["concept"].nunique()
    return frame[~frame["paper"].isin(crowded.index[crowded > MAX_CONCEPTS]) & frame["sentence"].notna()].astype(
        "int64"
    )


def _sharing_a_sentence(mentions: pd.DataFrame, concepts: pa.Table) -> pd.DataFrame:
    places = _place(mentions["paper"], mentions["sentence"])

    def side(kind: str, role: str) -> pd.DataFrame:
        own = np.asarray(pc.equal(concepts["type"], kind))[mentions["concept"]]
        return pd.DataFrame({"place": places[own], role: mentions["concept"].to_numpy()[own]}).sort_values("place")

    pairs = pd.concat(side(kind, "problem").merge(side(other, "solution")) for kind, other in SOLUTION_TYPES.items())
    places = pairs.pop("place").to_numpy()
    return pairs.assign(paper=places >> 32, sentence=places & 0xFFFFFFFF)[_PLACED].drop_duplicates()


def _said(papers: pa.Table, mentions: pd.DataFrame) -> pd.DataFrame:
    """The stored stances, with each mention's concept in place of its position."""
    rows, items = explode(papers, "stances")
    said: pd.DataFrame = pa.Table.from_struct_array(items).append_column("paper", rows).to_pandas()
    by_place = mentions[["concept", "sentence"]].assign(place=_place(mentions["paper"], mentions["at"]))
    by_place = by_place.sort_values("place", kind="stable")
    for role, columns in zip(_PAIR, (["place", "concept", "sentence"], ["place", "concept"]), strict=True):
        said = said.assign(place=_place(said["paper"], said.pop(role))).sort_values("place", kind="stable")
        said = said.merge(by_place[columns], on="place").drop(columns="place").rename(columns={"concept": role})
    return said


def _place(papers: pd.Series, within: pd.Series) -> np.ndarray:
    """One number for both, as pandas joins on one sorted column many times as fast as on two."""
    return np.asarray(papers.to_numpy(np.int64) << 32 | within.to_numpy(np.int64))


def _doubt_cures_of_harms(relations: pd.DataFrame, papers: pa.Table) -> pd.DataFrame:
    """A paper that seems to treat with a drug what as many papers blame on it is likelier misread: it only lists.

    Only papers up to its own year count, so a later paper never changes an earlier slice.
    """
    dated = relations.assign(year=papers["year"].fill_null(9999).to_numpy()[relations["paper"]])
    once = dated.drop_duplicates(["paper", *_PAIR])
    votes = (once["stance"] == "solves").astype(int) - (once["stance"] == "induced").astype(int)
    lead = votes.groupby([once[name] for name in (*_PAIR, "year")]).sum().groupby(_PAIR).cumsum().rename("lead")
    doubted = (dated["stance"] == "solves") & (dated.join(lead, [*_PAIR, "year"])["lead"] <= 0)
    return relations.assign(stance=pd.array(np.where(doubted, "listed", relations["stance"]), dtype="str"))
