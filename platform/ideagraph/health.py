"""Says after a load what the corpus holds, and whether that is enough to forecast from."""

import logging
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.edges import distinct_links
from ideagraph_loaders.records import GIVEN, SOLUTION_TYPES, explode
from ideagraph_loaders.vocabulary.concepts import Vocabulary
from ideagraph_models.years import last_complete_year

log = logging.getLogger(__name__)

LEAST_PAPERS = 1_000
LEAST_YEARS = 5
LEAST_PER_YEAR = 30
LEAST_CONCEPTS = 2.0


def health_report(papers: pa.Table, vocabulary: Vocabulary) -> None:
    if not (count := papers.num_rows):
        return
    years = Counter(papers["year"].drop_null().to_pylist())
    pairs = distinct_links(np.asarray(vocabulary.mentions["paper"]), np.asarray(vocabulary.mentions["concept"]))
    usable = np.sum(~np.asarray(vocabulary.concepts["vague"].take(pairs["end"]), dtype=bool)) / count
    has_abstract = np.asarray(papers["abstract"].is_valid())

    log.info("Papers per year: %s", ", ".join(f"{year}: {years[year]:,}" for year in sorted(years)) or "none is dated")
    log.info(
        "%s papers, %.0f%% with an abstract, %.1f usable concepts per paper.",
        f"{count:,}",
        100 * has_abstract.mean(),
        usable,
    )
    if undated := count - years.total():
        log.warning("%s papers have no year, so no model sees them.", f"{undated:,}")
    if years and (complete := last_complete_year(years)) < max(years):
        log.info("The last complete year is %d.", complete)
    if years.total() < LEAST_PAPERS:
        log.warning("This corpus is too small to forecast from: aim for %s dated papers or more.", f"{LEAST_PAPERS:,}")
    if (full := sum(size >= LEAST_PER_YEAR for size in years.values())) < LEAST_YEARS:
        log.warning(
            "This corpus is too short to forecast from: %d years have %d papers or more, and %d are needed.",
            full,
            LEAST_PER_YEAR,
            LEAST_YEARS,
        )
    if np.mean(has_abstract | (np.asarray(papers["tagger"]) == GIVEN)) < 0.5:
        log.warning("Most papers have no abstract, and titles name few concepts. Export them with abstracts.")
    elif usable < LEAST_CONCEPTS:
        log.warning("Papers have few concepts to combine. Another --domain, or a list of --terms, may find more.")
    warn_of_missing_stances(papers)


def warn_of_missing_stances(papers: pa.Table) -> None:
    """An index without text or stances says which concepts share a sentence, and not what the sentence says."""
    silent = papers.select(["mentions", "stances_given", "title", "abstract"]).filter(
        ~pc.field("stances_given").isin([True]) & pc.field("title").is_null() & pc.field("abstract").is_null()
    )
    rows, mentions = explode(silent, "mentions")
    placed = pa.Table.from_struct_array(mentions).select(["type", "sentence"]).append_column("paper", rows).drop_null()
    keys = ["paper", "sentence"]
    problems, solutions = (
        placed.filter(pc.field("type").isin(list(types))).select(keys)
        for types in (SOLUTION_TYPES, SOLUTION_TYPES.values())
    )
    if count := len(problems.join(solutions, keys, join_type="left semi")["paper"].unique()):
        log.warning(
            "%s papers came with concepts but with neither text nor stances, so their problems and solutions are only "
            "LISTED_WITH each other. Load their text, or an index exported by this release (`platform demo` does).",
            f"{count:,}",
        )
