"""Broader and narrower concepts, from the words of their names and from what papers give as examples."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx
import pandas as pd

from ideagraph_loaders.english import NEGATIONS, PREPOSITIONS
from ideagraph_loaders.vocabulary.names import Words, name_key, words_key

# How many papers must give one concept as an example of another. A file that states the link is enough alone.
LEAST_STATED = 2


def broader_links(concepts: pd.DataFrame, mentions: pd.DataFrame, owner: pd.Series) -> list[tuple[int, int]]:
    """Links from each concept's group to its nearest broader ones, without cycles. A vague concept is never broader."""
    group_of = owner[owner.isin(concepts.index[~concepts["vague"]])].to_dict()
    graph = nx.DiGraph()
    for group, words, kind in zip(concepts.index, concepts["words"], concepts["type"], strict=True):
        parts = _stems(words[0]) if kind == "Drug" and len(words) == 1 else _parts(words)
        parents = {group_of.get(words_key(part), group) for part in parts} - {group}
        graph.add_edges_from((group, parent) for parent in parents)
    for component in list(nx.strongly_connected_components(graph)):
        if len(component) > 1:
            graph.remove_edges_from(list(graph.subgraph(component).edges))
    for link in _stated(mentions, group_of):
        graph.add_nodes_from(link)
        if link[0] not in nx.descendants(graph, link[1]) | {link[1]}:
            graph.add_edge(*link)
    return sorted(nx.transitive_reduction(graph).edges)


def _stated(mentions: pd.DataFrame, group_of: dict[str, int]) -> list[tuple[int, int]]:
    """The links that papers state, the best attested first."""
    examples = mentions[mentions["kind_of"].notna()].drop_duplicates(["paper", "group", "kind_of"])
    papers: Counter[tuple[int, int]] = Counter()
    for group, name, given in zip(examples["group"], examples["kind_of"], examples["vague"].notna(), strict=True):
        if (key := name_key(name)) in group_of:
            papers[group, group_of[key]] += LEAST_STATED if given else 1
    return [link for link, count in papers.most_common() if count >= LEAST_STATED]


def _stems(drug: str) -> Iterator[Words]:
    """A generic name ends in its class's stem, or in the drug that it derives from: sumatriptan, desloratadine."""
    return ((drug[at:],) for at in range(2, len(drug) - 5))


def _parts(words: Words) -> Iterator[Words]:
    """The shorter names that a name is a kind of, or is built from."""
    head_end = next((at for at, word in enumerate(words) if word in PREPOSITIONS and at), len(words))
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1) if not start or words[start - 1] not in NEGATIONS else []:
            # One word counts only as the head: "attention" in self-attention, but not in attention deficit.
            if end - start > 1 or end == head_end or words[end : end + 1] == ("based",):
                yield words[start:end]
    for at in range(1, head_end - 1):
        if words[at] not in NEGATIONS:
            yield words[:at] + words[at + 1 : head_end]
