"""Reads labelled abstracts: DyGIE's JSON lines (SciERC, SciREX) and PubTator (BC5CDR)."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ideagraph_loaders.errors import InputError

_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}

Label = tuple[int, int, str]


@dataclass(frozen=True)
class Labelled:
    """A text and the start, end and type of each mention. `ids` holds MeSH ids where the file has them."""

    text: str
    labels: list[Label]
    ids: list[str]


def read_labelled(path: Path) -> list[Labelled]:
    content = path.read_text(encoding="utf-8-sig").strip()
    try:
        return list(_dygie(content) if content.startswith("{") else _pubtator(content))
    except (ValueError, KeyError, IndexError) as error:
        raise InputError(f"{path} is neither DyGIE JSON lines nor PubTator: {error!r}") from error


def _dygie(content: str) -> Iterator[Labelled]:
    for line in filter(str.strip, content.split("\n")):
        document = json.loads(line)
        words = [_TREEBANK.get(word, word) for sentence in document["sentences"] for word in sentence]
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        labels = [(starts[a], starts[b + 1] - 1, kind) for sentence in document["ner"] for a, b, kind in sentence]
        yield Labelled(" ".join(words), labels, [])


def _pubtator(content: str) -> Iterator[Labelled]:
    for block in content.split("\n\n"):
        title, abstract, *lines = block.strip().split("\n")
        rows = [row for line in lines if len(row := line.split("\t")) >= 6]
        text = f"{title.split('|', 2)[2]}\n{abstract.split('|', 2)[2]}"
        labels = [(int(row[1]), int(row[2]), "Drug" if row[4] == "Chemical" else row[4]) for row in rows]
        yield Labelled(text, labels, [row[5] for row in rows])


def unlike(texts: Iterable[str], documents: Iterable[Labelled]) -> list[str]:
    """The texts that share no run of ten words with any of the documents."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = re.findall("[a-z]+", text.lower())
        return {tuple(words[at : at + 10]) for at in range(len(words) - 9)}

    held = {run for document in documents for run in runs(document.text)}
    return [text for text in texts if held.isdisjoint(runs(text))]


def f1_scores(documents: Sequence[Labelled], found: Iterable[Iterable[Label]]) -> dict[str, float]:
    """F1 in percent for exact span and type: "all", then each type."""
    true = {(at, *label) for at, document in enumerate(documents) for label in document.labels}
    said = {(at, *label) for at, labels in enumerate(found) for label in labels}

    def f1(kinds: set[str]) -> float:
        a, b = ({label for label in labels if label[3] in kinds} for labels in (true, said))
        return round(200 * len(a & b) / max(len(a) + len(b), 1), 1)

    kinds = {label[3] for label in true}
    return {"all": f1(kinds)} | {kind: f1({kind}) for kind in sorted(kinds)}
