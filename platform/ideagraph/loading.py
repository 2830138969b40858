"""Loads files into a workspace."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from ideagraph.corpus import Corpus
from ideagraph.deriving import Derived, derive, graph_of, with_stances
from ideagraph.domains import domain_shares, pick_domain
from ideagraph.errors import UsageError
from ideagraph.health import health_report
from ideagraph.progress import progress
from ideagraph.publishing import check_owner, write_graph
from ideagraph.tagging import with_mentions
from ideagraph.workspace import Workspace
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.matching.accounts import account, count_papers
from ideagraph_loaders.matching.revisions import revise
from ideagraph_loaders.reading import Reading, read_file
from ideagraph_loaders.records import MAX_RECORDS
from ideagraph_loaders.settings import DOMAINS, Settings
from ideagraph_loaders.tagging.records import untagged
from ideagraph_loaders.tagging.terms import read_terms
from ideagraph_loaders.vocabulary.curation import read_decisions

log = logging.getLogger(__name__)

_SHOWN_REJECTS = 10


@dataclass(frozen=True)
class Choices:
    """What a load changes of the workspace's settings. None keeps a setting; "default" drops a tagger or term list."""

    domain: str | None = None
    tagger: str | None = None
    terms: Path | str | None = None
    grouping: str | None = None
    device: str = "auto"
    ray: str | None = None


def load(
    workspace: Workspace,
    files: Sequence[Path],
    wanted: Filter,
    choices: Choices,
    columns: Mapping[str, str] | None = None,
) -> dict[str, int]:
    """Account for each record of the files, and bring the graph up to date. With no files, do only the latter.

    `columns` maps fields to the names that a table gives them.
    """
    reading = _read(files, wanted, columns)
    with workspace.writing():
        if not (files or workspace.corpus_file.exists()):
            raise UsageError(f"The workspace {workspace.home} holds no papers yet. Name a file to load.")
        stored = Corpus.open(workspace.corpus_file)
        _report(reading, workspace.rejected_file)
        revised = revise(stored.records, reading.records)
        if revised.records.num_rows > MAX_RECORDS:
            raise UsageError(
                f"{workspace.home} would hold {revised.records.num_rows:,} records, over the limit of {MAX_RECORDS:,}. "
                "Nothing was loaded. Narrow the load with --venues or --years, or use a workspace for each field."
            )
        with ThreadPoolExecutor(1) as aside:
            counts = aside.submit(account, reading, revised)
            log.info("Workspace %s, which held %s papers.", workspace.home, f"{count_papers(stored.records):,}")
            derived, totals = store(workspace, replace(stored, records=revised.records), choices, verify=not files)
    health_report(derived.papers, derived.vocabulary)
    return counts.result() | totals


def store(
    workspace: Workspace, corpus: Corpus, choices: Choices, *, verify: bool = False
) -> tuple[Derived, dict[str, int]]:
    """Tag what is untagged, save the corpus and make the graph follow it. The caller holds the workspace's lock."""
    decisions = read_decisions(workspace.curation_file)
    check_owner(workspace, corpus)
    corpus = with_stances(_tagged(corpus, choices, workspace))
    derived = derive(corpus, decisions)
    with ThreadPoolExecutor(1) as aside:
        saved = aside.submit(corpus.save, workspace.corpus_file)
        graph = graph_of(derived)
        saved.result()
    changes = write_graph(workspace, corpus, graph, verify=verify)
    sizes = {"papers": derived.papers.num_rows, "concepts": derived.vocabulary.concepts.num_rows}
    return derived, sizes | {"changes": changes}


def _read(files: Sequence[Path], wanted: Filter, columns: Mapping[str, str] | None) -> Reading:
    readings = [Reading()]
    for file in files:
        with progress(f"Reading {file.name}") as bar:
            readings.append(read_file(file, wanted, bar.advance, columns))
    return Reading(
        pa.concat_tables(reading.records for reading in readings),
        sum((reading.filtered for reading in readings), Counter()),
        [bad for reading in readings for bad in reading.rejected],
    )


def _report(reading: Reading, file: Path) -> None:
    if lines := [f"{bad.place}: {bad.reason}" for bad in reading.rejected]:
        file.write_text("\n".join(lines) + "\n", encoding="utf-8", errors="replace")
        for line in lines[:_SHOWN_REJECTS]:
            log.warning("Rejected %s", line)
        log.warning("%s rejected in all; %s lists them.", f"{len(lines):,}", file)
    if reading.filtered and not reading.records.num_rows:
        venues = "; ".join([venue for venue, _ in reading.filtered.most_common(6) if venue][:5]) or "none"
        log.warning("No record passed the filters. The commonest venues are: %s.", venues)


def _tagged(corpus: Corpus, choices: Choices, workspace: Workspace) -> Corpus:
    settings = _settings(corpus, choices, workspace)
    rows = untagged(corpus.records, retag=not settings.tags_like(corpus.settings))
    if not len(rows):
        return replace(corpus, settings=settings)
    records = with_mentions(corpus.records, rows, settings, workspace.cache, choices.device, choices.ray)
    return replace(corpus, settings=settings, records=records)


def _settings(corpus: Corpus, choices: Choices, workspace: Workspace) -> Settings:
    old = corpus.settings
    domain = choices.domain or old.domain
    if domain is None and len(rows := untagged(corpus.records, retag=False)):
        shares = domain_shares(corpus.records.take(rows), workspace.cache)
        domain = pick_domain(shares)
        log.info(
            "Domain: %s (of a sample, %.0f%% read as computer science and %.0f%% as medicine). "
            "The workspace remembers it; --domain changes it.",
            domain,
            100 * shares["cs"],
            100 * shares["biomed"],
        )
    elif old.domain and domain != old.domain:
        log.info("The domain changes from %s to %s, so every paper is tagged again.", old.domain, domain)
    tagger, terms = choices.tagger or old.tagger, old.terms
    if tagger and tagger not in ("default", "fast") and Path(tagger).exists():
        tagger = str(Path(tagger).resolve())
    if choices.terms:
        terms = {} if choices.terms == "default" else read_terms(Path(choices.terms), DOMAINS[domain or "general"])
    return Settings(domain, None if tagger == "default" else tagger, terms, choices.grouping or old.grouping)
