"""What each acronym means across a corpus, for the papers that use one without defining it."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.english import EMPTY_HEADS, FUNCTION_WORDS, NEGATIONS
from ideagraph_loaders.tagging.acronyms import is_acronym
from ideagraph_loaders.vocabulary.names import Words, name_key, normalise, words_key
from ideagraph_loaders.vocabulary.wordlists import WordLists, as_array

DOMINANT = 0.75
# An acronym that hundreds use and one defines (SIFT, GPT) may well mean something else in that one.
LEAST_DEFINED = 0.01
_LONGEST = 7


class Acronyms:
    """Built from each name's `form`, its paper's `expansion` of it, and the number of `papers` that write it so."""

    def __init__(self, names: pd.DataFrame) -> None:
        senses: dict[str, Counter[Words]] = defaultdict(Counter)
        uses: Counter[str] = Counter()
        as_word: Counter[str] = Counter()
        forms = WordLists(names["form"])
        short = names[(forms.sizes == 1) & forms.where(is_acronym)[forms.firsts]]
        for form, expansion, papers in short[["form", "expansion", "papers"]].to_numpy().tolist():
            uses[name_key(form)] += papers
            if expansion and not is_acronym(expansion):
                senses[name_key(form)][normalise(expansion)] += papers
        for text, papers in zip(forms.vocabulary.to_pylist(), forms.totals(names["papers"].to_numpy()), strict=True):
            for word in re.findall(r"[^\W_]+", text):
                if not is_acronym(word):
                    as_word[name_key(word)] += int(papers)

        in_use = {short: count for short, count in uses.items() if as_word[short] < count}
        # A long form may hold another acronym (bidirectional LSTM), so the second round reads it spelt out.
        self._learn(senses, in_use)
        self._phrases: dict[str, Words] = self._meanings
        self._learn({short: self._spelt_out(longs) for short, longs in senses.items()}, in_use)
        self._phrases = self._variants | self._meanings
        self._terms = {words_key(long) for long in self._phrases.values()} | in_use.keys()

    def is_term(self, words: Words) -> bool:
        """Whether a name is an acronym or has one."""
        return words_key(words) in self._terms

    def spell_out(self, words: Words) -> Words:
        """Replace acronyms, and rarer wordings of their long forms, by the usual long form."""
        for _ in range(3):  # BiLSTM, then bidirectional LSTM, then its wording
            if (rewritten := self._rewrite(words)) == words:
                break
            words = rewritten
        return words

    def spell_all(self, names: pa.Array) -> pa.Array:
        """The same for normalised names with spaces. Few hold a run of words that would change."""
        lists, touched = WordLists(names), np.zeros(len(names), bool)
        phrases, wordings = as_array(list(self._phrases)), as_array(list(map(" ".join, self._phrases.values())))
        for runs in lists.runs(_LONGEST if self._phrases else 0):
            written = lists.joined(runs)
            usual = wordings.take(pc.index_in(pc.replace_substring(written, " ", ""), phrases))
            touched[lists.rows[runs[np.asarray(pc.not_equal(usual, written).fill_null(False)), 0]]] = True
        spelt = [" ".join(self.spell_out(tuple(name.split()))) for name in names.filter(touched).to_pylist()]
        return pc.replace_with_mask(names, touched, as_array(spelt))

    def _learn(self, senses: dict[str, Counter[Words]], in_use: dict[str, int]) -> None:
        self.ambiguous: set[str] = set()
        self._meanings: dict[str, Words] = {}
        self._variants: dict[str, Words] = {}
        for short in sorted(senses, key=lambda short: (senses[short].total(), short)):
            [(long, papers)] = self._pool(senses[short]).most_common(1)
            if papers < DOMINANT * senses[short].total():
                self.ambiguous.add(short)
            elif short in in_use and papers >= LEAST_DEFINED * in_use[short] and short not in long:
                self._meanings[short] = long

    def _spelt_out(self, longs: Counter[Words]) -> Counter[Words]:
        spelt: Counter[Words] = Counter()
        for long, papers in longs.items():
            spelt[self.spell_out(long)] += papers
        return spelt

    def _pool(self, longs: Counter[Words]) -> Counter[Words]:
        """Count the wordings of one meaning together, under the commonest."""
        pooled: Counter[Words] = Counter()
        for long, papers in sorted(longs.items(), key=lambda item: (-item[1], item[0])):
            usual = next((known for known, _ in pooled.most_common(10) if _one_meaning(known, long)), long)
            pooled[usual] += papers
            if len(long) > 1 and (usual == long or not _extends(usual, long)):
                self._variants[words_key(long)] = usual
        return pooled

    def _rewrite(self, words: Words) -> Words:
        result: list[str] = []
        at = 0
        while at < len(words):
            for end in range(min(at + _LONGEST, len(words)), at, -1):
                if phrase := self._phrases.get("".join(words[at:end])):
                    break
            result += phrase or words[at:end]
            at = end
        return tuple(result)


def _one_meaning(first: Words, second: Words) -> bool:
    """Whether two long forms of one acronym differ only in word endings, a slip, or one inner word."""
    if NEGATIONS.intersection(first) != NEGATIONS.intersection(second):
        return False
    a, b = sorted(([word for word in words if word not in FUNCTION_WORDS] for words in (first, second)), key=len)
    if "".join(a) == "".join(b) or (b and b[-1] in EMPTY_HEADS and "".join(a) == "".join(b[:-1])):
        return True
    readings = [b] if len(a) == len(b) else [b[:at] + b[at + 1 :] for at in range(1, len(b) - 1)]
    return any(len(a) == len(reading) and all(map(_one_word, a, reading)) for reading in readings)


def _one_word(first: str, second: str) -> bool:
    shared = sum(accumulate(map(str.__eq__, first, second), min))
    same_stem = shared >= max(5, min(len(first), len(second)) - 3) or (shared == min(len(first), len(second)) >= 3)
    return first == second or same_stem or (shared >= 2 and SequenceMatcher(None, first, second).ratio() > 0.88)


def _extends(usual: Words, long: Words) -> bool:
    """Rewriting "hidden Markov" as "hidden Markov model" would double the head wherever it follows."""
    return usual[: len(long)] == long and usual != long
