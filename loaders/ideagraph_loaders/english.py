"""Word classes of scholarly English. Nothing here belongs to one field."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words("of for in on with from to by via using under over between across through without at into")

NEGATIONS = _words("non un no not anti without")

FUNCTION_WORDS = PREPOSITIONS | _words("""
    a an the this that these those each every either neither any some all both no not none such other others another
    several many much more most less least few fewer various same own and or but nor so yet if then than as because
    while whereas although though since unless until when where whether which who whom whose what how why there here
    i we us our ours you your he she it its they them their his her one two three four five six seven eight nine ten
    is are was were be been being am has have had having do does did done can cannot could may might must shall should
    will would about above after against along among around before behind below beside besides beyond despite during
    except inside like near off onto out outside per throughout toward towards up upon versus vs within also however
    thus therefore hence moreover furthermore further still even only just very too well often always never already
    rather instead together due etc et al e g ie eg
""")

# Verbs with which any abstract reports its work.
REPORTING_VERBS = frozenset(
    form
    for verb in """
    achieve address allow apply assess become call combine compare consider consist contain demonstrate describe
    determine develop discuss employ enable evaluate examine exhibit exploit explore find give improve include indicate
    introduce investigate involve lead leverage make obtain observe offer outperform perform present produce propose
    provide receive reduce remain report require reveal show suggest take use utilize yield
    """.split()
    for stem in [verb.removesuffix("e")]
    for form in (verb, f"{verb}s", f"{verb}es", f"{stem}ed", f"{stem}ing")
) | _words("applied applies found given made shown taken led based known")

# Words that praise or date a thing without telling which thing it is.
JUDGEMENTS = _words("""
    novel new proposed existing previous prior current recent modern traditional conventional classical classic standard
    common popular simple basic original vanilla plain typical usual established powerful effective efficient robust
    accurate fast flexible generic general unified principled strong competitive improved advanced sophisticated
    baseline competing alternative related different various several other many most such our this these the a an
    best better good successful practical important challenging fundamental final overall resulting complete full
    automatic automated sota
""")

# Heads that say only that something is a way of doing things, or a thing to be done.
EMPTY_HEADS = _words("""
    approach method methodology technique framework system algorithm architecture scheme strategy paradigm procedure
    mechanism model task problem application module component pipeline formulation solution tool toolkit setting
    baseline technology research based
""")

# What any field does, studies or measures. These words name a concept only beside one that is not listed.
GENERAL_NOUNS = _words("""
    ability accuracy acquisition activity adaptation aggregation alignment analysis annotation approximation aspect
    assessment assignment association behavior calculation capability case categorization change characteristic
    characterization class classification classifier collection combination comparison complication composition
    computation
    computer computing concept condition configuration construction content context control criterion data dataset
    decision decomposition definition description design detection determination development diagnosis difference
    discovery disease disorder distribution domain dysfunction effect efficacy efficiency element engineering
    enhancement environment error estimation evaluation event evidence example experiment exploration extension
    extraction factor failure feature field filtering fitting form formation function fusion generalization generation
    group grouping heuristic identification illness impact impairment implementation improvement inference information
    initialization input integration interaction interface interpretation intervention investigation issue knowledge
    labeling layer learner learning level management mapping matching material measure measurement metric minimization
    mode modeling monitoring network normalization number object objective observation operation operator optimization
    outcome output parameter part pattern performance phase phenomenon platform postprocessing practice prediction
    preparation preprocessing principle process processing production program property quality question rate reaction
    reasoning recognition reconstruction recovery reduction refinement relation relationship removal representation
    resource response result review risk role routine rule safety sample sampling scenario science scoring search
    selection service set sign software source space stage state step structure study support symptom syndrome
    synthesis term test testing theory therapy toxicity training transfer transformation treatment trial type
    understanding unit use validation value variable variant verification work
""")
GENERAL_MODIFIERS = JUDGEMENTS | _words("""
    adaptive additional adverse analytical approximate artificial based bottom broad clinical combined commercial
    compact complex comprehensive computational core direct down downstream driven dynamic empirical end experimental
    explicit external formal free fully functional global hierarchical high higher human hybrid implicit incremental
    independent individual integrated interactive intermediate internal iterative joint key large level life local low
    main major manual mathematical multi multiple natural non numerical offline online open optimal parametric post
    potential pre primary probabilistic purpose qualitative quantitative real scale second secondary semi serious
    severe side single small specific statistical supervised systematic target theoretical three time to top two
    underlying unsupervised up upstream weakly world
""")

_NOT_ADVERBS = ("anomaly", "assembly", "family", "supply", "poly", "terfly", "megaly", "cephaly")
_ADJECTIVE = re.compile(r".{2,}(?:ic|al|ive|ed|ous|ary|able|ible|ar|ent|ant|less|free|wise|aware|driven|ian)$")


@lru_cache(maxsize=200_000)
def is_break(word: str) -> bool:
    """Whether a word can be no part of a key phrase. An acronym, such as IT or OR, is told by its case."""
    if word.isupper() and 1 < len(word) < 5:
        return False
    low = word.lower()
    is_adverb = low.endswith("ly") and "-" not in low and not low.endswith(_NOT_ADVERBS)
    return is_adverb or low in FUNCTION_WORDS or low in REPORTING_VERBS


def looks_adjectival(word: str) -> bool:
    """By its ending alone, so "retrieval" passes too: use it beside other evidence."""
    return bool(_ADJECTIVE.match(word))
