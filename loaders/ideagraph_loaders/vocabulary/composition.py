"""Measures how a concept's words behave in other names: what they head, what they open, and how freely they combine."""

import numpy as np

from ideagraph_loaders.english import (
    EMPTY_HEADS,
    GENERAL_MODIFIERS,
    GENERAL_NOUNS,
    JUDGEMENTS,
    PREPOSITIONS,
    looks_adjectival,
)
from ideagraph_loaders.vocabulary.wordlists import WordLists

# A word in this share of all names is one of the field's everyday words: "text", "image", "neural".
_COMMONPLACE = 0.006
_GENERAL = GENERAL_NOUNS | GENERAL_MODIFIERS | EMPTY_HEADS


def measure_composition(
    words: WordLists, papers: np.ndarray, concepts: np.ndarray, shown: np.ndarray
) -> dict[str, np.ndarray]:
    """Each name has its `words`, `papers`, and row among `concepts` or -1. `shown` is the name of each concept.

    A name's core is what is left without its empty heads.
    """
    ends = words.firsts.copy()
    full = np.flatnonzero(~words.where(EMPTY_HEADS.__contains__))
    np.maximum.at(ends, words.rows[full], full)
    beginnings = words.numbered(words.firsts, words.sizes, 1)
    endings = words.numbered(ends, ends - words.firsts + 1, -1)

    def tally(numbers: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """For each position, the papers of the names that have its number at one of some positions."""
        return np.asarray(np.bincount(numbers[positions], papers[words.rows[positions]], len(numbers))[numbers])

    inner = np.flatnonzero((words.places > 0) & (endings >= 0))
    whole = tally(beginnings, words.lasts)
    emptied = tally(beginnings, words.lasts[ends < words.lasts] - 1)
    opening = tally(beginnings, inner[~words.where(PREPOSITIONS.__contains__)[inner]] - 1)
    heading = tally(endings, inner)

    general = words.where(_GENERAL.__contains__)
    commonplace = general | (words.totals(papers) > _COMMONPLACE * papers.sum())[words.codes]
    own = np.bincount(concepts + 1, papers)[1:]
    first, end, last = words.firsts[shown], ends[shown], words.lasts[shown]
    one_word, padded = first == last, end < last
    return {
        "one_word": one_word,
        "empty_head": padded,
        "adjectival": words.where(looks_adjectival)[end] & (whole[end] < own / 2),
        "general": words.all(general)[shown],
        "commonplace": general[last] & words.all(commonplace)[shown],
        "general_head": general[end],
        "adjective": one_word & words.where(lambda word: word.endswith(("ic", "ive", "ous", "ical")))[first],
        "general_word": general[end] & (first == end),
        "emptied_word": padded & (first == end),
        "praised": words.where(JUDGEMENTS.__contains__)[first],
        "loose_head": padded * (1 - whole[last] / emptied[last - 1].clip(1)),
        "heads_others": np.log1p(heading[first] / own),
        "opens_others": np.log1p(opening[end] / own),
        "unfinished": np.log1p((opening[last] + emptied[last]) / own) * ~padded,
        "common_modifier": np.log1p(opening[first] / own) * ~one_word,
        "common_head": np.log1p(heading[end] / own),
    }
