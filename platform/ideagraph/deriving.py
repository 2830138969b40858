"""Derives the graph from a corpus."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ideagraph.corpus import Corpus
from ideagraph.progress import progress
from ideagraph_cypher.writing.parts import Graph, Links, Nodes
from ideagraph_loaders.edges import ConceptLinks, authorship, citations, distinct_links
from ideagraph_loaders.papers import merge_records
from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.relations import find_relations
from ideagraph_loaders.stances.records import read_stances, unread
from ideagraph_loaders.vocabulary.concepts import Vocabulary, derive_vocabulary
from ideagraph_loaders.vocabulary.curation import Decision

PAPER_FIELDS = ("id", "title", "abstract", "year", "venue", "doi", "pmid", "arxiv", "url", "aliases", "sentence_starts")


@dataclass(frozen=True)
class Derived:
    papers: pa.Table
    vocabulary: Vocabulary


def with_stances(corpus: Corpus) -> Corpus:
    """The corpus, with what its sentences say of problems and solutions read wherever that is missing."""
    if not len(rows := unread(corpus.records)):
        return corpus
    with progress("Reading stances", len(rows)) as bar:
        return replace(corpus, records=read_stances(corpus.records, rows, bar.advance))


def derive(corpus: Corpus, decisions: list[Decision]) -> Derived:
    records = with_stances(corpus).records
    with progress("Grouping names into concepts"):
        papers = merge_records(records)
        return Derived(papers, derive_vocabulary(papers, corpus.settings, decisions))


def graph_of(derived: Derived) -> Graph:
    with progress("Linking concepts"):
        papers, vocabulary = derived.papers, derived.vocabulary
        links = ConceptLinks(papers, vocabulary.concepts, vocabulary.mentions)
        concepts, totals = vocabulary.concepts.rename_columns({"type": "label"}), links.totals()
        for name in totals.column_names:
            concepts = concepts.append_column(name, totals[name])
        authors, wrote = authorship(papers)
        relations = links.relations(find_relations(papers, vocabulary))
        return Graph(
            [
                Nodes("Paper", papers.select(list(PAPER_FIELDS))),
                Nodes("Author", authors),
                Nodes("Concept", concepts, CONCEPT_TYPES, known_by="keys"),
            ],
            [
                Links("Author", "WROTE", "Paper", wrote),
                Links("Paper", "CITES", "Paper", citations(papers)),
                Links("Paper", "MENTIONS", "Concept", links.mentions()),
                Links("Concept", "BROADER", "Concept", distinct_links(*map(np.asarray, vocabulary.broader.columns))),
                Links("Concept", "CO_OCCURS", "Concept", links.co_occurrence()),
                *(Links("Concept", name, "Concept", table) for name, table in relations),
            ],
        )
