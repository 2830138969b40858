from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.formats.fields import as_mesh
from ideagraph_loaders.records import RECORDS
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging.mentions import describe
from ideagraph_loaders.tagging.phrases import PhraseTagger
from ideagraph_loaders.vocabulary.concepts import derive_vocabulary
from ideagraph_loaders.vocabulary.coordination import conjuncts
from ideagraph_loaders.vocabulary.curation import Decision
from ideagraph_loaders.vocabulary.names import id_key, name_key, normalise
from ideagraph_loaders.vocabulary.wordlists import name_keys, normalise_all


def marked(text, kind):
    """The mentions of a text in which each is marked by asterisks. Without a line break it has no title."""
    labels, plain = [], "" if "\n" in text else "\n"
    for at, part in enumerate(text.split("*")):
        labels += [(len(plain), len(plain) + len(part), kind)] * (at % 2)
        plain += part
    return describe(clean(plain), labels)


class Derived:
    def __init__(self, *texts, kind="Method", settings=None, decisions=(), rows=()):
        papers = pa.Table.from_pylist([{"mentions": marked(text, kind)} for text in texts] + list(rows), RECORDS)
        vocabulary = derive_vocabulary(papers, settings or Settings("cs"), list(decisions))
        self.concepts = vocabulary.concepts.to_pylist()
        names = [concept["name"] for concept in self.concepts]
        self.excluded = {concept["name"]: concept["excluded"] for concept in self.concepts}
        self.broader = {(names[link["concept"]], names[link["broader"]]) for link in vocabulary.broader.to_pylist()}
        self.of_paper = [set() for _ in range(papers.num_rows)]
        for mention in vocabulary.mentions.to_pylist():
            self.of_paper[mention["paper"]].add(names[mention["concept"]])


def subject(name):
    """A paper that is about something: it is in the title, and comes back."""
    return f"*{name}*\nWe study *{name}* and extend *{name}* to speech."


@pytest.mark.parametrize(
    "names",
    [
        ["LSTM", "LSTMs", "LSTM model", "LSTM-based approach", "LSTM networks", "lstm"],
        ["support vector machines (SVMs)", "SVM", "Support Vector Machine", "SVM classifier"],
        ["text summarization", "text summarisation", "Text Summarisation systems"],
        ["naive Bayes", "Naïve Bayes", "naive-Bayes"],
        ["long short-term memory (LSTM)", "BiLSTM", "bi-LSTM", "bidirectional LSTM (BiLSTM)", "Bi-LSTMs"],
        ["dependency parsing", "dependency parser"],
        ["3D reconstruction", "3-D reconstruction", "three-dimensional reconstruction"],
        ["text classification"] * 5 + ["text classication"],
    ],
    ids=lambda names: names[-1],
)
def test_one_concept_has_one_node(names):
    found = Derived(*(f"We use *{name}* here." for name in names)).of_paper
    assert len(set(map(frozenset, found[1:]))) == len(found[1]) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["supervised learning", "unsupervised learning", "semi-supervised learning"],
        ["recurrent neural networks (RNNs)", "recursive neural networks (RNNs)"],
        ["BERT", "RoBERTa", "ALBERT"],
        ["type 1 diabetes", "type 2 diabetes"],
        ["Co", "CO", "Cd", "CdS", "CDs", "CoO"],
        ["training with labels (TWL)", "training without labels (TWL)"],
        ["PointNet", "PointNet++"],
        ["PCA", "robust principal component analysis (RPCA)", "principal component analysis ratio"],
        ["citalopram", "escitalopram", "simvastatin", "statin"],
    ],
    ids=lambda names: names[0],
)
def test_what_differs_stays_apart(names):
    assert len(Derived(*(f"We use *{name}* here." for name in names), kind="Drug").concepts) == len(names)


def test_the_name_is_the_one_people_write_most():
    texts = ["*Hidden Markov Models*\nx", "A *hidden Markov model (HMM)*.", *["With *hidden Markov models*."] * 2]
    [concept] = Derived(*texts).concepts
    assert (concept["name"], concept["id"]) == ("hidden Markov models", "hidden markov model")
    assert {"HMM", "Hidden Markov Models"} < set(concept["aliases"])


def test_an_ambiguous_acronym_follows_its_own_paper():
    dirichlet, discriminant = "latent Dirichlet allocation", "linear discriminant analysis"
    texts = [f"With *{dirichlet} (LDA)*. So *LDA* wins.", f"With *{discriminant} (LDA)*. So *LDA* wins.", "Just *LDA*."]
    derived = Derived(*texts, f"With *{discriminant}*. So *LDA* wins.")
    assert derived.of_paper == [{dirichlet}, {discriminant}, {"LDA"}, {discriminant}]
    assert derived.excluded["LDA"] == "ambiguous"


def test_brand_salt_and_generic_names_are_one_drug_and_analytes_are_none():
    groups = [["doxorubicin", "Adriamycin", "doxorubicin hydrochloride"], ["paracetamol", "acetaminophen"]]
    texts = [f"We gave *{name}* 10 mg." for group in groups for name in group]
    texts += ["We gave *celecoxib* (*Celebrex*).", "We gave *Celebrex*.", "Then *creatinine* rose."]
    derived = Derived(*texts, *["Plasma *leptin* levels fell."] * 3, kind="Drug")
    assert sorted(len(concept["aliases"]) for concept in derived.concepts) == [2, 2, 3]
    assert derived.of_paper[-4:] == [set()] * 4


def test_vague_terms_and_fragments_are_found_in_a_field_that_no_list_knows():
    heads = ["model", "approach", "method", "framework", "system"]
    texts = [f"We propose a *geotechnical {head}* here." for head in heads * 3] + [
        "Our *proposed framework* works."
    ] * 3
    texts += [subject("finite element limit analysis")] * 15 + ["Then *finite element limit* fails."] * 3
    excluded = Derived(*texts, *[subject("cone penetration testing")] * 5).excluded
    assert {name for name, reason in excluded.items() if not reason} == {
        "finite element limit analysis",
        "cone penetration testing",
    }
    assert excluded["finite element limit"] == "fragment"


@pytest.mark.parametrize(
    ("name", "kind", "reason"), [("hypertension", "Disease", None), ("computer vision", "Task", "vague")]
)
def test_a_name_in_every_paper_is_the_fields_own_unless_it_is_a_disease(name, kind, reason):
    assert Derived(*[subject(name)] * 120, kind=kind).excluded == {name: reason}


def test_broader_concepts_come_from_names_and_from_examples():
    names = [
        "attention",
        "self-attention",
        "multi-head self-attention",
        "topic modeling",
        "non-linear CRF",
        "linear CRF",
    ]
    texts = [subject(name) for name in names] * 8 + ["We try *topic modeling* such as *PLSA* and *NMF*."] * 2
    assert Derived(*texts).broader == {
        ("self-attention", "attention"),
        ("multi-head self-attention", "self-attention"),
        ("PLSA", "topic modeling"),
        ("NMF", "topic modeling"),
    }


def test_a_drug_is_narrower_than_its_stem():
    assert Derived(*map(subject, ["triptans", "sumatriptan"] * 8), kind="Drug").broader == {("sumatriptan", "triptans")}


@pytest.mark.parametrize(
    ("form", "known", "parts"),
    [
        ("syntactic and semantic parsing", [], ["syntactic parsing", "semantic parsing"]),
        (
            "object detection and tracking",
            ["object detection", "object tracking"],
            ["object detection", "object tracking"],
        ),
        ("tagging and dependency parsing", ["tagging", "dependency parsing"], ["tagging", "dependency parsing"]),
        ("head and neck cancer", ["head and neck cancer"] * 9 + ["head cancer", "neck cancer"], None),
    ],
)
def test_coordination(form, known, parts):
    assert conjuncts(form, Counter(map(name_key, known))) == parts


def test_a_conjunct_that_the_tagger_missed_is_recovered():
    assert Derived("On syntactic and *semantic parsing*.").of_paper == [{"syntactic parsing", "semantic parsing"}]


def test_the_papers_rule_merges_by_likeness_under_the_longer_name():
    texts = [
        f"With *{name}*." for name in ("supervised learning", "unsupervised learning", "SVM", "clustering", "cluster")
    ]
    assert set(Derived(*texts, settings=Settings("cs", grouping="paper")).excluded) == {
        "unsupervised learning",
        "SVM",
        "clustering",
    }


def test_the_general_domain_takes_keywords_and_mines_key_phrases():
    texts = [
        f"{topic} in thin films\nPrevious work shows that {topic} is strong. Large numbers were used."
        for topic in ("Spin waves", "grain growth") * 3
    ]
    rows = [
        {"mentions": describe(clean(text), labels)}
        for text, labels in zip(texts, PhraseTagger().find(texts), strict=True)
    ]
    rows[0]["keywords"] = as_mesh(["Humans", "*Microscopy, Electron/methods"])
    derived = Derived(settings=Settings("general"), rows=rows)
    assert {concept["type"] for concept in derived.concepts} == {"Topic"}
    assert set(derived.excluded) == {"Spin waves", "grain growth", "thin films", "Electron Microscopy"}


NAMES = st.sampled_from(
    [
        "LDA",
        "linear discriminant analysis (LDA)",
        "LDA model",
        "Co",
        "CO",
        "bi-LSTM",
        "BiLSTMs",
        "ARDS",
        "a+",
        "x and y",
    ]
)


@given(
    st.lists(NAMES, max_size=5),
    st.lists(st.tuples(st.sampled_from(["merge", "split", "hide"]), st.tuples(NAMES, NAMES)), max_size=2),
)
def test_every_concept_has_an_id_that_leads_back_to_it_alone(names, decisions):
    concepts = Derived(*(f"With *{name}*." for name in names), decisions=[Decision(*one) for one in decisions]).concepts
    keys = [key for concept in concepts for key in concept["keys"]]
    assert len(keys) == len(set(keys))
    assert all(id_key(concept["id"]) in concept["keys"] for concept in concepts)


PIECES = ["3", "three", "D", "dimensional", "Type", "II", "iv", "10.5", "C++", "β", "é", "Bayes's", "&", "?", "nets"]


@given(st.lists(st.lists(st.sampled_from([*PIECES, " ", " ", " ", "-"]), max_size=8).map("".join), max_size=8))
def test_many_names_are_normalised_as_each_would_be(names):
    assert normalise_all(names).to_pylist() == [" ".join(normalise(name)) for name in names]
    assert name_keys(names).to_pylist() == list(map(name_key, names))
