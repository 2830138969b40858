"""Pulls time slices out of the graph, and finds the venues and concepts that a user names in them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ideagraph.errors import UsageError
from ideagraph.naming import find_concept
from ideagraph_cypher.connection import Database
from ideagraph_cypher.slices import read_slice
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.textfiles import read_text
from ideagraph_models.model import Model
from ideagraph_models.slice import Slice


def pull_slice(database: Database, until: int | None, ahead: int = 0) -> Slice:
    """The slice up to and including a year, by default the corpus's last, and as many years `ahead` as there are."""
    years = [row["year"] for row in database.read("years")]
    if not years:
        raise UsageError("No paper in the graph has a year, so there is nothing to learn from.")
    until = years[-1] if until is None else until
    if not years[0] <= until <= years[-1]:
        raise UsageError(f"This needs papers up to {until}, and the corpus runs from {years[0]} to {years[-1]}.")
    last = min(until + ahead, years[-1])
    return Slice(**read_slice(database, last), until=last)


def slice_for(model: Model, database: Database, until: int | None, files: Sequence[Path] = ()) -> Slice:
    """The slice with all that a model reads."""
    slice_ = pull_slice(database, until)
    return with_words(database, slice_, files) if model.reads_text else slice_


def with_words(database: Database, slice_: Slice, files: Sequence[Path] = ()) -> Slice:
    """The slice with its papers' texts, its concepts' aliases, and each line of some further files."""
    ids = {name: getattr(slice_, name)["id"].to_pylist() for name in ("papers", "concepts")}
    [found] = database.read("words", **ids)
    return replace(
        slice_,
        texts=pa.table({"text": [text or "" for text in found["texts"]]}),
        aliases=pa.table({"aliases": pa.array([some or [] for some in found["aliases"]], pa.list_(pa.string()))}),
        further_texts=[line for file in files for line in read_text(file).splitlines() if line.strip()],
    )


def find_venues(slice_: Slice, wanted: Sequence[str]) -> list[str] | None:
    """The slice's spellings of some venues, matched as a load matches them. None, for no venues, stands for all."""
    if not wanted:
        return None
    counts = slice_.papers["venue"].to_pandas().value_counts()

    def matching(names: Sequence[str]) -> list[str]:
        keeps = Filter(tuple(names)).keeps
        return [venue for venue in counts.index if keeps(venue, None, True)]

    found = matching(wanted)
    for at, name in enumerate(wanted):
        others = [*wanted[:at], *wanted[at + 1 :]]
        if not matching([name]) and found == (matching(others) if others else []):
            raise UsageError(f"No paper is from {name!r}. The largest venues are: {'; '.join(counts.index[:10])}.")
    return found


def find_rows(database: Database, slice_: Slice, names: Sequence[str]) -> list[int]:
    """The slice's row numbers of the concepts that go by some names."""
    rows = []
    for concept in (find_concept(database, name) for name in names):
        row = pc.index(slice_.concepts["id"], concept["id"]).as_py()
        if row < 0:
            raise UsageError(f"No paper up to {slice_.until} mentions {concept['name']!r}.")
        if slice_.concepts["vague"][row].as_py():
            raise UsageError(f"{concept['name']!r} is vague or hidden. `platform concepts show` lets it in.")
        rows.append(row)
    return sorted(set(rows))
