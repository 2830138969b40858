"""The links that follow from papers and their mentions. Each table has the ids of its `start` and `end`."""

import pandas as pd
import pyarrow as pa

from ideagraph_loaders.papers import author_id, explode

# A paper adds pairs by the square of its concepts, and one that lists hundreds relates none of them.
MAX_CONCEPTS = 100


def authorship(papers: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Authors, each under the spelling used most, and their links to papers."""
    rows, names = explode(papers, "authors")
    wrote = pd.DataFrame({"name": names.to_pandas(), "end": papers["id"].take(rows).to_pandas()})
    wrote["start"] = wrote["name"].map({name: author_id(name) for name in wrote["name"].unique()}).astype("str")
    uses = wrote.groupby(["start", "name"]).size().sort_values(ascending=False, kind="stable").reset_index()
    authors = uses.drop_duplicates("start").rename(columns={"start": "id"})[["id", "name"]]
    return _arrow(authors), _arrow(wrote[["start", "end"]].drop_duplicates())


def citations(papers: pa.Table) -> pa.Table:
    """References whose paper is in the corpus. The others wait in their records."""
    rows, cited = explode(papers, "references")
    links = pd.DataFrame({"start": papers["id"].take(rows).to_pandas(), "end": cited.to_pandas()})
    known = pa.compute.is_in(cited, papers["id"].combine_chunks()).to_pandas()
    return _arrow(links[known & (links["start"] != links["end"])].drop_duplicates())


class ConceptLinks:
    """`mentions` has the `paper` and `concept` of each by row number, and its `sentence`."""

    def __init__(self, papers: pa.Table, concepts: pa.Table, mentions: pa.Table) -> None:
        self._papers, self._concepts = papers, concepts
        self._mentions = mentions.select(["paper", "concept", "sentence"]).to_pandas().drop_duplicates()
        self._mentions["year"] = papers["year"].to_pandas().astype("Int64").array[self._mentions["paper"]]
        self._once = self._mentions.drop(columns="sentence").drop_duplicates()
        self._few = self._once["paper"].value_counts().loc[lambda counts: counts <= MAX_CONCEPTS].index

    def mentions(self) -> pa.Table:
        starts, ends = (self._once[name].to_numpy() for name in ("paper", "concept"))
        return pa.table({"start": self._papers["id"].take(starts), "end": self._concepts["id"].take(ends)})

    def totals(self) -> pa.Table:
        """`first_year` and `papers` of each concept, in the concepts' order."""
        return _arrow(self._once.groupby("concept").agg(first_year=("year", "min"), papers=("paper", "size")))

    def co_occurrence(self) -> pa.Table:
        """Each pair that shares a paper, once, from the lesser id to the greater."""
        once = self._once[self._once["paper"].isin(self._few)]
        pairs = once.merge(once[["paper", "concept"]], on="paper", suffixes=("", "_end"))
        return self._count(pairs[pairs["concept"] < pairs["concept_end"]])

    def solutions(self, problem: str, solution: str) -> pa.Table:
        """From each concept of one type to those of another that share a sentence with it."""
        placed = self._mentions[self._mentions["sentence"].notna() & self._mentions["paper"].isin(self._few)]
        types = self._concepts["type"].to_numpy()[placed["concept"]]
        ends = placed[types == solution].drop(columns="year")
        pairs = placed[types == problem].merge(ends, on=["paper", "sentence"], suffixes=("", "_end"))
        pairs = pairs.drop_duplicates(["paper", "concept", "concept_end"]).sort_values(
            ["concept", "concept_end", "year"]
        )
        grouped = (
            _arrow(pairs).group_by(["concept", "concept_end"], use_threads=False).aggregate([("year", "distinct")])
        )
        ordered = grouped.sort_by([("concept", "ascending"), ("concept_end", "ascending")])
        return self._count(pairs).append_column("years", ordered["year_distinct"])

    def _count(self, pairs: pd.DataFrame) -> pa.Table:
        counts = pairs.groupby(["concept", "concept_end"]).agg(
            first_year=("year", "min"), last_year=("year", "max"), papers=("paper", "size")
        )
        starts, ends = (self._concepts["id"].take(counts.index.get_level_values(at).to_numpy()) for at in (0, 1))
        return _arrow(counts).append_column("start", starts).append_column("end", ends)


def _arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False)
