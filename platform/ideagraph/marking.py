"""The user's word on hypotheses: dismissals and notes, which outlast every run."""

from collections.abc import Sequence

import pandas as pd

from ideagraph.errors import UsageError
from ideagraph.explaining import find_hypothesis
from ideagraph.hypotheses import settle_in
from ideagraph.shortlists import relist
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Row, Run

MAX_NOTE = 10_000


def mark(
    workspace: Workspace, ids: Sequence[str], dismissed: bool | None = None, note: str | None = None
) -> pd.DataFrame:
    """None leaves a mark as it is, and an empty note removes it. Returns the hypotheses as they are afterwards."""
    if note and len(note) > MAX_NOTE:
        raise UsageError(f"A note holds {MAX_NOTE:,} characters at most, and this has {len(note):,}.")
    marks: Row = {} if dismissed is None else {"dismissed": dismissed}
    marks |= {} if note is None else {"note": note.strip() or None}
    with workspace.editing() as database:
        found = [find_hypothesis(database, name) for name in ids]
        database.transaction(lambda run: _write(run, found, marks), write=True)
    return pd.DataFrame(
        [one["node"] | marks for one in found], columns=["id", "statement", "dismissed", "note"], dtype=object
    )


def _write(run: Run, found: list[Row], marks: Row) -> None:
    for one in found:
        run("hypothesis_mark", id=one["node"]["id"], marks=marks)
    if not all(one["proposals"] for one in found):
        settle_in(run)  # a deleted run's idea may live on under another id
    elif "dismissed" in marks:
        for name in {proposal["run"] for one in found for proposal in one["proposals"]}:
            relist(run, name)
