"""Tells which domain a corpus belongs to, by the field that each of a sample of its papers is nearest to."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from ideagraph_loaders.records import paper_text
from ideagraph_models.text import text_vectors

SAMPLE = 120
# A trained tagger is used only where this share of the papers are of its domain.
MAJORITY = 0.6

_FIELDS = {
    "cs": [
        "Computer science: machine learning, neural networks, classification algorithms and benchmarks",
        "Natural language processing: parsing, machine translation, annotated corpora, speech and dialogue",
        "Computer vision: image recognition, object detection, video tracking, 3D reconstruction and graphics",
        "Artificial intelligence: planning, agents, reasoning, knowledge representation and robotics",
        "Theory of computing: algorithms, complexity, logic, automata, optimisation and cryptography",
        "Computer systems: software engineering, programming languages, networks, security and parallel computing",
        "Information systems: databases, information retrieval, the web, data mining and user interfaces",
    ],
    "biomed": [
        "Clinical medicine: a randomized trial of a treatment in patients with a disease",
        "Pharmacology: the efficacy, dose and adverse effects of a drug",
        "Epidemiology and public health: prevalence, risk factors, interventions and health outcomes",
        "Pathology and oncology: diagnosis of disease, tumours, infection, inflammation and surgery",
        "Psychiatry and neurology: symptoms and therapy of mental and brain disorders",
    ],
    "general": [
        "Materials science: synthesis and properties of alloys, thin films, polymers, nanoparticles and batteries",
        "Chemistry: reactions, catalysts, molecules and spectroscopy",
        "Physics: quantum systems, particles, fields, condensed matter and optics",
        "Astronomy: stars, galaxies, planets and cosmology",
        "Pure mathematics: theorems in algebra, geometry, topology and analysis",
        "Ecology and evolution: species, biodiversity, habitats, plants and agriculture",
        "Molecular biology: genes, proteins, genomes, enzymes and cells",
        "Earth and environmental science: climate, oceans, geology, water and pollution",
        "Mechanical, civil and energy engineering: structures, fluids, heat, power and manufacturing",
        "Economics and management: markets, firms, finance, innovation and policy",
        "Social science and humanities: society, politics, education, psychology, law, history and culture",
        "Scientometrics: bibliometric analysis of publications, journals and citations",
    ],
}


def domain_shares(records: pa.Table, cache: Path | None = None) -> dict[str, float]:
    """The share of papers that is nearest to each domain."""
    rows = np.unique(np.linspace(0, records.num_rows - 1, SAMPLE).astype(int))
    papers = records.select(["id", "title", "abstract"]).sort_by("id").take(rows).drop_columns("id").to_pylist()
    domains, fields = zip(*((domain, field) for domain, fields in _FIELDS.items() for field in fields), strict=True)
    vectors = text_vectors([*fields, *(paper_text(**paper)[:600] for paper in papers)], cache=cache)
    nearest = np.array(domains)[(vectors[len(fields) :] @ vectors[: len(fields)].T).argmax(axis=1)]
    return {domain: float(np.mean(nearest == domain)) for domain in _FIELDS}


def pick_domain(shares: dict[str, float]) -> str:
    return next((domain for domain, share in shares.items() if share >= MAJORITY), "general")
