"""Brings a graph that an earlier release wrote up to this one's format, without tagging anything again."""

import logging

from ideagraph.corpus import Corpus
from ideagraph.deriving import derive, graph_of, with_stances
from ideagraph.errors import UsageError
from ideagraph.health import warn_of_missing_stances
from ideagraph.publishing import write_graph
from ideagraph.workspace import Workspace
from ideagraph_cypher.store import FORMAT
from ideagraph_loaders.vocabulary.curation import read_decisions

log = logging.getLogger(__name__)


def upgrade(workspace: Workspace) -> None:
    """Format 1 made a SOLVED_BY or TREATED_BY edge of every shared sentence, so nothing may read it as it is."""
    with workspace.writing(), workspace.connect(as_it_is=True) as (database, store):
        if store is None or store.format == FORMAT:
            return
        corpus = Corpus.open(workspace.corpus_file)
        if corpus.id != store.corpus:
            raise UsageError(
                f"The graph at {database.address.bolt_url} is of an earlier format, in which any shared sentence "
                "counts as a treatment. To upgrade it, run `platform load` in the workspace that loaded it."
            )
        log.info("Upgrading the graph, once: its problem-solution edges are being told apart by what papers say.")
        corpus = with_stances(corpus)
        derived = derive(corpus, read_decisions(workspace.curation_file))
        corpus.save(workspace.corpus_file)
        write_graph(workspace, corpus, graph_of(derived), verify=True)
    warn_of_missing_stances(derived.papers)
