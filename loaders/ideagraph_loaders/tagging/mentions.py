"""Turns a tagger's spans into mentions: each with its form, sentence, spelt-out acronyms and context."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from ideagraph_loaders.cleaning import Cleaned
from ideagraph_loaders.tagging.acronyms import Definition, definitions, initials, is_acronym, singular
from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.tagging.windows import WORD, sentences

MAX_FORM = 150

_ASIDE = re.compile(r"\s[(\[][^()\[\]]*(?:[)\]](?=[\s-]|$)|$)")
_LEADING_ASIDE = re.compile(r"^ \([^()]*\)")
_FIRST_CONJUNCT = re.compile(r"(?<![\w-])[\w-]+(?:ic|al|ive|ised|ized|ary|-) (?:and|or) $")
_EXAMPLES = re.compile(r"\s*[,(]?\s*(?:such as|like|including|e\.g\.,?|namely,?)\s+(?:the |an? )?")
_NEXT_EXAMPLE = re.compile(r"\s*(?:,|,? ?(?:and|or))\s+(?:the |an? )?")
_CLASS_AFTER = re.compile(r",? (?:and|or) other ")


def describe(cleaned: Cleaned, labels: list[Label]) -> list[dict[str, Any]]:
    """`labels` are sorted spans of the cleaned text. The mentions' spans count in the original."""
    text = cleaned.text
    defined = definitions(text)
    spans = _with_conjuncts(text, _complete_definitions(labels, defined))
    forms = [_form(text[start:end]) for start, end, _ in spans]
    meanings = _implied(forms) | {short: definition.long for short, definition in defined.items()}
    brands = dict(_brands(text, spans))
    expansions = [brands.get(form) or _expand(form, meanings) for form in forms]
    classes = _classes(text, spans, defined)
    cuts = sentence_starts(text)
    return [
        {
            "start": cleaned.starts[start],
            "end": cleaned.ends[end - 1],
            "form": forms[at],
            "type": kind,
            "sentence": bisect_right(cuts, start),
            "expansion": expansions[at],
            "before": " ".join(WORD.findall(text[max(start - 40, 0) : start].lower())[-2:]),
            "after": " ".join(WORD.findall(text[end : end + 40].lower())[:2]),
            "kind_of": (expansions[classes[at]] or forms[classes[at]]) if at in classes else None,
        }
        for at, (start, end, kind) in enumerate(spans)
        if 1 < len(forms[at]) <= MAX_FORM and any(map(str.isalpha, forms[at]))
    ]


def sentence_starts(text: str) -> list[int]:
    """Where each sentence of the abstract starts. The title, however many sentences it holds, is sentence 0."""
    title_end = text.find("\n")
    return [start for start, _ in sentences(text) if start > title_end]


def _form(span: str) -> str:
    form = " ".join(_ASIDE.sub("", span).split())
    return (form if form.count("(") == form.count(")") else form.strip("()")).strip("'\" ")


def _complete_definitions(labels: list[Label], defined: Mapping[str, Definition]) -> list[Label]:
    """Where the end of a long form is tagged, make one span of all of it, and give its acronym another."""
    spans = {(start, end): kind for start, end, kind in labels}
    for definition in defined.values():
        first, last = definition.long_at
        parts = sorted(span for span in spans if span[0] < last and first < span[1])
        if parts and parts[-1][1] >= last:
            kind = [spans.pop(part) for part in parts][-1]
            spans[min(first, parts[0][0]), parts[-1][1]] = spans[definition.short_at] = kind
    return sorted((start, end, kind) for (start, end), kind in spans.items())


def _with_conjuncts(text: str, labels: list[Label]) -> list[Label]:
    """Stretch "semantic parsing" over an untagged "syntactic and" before it. Grouping splits it again."""
    spans: list[Label] = []
    for start, end, kind in labels:
        free = max(spans[-1][1] if spans else 0, start - 40)
        joined = text.endswith((" and ", " or "), 0, start) and " " in text[start:end]
        match = joined and _FIRST_CONJUNCT.search(text, free, start)
        spans.append((match.start() if match else start, end, kind))
    return spans


def _implied(forms: list[str]) -> dict[str, str]:
    """A paper that names "latent Dirichlet allocation" means that by LDA, even without brackets."""
    return {short.upper(): form for form in forms if " " in form for short in initials(form) if len(short) > 2}


def is_brand(form: str) -> bool:
    return len(form) > 4 and form.isalpha() and form.istitle()


def _brands(text: str, spans: list[Label]) -> Iterator[tuple[str, str]]:
    """Each brand with its generic name, from "celecoxib (Celebrex)" or "Celebrex (celecoxib)" within a sentence."""
    for left, right in pairwise(span for span in spans if span[2] == "Drug"):
        if text[left[1] : right[0]] == " (" and text[right[1] : right[1] + 1] == ")":
            first, second = text[left[0] : left[1]], text[right[0] : right[1]]
            if is_brand(second) and first.islower() and not first.endswith("s"):
                yield second, first
            elif is_brand(first) and second.islower() and text[max(left[0] - 2, 0) : left[0]].strip(" ").islower():
                yield first, second


def _expand(form: str, meanings: dict[str, str]) -> str | None:
    def spell_out(match: re.Match[str]) -> str:
        if is_acronym(match[0]) and (meaning := meanings.get(singular(match[0]))):
            return meaning
        return re.sub(r"[^\W_]+", spell_out, match[0]) if "-" in match[0] else match[0]

    if form.islower() and "2" not in form:
        return None
    expanded = re.sub(r"[^\W_]+(?:-[^\W_]+)*", spell_out, form)
    return expanded if expanded != form else None


def _classes(text: str, spans: list[Label], defined: Mapping[str, Definition]) -> dict[int, int]:
    """Which span each is given as an example of: "X such as A and B", "A and other X" (Hearst 1992)."""
    shorts = {definition.short_at for definition in defined.values()}
    named = [at for at, (start, end, _) in enumerate(spans) if (start, end) not in shorts]
    classes: dict[int, int] = {}
    for left, right in pairwise(named):
        between = _LEADING_ASIDE.sub("", text[spans[left][1] : spans[right][0]])
        if _EXAMPLES.fullmatch(between):
            classes[right] = left
        elif _CLASS_AFTER.fullmatch(between):
            classes[left] = right
        elif left in classes and _NEXT_EXAMPLE.fullmatch(between):
            classes[right] = classes[left]
    return classes
