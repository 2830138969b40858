"""What grouping knows of medicine: MeSH synonyms, salts, and the ways in which its names vary."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from ideagraph_loaders.english import looks_adjectival
from ideagraph_loaders.settings import TRAINED
from ideagraph_loaders.tagging.acronyms import is_acronym
from ideagraph_loaders.tagging.labelled import Labelled
from ideagraph_loaders.vocabulary.names import Words, normalise, words_key

SYNONYMS = TRAINED / "mesh.json"

_MOST_DISEASE_NAMES = 5

SALTS = frozenset(
    """hydrochloride hcl dihydrochloride hydrobromide bromide sodium potassium calcium magnesium sulfate bisulfate
    maleate mesylate mesilate besylate besilate tartrate bitartrate succinate fumarate citrate acetate phosphate
    chloride nitrate propionate dipropionate valerate decanoate hyclate monohydrate cilexetil medoxomil""".split()
)

_EMPTY_HEADS = {"disease", "infection", "mellitus", "pectoris", "agent", "drug"}
# Papers name a disease by its patients too: hypertensive, schizophrenic, obese.
_ADJECTIVES = [
    ("sive", "sion"),
    ("otic", "osis"),
    ("itic", "itis"),
    ("ptic", "psia"),
    ("ptic", "psy"),
    ("ic", "ia"),
    ("ese", "esity"),
]


@cache
def synonyms() -> dict[str, str]:
    """The MeSH id of each name's key."""
    return dict(json.loads(SYNONYMS.read_text(encoding="utf-8")))


class MedicalNames:
    """Links a medical name to the plainer ones that a corpus uses. `uses` counts each key's papers."""

    def __init__(self, uses: Counter[str], names: Iterable[Words]) -> None:
        self._uses = uses
        common = sorted(names, key=lambda words: (uses[words_key(words)], words))
        self._spellings = {words_key(words).replace("y", "i"): words_key(words) for words in common}
        self._species = {(words[0][0], *words[1:]): words for words in common if len(words) > 1 and len(words[0]) > 6}

    def plainer(self, words: Words) -> Iterator[str]:
        key = words_key(words)
        if mesh := synonyms().get(key):
            yield mesh
        if len(key) > 8:
            yield self._spellings[key.replace("y", "i")]  # amoxycillin
        if words[:1] != ("a",) and words in self._species:
            yield words_key(self._species[words])  # H. pylori
        candidates = [key.removesuffix(ending) + noun for ending, noun in _ADJECTIVES if key.endswith(ending)]
        yield from [noun for noun in candidates if len(words) == 1 and self._uses[noun]][:1]
        if len(words) > 1 and (alone := self._uses[words_key(words[:-1])]):
            is_salt = words[-1] in SALTS and words[-2] not in SALTS
            is_padded = words[-1] in _EMPTY_HEADS and 10 * alone >= self._uses[key]
            is_padded &= words[-1] in ("agent", "drug") or not looks_adjectival(words[-2])  # not "allergic disease"
            if is_salt or is_padded:
                yield words_key(words[:-1])


def learn_synonyms(documents: Iterable[Labelled]) -> dict[str, str]:
    """Names that labelled texts always give one MeSH id, for the ids that have several.

    Acronyms are left to each paper's own definition. A narrower name under a broader id ("acute pain"
    under pain) stays apart. Labellers also file whatever is nearest under a disease's id, so a
    disease's name counts only if it is long or two texts use it, and an id that gathers many is a catch-all.
    """
    ids: dict[tuple[str, Words], Counter[str]] = defaultdict(Counter)
    for document in documents:
        labels = zip(document.labels, document.ids, strict=False)
        forms = ((document.text[start:end], kind, mesh) for (start, end, kind), mesh in labels)
        found = {(normalise(form), kind, mesh) for form, kind, mesh in forms if len(form) > 4 and not is_acronym(form)}
        for words, kind, mesh in found:
            ids[kind, words][mesh] += 1
    names: dict[tuple[str, str], Counter[Words]] = defaultdict(Counter)
    for (kind, words), counts in ids.items():
        [(mesh, texts), *others] = counts.items()
        if not others and re.fullmatch(r"[CD]\d+", mesh):
            names[kind, mesh][words] = texts
    table: dict[str, str] = {}
    for (kind, mesh), group in names.items():
        plain = [name for name in group if not any(_overlaps(name, other, group) for other in group)]
        if kind != "Drug":
            plain = [name for name in plain if (group[name] > 1 or len(name) > 3) and len(plain) <= _MOST_DISEASE_NAMES]
        if len(keys := set(map(words_key, plain))) > 1:
            table |= dict.fromkeys(keys, mesh)
    return dict(sorted(table.items()))


def _overlaps(name: Words, other: Words, texts: Counter[Words]) -> bool:
    """Whether a name adds words to another, or is the rarer of two like citalopram and escitalopram."""
    short, long = sorted(map(words_key, (name, other)), key=len)
    return set(other) < set(name) or (short != long and long.endswith(short) and texts[name] <= texts[other])
