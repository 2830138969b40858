"""Finds the acronyms that a text defines, after Schwartz and Hearst 2003."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

_BRACKETED = re.compile(r"[(\[]\s*([^\W_][\w\-/+&.]{1,11})\s*(?:[)\]]|[,;])")
_REVERSED = re.compile(r"(?<![\w-])([^\W_][\w\-/+&]{1,11}+)\s*+\(\s*([^()]{6,120}?)\s*\)")
_TO = re.compile(r"(?<=[a-zA-Z]{3})2(?=[a-zA-Z]{3})")
_MINOR = frozenset("of and for the in on to with from a an by via".split())


@dataclass(frozen=True)
class Definition:
    """`long_at` and `short_at` are the spans of the two forms where they are defined."""

    short: str
    long: str
    short_at: tuple[int, int]
    long_at: tuple[int, int]


def is_acronym(word: str) -> bool:
    """A capital after the first character, or a 2 for "to": SVM, BiLSTM, kNN, seq2seq."""
    is_marked = word[1:] != word[1:].lower() or bool(_TO.search(word))
    return is_marked and len(word) <= 12 and " " not in word and len(word.strip("0123456789")) > 1


def singular(acronym: str) -> str:
    return acronym[:-1] if acronym.endswith("s") and is_acronym(acronym[:-1]) else acronym


def initials(phrase: str) -> set[str]:
    """The acronyms that a phrase would plainly have: with and without its minor words."""
    words = re.findall(r"[^\W_]+", phrase.lower())
    return {"".join(word[0] for word in words), "".join(word[0] for word in words if word not in _MINOR)}


@lru_cache(maxsize=1024)  # each text of a chunk is asked about twice: for its labels, then for its mentions
def definitions(text: str) -> Mapping[str, Definition]:
    """By singular acronym. Both "long form (LF)" and "LF (long form)" define one."""
    found: dict[str, Definition] = {}
    for match in _BRACKETED.finditer(text):
        if is_acronym(match[1]):
            before = text[max(match.start() - 200, 0) : match.start()].rstrip()
            clause = re.split(r"[()\[\];:\n]|\. ", before)[-1]
            if long := _long_form(singular(match[1]), clause):
                end = max(match.start() - 200, 0) + len(before)
                found.setdefault(singular(match[1]), Definition(match[1], long, match.span(1), (end - len(long), end)))
    for match in _REVERSED.finditer(text, 0, text.rfind(")") + 1):
        if is_acronym(match[1]) and _long_form(singular(match[1]), match[2]) == match[2]:
            found.setdefault(singular(match[1]), Definition(match[1], match[2], match.span(1), match.span(2)))
    return found


def _long_form(acronym: str, clause: str) -> str | None:
    """The end of a clause that spells an acronym: by initials if it can, or else by letters in order."""
    letters = [char for char in _TO.sub("", acronym).lower() if char.isalnum()]
    starts = [match.start() for match in re.finditer(r"[^\W_]+", clause)][-min(len(letters) + 5, len(letters) * 2) :]
    endings = [clause[start:] for start in reversed(starts) if clause[start].lower() == letters[0]]
    endings = [
        ending
        for ending in endings
        if len(ending) > len(acronym) + 2 and acronym not in ending and ending.split()[0].lower() not in _MINOR
    ]

    def spells(ending: str) -> bool:
        rest = iter(ending.lower())
        return all(letter in rest for letter in letters)

    exact = (ending for ending in endings if "".join(letters) in initials(ending))
    return next(exact, None) or next(filter(spells, endings), None)
