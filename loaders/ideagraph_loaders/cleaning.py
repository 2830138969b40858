"""Repairs markup and PDF damage before tagging, and remembers where each character came from."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_GREEK = "alpha|beta|gamma|delta|epsilon|theta|kappa|lambda|mu|pi|rho|sigma|tau|phi|chi|psi|omega"
_LOST_FI = (
    r"(?i)[ ?.](?=(?:cations?|ers?|cant(?:ly)?|cial|cien(?:t|tly|cy))\b)(?:(?<=classi.)|(?<=identi.)|(?<=speci.)"
    r"|(?<=veri.)|(?<=simpli.)|(?<=modi.)|(?<=signi.)|(?<=\barti.)|(?<=\bef.))"
)
# Words that follow a real hyphen, where a line break left a space after it.
_AFTER_HYPHEN = "based|level|aware|free|driven|specific|like|scale|art|of|the|lingual|domain|dependent|supervised"


def _greek(match: re.Match[str]) -> str:
    return unicodedata.lookup(f"greek small letter {match[1].replace('lambda', 'lamda')}")


# A pattern looks behind only after its first character, because `re` then skips ahead to that character.
_REPAIRS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str] | str]] = [
    (re.compile(r"&#?\w{2,8};"), lambda match: html.unescape(match[0])),
    (re.compile(r"</?(?:i|b|u|em|strong|su[bp]|inf|sc|tt|italic|bold)>"), ""),
    (re.compile(r"https?://\S+|[\u00ad\u200b-\u200d\ufeff®™]"), ""),
    (re.compile(r"[\u2010-\u2013\u2212]"), "-"),
    (re.compile(r"[\u2018\u2019]|\?(?<=\w.)(?=s\b)"), "'"),
    (re.compile(r"[^\x00-\x7f]"), lambda match: unicodedata.normalize("NFKC", match[0])),
    (re.compile(r"\\(?:cite[a-z]*|ref|url|footnote|label)\{[^{}]{0,300}\}"), ""),
    (re.compile(rf"\\({_GREEK})(?![a-z])"), _greek),
    (re.compile(r"\\ell(?![a-z])"), "l"),
    (re.compile(r"\\(?:em|it|bf|tt|rm|sc) |\\[a-zA-Z]+|\\[\"'`^~]?|[{}]|\$(?!\d+[ .,])|[_^](?<=\w.)(?=[\d{\\])"), ""),
    (re.compile(_LOST_FI), "fi"),
    (re.compile(rf" (?<=[A-Za-z]- )(?=(?:{_AFTER_HYPHEN})\b)"), ""),
    (re.compile(r"- (?<=[a-z]{2}- )(?!(?:and|or|to|vs|versus|as|but|nor)\b)(?=[a-z]{2})"), ""),
]


@dataclass(frozen=True)
class Cleaned:
    """`starts[i]` and `ends[i]` bound the original characters behind `text[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def clean(text: str) -> Cleaned:
    cleaned = Cleaned(text, range(len(text)), range(1, len(text) + 1))
    for pattern, repair in _REPAIRS:
        if pattern.search(cleaned.text):
            cleaned = _substitute(cleaned, pattern, repair)
    return cleaned


def _substitute(old: Cleaned, pattern: re.Pattern[str], repair: Callable[[re.Match[str]], str] | str) -> Cleaned:
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for match in pattern.finditer(old.text):
        new = repair if isinstance(repair, str) else repair(match)
        parts += old.text[done : match.start()], new
        starts += *old.starts[done : match.start()], *[old.starts[match.start()]] * len(new)
        ends += *old.ends[done : match.start()], *[old.ends[match.end() - 1]] * len(new)
        done = match.end()
    return Cleaned("".join(parts) + old.text[done:], [*starts, *old.starts[done:]], [*ends, *old.ends[done:]])
