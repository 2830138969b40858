"""A slice: the papers up to a year and the concepts that they mention."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

Ints = npt.NDArray[np.int64]
Floats = npt.NDArray[np.float32]
Mask = npt.NDArray[np.bool_]

_TABLES = ("papers", "concepts", "mentions", "broader", "authorship", "relations", "texts", "aliases")
# A paper that lists more concepts than this relates none of them, and would add pairs by the square.
MAX_CONCEPTS = 100
# Any link or count loses this share of its weight with each year of age.
DECAY = 0.5
MIN_PAPERS = 3
# Each type of problem, and the type of its solutions.
SOLUTION_TYPES = {"Task": "Method", "Disease": "Drug"}
RELATIONS = pa.schema([(name, pa.int64()) for name in ("paper", "problem", "solution")] + [("stance", pa.string())])


@dataclass(frozen=True)
class Slice:
    """docs/development.md fixes the columns. A concept is known by its row number."""

    papers: pa.Table
    concepts: pa.Table
    mentions: pa.Table
    broader: pa.Table
    authorship: pa.Table
    until: int
    relations: pa.Table = field(default_factory=RELATIONS.empty_table)
    # For the models that read them: each paper's `text`, each concept's `aliases`, and text that the user gave.
    texts: pa.Table | None = None
    aliases: pa.Table | None = None
    further_texts: Sequence[str] = ()
    # Pairs that a model which looks ahead leaves out of its graph.
    dropped: sparse.csr_array | None = field(default=None, compare=False)

    @cached_property
    def years(self) -> Ints:
        return np.asarray(self.papers["year"], dtype=np.int64)

    @cached_property
    def per_year(self) -> Counter[int]:
        years, counts = np.unique(self.years, return_counts=True)
        return Counter(dict(zip(years.tolist(), counts.tolist(), strict=True)))

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Papers by concepts, with a one for each mention. Vague concepts have none."""
        paper, concept = np.asarray(self.mentions["paper"]), np.asarray(self.mentions["concept"])
        keep = ~np.asarray(self.concepts["vague"], dtype=bool)[concept]
        shape = self.papers.num_rows, self.concepts.num_rows
        return _ones(paper[keep], concept[keep], shape)

    @cached_property
    def papers_of(self) -> sparse.csr_array:
        """The incidence, turned."""
        return self.incidence.T.tocsr()

    @cached_property
    def counts(self) -> Floats:
        """Papers per concept."""
        return np.asarray(self.incidence.sum(axis=0), dtype=np.float32)

    def popularity(self, decay: float = DECAY) -> Floats:
        """Papers per concept, each weighted by its age."""
        return np.asarray(self.incidence.T @ self.weights(decay), dtype=np.float32)

    @cached_property
    def links(self) -> sparse.csr_array:
        """Concepts by concepts: the papers that they share, each weighted by its age."""
        return self.co_occurrence(DECAY)

    def co_occurrence(self, decay: float, rows: Ints | None = None, columns: Ints | None = None) -> sparse.csr_array:
        """`links` at any decay, or only some of its rows and columns."""
        every = np.arange(self.concepts.num_rows, dtype=np.int32)
        rows, columns = (every if some is None else every[some] for some in (rows, columns))
        shared = self.linking(self.papers_of[columns], decay) @ self.incidence[:, rows]
        shared.data[rows[shared.indices] == np.repeat(columns, np.diff(shared.indptr))] = 0
        shared.eliminate_zeros()
        return shared.T.tocsr()  # which also sorts it

    def linking(self, papers_of: sparse.csr_array, decay: float) -> sparse.csr_array:
        """A matrix with a column for each paper, weighted by what that paper adds to a link."""
        weights = self.weights(decay) * (np.diff(self.incidence.indptr) <= MAX_CONCEPTS)
        return with_data(papers_of, papers_of.data * weights[papers_of.indices])

    @cached_property
    def authors(self) -> sparse.csr_array:
        """Papers by authors."""
        paper, author = np.asarray(self.authorship["paper"]), np.asarray(self.authorship["author"])
        author, numbers = pd.factorize(author, sort=True)
        return _ones(paper, author, (self.papers.num_rows, max(len(numbers), 1)))

    @cached_property
    def is_problem(self) -> Mask:
        return np.asarray(pc.is_in(self.concepts["type"], pa.array(list(SOLUTION_TYPES))))

    @cached_property
    def eligible(self) -> Ints:
        """The concepts that a forecast may name."""
        return np.flatnonzero(self.counts >= MIN_PAPERS)

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Concepts by concepts, with a one from each to itself and to all that are broader."""
        size = self.concepts.num_rows
        narrow, broad = (np.append(np.asarray(self.broader[name]), np.arange(size)) for name in ("concept", "broader"))
        return _ones(narrow, broad, (size, size)).sign()

    @cached_property
    def covered(self) -> sparse.csr_array:
        """Papers by concepts, with a one for each mention and for all that is broader."""
        return self.papers_under.T.tocsr()

    @cached_property
    def papers_under(self) -> sparse.csr_array:
        """`covered`, turned: each concept's papers, and those of all that is narrower."""
        found = (self.incidence @ self.ancestors).T.tocsr()
        return with_data(found, np.ones_like(found.data))

    def busiest(self, count: int) -> Ints:
        """The eligible concepts with the most recent papers, by row number."""
        return np.sort(self.eligible[np.argsort(-self.popularity()[self.eligible], kind="stable")[:count]])

    def sample(self, concepts: Ints, count: int) -> Ints:
        """Some of some concepts. They are drawn by name, so the same ones come up at every cut-off."""
        return concepts[np.argsort(pd.util.hash_array(np.array(self.names(concepts), object)))[:count]]

    def at_venues(self, venues: Collection[str] | None) -> Mask:
        """Which papers appeared at some venues. None stands for all."""
        if venues is None:
            return np.ones(self.papers.num_rows, bool)
        return np.asarray(pc.is_in(self.papers["venue"], pa.array(venues, pa.string())))

    def of_venues(self, venues: Collection[str] | None) -> "Slice":
        return self if venues is None else self.select(self.at_venues(venues))

    def cut(self, year: int) -> "Slice":
        """The slice as of an earlier year. Concepts keep their rows, so some may have no paper."""
        return self.select(self.years <= year, until=year)

    def select(self, papers: Mask, concepts: Mask | None = None, until: int | None = None) -> "Slice":
        """Some of the papers, and their mentions of some of the concepts."""
        mentions, relations = _of_papers(self.mentions, papers), _of_papers(self.relations, papers)
        if concepts is not None:
            mentions = mentions.filter(concepts[np.asarray(mentions["concept"])])
            relations = relations.filter(
                concepts[np.asarray(relations["problem"])] & concepts[np.asarray(relations["solution"])]
            )
        return replace(
            self,
            papers=self.papers.filter(papers),
            texts=None if self.texts is None else self.texts.filter(papers),
            mentions=mentions,
            relations=relations,
            authorship=_of_papers(self.authorship, papers),
            until=until or self.until,
        )

    def between(self, first: int, last: int) -> "Slice":
        """Only the papers of some years."""
        return self.select((self.years >= first) & (self.years <= last), until=last)

    def names(self, concepts: Ints) -> list[str]:
        names: list[str] = self.concepts["name"].take(concepts).to_pylist()
        return names

    @cached_property
    def spellings(self) -> list[list[str]]:
        """Each concept's name, and then its aliases."""
        names = self.concepts["name"].to_pylist()
        aliases = self.aliases["aliases"].to_pylist() if self.aliases else [[]] * len(names)
        return [[name, *others] for name, others in zip(names, aliases, strict=True)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in _TABLES:
            if (table := getattr(self, name)) is not None:
                pq.write_table(table.replace_schema_metadata({"until": str(self.until)}), folder / f"{name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Slice":
        tables = {name: pq.read_table(file) for name in _TABLES if (file := folder / f"{name}.parquet").exists()}
        return cls(**tables, until=int(tables["papers"].schema.metadata[b"until"]))

    def weights(self, decay: float) -> Floats:
        """Each paper's weight by its age."""
        if decay not in self._weights:
            # The floor keeps a very old link from rounding to no link.
            self._weights[decay] = np.maximum(decay ** (self.until - self.years), 1e-9).astype(np.float32)
        return self._weights[decay].copy()

    @cached_property
    def _weights(self) -> dict[float, Floats]:
        return {}


def with_data(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    """Other values in the same cells. It has indices of its own, as SciPy may change either matrix in place."""
    parts = values.astype(np.float32, copy=False), matrix.indices.copy(), matrix.indptr.copy()
    return sparse.csr_array(parts, matrix.shape)


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """SciPy keeps the width of the indices that it is given, in this and all that is made of it."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def _of_papers(table: pa.Table, papers: Mask) -> pa.Table:
    """The rows of some papers, numbered anew. The paper is the table's first column."""
    kept = table.filter(papers[np.asarray(table["paper"])])
    return kept.set_column(0, "paper", pa.array((np.cumsum(papers) - 1)[np.asarray(kept["paper"])]))
