"""One JSON object a line: AMiner's DBLP V10, and the concept index, which adds `concepts` to it."""

import hashlib
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import jiter

from ideagraph_loaders.filters import Filter
from ideagraph_loaders.formats.fields import as_list, as_mesh, as_name, as_text, as_year
from ideagraph_loaders.records import CONCEPT_TYPES, GIVEN, Filtered, Record, Rejected

DESCRIPTION = "JSON lines (AMiner's DBLP V10, or a concept index)"
MAX_RECORD = 2_000_000

_ANTHOLOGY_ID = re.compile(r"[A-Z]\d\d-\d{4}|\d{4}\.[a-z0-9]+-[a-z0-9_]+\.\d+")


def recognises(head: bytes) -> bool:
    return bool(re.search(r'(?m)^\s*\{[ \t]*"', head.decode(json.detect_encoding(head), "ignore").replace("\r", "\n")))


def read(stream: IO[bytes], head: bytes, wanted: Filter) -> Iterator[Record | Filtered | Rejected]:
    text = io.TextIOWrapper(stream, json.detect_encoding(head), errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
        if len(line) == MAX_RECORD and not line.endswith("\n"):
            while (rest := text.readline(MAX_RECORD)) and not rest.endswith("\n"):
                pass
            yield Rejected(f"line {number}", f"the record is over the limit of {MAX_RECORD:,} characters")
        elif line := line.strip().lstrip("\ufeff"):
            try:
                yield _record(_parse(line), wanted)
            except ValueError as error:
                yield Rejected(f"line {number}", str(error))


def _parse(line: str) -> dict[str, Any]:
    try:
        fields = jiter.from_json(line.encode(), cache_mode="keys")
    except UnicodeEncodeError:
        raise ValueError("it is not UTF-8, as JSON must be; save the file as UTF-8") from None
    except ValueError as error:
        raise ValueError(f"it is not valid JSON: {str(error).replace('line 1 ', '')}") from None
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    return {key.strip().lower(): value for key, value in fields.items()}


def _record(fields: dict[str, Any], wanted: Filter) -> Record | Filtered:
    year, venue = as_year(fields.get("year")), as_text(fields.get("venue"), "venue")
    if not wanted.keeps(venue, year, True):
        return Filtered(venue)
    title, abstract = as_text(fields.get("title"), "title"), as_text(fields.get("abstract"), "abstract")
    if not wanted.keeps(venue, year, bool(abstract)):
        return Filtered(venue)
    name, concepts = as_name(fields.get("id"), "id"), fields.get("concepts")
    if not (title or abstract or (name and concepts is not None)):
        raise ValueError("it has no title, no abstract, and no id with concepts")
    name = name or hashlib.sha256(f"{title or abstract} {year}".casefold().encode()).hexdigest()[:16]
    link = f"https://aclanthology.org/{name}" if _ANTHOLOGY_ID.fullmatch(name) else None
    return Record(
        id=name,
        title=title,
        abstract=abstract,
        year=year,
        venue=venue,
        doi=as_text(fields.get("doi"), "doi"),
        url=as_text(fields.get("url"), "url") or link,
        authors=as_list(fields.get("authors"), "authors"),
        references=as_list(fields.get("references"), "references"),
        keywords=as_list(fields.get("keywords"), "keywords") + as_mesh(fields.get("mesh")),
        tagger=None if concepts is None else GIVEN,
        mentions=list(_mentions(concepts or [])),
    )


def _mentions(concepts: Any) -> Iterator[dict[str, Any]]:
    for concept in concepts if isinstance(concepts, list) else as_list(concepts, "concepts"):
        given = (
            {key.lower(): value for key, value in concept.items()} if isinstance(concept, dict) else {"name": concept}
        )
        if not (form := as_name(given.get("name"), "a concept's name")):
            raise ValueError("a concept has no name")
        kind = (as_text(given.get("type"), "a concept's type") or "Topic").capitalize()
        if kind not in CONCEPT_TYPES:
            raise ValueError(f"the concept {form!r} has the type {kind!r}, not one of {', '.join(CONCEPT_TYPES)}")
        sentences, vague = given.get("sentences") or [], given.get("vague") or False
        if not (isinstance(sentences, list) and all(type(at) is int and 0 <= at < MAX_RECORD for at in sentences)):
            raise ValueError(f"the sentences of the concept {form!r} are not a list of whole numbers")
        if vague not in (True, False):
            raise ValueError(f"`vague` of the concept {form!r} is neither true nor false")
        mention = {"form": form, "type": kind, "vague": bool(vague)}
        yield from (mention | {"sentence": at} for at in sentences or [None])
        for name in as_list(given.get("aliases"), "aliases"):
            yield mention | {"form": name, "expansion": form}
        for name in as_list(given.get("broader"), "broader"):
            yield mention | {"kind_of": name}
