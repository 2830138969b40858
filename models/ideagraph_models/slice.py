"""A slice: the papers up to a year and the concepts that they mention."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

Ints = npt.NDArray[np.int64]
Floats = npt.NDArray[np.float32]
Mask = npt.NDArray[np.bool_]

_TABLES = ("papers", "concepts", "mentions", "broader")
# A paper that lists more concepts than this relates none of them, and would add pairs by the square.
MAX_CONCEPTS = 100
# Any link or count loses this share of its weight with each year of age.
DECAY = 0.5
PROBLEM_TYPES = ["Task", "Disease"]


@dataclass(frozen=True)
class Slice:
    """docs/development.md fixes the columns. A concept is known by its row number."""

    papers: pa.Table
    concepts: pa.Table
    mentions: pa.Table
    broader: pa.Table
    until: int

    @cached_property
    def years(self) -> Ints:
        return np.asarray(self.papers["year"], dtype=np.int64)

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Papers by concepts, with a one for each mention. Vague concepts have none."""
        paper, concept = np.asarray(self.mentions["paper"]), np.asarray(self.mentions["concept"])
        keep = ~np.asarray(self.concepts["vague"], dtype=bool)[concept]
        shape = self.papers.num_rows, self.concepts.num_rows
        return sparse.csr_array((np.ones(keep.sum(), np.float32), (paper[keep], concept[keep])), shape=shape)

    @cached_property
    def counts(self) -> Floats:
        """Papers per concept."""
        return np.asarray(self.incidence.sum(axis=0), dtype=np.float32)

    def popularity(self, decay: float = DECAY) -> Floats:
        """Papers per concept, each weighted by its age."""
        return np.asarray(self.incidence.T @ self._weights(decay), dtype=np.float32)

    @cached_property
    def links(self) -> sparse.csr_array:
        """Concepts by concepts: the papers that they share, each weighted by its age."""
        weights = self._weights(DECAY) * (np.diff(self.incidence.indptr) <= MAX_CONCEPTS)
        shared = sparse.csr_array(self.incidence.T @ sparse.diags_array(weights) @ self.incidence)
        shared.setdiag(0)
        shared.eliminate_zeros()
        shared.sort_indices()
        return shared

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Concepts by concepts, with a one from each to itself and to all that are broader."""
        size = self.concepts.num_rows
        ends = np.asarray(self.broader["concept"]), np.asarray(self.broader["broader"])
        return sparse.csr_array(
            sparse.csr_array((np.ones(len(ends[0]), np.float32), ends), (size, size))
            + sparse.eye_array(size, dtype=np.float32)
        ).sign()

    def cut(self, year: int) -> "Slice":
        """The slice as of an earlier year. Concepts keep their rows, so some may have no paper."""
        return self.select(self.years <= year, until=year)

    def select(self, papers: Mask, concepts: Mask | None = None, until: int | None = None) -> "Slice":
        """Some of the papers, and their mentions of some of the concepts."""
        paper, concept = np.asarray(self.mentions["paper"]), np.asarray(self.mentions["concept"])
        keep = papers[paper] if concepts is None else papers[paper] & concepts[concept]
        mentions = pa.table({"paper": (np.cumsum(papers) - 1)[paper[keep]], "concept": concept[keep]})
        return Slice(self.papers.filter(papers), self.concepts, mentions, self.broader, until or self.until)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in _TABLES:
            pq.write_table(
                getattr(self, name).replace_schema_metadata({"until": str(self.until)}), folder / f"{name}.parquet"
            )

    @classmethod
    def load(cls, folder: Path) -> "Slice":
        tables = {name: pq.read_table(folder / f"{name}.parquet") for name in _TABLES}
        return cls(**tables, until=int(tables["papers"].schema.metadata[b"until"]))

    def _weights(self, decay: float) -> Floats:
        # The floor keeps a very old link from rounding to no link.
        return np.asarray(np.maximum(decay ** (self.until - self.years), 1e-9), dtype=np.float32)
