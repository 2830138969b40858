"""Slices made without a database."""

from dataclasses import replace
from functools import cache

import pyarrow as pa
import pytest
import torch

from ideagraph_models.slice import RELATIONS, Slice
from tests.corpora import make_papers

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=CUDA)]


def pairs(rows, *columns):
    return pa.table({name: pa.array([row[at] for row in rows], pa.int64()) for at, name in enumerate(columns)})


def make_slice(papers, types=None, vague=(), broader=()):
    """`papers` holds each paper's year, its concept names, and any (problem, solution, stance) that it states."""
    names = sorted({name for _, concepts, *_ in papers for name in concepts})
    mentions = [(row, names.index(name)) for row, (_, concepts, *_) in enumerate(papers) for name in concepts]
    links = [(names.index(narrow), names.index(broad)) for narrow, broad in broader]
    relations = [
        {"paper": row, "problem": names.index(problem), "solution": names.index(solution), "stance": stance}
        for row, (_, _, *stated) in enumerate(papers)
        for problem, solution, stance in stated
    ]
    return Slice(
        pa.Table.from_pylist(
            [{"id": str(at), "year": year, "venue": "", "has_abstract": True} for at, (year, *_) in enumerate(papers)]
        ),
        pa.Table.from_pylist(
            [
                {"id": name, "name": name, "type": (types or {}).get(name, "Method"), "vague": name in vague}
                for name in names
            ]
        ),
        pairs(mentions, "paper", "concept"),
        pairs(links, "concept", "broader"),
        pairs([], "paper", "author"),
        max(year for year, *_ in papers),
        pa.Table.from_pylist(relations, RELATIONS),
    )


@cache
def planted_slice(per_year=24):
    """Each paper's first method solves its task."""
    papers = make_papers(per_year=per_year, tagged=True)
    types = {concept["name"]: concept["type"] for paper in papers for concept in paper["concepts"]}
    named = [[concept["name"] for concept in paper["concepts"]] for paper in papers]
    bare = make_slice(
        [(paper["year"], names, (*names[:2], "solves")) for paper, names in zip(papers, named, strict=True)], types
    )
    authors = [(row, int(name.split()[1])) for row, paper in enumerate(papers) for name in paper["authors"]]
    return replace(
        bare,
        papers=bare.papers.set_column(2, "venue", pa.array([paper["venue"] for paper in papers])),
        authorship=pairs(authors, "paper", "author"),
        texts=pa.table({"text": [f"{paper['title']}\n{paper['abstract']}" for paper in papers]}),
    )


_GRAPH = {"dimensions": 16, "steps": 60, "batch": 64, "rate": 0.05, "generations": 5, "population": 200}
# Settings with which each model learns the planted slice in a second or so.
QUICK = {
    "forecast": {"cutoffs": 3, "epochs": 5},
    **{name: {"epochs": 12, "years": 4} for name in ("lp", "cp-pro", "cp-avg", "cp-gnn", "cp-enb")},
    "kgega": _GRAPH,
    "jega": _GRAPH | {"rate": 0.02, "dropout": 0.3, "frequency": 1},
    "tega": {"dimensions": 16, "generations": 5, "population": 200},
}
