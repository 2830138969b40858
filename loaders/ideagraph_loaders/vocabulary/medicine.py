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
_MEASURED_BEFORE = re.compile(r"\b(?:serum|plasma|blood|urinary|urine|fasting|total|circulating|endogenous|free|ldl|hdl|lipoprotein|elevated)\b")
_MEASURED_AFTER = re.compile(r"^\W*(?:level|concentration|clearance|excretion|ratio|value|content|uptake|secretion|production|synthesis|metabolism|receptor|converting|reuptake|transporter|activity|antagonist|channel)")
_GIVEN_BEFORE = re.compile(r"\b(?:oral|intravenous|inhaled|topical|transdermal|dose|doses|mg|received?|receiving|taking|treated|treatment|therapy|given|administration)\b")
_GIVEN_AFTER = re.compile(r"^\W*(?:\d|therapy|treat|group|supplement|infusion|administ|tablet|dos[ei]|users?\b|use\b|versus|vs\b|monotherapy|injection)")


@cache
def synonyms() -> dict[str, str]:
    """The MeSH id of each name's key."""
    return dict(json.loads(SYNONYMS.read_text(encoding="utf-8")))


def learn_synonyms(documents: Iterable[Labelled]) -> dict[str, str]:
    """Names that labelled texts always give one MeSH id, for the ids that have several.

    Acronyms are left to each paper's own definition. MeSH also files narrower names under a broader
    id ("acute pain" under pain), and those stay apart.
    """
    ids: dict[Words, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for (start, end, _), mesh in zip(document.labels, document.ids, strict=False):
            if len(form := document.text[start:end]) > 4 and not is_acronym(form):
                ids[normalise(form)][mesh] += 1
    names: dict[str, list[Words]] = defaultdict(list)
    for words, counts in ids.items():
        if len(counts) == 1 and re.fullmatch(r"[CD]\d+", mesh := next(iter(counts))):
            names[mesh].append(words)
    table = {}
    for mesh, group in names.items():
        plain = [name for name in group if not any(set(other) < set(name) for other in group)]
        table |= {words_key(name): mesh for name in plain if len(plain) > 1}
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
