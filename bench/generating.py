"""Generates a concept index of any size with the nlp corpus's skew: `python bench/generating.py FILE PAPERS`.

At nlp's size it has that corpus's 6.3 concepts a paper, its commonest concept in an eighth of the papers, and four
fifths of its concepts in one paper only. The vocabulary grows as the real one does, by the power 0.83 of the papers.
"""

import json
import sys
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

YEARS = np.arange(2000, 2022)
TOPICS = 200
WORDS = ["".join(word) for word in product(*["bdgkmnprtvz", "aeiou"] * 2, "bdgkmnprtvz", "aou")]


def ranks(random: np.random.Generator, count: int, knee: int, head: float, tail: float = 1.2) -> np.ndarray:
    """Draws from a power law whose exponent is `head` up to the rank `knee`, and `tail` beyond."""
    weights = np.arange(1, knee + 1) ** -head
    beyond = weights[-1] * knee / (tail - 1)
    drawn = random.choice(knee + 1, count, p=np.append(weights, beyond) / (weights.sum() + beyond))
    far = knee * random.random(count).clip(1e-3) ** (-1 / (tail - 1))
    return np.where(drawn < knee, drawn, far * random.uniform(1, 1.01, count)).astype(np.int64)


def named(random: np.random.Generator, count: int) -> list[str]:
    """Names of two or three words, the commonest of one or two. They share words, so some are kinds of others."""
    words = random.permutation(WORDS)[ranks(random, 3 * count, 2_000, 0.7, 2.0).reshape(-1, 3) % len(WORDS)].tolist()
    sizes = random.integers(2, 4, count) - (np.arange(count) < 1_000)
    return [" ".join(name[:size]) for name, size in zip(words, sizes.tolist(), strict=True)]


def papers(count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """In the order of their years. Each has a topic, which most of its concepts share, and topics come and go."""
    random = np.random.default_rng(seed)
    years = np.sort(random.choice(YEARS, count, p=(growth := 1.1 ** (YEARS - YEARS[0])) / growth.sum()))
    topics = (random.normal(0, TOPICS / 5, count) + 4 * (years - YEARS[0])).astype(int) % TOPICS
    sizes = 1 + random.negative_binomial(6, 0.52, count)
    sizes[random.random(count) < 1e-4] = 300  # reviews that list hundreds
    drawn = ranks(random, sizes.sum(), 1_000, 0.77)
    topical = (drawn >= TOPICS) & (random.random(len(drawn)) < 0.7)
    drawn = np.where(topical, drawn - drawn % TOPICS + topics.repeat(sizes), drawn)
    distinct, concepts = np.unique(drawn, return_inverse=True)
    names, types = named(random, len(distinct)), random.choice(["Method", "Task"], len(distinct), p=[0.6, 0.4]).tolist()
    sentences, concepts = random.integers(0, 7, len(drawn)).tolist(), concepts.tolist()
    authors = (random.random((count, 4)) ** 2 * count * 1.3).astype(int).tolist()
    for at, (start, end) in enumerate(pairwise([0, *sizes.cumsum().tolist()])):
        own = {
            names[one]: {"name": names[one], "type": types[one], "sentences": [sentence]}
            for one, sentence in zip(concepts[start:end], sentences[start:end], strict=True)
        }
        yield {
            "id": f"g{at:07}",
            "year": int(years[at]),
            "title": f"{' with '.join(list(own)[:3])}, part {at}",
            "authors": [_author(number) for number in authors[at][: 3 + at % 2]],
            "concepts": _with_stances(list(own.values())),
        }


def _author(number: int) -> str:
    return f"{WORDS[number // len(WORDS)]} {WORDS[number % len(WORDS)]}".title()


def _with_stances(concepts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first method of a task's sentence solves it."""
    methods = {one["sentences"][0]: one["name"] for one in reversed(concepts) if one["type"] == "Method"}
    for task in (one for one in concepts if one["type"] == "Task"):
        method = methods.get(task["sentences"][0])
        task["solves"] = {method: task["sentences"]} if method else {}
    return concepts


def write_corpus(first: Path, more: Path, count: int) -> None:
    """`count` papers in one file, and in another 1% more of all years."""
    with first.open("w") as most, more.open("w") as rest:
        for at, paper in enumerate(papers(count + count // 100)):
            (rest if at % 101 == 100 else most).write(json.dumps(paper) + "\n")


if __name__ == "__main__":
    file = Path(sys.argv[1])
    write_corpus(file, file.with_stem(f"{file.stem}-more"), int(sys.argv[2]))
