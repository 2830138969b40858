import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ideagraph_loaders.papers import merge_records, revise
from ideagraph_loaders.records import RECORDS, Record


def table(*records):
    return pa.Table.from_pylist(
        [vars(Record(name, title, **rest)) | {"source": source} for source, name, title, rest in records], RECORDS
    )


SOURCES = [
    ("index", "1", None, {"year": 2001, "url": "u"}),
    ("full", "1", "Parsing with forests", {"year": 2002, "abstract": "Text", "references": ["2"]}),
    ("other", "1", "Parsing with Forests.", {"references": ["3"]}),
    ("full", "2", "Aligning words", {}),
    ("other", "2", "The melting of glaciers", {}),
]


@given(st.permutations(SOURCES))
def test_papers_do_not_depend_on_the_order_of_records(records):
    assert merge_records(table(*records)) == merge_records(table(*SOURCES))


def test_one_id_is_one_paper_unless_the_titles_are_unlike():
    first, *others = merge_records(table(*SOURCES)).to_pylist()
    assert [first[name] for name in ("id", "year", "abstract", "url", "references")] == [
        "1",
        2001,
        "Text",
        "u",
        ["2", "3"],
    ]
    assert {paper["title"] for paper in others} == {"Aligning words", "The melting of glaciers"}
    assert len({paper["id"] for paper in others}) == 2


def test_the_latest_revision_wins_and_a_clash_of_ids_loses_nothing():
    stored = table(("a", "x", "Old", {}), ("b", "x", "Kept", {}), ("a", "1", "First export", {}))
    new = table(*(("a", "x", title, {}) for title in ("A new title", "A new title!", "Other")), ("a", "1", "Next", {}))
    assert revise(stored, new)["title"].to_pylist() == ["Kept", "First export", "A new title!", "Other", "Next"]
