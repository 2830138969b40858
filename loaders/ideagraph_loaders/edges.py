"""The links that follow from papers and their mentions. Each table has the row numbers of its `start` and `end`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.papers import author_ids
from ideagraph_loaders.records import MAX_CONCEPTS, STANCE_LINKS, explode

_ENDS = ["problem", "solution"]


def authorship(papers: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Authors, each under the spelling used most, and their links to papers."""
    rows, names = explode(papers, "authors")
    spellings = names.dictionary_encode()
    ids = author_ids(spellings.dictionary).dictionary_encode()
    uses = np.bincount(spellings.indices, minlength=len(ids))
    ranked = pa.table({"author": ids.indices, "uses": -uses, "name": spellings.dictionary})
    ranked = ranked.sort_by([(name, "ascending") for name in ranked.column_names])
    authors = pa.table({"id": ids.dictionary, "name": ranked["name"].take(_firsts(np.asarray(ranked["author"])))})
    return authors, distinct_links(np.asarray(ids.indices)[spellings.indices], np.asarray(rows))


def citations(papers: pa.Table) -> pa.Table:
    """References whose paper is in the corpus. The others wait in their records."""
    rows, cited = explode(papers, "references")
    starts, ends = np.asarray(rows), np.asarray(pc.index_in(cited, papers["id"].combine_chunks()).fill_null(-1))
    kept = (ends >= 0) & (starts != ends)
    return distinct_links(starts[kept], ends[kept])


def distinct_links(starts: np.ndarray, ends: np.ndarray) -> pa.Table:
    both = np.sort(starts.astype(np.int64) << 32 | ends)
    both = both[_firsts(both)]
    return _links(both >> 32, both & 0xFFFFFFFF)


class ConceptLinks:
    """`mentions` has the `paper` and `concept` of each by row number, and its `sentence`."""

    def __init__(self, papers: pa.Table, concepts: pa.Table, mentions: pa.Table) -> None:
        self._papers, self._concepts = papers, concepts
        # Each paper's place among the years. That of no year is the last.
        self._years = pa.concat_arrays([pc.unique(papers["year"]).drop_null().sort(), pa.nulls(1, pa.int64())])
        self._when = np.asarray(pc.index_in(papers["year"], self._years), dtype=np.int64)

        paper, concept = (np.asarray(mentions[name], dtype=np.int64) for name in ("paper", "concept"))
        sentence = np.asarray(mentions["sentence"].fill_null(-1))
        order = np.lexsort((sentence, paper << 32 | concept))
        order = order[_firsts(paper[order], concept[order], sentence[order])]
        firsts = _firsts(paper[order], concept[order])
        self._paper, self._concept = paper[order[firsts]], concept[order[firsts]]
        self._sentences = _lists(firsts, mentions["sentence"].take(order).cast(pa.int64()).combine_chunks())

    def mentions(self) -> pa.Table:
        return _links(self._paper, self._concept).append_column("sentences", self._sentences)

    def totals(self) -> pa.Table:
        """`first_year` and `papers` of each concept, in the concepts' order."""
        return self._count(self._concept * len(self._years) + self._when[self._paper]).select(["first_year", "papers"])

    def co_occurrence(self) -> pa.Table:
        """Each pair that shares a paper, once, from the lesser id to the greater."""
        sizes = np.bincount(self._paper)
        later = np.where(sizes <= MAX_CONCEPTS, sizes.cumsum(), 0)[self._paper] - np.arange(len(self._paper)) - 1
        uses, rows = [np.empty(0, np.int64)], np.arange(len(later))
        for step in range(1, later.max(initial=0) + 1):
            rows = rows[later[rows] >= step]
            uses.append(self._uses(self._concept[rows], self._concept[rows + step], self._paper[rows]))
        return self._count(np.concatenate(uses))

    def relations(self, relations: pd.DataFrame) -> Iterator[tuple[str, pa.Table]]:
        """The problem-solution edges of each type. `paper_ids` and `sentences` have an entry for each sentence."""
        rows = relations.assign(when=self._when[relations["paper"]]).sort_values([*_ENDS, "when", "paper", "sentence"])
        problems = self._concepts["type"].take(rows["problem"].to_numpy())
        for stance, links in STANCE_LINKS.items():
            for name in dict.fromkeys(links.values()):
                fits = np.asarray(pc.is_in(problems, pa.array([kind for kind in links if links[kind] == name])))
                yield name, self._evidenced(rows[(rows["stance"] == stance) & fits])

    def _evidenced(self, rows: pd.DataFrame) -> pa.Table:
        problem, solution, when, paper = (rows[name].to_numpy(np.int64) for name in (*_ENDS, "when", "paper"))
        edges, years = _firsts(problem, solution), _firsts(problem, solution, when)
        return (
            self._count(self._uses(problem, solution, paper)[_firsts(problem, solution, paper)])
            .append_column("years", _lists(np.searchsorted(years, edges), self._years.take(when[years])))
            .append_column("paper_ids", _lists(edges, self._papers["id"].take(paper).combine_chunks()))
            .append_column("sentences", _lists(edges, pa.array(rows["sentence"], pa.int64())))
        )

    def _uses(self, starts: np.ndarray, ends: np.ndarray, papers: np.ndarray) -> np.ndarray:
        """One number for each paper's use of a pair, which sorts by the pair and then by year."""
        return np.asarray((starts * self._concepts.num_rows + ends) * len(self._years) + self._when[papers])

    def _count(self, uses: np.ndarray) -> pa.Table:
        """The years and papers of each pair. It sorts `uses` in place, as there may be tens of millions."""
        uses.sort()
        when = (uses % len(self._years)).astype(np.int16)
        uses //= len(self._years)
        firsts, years = _firsts(uses), self._years.cast(pa.int16())
        lasts = np.maximum.reduceat(np.where(when == len(years) - 1, np.int16(-1), when), firsts) % len(years)
        return (
            _links(*np.divmod(uses[firsts], max(self._concepts.num_rows, 1)))
            .append_column("first_year", years.take(when[firsts]))
            .append_column("last_year", years.take(lasts))
            .append_column("papers", pa.array(np.diff(firsts, append=len(uses)), pa.int32()))
        )


def _links(starts: np.ndarray, ends: np.ndarray) -> pa.Table:
    return pa.table({"start": starts.astype(np.int32), "end": ends.astype(np.int32)})


def _firsts(*keys: np.ndarray) -> np.ndarray:
    """Where each run of rows with the same keys begins."""
    begins = np.ones(len(keys[0]), bool)
    begins[1:] = np.any([key[1:] != key[:-1] for key in keys], axis=0)
    return np.flatnonzero(begins)


def _lists(firsts: np.ndarray, values: pa.Array) -> pa.Array:
    """The values that are not null, in a list for each run."""
    before = np.append(0, np.cumsum(values.is_valid().to_numpy(zero_copy_only=False)))
    return pa.ListArray.from_arrays(pa.array(before[np.append(firsts, len(values))], pa.int32()), values.drop_null())
