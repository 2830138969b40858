import pyarrow as pa
import pytest

from ideagraph.domains import domain_shares, pick_domain
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file

MATERIALS = [
    "Machine learning predicts the band gap of double perovskites",
    "A neural network potential for grain boundaries in copper alloys",
    "CdS thin films grown by chemical bath deposition",
    "Co-doped ZnO nanoparticles for the photocatalytic oxidation of CO",
    "Solid electrolytes for lithium metal batteries",
    "An algorithm for indexing X-ray diffraction patterns of crystals",
]


def test_materials_never_get_a_trained_tagger():
    records = pa.table({"id": MATERIALS, "title": MATERIALS, "abstract": [None] * len(MATERIALS)})
    assert pick_domain(domain_shares(records)) == "general"


@pytest.mark.parametrize(
    ("file", "domain"), [("corpora/trials.jsonl.xz", "biomed"), ("formats/aminer-v10/dblp-ref-1k.json", "cs")]
)
def test_real_corpora(test_data, file, domain):
    assert pick_domain(domain_shares(read_file(test_data / file, Filter()).records)) == domain
