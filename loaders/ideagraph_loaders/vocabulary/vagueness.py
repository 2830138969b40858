"""Finds the concepts that would make a hypothesis say nothing.

A logistic model weighs the measures of `usage`, with one set of weights for each kind of tagger.
`bench/vagueness.py` fits and grades them.
"""

import json
from math import log, log1p

import numpy as np
import pandas as pd
from scipy.special import expit

from ideagraph_loaders.settings import TRAINED
from ideagraph_loaders.vocabulary.grouped import Grouped
from ideagraph_loaders.vocabulary.usage import measure_usage

WEIGHTS = TRAINED / "vagueness.json"
DOMAIN_OF = {"Method": "cs", "Task": "cs", "Drug": "biomed", "Disease": "biomed", "Topic": "general"}

# Under one half, since a vague term in a hypothesis costs more than a real one left out.
THRESHOLD = 0.4
# What this share of its papers have in their title, and twice as many repeat, is a subject whatever the model says.
SUBJECT = 0.22
# An adjective with an empty head is vague if it takes other such heads this often: neural model, neural method.
LOOSE = 0.4
# Several words are a fragment if longer names that start with them are this many times as common.
FRAGMENT = 4
# So is a name if this share of its mentions follow the same one or two words.
TRUNCATED = 0.75
# The field's own name is in many papers, and either in this share of all or in papers no more alike than any.
MANY_PAPERS = 100
EVERYWHERE = 0.25
UNFOCUSED = 0.04
# Its papers may be a little more alike if this share of them speak of its "tasks" or its "community".
CALLED_A_FIELD = 0.28


def find_vague(concepts: pd.DataFrame, grouped: Grouped) -> pd.Series:
    """Why each concept is excluded: "vague", "fragment", "ambiguous" (an acronym with several meanings) or None."""
    usage = measure_usage(concepts, grouped.mentions, grouped.names)
    return judge(concepts, grouped, usage, pd.DataFrame(json.loads(WEIGHTS.read_text(encoding="utf-8"))))


def judge(concepts: pd.DataFrame, grouped: Grouped, usage: pd.DataFrame, weights: pd.DataFrame) -> pd.Series:
    """`weights` has a row for each measure and the intercept, and a column for each domain."""
    by_domain = usage.assign(intercept=1.0)[weights.index].to_numpy() @ weights.to_numpy()
    domains = weights.columns.get_indexer(pd.Index(concepts["type"].astype("category").map(DOMAIN_OF)))
    chance = expit(by_domain[np.arange(len(domains)), domains])
    # Key phrases are mined for reaching titles, so there it proves nothing.
    is_subject = (
        (usage["titled"] > log(SUBJECT)) & (usage["repeated"] > log(2 * SUBJECT)) & (concepts["type"] != "Topic")
    )
    widespread = (usage["papers"] > EVERYWHERE * grouped.mentions["paper"].nunique()) | (usage["focus"] < UNFOCUSED)
    widespread |= (usage["focus"] < 5 * UNFOCUSED) & (usage["field"] > log(CALLED_A_FIELD))
    # A search for one disease or drug brings a corpus that names it everywhere, and whose ideas are about it.
    widespread &= ~(is_subject & concepts["type"].isin(["Drug", "Disease"]))
    unfinished = (usage["unfinished"] >= log1p(FRAGMENT)) & (usage["one_word"] == 0)

    reasons = pd.Series([None] * len(concepts), concepts.index, dtype=object)
    reasons[((chance >= THRESHOLD) & ~is_subject) | (widespread & (usage["papers"] > MANY_PAPERS))] = "vague"
    reasons[(usage["adjectival"] * usage["emptied_word"] * usage["loose_head"]) >= LOOSE] = "vague"
    reasons[unfinished | (usage["truncated"] > TRUNCATED)] = "fragment"
    reasons[grouped.names["full_key"].isin(grouped.ambiguous).to_numpy()[concepts["source"]]] = "ambiguous"
    return reasons
