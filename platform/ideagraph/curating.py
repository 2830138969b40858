"""Records the user's decisions about concepts, and carries them out."""

from collections.abc import Sequence

import pandas as pd

from ideagraph.corpus import Corpus
from ideagraph.deriving import derive, graph_of
from ideagraph.errors import UsageError
from ideagraph.exploring import CONCEPT_COLUMNS
from ideagraph.naming import find_concept
from ideagraph.publishing import check_owner, write_graph
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database
from ideagraph_loaders.vocabulary.curation import Decision, curation_text, read_decisions
from ideagraph_loaders.vocabulary.names import name_key


def decide(workspace: Workspace, action: str, names: Sequence[str]) -> pd.DataFrame:
    """Merge, split, hide or show the concepts that go by some names. Returns those concepts as they are afterwards."""
    with workspace.editing() as database:
        corpus = Corpus.open(workspace.corpus_file)
        check_owner(workspace, corpus)
        concepts = [find_concept(database, name) for name in names]
        decision = Decision(
            action, tuple(_as_written(name, concept) for name, concept in zip(names, concepts, strict=True))
        )
        _check(decision, concepts)
        derived = derive(corpus, [*read_decisions(workspace.curation_file), decision])
        partial = workspace.curation_file.with_suffix(".partial")
        partial.write_text(curation_text(workspace.curation_file, decision), encoding="utf-8")
        partial.replace(workspace.curation_file)
        write_graph(workspace, corpus, graph_of(derived))
        rows = [_describe(database, name) for name in (*decision.names, *(concept["name"] for concept in concepts))]
    return pd.DataFrame(rows, columns=CONCEPT_COLUMNS, dtype=object).drop_duplicates("id")


def _as_written(name: str, concept: dict[str, str]) -> str:
    """The name in the corpus's own letter case, on which its key may depend."""
    return (
        name
        if name_key(name) in concept["keys"]
        else next((alias for alias in concept["aliases"] if alias.lower() == name.lower()), concept["name"])
    )


def _check(decision: Decision, concepts: list[dict[str, str]]) -> None:
    if decision.action == "merge" and len({concept["id"] for concept in concepts}) < 2:
        raise UsageError(f"These names are one concept already: {concepts[0]['name']}.")
    if decision.action == "split" and all(
        set(map(name_key, concept["aliases"])) <= set(decision.keys) for concept in concepts
    ):
        raise UsageError(f"{concepts[0]['name']} has no other name to split from, only other spellings.")


def _describe(database: Database, name: str) -> dict[str, object]:
    return database.read("concepts_search", key=name_key(name), text=name, top=1)[0]
