"""What grouping knows of medicine: MeSH synonyms, salts, and which chemicals are measured rather than given."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

import pandas as pd

from ideagraph_loaders.settings import TRAINED
from ideagraph_loaders.tagging.acronyms import is_acronym
from ideagraph_loaders.tagging.labelled import Labelled
from ideagraph_loaders.vocabulary.names import Words, name_key, normalise, words_key

SYNONYMS = TRAINED / "mesh.json"

_MOST_DISEASE_NAMES = 4

SALTS = frozenset(
    """hydrochloride hcl dihydrochloride hydrobromide bromide sodium potassium calcium magnesium sulfate bisulfate
    maleate mesylate mesilate besylate besilate tartrate bitartrate succinate fumarate citrate acetate phosphate
    chloride nitrate propionate dipropionate valerate decanoate hyclate monohydrate cilexetil medoxomil""".split()
)

# The routine blood and urine panels. They count as drugs only in a corpus that mostly gives them.
_PANELS = frozenset(
    map(
        name_key,
        """creatinine glucose cholesterol triglyceride urea bilirubin lactate sodium potassium calcium magnesium
        phosphate phosphorus chloride bicarbonate ammonia oxygen cortisol aldosterone homocysteine lipid urate
        carbohydrate alanine aspartate""".split()
        + ["uric acid", "fatty acid", "amino acid", "carbon dioxide"],
    )
)
_MEASURED_BEFORE = re.compile(
    r"\b(?:serum|plasma|blood|urinary|urine|fasting|total|circulating|endogenous|free|ldl|hdl|lipoprotein|elevated)\b"
)
_MEASURED_AFTER = re.compile(
    r"^\W*(?:level|concentration|clearance|excretion|ratio|value|content|uptake|secretion|production|synthesis|metabolism|receptor|converting|reuptake|transporter|activity|antagonist|channel)"
)
_GIVEN_BEFORE = re.compile(
    r"\b(?:oral|intravenous|inhaled|topical|transdermal|dose|doses|mg|received?|receiving|taking|treated|treatment|therapy|given|administration)\b"
)
_GIVEN_AFTER = re.compile(
    r"^\W*(?:\d|therapy|treat|group|supplement|infusion|administ|tablet|dos[ei]|users?\b|use\b|versus|vs\b|monotherapy|injection)"
)


@cache
def synonyms() -> dict[str, str]:
    """The MeSH id of each name's key."""
    return dict(json.loads(SYNONYMS.read_text(encoding="utf-8")))


def learn_synonyms(documents: Iterable[Labelled]) -> dict[str, str]:
    """Names that labelled texts always give one MeSH id, for the ids that have several.

    Acronyms are left to each paper's own definition. A narrower name under a broader id ("acute pain"
    under pain) stays apart. Labellers also file whatever is nearest under a disease's id, so a
    disease's name counts only if two texts use it, and an id that gathers many is a catch-all.
    """
    ids: dict[tuple[str, Words], Counter[str]] = defaultdict(Counter)
    for document in documents:
        labels = zip(document.labels, document.ids, strict=False)
        forms = ((document.text[start:end], kind, mesh) for (start, end, kind), mesh in labels)
        found = {(normalise(form), kind, mesh) for form, kind, mesh in forms if len(form) > 4 and not is_acronym(form)}
        for words, kind, mesh in found:
            ids[kind, words][mesh] += 1
    names: dict[tuple[str, str], list[Words]] = defaultdict(list)
    for (kind, words), counts in ids.items():
        [(mesh, texts), *others] = counts.items()
        if not others and re.fullmatch(r"[CD]\d+", mesh) and (kind == "Drug" or texts > 1):
            names[kind, mesh].append(words)
    table = {}
    for (kind, mesh), group in names.items():
        plain = [name for name in group if not any(set(other) < set(name) for other in group)]
        if len(plain) > 1 and (kind == "Drug" or len(plain) <= _MOST_DISEASE_NAMES):
            table |= dict.fromkeys(map(words_key, plain), mesh)
    return dict(sorted(table.items()))


def analytes(mentions: pd.DataFrame) -> set[int]:
    """The groups of Drug mentions that papers measure ("serum X", "X levels") rather than give ("X 10 mg")."""
    drugs = mentions[(mentions["type"] == "Drug") & mentions["vague"].isna()]
    before, after = drugs["before"].fillna(""), drugs["after"].fillna("")
    measured = before.str.contains(_MEASURED_BEFORE.pattern) | after.str.contains(_MEASURED_AFTER.pattern)
    given = ~measured & (before.str.contains(_GIVEN_BEFORE.pattern) | after.str.contains(_GIVEN_AFTER.pattern))
    cues = pd.DataFrame({"measured": measured, "given": given, "panel": drugs["key"].isin(_PANELS)})
    by_paper = cues.groupby([drugs["group"], drugs["paper"]]).any().groupby("group")
    counts, panel = by_paper.sum(), by_paper["panel"].mean() > 0.5
    is_analyte = (counts["measured"] >= 2 * counts["given"] + 3) | (panel & (counts["given"] <= counts["measured"] + 1))
    return set(is_analyte.index[is_analyte])
