"""What `forecast` knows of problems and solutions from the sentences that relate them."""

import numpy as np
from scipy import sparse

from ideagraph_models.forecast.history import SLOW_DECAY, History, shares, squares, times, units
from ideagraph_models.forecast.measures import Part, log
from ideagraph_models.products import Pairs
from ideagraph_models.slice import DECAY, Floats
from ideagraph_models.solutions.triples import AGAINST, ANY, SOLVES, Triples


def roles(history: History) -> Part:
    """A concept's partners are its solutions if it is a problem, and its problems if it is a solution."""
    triples, concepts, core = Triples(history.slice), history.concepts, history.core_rows

    def partners(stances: tuple[str, ...], decay: float) -> sparse.csr_array:
        papers = triples.papers(stances, decay)
        return sparse.csr_array(papers + papers.T)[concepts][:, concepts]

    solved, stated = partners(SOLVES, SLOW_DECAY), partners(ANY, SLOW_DECAY)
    to_core, papers = solved[:, core].log1p(), history.count(SLOW_DECAY) + 0.5
    usual = shares(to_core)
    names, topics = (units(times(usual, vectors[core])) for vectors in (history.names, history.topics))
    # The partners' partners: what is used for the same problems, or is solved by the same means.
    peers = sparse.csr_array(usual @ usual[core])
    lineage = history.slice.ancestors[concepts][:, history.core]
    likes = [peers, history.namesakes, history.neighbours, lineage]

    def measure(pairs: Pairs) -> list[Floats]:
        turned = Pairs(pairs.second, pairs.first)
        return [log(pairs.cells(stated), 0.05)] + [
            column
            for way in (pairs, turned)
            for column in (
                *(log(way.products(like, to_core), 3e-3) for like in likes),
                way.products(names, history.names),
                way.products(topics, history.topics),
            )
        ]

    return Part(
        [
            log(np.diff(solved.indptr), 0.5),
            log(partners(SOLVES, DECAY).log1p().sum(axis=1), 0.1),
            *(log(matrix.sum(axis=1) / papers, 0.03) for matrix in (solved, stated, partners(AGAINST, SLOW_DECAY))),
            log(squares(usual), 0.01),
        ],
        measure,
    )
