"""The demo: the main job on the concept index that ships in the package."""

import logging
from pathlib import Path

import pandas as pd

from ideagraph.forecasting import train
from ideagraph.loading import Choices, load
from ideagraph.workspace import Workspace
from ideagraph_loaders.filters import Filter

log = logging.getLogger(__name__)

INDEX = Path(__file__).parent / "data" / "nlp-index.jsonl.xz"


def run_demo(workspace: Workspace, device: str = "auto") -> pd.DataFrame:
    """Load, train and predict. Returns the validation figures."""
    log.info(
        "The demo's papers are the ACL Anthology's (aclanthology.org; CC BY 4.0, and CC BY-NC-SA 3.0 before 2016)."
    )
    load(workspace, [INDEX], Filter(), Choices())
    return train(workspace, device=device)
