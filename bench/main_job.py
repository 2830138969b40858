"""Times the main job on the cv corpus and the demo, each in an empty workspace, with Neo4j's memory counted in."""

import sys

from commands import empty_workspace, measure
from corpora import DATA

CV = DATA / "corpora/cv.jsonl.xz"
JOBS = {
    "cv": [
        ["load", str(CV), "--years", "2000-2016"],
        *(["train", name, "--no-predict"] for name in ("lp", "cp-avg", "cp-gnn", "cp-enb", "cp-pro")),
        ["train"],
        ["predict", "--top", "1000"],
        ["ideas"],
        ["load", str(CV), "--years", "2000-2016"],
        ["--help"],
    ],
    "demo": [["demo"]],
}


for job in sys.argv[1:] or JOBS:
    with empty_workspace() as workspace:
        for arguments in JOBS[job]:
            measure(workspace, *arguments)
