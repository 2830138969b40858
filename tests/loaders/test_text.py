import pytest
from hypothesis import given
from hypothesis import strategies as st

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.tagging.acronyms import definitions
from ideagraph_loaders.tagging.mentions import describe
from ideagraph_loaders.tagging.windows import WINDOW_WORDS, WORD, windows

TEXT = st.lists(
    st.sampled_from(["ker- nels", "\ufb01", "&amp;", r"\emph{a}", "$", " ", ". A", "\n", "x", "(", "é", "<i>"])
).map("".join)


@pytest.mark.parametrize(
    ("damaged", "mended"),
    [
        ("tree ker- nels", "tree kernels"),
        ("graph- based parsing", "graph-based parsing"),
        ("pre- and post-processing", "pre- and post-processing"),
        ("classi\ufb01cation", "classification"),
        ("an ef cient classi?er", "an efficient classifier"),
        (r"\textbf{BERT} with $\ell_1$ loss \cite{x}", "BERT with l1 loss "),
        (r"the $\alpha$-expansion {\em move}", "the \u03b1-expansion move"),
        ("TiO<sub>2</sub> &amp; ZnO", "TiO2 & ZnO"),
    ],
)
def test_damage_is_mended(damaged, mended):
    assert clean(damaged).text == mended


@given(TEXT)
def test_each_cleaned_character_knows_its_origin(text):
    cleaned = clean(text)
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.text)
    assert list(cleaned.starts) == sorted(cleaned.starts)
    assert all(
        text[start:end] == "x"
        for char, start, end in zip(cleaned.text, cleaned.starts, cleaned.ends, strict=True)
        if char == "x"
    )


@given(TEXT, st.integers(1, 60))
def test_windows_cover_every_word_once(text, copies):
    cut = list(windows(text * copies))
    assert [word for window in cut for word in window.words] == WORD.findall(text * copies)
    assert all(len(window.words) <= WINDOW_WORDS for window in cut)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use support vector machines (SVMs) here.", {"SVM": "support vector machines"}),
        ("A study of part-of-speech (POS) tagging", {"POS": "part-of-speech"}),
        (
            "BERT (Bidirectional Encoder Representations from Transformers)",
            {"BERT": "Bidirectional Encoder Representations from Transformers"},
        ),
        ("as measured by electrocardiography (ECG).", {"ECG": "electrocardiography"}),
        ("on two languages (English) and a corpus (WSJ)", {}),
    ],
)
def test_acronym_definitions(text, expected):
    assert {short: found.long for short, found in definitions(text).items()} == expected


def test_a_mention_knows_its_place_meaning_and_class():
    raw = "Tree ker- nels\nWe use topic models such as latent Dirichlet allocation (LDA). Then LDA-based features."
    text = clean(raw).text
    phrases = ["Tree kernels", "topic models", "latent Dirichlet allocation (LDA)", "LDA-based features"]
    found = describe(
        clean(raw), [(text.index(phrase), text.index(phrase) + len(phrase), "Method") for phrase in phrases]
    )
    assert raw[found[0]["start"] : found[0]["end"]] == "Tree ker- nels"
    assert [(one["form"], one["sentence"], one["expansion"], one["kind_of"]) for one in found] == [
        ("Tree kernels", 0, None, None),
        ("topic models", 1, None, None),
        ("latent Dirichlet allocation", 1, None, "topic models"),
        ("LDA", 1, "latent Dirichlet allocation", None),
        ("LDA-based features", 2, "latent Dirichlet allocation-based features", None),
    ]
