"""From source records to papers: one row for each, whatever the order in which they came."""

import hashlib
import re
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.matching.components import find_components
from ideagraph_loaders.matching.likeness import LOCAL_ID, codes_of, repeated
from ideagraph_loaders.matching.references import resolve_references
from ideagraph_loaders.matching.revisions import standing
from ideagraph_loaders.records import GIVEN, gather, with_columns

# These count in one record's text, so they all come from the fullest. Any other field may come from another.
_OF_THE_TEXT = ["abstract", "tagger", "mentions", "sentence_starts", "stances", "stances_given"]
_FILLED = ["title", "venue", "doi", "pmid", "arxiv", "url", "authors", "keywords"]


def merge_records(records: pa.Table) -> pa.Table:
    """Papers, sorted by id. Each has the fields of its fullest record that has them, and the earliest year.

    `aliases` are the other ids of its records, and `references` those of all of them, as ids of papers where they can.
    """
    records = records.filter(stands) if not (stands := standing(records)).all() else records
    components = find_components(records)
    ids = _paper_ids(records, components)
    by_id = np.asarray(pc.sort_indices(ids))
    ids, papers = ids.take(by_id), np.argsort(by_id)[components]
    order = _fullest_first(records, papers)
    fullest = _first_of_each(order, papers, len(ids))
    columns = {name: records[name].take(fullest) for name in _OF_THE_TEXT}
    for name in _FILLED:
        columns[name] = records[name].take(_first_of_each(order[_has(records[name])[order]], papers, len(ids), fullest))
    dated = np.asarray(pc.sort_indices(records["year"]))
    other = np.asarray(pc.not_equal(records["id"], ids.take(papers)), dtype=bool)
    table = pa.table(
        {"id": ids, "year": records["year"].take(_first_of_each(dated, papers, len(ids)))}
        | {"aliases": gather(papers[other], records["id"].filter(other), len(ids))}
        | {"references": resolve_references(records, papers, ids)}
        | columns
    )
    return _shift_sentences(table, ~_has(records["title"])[fullest] & _has(table["title"]))


def author_id(name: str) -> str:
    """Sources give no author ids, so one name, in any letter case and with or without accents, is one author."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(re.findall(r"\w+", plain.casefold())) or name


def author_ids(names: pa.Array) -> pa.Array:
    """The `author_id` of each. Most names are ASCII words with single spaces, and need only lower case."""
    plain = pc.match_substring_regex(names, r"^\w+(?: \w+)*$")
    others = pa.array(map(author_id, names.filter(pc.invert(plain)).to_pylist()), pa.string())
    return pc.replace_with_mask(pc.ascii_lower(names), pc.invert(plain), others)


def _has(column: pa.ChunkedArray) -> np.ndarray:
    return _sizes(column) > 0


def _sizes(column: pa.ChunkedArray) -> np.ndarray:
    sizes = pc.list_value_length(column) if pa.types.is_list(column.type) else pc.binary_length(column)
    return np.asarray(sizes.fill_null(0))


def _first_of_each(order: np.ndarray, papers: np.ndarray, count: int, default: np.ndarray | None = None) -> np.ndarray:
    """For each paper the first of its rows in `order`."""
    found = np.zeros(count, dtype=np.int64) if default is None else default.copy()
    present, first = np.unique(papers[order], return_index=True)
    found[present] = order[first]
    return found


def _fullest_first(records: pa.Table, papers: np.ndarray) -> np.ndarray:
    """An abstract counts most, then concepts that a file brought. The fields' own text breaks ties."""
    more = {
        "paper": papers,
        "has_abstract": _has(records["abstract"]),
        "is_given": pc.equal(records["tagger"].fill_null(""), GIVEN),
        "has_stances": records["stances_given"].fill_null(False),
        "length": _sizes(records["abstract"]),
        "fields": sum(_has(records[name]).astype(int) for name in _FILLED),
        **{f"{name}_size": _sizes(records[name]) for name in ("authors", "mentions")},
        **{name: pc.binary_join(records[name], "\n") for name in ("authors", "keywords")},
    }
    ties = ["title", "abstract", "venue", "doi", "pmid", "arxiv", "url", "id", "source"]
    keys = [*((name, "descending") for name in more), *((name, "ascending") for name in ties)]
    return np.asarray(pc.sort_indices(pa.table(more | {name: records[name] for name in ties}), keys), dtype=np.int64)


def _paper_ids(records: pa.Table, components: np.ndarray) -> pa.Array:
    """The least id of a paper's records, of a concept index or at least not a local one if it has such.

    Where papers would share an id, each one's ends in a hash of its title.
    """
    ranks = {
        "not_given": pc.not_equal(records["tagger"].fill_null(""), GIVEN),
        "local": pc.match_substring_regex(records["id"], LOCAL_ID),
        **{name: records[name] for name in ("id", "title")},
        "authors": pc.binary_join(records["authors"], "\n"),
        **{name: records[name] for name in ("year", "venue", "doi", "pmid", "arxiv", "abstract")},
    }
    order = np.asarray(pc.sort_indices(pa.table(ranks), [(name, "ascending") for name in ranks]), dtype=np.int64)
    leaders = _first_of_each(order, components, components.max(initial=-1) + 1)
    chosen = records.select(["id", "title"]).take(leaders)
    rows = np.array([row for group in repeated(codes_of(chosen["id"])) for row in group], dtype=np.int64)
    rows = rows[np.argsort(np.argsort(order)[leaders[rows]])]
    names, seen = [], Counter[str]()
    for one in chosen.take(rows).to_pylist():
        seen[name := f"{one['id']}~{hashlib.sha256((one['title'] or '').encode()).hexdigest()[:8]}"] += 1
        names.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return with_columns(chosen, rows, pa.table({"id": pa.array(names, pa.string())}))["id"].combine_chunks()


def _shift_sentences(papers: pa.Table, retitled: np.ndarray) -> pa.Table:
    """A paper that takes its title from another record than its abstract has its sentences further on."""
    rows = np.flatnonzero(retitled)
    starts = [
        [0, *(start + len(one["title"]) for start in (one["sentence_starts"] or [0, 1])[1:])]
        for one in papers.select(["title", "sentence_starts"]).take(rows).to_pylist()
    ]
    return with_columns(papers, rows, pa.table({"sentence_starts": pa.array(starts, papers["sentence_starts"].type)}))
