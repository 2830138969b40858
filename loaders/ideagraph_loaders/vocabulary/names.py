"""Normalises one name, with no knowledge of the corpus: case, accents, hyphens, plurals and spelling."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+(?:(?<=\d)[.,](?=\d)[^\W_]+)*(?:[+#*]+(?![^\W_]))?")
_POSSESSIVE = re.compile(r"['\u2019]s\b")
_GREEK = {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)}
_GREEK_LETTERS = str.maketrans({letter: f" {name.replace('lamda', 'lambda')} " for letter, name in _GREEK.items()})
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_NUMBERED = {"type", "class", "phase", "stage", "grade"}
_DIMENSIONS = {"one": "1", "two": "2", "three": "3", "1": "1", "2": "2", "3": "3"}
# Two normalised words of which the second changes after the first.
IN_CONTEXT = rf"(?:^| )(?:(?:{'|'.join(_DIMENSIONS)}) d(?:imensional)?|(?:{'|'.join(_NUMBERED)}) (?:i+|iv))(?: |$)"

# Elements with two letters, less those so rare that a name like PoS is never their compound.
_ELEMENTS = """He Li Be Ne Na Mg Al Si Cl Ar Ca Sc Ti Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr Zr Nb Mo Ru Rh Pd Ag
Cd In Sn Sb Te Xe Cs Ba La Ce Pr Nd Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta Re Os Ir Pt Au Hg Tl Pb Bi Th""".split()
_ELEMENT_CAPITALS = {element.upper() for element in _ELEMENTS}
_BINARY_COMPOUND = re.compile(rf"(?:{'|'.join(_ELEMENTS)})[BCNOFPSI]\d?")

_UNCHANGED = frozenset(
    "bayes bias diabetes herpes series species news lens atlas canvas alias chaos pancreas rabies scabies measles "
    "mumps faeces feces caries ascites aids means stokes always".split()
)
_IRREGULAR = {
    "matrices": "matrix", "indices": "index", "vertices": "vertex", "criteria": "criterion", "corpora": "corpus",
    "lexica": "lexicon", "automata": "automaton", "phenomena": "phenomenon", "spectra": "spectrum",
    "schemata": "schema", "children": "child", "women": "woman", "mice": "mouse", "nuclei": "nucleus",
    "stimuli": "stimulus", "movies": "movie", "caches": "cache", "bases": "basis", "biases": "bias",
    "lenses": "lens", "viruses": "virus", "gases": "gas", "metastases": "metastasis", "atlases": "atlas",
}  # fmt: skip
_PLURALS = [
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?<=ly)ses$|(?<=the)ses$|(?<=[a-z]{3}[bnrh]o)ses$"), "sis"),
    (re.compile(r"(?<=ss)es$|(?<=x)es$|(?<=sh)es$|(?<=ch)(?<![^eo]ach)es$"), ""),
    (re.compile(r"(?<=[a-z]{2}[^sui])s$"), ""),
]
_BRITISH = [
    (re.compile(r"(?<=[a-z]{3})is(?=(?:ation|ing|ed|er)(?:al)?$)"), "iz"),
    (re.compile(r"(?<=ly)s(?=(?:e|ed|er|ing)$)"), "z"),
    (re.compile(r"(?<=[a-z]{2}[^tf])our(?=(?:hood|al|ing|ed|ization)?$)"), "or"),
    (re.compile(r"(?<=[dbnv]el)l(?=(?:ing|ed|er)$)"), ""),
    (re.compile(r"(?:(?<=cent)|(?<=fib)|(?<=met))re$"), "er"),
    (re.compile(r"ae(?=m|di|sth|tio)|oe(?=dem|soph|stro|stra|a$)"), "e"),
    (re.compile(r"(?<=sul)ph"), "f"),
    (re.compile(r"(?:(?<=dialog)|(?<=analog))ue$"), ""),
]


def normalise(name: str) -> Words:
    """The words of a name in one spelling. Letter case survives only where chemistry needs it."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name.translate(_GREEK_LETTERS))
        name = "".join(char for char in name if not unicodedata.combining(char))
    words: list[str] = []
    for word in map(_word, _WORD.findall(_POSSESSIVE.sub("", name).replace("&", " and "))):
        if words and word in ("d", "dimensional") and words[-1] in _DIMENSIONS:
            words[-1] = f"{_DIMENSIONS[words[-1]]}d"
        else:
            words.append(_ROMAN.get(word, word) if words and words[-1] in _NUMBERED else word)
    return tuple(words)


def words_key(words: Words) -> str:
    """Where words are cut does not count (bi-LSTM, BiLSTM), except between numbers."""
    key = "".join(words)
    return key if key.isalpha() else re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def id_key(concept_id: str) -> str:
    """The key of a name that is already normalised."""
    return words_key(tuple(concept_id.split()))


@lru_cache(maxsize=500_000)
def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return words_key(normalise(name))


@lru_cache(maxsize=500_000)
def _word(word: str) -> str:
    if len(word) > 2 and word.endswith("s") and word[-2].isupper():
        word = word[:-1]
    if word.rstrip("0123456789") in _ELEMENT_CAPITALS or _BINARY_COMPOUND.fullmatch(word):
        return word
    if word.isupper() and len(word) <= 5:
        return word.casefold()
    word = _singular(word.casefold())
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word


def _singular(word: str) -> str:
    if word in _IRREGULAR or word in _UNCHANGED or not word.endswith("s"):
        return _IRREGULAR.get(word, word)
    return next((pattern.sub(ending, word) for pattern, ending in _PLURALS if pattern.search(word)), word)
