"""Measures how a corpus uses each concept. No measure names a word of any one field."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ideagraph_loaders.english import FUNCTION_WORDS, JUDGEMENTS, REPORTING_VERBS
from ideagraph_loaders.records import CONCEPT_TYPES
from ideagraph_loaders.vocabulary.composition import measure_composition
from ideagraph_loaders.vocabulary.counting import PerPaper
from ideagraph_loaders.vocabulary.focus import measure_focus
from ideagraph_loaders.vocabulary.wordlists import WordLists

# A share is drawn towards the corpus's own by this many imagined papers, so that few papers prove little.
_PRIOR_PAPERS = 4


def measure_usage(concepts: pd.DataFrame, mentions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """A row of measures for each concept. `mentions` and `names` include those that are of no concept."""
    words, rows = WordLists(names["words"]), concepts.index.get_indexer(pd.Index(names["group"]))
    own = mentions.drop(columns="kind_of").assign(concept=rows[mentions["name"]])
    measures = _in_sentences(own[own["concept"] >= 0], names, len(concepts))
    measures |= measure_composition(words, names["papers"].to_numpy(), rows, concepts["source"].to_numpy())
    measures["focus"] = measure_focus(words, mentions, rows, len(concepts))
    return pd.DataFrame(measures, concepts.index, dtype=float)


def _in_sentences(mentions: pd.DataFrame, names: pd.DataFrame, count: int) -> dict[str, np.ndarray]:
    """The share of its papers that put a concept in the title, repeat it, call it "our" something, and so on."""
    papers = PerPaper(mentions["concept"].to_numpy(), mentions["paper"].to_numpy(), count)
    previous = _changed(mentions["before"], lambda texts: texts.str.replace(r"^.* ", "", regex=True))
    following = _changed(mentions["after"], lambda texts: texts.str.replace(r" .*", "", regex=True))
    in_title, name = mentions["sentence"].eq(0).to_numpy(bool, na_value=False), mentions["name"].to_numpy()

    def written(pattern: str) -> np.ndarray:
        return np.asarray(names["form"].str.contains(pattern).to_numpy()[name])

    cues = {
        "titled": in_title,
        "capitalised": written(r"(?:^|\D)[A-Z]|[a-z]\d") & ~in_title & ~previous.isin([".", ""]),
        "abbreviated": (names["expansion"] != "").to_numpy()[name],
        "indefinite": previous.isin(["a", "an"]),
        "definite": previous == "the",
        "judged": previous.isin(JUDGEMENTS - {"a", "an", "the"}),
        "plural": written(r"[a-z]{2}[^su]s$"),
        "modifying": ~following.isin(FUNCTION_WORDS | REPORTING_VERBS) & following.str.contains(r"^[a-z]{3}"),
        "untyped": ~mentions["type"].isin(CONCEPT_TYPES),
        "field": written(r" (?:tasks|applications|problems|research)$")
        | mentions["after"].str.contains(r"^(?:community|field|literature|researchers)"),
        # A keyword, which is in no sentence, was chosen to describe its paper: that counts like a repetition.
        "repeated": papers.repeats() | mentions["sentence"].isna(),
    }
    shares = {}
    for cue, flags in cues.items():
        counts = papers.count(np.asarray(flags, dtype=bool))
        shares[cue] = (counts + _PRIOR_PAPERS * counts.sum() / papers.sizes.sum()) / (papers.sizes + _PRIOR_PAPERS)
    strong = {f"mostly_{cue}": 3 * shares[cue] for cue in ("titled", "capitalised", "abbreviated", "repeated")}
    logarithms = {cue: np.log(share + 0.03) for cue, share in shares.items()}
    return logarithms | strong | {"papers": papers.sizes, "truncated": _truncated(mentions, count)}


def _truncated(mentions: pd.DataFrame, count: int) -> np.ndarray:
    """The share of a concept's mentions that follow its two usual content words, as "pylori" follows "Helicobacter"."""
    previous = _changed(mentions["before"], lambda texts: texts.str.replace(r"^(\w) \.$|^.* ", r"\1", regex=True))
    is_content = previous.str.contains(r"^[a-z]") & ~previous.isin(FUNCTION_WORDS | REPORTING_VERBS | JUDGEMENTS)
    uses = pd.DataFrame({"concept": mentions["concept"], "word": previous.cat.codes})[is_content].value_counts()
    usual = uses.groupby("concept").head(2)
    following = np.bincount(usual.index.get_level_values("concept"), usual, count)
    return np.asarray(following / (np.bincount(mentions["concept"], minlength=count) + 2 * _PRIOR_PAPERS))


def _changed(column: pd.Series, change: Callable[[pd.Index], pd.Index]) -> pd.Series:
    """A column of categories, with each category changed once."""
    codes, distinct = pd.factorize(change(column.cat.categories))
    return pd.Series(pd.Categorical.from_codes(codes[column.cat.codes], distinct), column.index)
