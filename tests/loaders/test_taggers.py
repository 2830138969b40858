import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertForTokenClassification

from ideagraph.taggers import score_tagger, train_tagger
from ideagraph_loaders.errors import InputError
from ideagraph_loaders.settings import Settings
from ideagraph_loaders.tagging import distilling, training
from ideagraph_loaders.tagging.cache import Cache, CachedTagger
from ideagraph_loaders.tagging.fitting import Schedule, evaluate
from ideagraph_loaders.tagging.labelled import Labelled
from ideagraph_loaders.tagging.records import network_source, open_tagger
from ideagraph_loaders.tagging.terms import read_terms
from ideagraph_loaders.tagging.weights import load_network
from ideagraph_models.text import ENCODER
from tests.corpora import make_papers, write_papers

SENTENCE = "We apply conditional random fields to named entity recognition. "


def found(tagger, text):
    return [(text[start:end], kind) for start, end, kind in tagger.find([text])[0]]


@pytest.fixture(scope="module", params=[None, "fast"])
def settings(request):
    return Settings("cs", request.param)


@pytest.fixture(scope="module")
def tagger(settings):
    return open_tagger(settings, "cpu")


def test_methods_and_tasks_are_found_in_text_of_any_length(tagger):
    assert (
        found(tagger, SENTENCE * 150)
        == [("conditional random fields", "Method"), ("named entity recognition", "Task")] * 150
    )
    assert tagger.find(["", "\n", "... !"]) == [[], [], []]
    assert len(tagger.find(["zqxjzqxjzqxjzqxj " * 300])) == 1


def test_tags_do_not_depend_on_the_batch(tagger):
    texts = [paper["abstract"] for paper in make_papers([2000])]
    assert tagger.find(texts) == [tagger.find([text])[0] for text in texts]


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU"))],
)
def test_torch_agrees_with_onnx_runtime(settings, tagger, device):
    texts = [paper["abstract"] for paper in make_papers([2000])]
    documents = [Labelled(text, labels, []) for text, labels in zip(texts, tagger.find(texts), strict=True)]
    assert evaluate(load_network(Path(network_source(settings))).to(device), documents)["all"] > 93


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_prepared_tagger_starts_without_torch_or_the_hub(settings, tagger):
    tagger.find([SENTENCE])
    script = f"""
import sys
from pathlib import Path
from ideagraph.tagging import Settings, choose_device, open_tagger
print(len(open_tagger({settings!r}, choose_device("auto")).find([{SENTENCE!r}])[0]))
print(*{{"torch", "transformers", "huggingface_hub"}} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2"]


def test_the_cache_spares_the_tagger(tagger, tmp_path):
    class Counting:
        name, read = "counting", 0

        def find(self, texts):
            self.read += len(texts)
            return tagger.find(texts)

    inner = Counting()
    cache = Cache(tmp_path / "tags.sqlite")
    first, second = (CachedTagger(inner, cache).find([SENTENCE, "SVMs", SENTENCE]) for _ in range(2))
    assert (first, inner.read) == (second, 2)


def test_the_fast_tagger_follows_the_domain():
    text = "Metformin was given to patients with heart failure."
    assert found(open_tagger(Settings("biomed", "fast"), "cpu"), text) == [
        ("Metformin", "Drug"),
        ("heart failure", "Disease"),
    ]
    assert {kind for _, kind in found(open_tagger(Settings("general", "fast"), "cpu"), text)} == {"Phrase"}


def test_the_shipped_tagger_keeps_its_quality(settings, test_data):
    scores = score_tagger(test_data / "entities/scierc/test.json", tagger=settings.tagger, device="cpu")
    assert scores["all"] > 64
    assert scores["Method"] > 71


def test_a_student_learns_from_its_teacher(tmp_path, monkeypatch):
    small = training.Recipe(ENCODER, 1, Schedule(12, 1e-3, pieces=60))
    monkeypatch.setattr(training, "TEACHER", small)
    monkeypatch.setattr(training, "STUDENT", small)
    monkeypatch.setattr(distilling, "TEXTS", 30)
    monkeypatch.setattr(distilling, "PIECES", 150)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    papers = make_papers([2000], tagged=True)
    lines = []
    for paper in papers:
        method = paper["concepts"][2]["name"].split()
        lines.append({"sentences": [["We", "apply", *method, "."]], "ner": [[[2, 1 + len(method), "Method"]]]})
    (tmp_path / "train.json").write_text("\n".join(map(json.dumps, lines)))
    corpus = write_papers(tmp_path / "corpus.jsonl", make_papers([2000], 4))
    train_tagger(tmp_path / "mine.safetensors", [tmp_path / "train.json"], unlabelled=[corpus], device="cpu")
    assert score_tagger(tmp_path / "train.json", tagger=str(tmp_path / "mine.safetensors"), device="cpu")["all"] > 80

    # Only the teacher knows the methods of the other lines.
    (tmp_path / "few.json").write_text("\n".join(map(json.dumps, lines[:1] * 10)))
    abstracts = [" ".join(line["sentences"][0]) for line in lines]
    plain = [paper | {"abstract": text} for paper, text in zip(make_papers([2000]), abstracts, strict=True)]
    options = {"unlabelled": [write_papers(corpus, plain)], "teacher": tmp_path / "mine.safetensors", "device": "cpu"}
    train_tagger(tmp_path / "small.safetensors", [tmp_path / "few.json"], layers=3, steps=80, **options)
    assert load_network(tmp_path / "small.safetensors").card.layers == 3
    assert score_tagger(tmp_path / "train.json", tagger=str(tmp_path / "small.safetensors"), device="cpu")["all"] > 80


def test_any_token_classifier_tags_to_the_end_of_a_long_text(tmp_path):
    labels = {0: "O", 1: "B-Chemical"}
    model = BertForTokenClassification(
        BertConfig(
            hidden_size=8, num_hidden_layers=1, num_attention_heads=1, max_position_embeddings=64, id2label=labels
        )
    )
    model.classifier.bias.data[1] = 10
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(ENCODER).save_pretrained(tmp_path)
    assert found(open_tagger(Settings("cs", str(tmp_path)), "cpu"), "salt " * 200) == [("salt", "Drug")] * 200


def test_an_encoder_without_a_trained_head_is_refused():
    with pytest.raises(InputError, match="not trained for token classification"):
        open_tagger(Settings("cs", ENCODER), "cpu").find(["text"])


@pytest.mark.parametrize(
    "content",
    [
        "naïve Bayes\nword alignment,Task\n".encode(),
        "My terms\r\nTerm;Type\r\nnaïve Bayes;\r\n\r\nword alignment;TASK\r\n".encode("cp1252"),
        '"naïve Bayes"\tmethod\n"word alignment"\ttask\n'.encode("utf-16"),
    ],
)
def test_a_term_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "terms").write_bytes(content)
    assert read_terms(tmp_path / "terms", "Method") == {"naïve Bayes": "Method", "word alignment": "Task"}


def test_terms_are_found_in_any_spelling():
    tagger = open_tagger(Settings("general", terms={"bi-LSTM": "Method", "CO": "Topic"}), "cpu")
    assert [one for one in found(tagger, "BiLSTMs over Co and CO, a bi. LSTM") if one[1] != "Phrase"] == [
        ("BiLSTMs", "Method"),
        ("CO", "Topic"),
    ]
