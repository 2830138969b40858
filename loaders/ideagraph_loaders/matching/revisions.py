"""Which records stand, when a source revises or deletes what it gave before."""

import re
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.matching.likeness import LOCAL_ID, codes_of, repeated, signs, stand_in_id, under_one_id
from ideagraph_loaders.records import GIVEN, with_columns

# Ids of PubMed, arXiv, OpenAlex and dblp, whose revisions may come in any file.
_REVISABLE = r"^(?:pmid:|arxiv:|W\d+$|[a-z]+/[\w-]+/)"


class Revised(NamedTuple):
    """The records to store, and for each whether it is new and follows no record that stood before."""

    records: pa.Table
    fresh: np.ndarray


def revise(stored: pa.Table, new: pa.Table) -> Revised:
    """The records after a load: one replaces those that its file gave its id before.

    Unlike records under one id are a clash, not a revision, within one load or where the id is only a local one.
    """
    records, old = pa.concat_tables([stored, _with_ids(new)]), stored.num_rows
    stood = np.concatenate([standing(stored), np.zeros(new.num_rows, bool)])
    kept, fresh = np.ones(records.num_rows, bool), np.arange(records.num_rows) >= old
    keys = codes_of(pc.binary_join_element_wise(records["source"], records["id"], "\n"))
    groups = [rows for rows in repeated(keys) if rows[-1] >= old]
    for rows, versions in zip(groups, _versions(records, groups, old), strict=True):
        kept[rows] = False
        for latest, replaced in versions:
            kept[latest], fresh[latest] = True, latest >= old and not stood[replaced].any()
    ids = codes_of(records["id"])
    fresh &= ~(_is_revisable(records) & np.isin(ids, ids[stood]))
    return Revised(records if kept.all() else records.filter(kept), fresh[kept])


def standing(records: pa.Table) -> np.ndarray:
    """Whether each record stands: it is no deletion, and no other file deletes it or has a later revision."""
    stands = ~np.asarray(records["deleted"].fill_null(False), dtype=bool)
    groups = list(repeated(np.where(_is_revisable(records), codes_of(records["id"]), -1)))
    rows = np.array([row for group in groups for row in group], dtype=np.int64)
    versions = iter(records.select(["source", "id", "revised", "deleted", "tagger"]).take(rows).to_pylist())
    for group in groups:
        own = [next(versions) for _ in group]
        stands[group] &= [not any(_supersedes(other, one) for other in own) for one in own]
    return stands


def _is_revisable(records: pa.Table) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(records["id"], _REVISABLE), dtype=bool)


def _with_ids(records: pa.Table) -> pa.Table:
    rows = np.flatnonzero(pc.equal(pc.utf8_trim_whitespace(records["id"].fill_null("")), ""))
    ids = [stand_in_id(**one) for one in records.select(["title", "abstract", "year"]).take(rows).to_pylist()]
    return with_columns(records, rows, pa.table({"id": pa.array(ids, pa.string())}))


def _versions(records: pa.Table, groups: list[list[int]], old: int) -> list[list[tuple[int, list[int]]]]:
    """For the rows of each file and id: each paper's latest row, and the rows that it takes the place of."""
    taken = records.drop_columns(["mentions", "stances"]).take(np.array([row for rows in groups for row in rows], int))
    facts = zip(signs(taken), taken["id"].to_pylist(), taken["revised"].fill_null("").to_pylist(), strict=True)
    found = []
    for rows in groups:
        sign, names, dates = zip(*(next(facts) for _ in rows), strict=True)
        local = bool(re.match(LOCAL_ID, names[0]))
        rivals = [at for at, row in enumerate(rows) if local or row >= old]
        alike = under_one_id(names[0], [sign[at] for at in rivals])
        papers = [rivals] if re.match(_REVISABLE, names[0]) else [[rivals[at] for at in group] for group in alike]
        # A deletion bears no date, so among records of which one has none the file's order decides.
        order = [
            (row >= old, date * all(dates[at] for at in rivals), row) for row, date in zip(rows, dates, strict=True)
        ]
        found.append([(max(order[at] for at in own)[2], [rows[at] for at in own] if local else rows) for own in papers])
    return found


def _supersedes(later: dict[str, Any], earlier: dict[str, Any]) -> bool:
    """PubMed's files are numbered in order. Outside such a series a deletion is final."""
    step = _step(earlier["source"], later["source"])
    if later["deleted"]:
        return step >= 0
    if GIVEN in (later["tagger"], earlier["tagger"]):
        return False
    if not (earlier["revised"] and later["revised"]) and not later["id"].startswith("pmid:"):
        return False
    return (later["revised"] or "", step) > (earlier["revised"] or "", 0)


def _step(first: str, second: str) -> int:
    """1 if the second file follows the first in a numbered series, -1 if it precedes it, and otherwise 0."""
    a, b = (re.split(r"(\d+)", PurePath(path).name.partition(".")[0]) for path in (first, second))
    numbers = [list(map(int, parts[1::2])) for parts in (a, b)]
    return (numbers[1] > numbers[0]) - (numbers[1] < numbers[0]) if a[::2] == b[::2] else 0
