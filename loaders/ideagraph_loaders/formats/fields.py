"""Reads single fields as sources really write them. A value that makes no sense raises ValueError."""

import re
from typing import Any

from ideagraph_loaders.records import MAX_NAME

# MeSH headings that say who was studied, not what about.
_CHECK_TAGS = {
    *("Humans", "Animals", "Male", "Female", "Mice", "Rats", "Infant", "Infant, Newborn", "Child", "Child, Preschool"),
    *("Adolescent", "Young Adult", "Adult", "Middle Aged", "Aged", "Aged, 80 and over"),
}
_NO_YEAR = {"0", "n.d.", "na", "n/a", "nan", "none", "null", "unknown", "-"}


def as_text(value: Any, field: str) -> str | None:
    """Text with its white space folded, or None where there is none."""
    if isinstance(value, str):
        return " ".join(value.split()) or None
    if value is None or value != value:  # NaN
        return None
    if type(value) in (int, float):
        return str(value).removesuffix(".0")
    raise ValueError(f"{field} is not text: {str(value)[:60]}")


def as_name(value: Any, field: str) -> str | None:
    text = as_text(value, field)
    if text and len(text) > MAX_NAME:
        raise ValueError(f"{field} is over the limit of {MAX_NAME} characters")
    return text


def as_list(value: Any, field: str) -> list[str]:
    """The distinct names in a list, or in one text with semicolons between them."""
    items = value if isinstance(value, list) else (as_text(value, field) or "").split(";")
    names = (as_name(item, f"an entry of {field}") for item in items)
    return list(dict.fromkeys(filter(None, names)))


def as_mesh(value: Any) -> list[str]:
    """MeSH headings as people say them: "*Rhinitis, Allergic/drug therapy" is "Allergic Rhinitis"."""
    headings = (heading.split("/")[0].strip("* ") for heading in as_list(value, "mesh"))
    return [" ".join(reversed(heading.split(", "))) for heading in headings if heading and heading not in _CHECK_TAGS]


def as_year(value: Any) -> int | None:
    """The year of a number or of a date in any spelling that writes it with four digits."""
    if type(value) is int and 1000 <= value < 2200:
        return value
    text = as_text(value, "year")
    if text is None or text.lower() in _NO_YEAR:
        return None
    if match := re.search(r"(?<![\d.])(1\d|2[01])\d\d(?!\d)|(?<=\d\.)(19|20)\d\d$", text):
        return int(match[0])
    raise ValueError(f"the year {text[:60]!r} holds no year of four digits")
