"""Writes a concept index: JSON lines that `formats.json_lines` reads back, with or without the papers' text."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
from xopen import xopen

from ideagraph_loaders.vocabulary.concepts import Vocabulary
from ideagraph_loaders.vocabulary.names import name_key

_PUBLIC = ["id", "year", "venue", "doi", "url"]
_TEXT = ["title", "abstract", "authors", "references"]


def write_index(path: Path, papers: pa.Table, vocabulary: Vocabulary, *, text: bool, min_papers: int) -> None:
    """The file's ending sets its compression. A concept's aliases and broader concepts come with its first paper."""
    mentions = vocabulary.mentions.to_pandas().drop_duplicates().sort_values(["paper", "concept", "sentence"])
    counts = mentions.groupby("concept")["paper"].nunique()
    kept = set(counts.index[counts >= min_papers])
    sentences: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for paper, concept, sentence in (
        mentions[mentions["concept"].isin(kept)].fillna(-1).astype(int).itertuples(index=False)
    ):
        sentences[paper].setdefault(concept, []).extend([sentence] * (sentence >= 0))

    concepts = vocabulary.concepts.to_pylist()
    details = _details(concepts, vocabulary.broader, kept)
    with xopen(path, "wt", encoding="utf-8", compresslevel=9 if path.suffix == ".xz" else None, threads=0) as file:
        for row, paper in enumerate(papers.select(_PUBLIC + _TEXT * text).to_pylist()):
            entries = [
                _filled(
                    {key: concepts[at][key] for key in ("name", "type", "vague")}
                    | {"sentences": numbers}
                    | details.pop(at, {})
                )
                for at, numbers in sentences[row].items()
            ]
            file.write(
                json.dumps(_filled(paper) | {"concepts": entries}, ensure_ascii=False, separators=(",", ":")) + "\n"
            )


def _details(concepts: list[dict[str, Any]], broader: pa.Table, kept: set[int]) -> dict[int, dict[str, list[str]]]:
    details: dict[int, dict[str, list[str]]] = {}
    for at in kept:
        concept = concepts[at]
        others = set(concept["keys"]) - {name_key(concept["name"])}
        spellings = {key: alias for alias in reversed(concept["aliases"]) if (key := name_key(alias)) in others}
        details[at] = {"aliases": sorted(spellings.values()), "broader": []}
    for link in broader.to_pylist():
        if {link["concept"], link["broader"]} <= kept:
            details[link["concept"]]["broader"].append(concepts[link["broader"]]["name"])
    return details


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
