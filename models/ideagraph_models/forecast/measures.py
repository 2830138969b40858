"""What `forecast` knows of a concept and of a pair, in parts that an ablation can leave out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from ideagraph_models.baselines import divide_columns, half_walk
from ideagraph_models.forecast.history import SLOW_DECAY, History, lengths, shares, squares, times, units
from ideagraph_models.products import Pairs, dense
from ideagraph_models.slice import DECAY, Floats, with_data


@dataclass(frozen=True)
class Part:
    """Columns with a value for each concept, and what gives columns for pairs of them."""

    concepts: list[Any]
    pairs: Callable[[Pairs], list[Any]] = field(default=lambda _: [])


def measure(history: History, without: Collection[str]) -> list[Part]:
    return [_counts(history), *(make(history) for name, make in PARTS.items() if name not in without)]


def _counts(history: History) -> Part:
    recent, total = history.count(DECAY), history.slice.popularity().sum()
    return Part(
        [*(log(history.count(decay), 0.1) for decay in (DECAY, 1)), history.slice.is_problem[history.concepts]],
        lambda pairs: [log(recent[pairs.first] * recent[pairs.second] / total, 1e-5)],
    )


def _structure(history: History) -> Part:
    slice_, concepts, neighbours = history.slice, history.concepts, history.neighbours
    around, steps = slice_.links[concepts], half_walk(slice_.links, concepts)
    recent, ever, to_core = around[:, concepts], slice_.linking(history.papers, 1), around[:, history.core]
    broad_topics = units(history.topics[:, :16])
    return Part(
        [
            *(log(np.diff(links.indptr), 1) for links in (around, to_core)),
            *(log(links.sum(axis=1), 0.1) for links in (around, to_core)),
            log(history.company.sum(axis=1) / (history.count(SLOW_DECAY) + 1e-3), 0.3),
            log(squares(neighbours), 0.01),
            neighbours @ log(history.count(DECAY), 0.1)[history.core_rows],
        ],
        lambda pairs: [
            log(pairs.cells(recent), 0.02),
            log(pairs.products(ever, history.papers), 0.3),
            log(pairs.products(steps), 1e-3),
            np.sqrt(pairs.products(history.profile)),
            pairs.products(history.topics),
            pairs.products(broad_topics),
        ],
    )


def _growth(history: History) -> Part:
    ages = (history.slice.until - history.slice.years).astype(np.float32)
    around = history.neighbours @ history.growth[history.core_rows]
    return Part(
        [
            *(log(history.count(decay), 0.1) for decay in (0, 0.25, SLOW_DECAY)),
            _greatest(history.papers, 1 / (1 + ages)),
            np.log1p(_greatest(history.papers, ages)),
            np.log1p(history.papers @ ages / np.maximum(history.count(1), 1)),
            history.growth,
            history.trend(history.papers, 0, DECAY),
            around,
            history.neighbours @ around[history.core_rows],
        ]
    )


def _greatest(papers: sparse.csr_array, values: Any) -> Floats:
    return dense(with_data(papers, values[papers.indices]).max(axis=1))


def _text(history: History) -> Part:
    """A concept without papers has only these: its name, and what is known of concepts with names like it."""
    names, namesakes, core = history.names, history.namesakes, history.core_rows
    near, recent = shares(namesakes), history.count(DECAY)[core]
    context, topics = units(times(history.profile, names[core])), units(history.topics + near @ history.topics[core])
    return Part(
        [
            np.log([name.count(" ") + 1 for name in history.slice.names(history.concepts)]),
            log(dense(namesakes.max(axis=1)), 1e-4),
            log(namesakes @ recent, 0.01),
            near @ log(recent, 0.1),
            near @ history.growth[core],
        ],
        lambda pairs: [
            pairs.products(names),
            pairs.products(context),
            pairs.products(names, context) + pairs.products(context, names),
            pairs.products(topics),
            log(pairs.products(namesakes, history.company) + pairs.products(history.company, namesakes), 3e-3),
        ],
    )


def _authors(history: History) -> Part:
    slice_, authors = history.slice, history.authors
    weights, usual = slice_.weights(DECAY), shares(authors)
    activity = slice_.authors.T @ weights
    core_papers = history.papers[history.core_rows].T
    paper_growth = core_papers @ history.growth[history.core_rows] / np.maximum(core_papers.sum(axis=1), 1)
    rare = divide_columns(authors, np.sqrt(authors[history.core_rows].sum(axis=0) + 0.1))
    circles, length = history.reduced(units(rare), 48), lengths(rare)

    def measure(pairs: Pairs) -> list[Floats]:
        shared = pairs.products(rare)
        return [
            log(shared, 1e-3),
            np.sqrt(shared / length[pairs.first] / length[pairs.second]),
            pairs.products(circles),
        ]

    return Part(
        [
            log(np.diff(authors.indptr), 1),
            log(authors @ activity, 0.1),
            log(squares(usual), 0.01),
            usual @ log(activity, 0.1),
            usual @ (slice_.authors.T @ (paper_growth * weights) / (activity + 0.3)),
        ],
        measure,
    )


def _venues(history: History) -> Part:
    return Part([history.venues.power(4).sum(axis=1)], lambda pairs: [pairs.products(history.venues)])


def _lineage(history: History) -> Part:
    """What narrower and broader concepts have done."""
    slice_, concepts = history.slice, history.concepts
    ancestors, covered = slice_.ancestors[concepts], slice_.papers_under[concepts]
    related = sparse.csr_array(ancestors[:, concepts] + ancestors[:, concepts].T)
    links = slice_.linking(covered, SLOW_DECAY)
    return Part(
        [
            log(covered @ slice_.weights(DECAY), 0.1),
            log(np.maximum(ancestors @ slice_.popularity() - history.count(DECAY), 0), 0.3),
            shares(ancestors) @ history.trend(slice_.papers_under, 0.25, SLOW_DECAY),
        ],
        lambda pairs: [
            log(pairs.products(links, covered), 0.05),
            pairs.cells(related),
            np.minimum(pairs.products(ancestors), 1),
        ],
    )


PARTS = {
    "structure": _structure,
    "growth": _growth,
    "text": _text,
    "authors": _authors,
    "venues": _venues,
    "lineage": _lineage,
}


def log(values: Any, floor: float) -> Floats:
    return np.asarray(np.log(np.asarray(values, np.float32) + floor))
