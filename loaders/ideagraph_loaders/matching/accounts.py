"""Says what became of each record that a load read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.matching.components import find_components
from ideagraph_loaders.matching.revisions import Revised, standing
from ideagraph_loaders.reading import Reading


def account(reading: Reading, revised: Revised) -> dict[str, int]:
    """`added` counts the papers that are all of new records. Every other record of a paper is `merged`."""
    stands = standing(revised.records)
    papers = _components(revised.records, stands)
    added = len(np.setdiff1d(papers, papers[~revised.fresh[stands]]))
    deleted = pc.sum(reading.records["deleted"], min_count=0).as_py()
    counts = {
        "added": added,
        "merged": reading.records.num_rows - deleted - added,
        "filtered": reading.filtered.total(),
        "deleted": deleted,
        "rejected": len(reading.rejected),
    }
    return {"read": reading.records.num_rows + counts["filtered"] + counts["rejected"]} | counts


def count_papers(records: pa.Table) -> int:
    return len(np.unique(_components(records, standing(records))))


def _components(records: pa.Table, stands: np.ndarray) -> np.ndarray:
    return find_components(records if stands.all() else records.drop_columns(["mentions", "stances"]).filter(stands))
