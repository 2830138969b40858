"""The part of a graph that its corpus does not give: runs, hypotheses with their marks, and known pairs."""

from ideagraph.hypotheses import settle_in
from ideagraph_cypher.connection import Database, Row, Run

History = dict[str, list[Row]]

# Runs come last, as they link to hypotheses.
LABELS = ("KnownPair", "Withdrawn", "Hypothesis", "Run")


def read_history(database: Database) -> History:
    return {label: database.read("history_read", label=label) for label in LABELS}


def write_history(database: Database, history: History) -> None:
    """In one transaction, put it in the place of the graph's own. The links to concepts and papers are derived."""

    def write(run: Run) -> None:
        run("history_delete")
        for label in LABELS:
            run("history_write", label=label, rows=history[label])
        settle_in(run)

    database.transaction(write, write=True)
