"""Broader and narrower concepts, from the words of their names and from what papers give as examples."""

from collections.abc import Iterator

import networkx as nx
import pandas as pd

from ideagraph_loaders.english import PREPOSITIONS
from ideagraph_loaders.vocabulary.names import Words, words_key

_NEGATIONS = {"non", "un", "no", "not", "anti", "without"}


def broader_links(
    names: dict[int, list[Words]], group_of: dict[str, int], stated: pd.DataFrame
) -> list[tuple[int, int]]:
    """Links from each concept to its nearest broader ones, without cycles.

    `names` has each concept's main wordings. `stated` counts the `papers` that give a `narrower`
    concept as an example of a `broader` one. Only concepts in `group_of` can be broader.
    """
    graph = nx.DiGraph()
    for concept, wordings in names.items():
        for words in wordings:
            parents = (group_of.get(words_key(part)) for part in _parts(words))
            graph.add_edges_from((concept, parent) for parent in parents if parent is not None and parent != concept)
    for component in list(nx.strongly_connected_components(graph)):
        if len(component) > 1:
            graph.remove_edges_from(list(graph.subgraph(component).edges))
    for narrower, broader in (
        stated.sort_values("papers", ascending=False, kind="stable")[["narrower", "broader"]].to_numpy().tolist()
    ):
        graph.add_nodes_from([narrower, broader])
        if not nx.has_path(graph, broader, narrower):
            graph.add_edge(narrower, broader)
    return sorted(nx.transitive_reduction(graph).edges)


def _parts(words: Words) -> Iterator[Words]:
    """The shorter names that a name is a kind of, or is built from."""
    head_end = next((at for at, word in enumerate(words) if word in PREPOSITIONS and at), len(words))
    for start in range(len(words)):
        if start and (words[start - 1] in _NEGATIONS or (words[start - 1] in ("semi", "sub") and start < head_end - 2)):
            continue
        for end in range(start + 1, len(words) + 1):
            part = words[start:end]
            # One word counts only as the head: "attention" in self-attention, but not in attention deficit.
            if part != words and (len(part) > 1 or end == head_end or words[end : end + 1] == ("based",)):
                yield part
    for at in range(1, head_end - 1):
        yield words[:at] + words[at + 1 : head_end]
