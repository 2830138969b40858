"""Tells the chemicals that papers measure, such as creatinine, from the drugs that they give."""

import pandas as pd

from ideagraph_loaders.vocabulary.medicine import SALTS

# The routine blood and urine panels. They count as drugs only in a corpus that mostly gives them.
_PANELS = frozenset(
    """creatinine glucose cholesterol triglyceride urea bilirubin lactate sodium potassium calcium magnesium phosphate
    phosphorus chloride bicarbonate ammonia oxygen cortisol aldosterone homocysteine lipid urate carbohydrate alanine
    aspartate uricacid fattyacid aminoacid carbondioxide hba1c hemoglobin albumin""".split()
)
_MEASURED_BEFORE = (
    r"\b(?:serum|plasma|blood|urinary|urine|fasting|total|circulating|endogenous|free|ldl|hdl|lipoprotein|elevated)\b"
)
_MEASURED_AFTER = (
    r"^\W*(?:level|concentration|clearance|excretion|ratio|value|content|uptake|secretion|production|synthesis"
    r"|metabolism|receptor|converting|reuptake|transporter|activity|antagonist|agonist|channel|release)"
)
_GIVEN_BEFORE = (
    r"\b(?:oral|intravenous|inhaled|topical|transdermal|doses?|mg|received?|receiving|taking|treated|treatment|therapy"
    r"|given|administration)\b"
)
_GIVEN_AFTER = (
    r"^\d+ ?(?:[mn]?g|micro|mcg|\.|to|or)|^\W*(?:therapy|treat|group|supplement|infusion|administ|tablet"
    r"|dos[ei]|users?\b|use\b|versus|vs\b|monotherapy|injection|replacement)"
)


def analytes(mentions: pd.DataFrame, names: pd.DataFrame) -> set[int]:
    """The groups of Drug mentions that papers measure ("serum X", "X levels") rather than give ("X 10 mg")."""
    drugs = mentions[(mentions["type"] == "Drug") & mentions["vague"].isna()]
    before, after = drugs["before"], drugs["after"]
    measured = before.str.contains(_MEASURED_BEFORE) | after.str.contains(_MEASURED_AFTER)
    given = ~measured & (before.str.contains(_GIVEN_BEFORE) | after.str.contains(_GIVEN_AFTER))
    # "Fasting plasma glucose" is a panel's too, but "diclofenac sodium" is a salt.
    named = names.take(drugs["name"].unique())
    spelt = named["expansion"].where(named["expansion"] != "", named["form"])
    last = spelt.str.lower().str.replace(r"^.*\W", "", regex=True)
    on_panel = drugs["name"].isin(named.index[named["key"].isin(_PANELS) | last.isin(_PANELS - SALTS)])
    cues = pd.DataFrame({"measured": measured, "given": given, "panel": on_panel})
    by_paper = cues.groupby([drugs["group"], drugs["paper"]]).any().groupby("group")
    counts, panel = by_paper.sum(), by_paper["panel"].mean() > 0.5
    is_analyte = (counts["measured"] >= 2 * counts["given"] + 3) | (panel & (counts["given"] <= counts["measured"] + 1))
    return set(is_analyte.index[is_analyte])
