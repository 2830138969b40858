"""Slices made without a database."""

import pyarrow as pa

from ideagraph_models.slice import Slice
from tests.corpora import make_papers


def make_slice(papers, types=None, vague=(), broader=()):
    """`papers` holds each paper's year and concept names."""
    names = sorted({name for _, concepts in papers for name in concepts})
    mentions = [(row, names.index(name)) for row, (_, concepts) in enumerate(papers) for name in concepts]
    links = [(names.index(narrow), names.index(broad)) for narrow, broad in broader]

    def pairs(rows, *columns):
        return pa.table({name: pa.array([row[at] for row in rows], pa.int64()) for at, name in enumerate(columns)})

    return Slice(
        pa.Table.from_pylist(
            [{"id": str(at), "year": year, "venue": "", "has_abstract": True} for at, (year, _) in enumerate(papers)]
        ),
        pa.Table.from_pylist(
            [
                {"id": name, "name": name, "type": (types or {}).get(name, "Method"), "vague": name in vague}
                for name in names
            ]
        ),
        pairs(mentions, "paper", "concept"),
        pairs(links, "concept", "broader"),
        max(year for year, _ in papers),
    )


def planted_slice():
    papers = make_papers(per_year=32, tagged=True)
    types = {concept["name"]: concept["type"] for paper in papers for concept in paper["concepts"]}
    return make_slice([(paper["year"], [concept["name"] for concept in paper["concepts"]]) for paper in papers], types)
