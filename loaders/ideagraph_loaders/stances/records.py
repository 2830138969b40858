"""Gives records their sentences and stances, from the text and the spans that they already hold."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.records import GIVEN, RECORDS, paper_text, with_columns
from ideagraph_loaders.stances.classifier import WEIGHTS, decide, judge, trained
from ideagraph_loaders.stances.outline import Mention, original_starts
from ideagraph_loaders.stances.pairs import find_pairs

CHUNK = 1_000


@cache
def reader_name() -> str:
    """Changes with the weights, so that a new release reads stored papers again."""
    return f"stances:{hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:12]}"


def unread(records: pa.Table) -> np.ndarray:
    """The rows with mentions whose stances this release has not read."""
    stale = pc.not_equal(records["reader"].fill_null(""), reader_name())
    return np.flatnonzero(pc.and_(stale, records["tagger"].is_valid()))


def read_stances(records: pa.Table, rows: np.ndarray, advance: Callable[[int], object] = lambda _: None) -> pa.Table:
    """The records, with `rows` read. Stances that a file gave stay as they are."""
    parts = []
    needed = records.select(["title", "abstract", "tagger", "stances_given", "stances", "mentions"]).take(rows)
    for chunk in needed.combine_chunks().to_batches(CHUNK):
        unstated = pc.if_else(chunk["stances_given"].fill_null(False), None, chunk["mentions"])
        papers = chunk.drop_columns("mentions").append_column("mentions", unstated).to_pylist()
        parts.append(pa.Table.from_pylist([_read(**paper) for paper in papers], _READ))
        advance(len(papers))
    return with_columns(records, rows, pa.concat_tables(parts)) if parts else records


_READ = pa.schema([RECORDS.field(name) for name in ("reader", "sentence_starts", "stances")])


def _read(
    title: str | None, abstract: str | None, tagger: str, mentions: list[Mention], stances_given: bool, stances: Any
) -> dict[str, Any]:
    text = paper_text(title, abstract)
    starts = original_starts(text) if title or abstract else []
    if not stances_given:
        spans = list(_located(text, starts, mentions)) if tagger == GIVEN else mentions
        decided = decide([judge(pair, trained()) for pair in find_pairs(text, starts, spans)])
        stances = [{"problem": pair.problem, "solution": pair.solution, "stance": stance} for pair, stance in decided]
    return {"reader": reader_name(), "sentence_starts": starts, "stances": stances}


def _located(text: str, starts: list[int], mentions: list[Mention]) -> Iterator[Mention]:
    """A file gives a concept's name and sentence but no span, so the name is looked for in that sentence."""
    for mention in mentions:
        number, form = mention["sentence"], mention["form"]
        inside = number is not None and number + 1 < len(starts)
        at = text[starts[number] : starts[number + 1]].lower().find(form.lower()) if inside else -1
        yield mention | {"start": starts[number] + at, "end": starts[number] + at + len(form)} if at >= 0 else mention
