"""The one record that every format yields, and the Arrow table that holds records."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SOLUTION_TYPES = {"Task": "Method", "Disease": "Drug"}
# The type of edge that a stance gives each type of problem.
STANCE_LINKS = {
    "solves": {"Task": "SOLVED_BY", "Disease": "TREATED_BY"},
    "induced": dict.fromkeys(SOLUTION_TYPES, "INDUCED_BY"),
    "negated": dict.fromkeys(SOLUTION_TYPES, "NOT_HELPED_BY"),
    "listed": dict.fromkeys(SOLUTION_TYPES, "LISTED_WITH"),
}
CONCEPT_TYPES = ("Method", "Task", "Drug", "Disease", "Topic")

# Ids and names are indexed, and Neo4j fails a whole transaction on an indexed value over about 8 kB.
MAX_NAME = 500
# A paper adds pairs by the square of its concepts, and one that lists hundreds relates none of them.
MAX_CONCEPTS = 100
# A load holds a whole corpus in memory, in columns of at most 2 GB.
MAX_RECORDS = 5_000_000

MENTION = pa.struct(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("form", pa.string()),
        ("type", pa.string()),
        ("sentence", pa.int32()),
        ("expansion", pa.string()),
        ("before", pa.string()),
        ("after", pa.string()),
        ("kind_of", pa.string()),
        ("vague", pa.bool_()),
    ]
)

# Two mentions of one sentence, by their positions in the record's list. Pairs that are only listed are not stored.
STANCE = pa.struct([("problem", pa.int32()), ("solution", pa.int32()), ("stance", pa.string())])

RECORDS = pa.schema(
    [
        ("source", pa.string()),
        ("id", pa.string()),
        ("title", pa.string()),
        ("abstract", pa.large_string()),  # two million abstracts outgrow the 2 GB of a plain column
        ("year", pa.int64()),
        ("venue", pa.string()),
        ("doi", pa.string()),
        ("pmid", pa.string()),
        ("arxiv", pa.string()),
        ("url", pa.string()),
        ("revised", pa.string()),
        ("deleted", pa.bool_()),
        ("authors", pa.list_(pa.string())),
        ("references", pa.list_(pa.string())),
        ("keywords", pa.list_(pa.string())),
        ("tagger", pa.string()),
        ("mentions", pa.list_(MENTION)),
        ("reader", pa.string()),
        ("sentence_starts", pa.list_(pa.int32())),
        ("stances", pa.list_(STANCE)),
        ("stances_given", pa.bool_()),
    ]
)

# The `tagger` of a record whose file brought its own concepts.
GIVEN = "given"


@dataclass
class Record:
    """A paper as one source gives it. `tagger` is None until it has mentions.

    `id` is the source's own, or "". `references` are such ids, or start with "doi:", "pmid:" or "arxiv:".
    `revised` is the source's revision date or version, as text that sorts. A `deleted` record withdraws its id.
    """

    id: str
    title: str | None = None
    abstract: str | None = None
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    pmid: str | None = None
    arxiv: str | None = None
    url: str | None = None
    revised: str | None = None
    deleted: bool = False
    authors: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    tagger: str | None = None
    mentions: list[dict[str, Any]] = field(default_factory=list)
    stances: list[dict[str, Any]] = field(default_factory=list)
    stances_given: bool = False


@dataclass(frozen=True)
class Rejected:
    place: str
    reason: str


@dataclass(frozen=True)
class Filtered:
    venue: str | None


def paper_text(title: str | None, abstract: str | None) -> str:
    """What a tagger reads, and what a mention's `start` and `end` count in."""
    return f"{title or ''}\n{abstract or ''}"


def with_columns(records: pa.Table, rows: np.ndarray, values: pa.Table) -> pa.Table:
    """The records in their order, with the columns of `values` replaced in `rows`."""
    picks = np.arange(records.num_rows)
    picks[rows] = records.num_rows + np.arange(len(rows))
    for name in values.column_names:
        column = pa.chunked_array([*records[name].chunks, *values[name].chunks], records[name].type)
        records = records.set_column(records.column_names.index(name), name, column.take(picks))
    return records


def explode(papers: pa.Table, column: str) -> tuple[pa.Array, pa.Array]:
    """The row number of each item of a list column, and the items."""
    lists = papers[column].combine_chunks()
    return pc.list_parent_indices(lists), pc.list_flatten(lists)


def gather(rows: np.ndarray, items: pa.Array | pa.ChunkedArray, count: int) -> pa.Array:
    """The reverse of `explode`: for each of `count` rows its distinct items, sorted."""
    pairs = pa.table({"row": rows, "item": items}).sort_by([("row", "ascending"), ("item", "ascending")])
    rows, items = np.asarray(pairs["row"]), pairs["item"].combine_chunks()
    new = np.ones(len(rows), bool)
    new[1:] = (rows[1:] != rows[:-1]) | np.asarray(pc.not_equal(items[1:], items[:-1]), dtype=bool)
    offsets = np.searchsorted(rows[new], np.arange(count + 1))
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), items.filter(new))
