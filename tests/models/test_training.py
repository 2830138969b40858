from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import expit

from ideagraph_models import checkpoints
from ideagraph_models.errors import ModelError
from ideagraph_models.forecast.calibration import Record, calibrate, chances, expected_papers
from ideagraph_models.paper import training
from ideagraph_models.paper.networks import Dropout
from ideagraph_models.paper.snapshot import graph_links
from ideagraph_models.registry import make_model
from ideagraph_models.sets import pad
from ideagraph_models.storage import load_training
from ideagraph_models.text import ENCODER
from ideagraph_models.trials import make_trial
from tests.corpora import AREA_OF
from tests.models.slices import DEVICES, make_slice, planted_slice

PAST = planted_slice().cut(2013)
SETS = make_trial(planted_slice(), 2013, 2014).true


def fitted(name, settings, resources, preset=None, slice_=PAST):
    model = make_model(name, settings, resources, preset)
    model.fit(slice_, 0, 3)
    return model


@pytest.mark.parametrize(("name", "settings"), [("cp-gnn", {}), ("forecast", {"cutoffs": 1, "without": "solutions"})])
def test_a_training_that_was_stopped_ends_as_if_it_had_not_been(name, settings, resources, tmp_path, monkeypatch):
    settings, steps, step = settings | {"epochs": 4}, [], torch.optim.AdamW.step
    expected = fitted(name, settings, resources).scorer(PAST)(SETS)

    def counted(optimizer):
        steps.append(1)
        if len(steps) == 8:
            raise KeyboardInterrupt
        step(optimizer)

    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    monkeypatch.setattr(torch.optim.AdamW, "step", counted)
    kept = replace(resources, checkpoints=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        fitted(name, settings, kept)
    np.testing.assert_array_equal(fitted(name, settings, kept).scorer(PAST)(SETS), expected)
    resumed = len(steps) - 8
    fitted(name, settings, resources)
    assert len(steps) - 8 - resumed == resumed + 7


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", ["lp", "cp-pro", "cp-avg", "cp-gnn", "cp-enb"])
def test_the_papers_preset_tunes_its_encoder_end_to_end(name, resources, device):
    resources = replace(resources, device=device)
    # One model takes the first layer of BERT itself. The others take a smaller encoder's, to be quick.
    settings = {"epochs": 1, "depth": 1} | ({} if name == "cp-enb" else {"encoder": ENCODER})
    small = planted_slice().between(2008, 2010)
    model, untrained = fitted(name, settings, resources, "paper", small), make_model(name, settings, resources, "paper")
    assert np.isfinite(model.scorer(small)(SETS)).all()
    if name != "lp":
        ours, theirs = (
            network.encoder.model.embeddings.LayerNorm.weight for network in (model._network, untrained.network())
        )
        assert not torch.equal(ours, theirs)


def test_a_set_holds_for_lp_only_if_all_its_pairs_do(resources):
    scorer = fitted("lp", {"epochs": 2}, resources).scorer(PAST)
    assert scorer(pad([[0, 1, 2]]))[0] == pytest.approx(scorer(pad([[0, 1], [0, 2], [1, 2]])).min(), abs=1e-5)


def test_cp_enb_is_the_papers_first_equation(resources):
    network = fitted("cp-enb", {"epochs": 2}, resources)._network
    states, w = torch.randn(3, network.hidden), (network.w + network.w.T) / 2
    expected = (states @ network.b).mean() + sum(states[i] @ w @ states[j] for i, j in [(0, 1), (0, 2), (1, 2)]) / 3
    torch.testing.assert_close(network.scoring(np.array([[0, 1, 2, -1]]), 3, "cpu")(states)[0], expected)


def test_a_concept_without_papers_is_scored_from_its_name(resources):
    names = PAST.concepts["name"].to_pylist()
    new, areas = names.index("minimum Bayes risk decoding"), np.array([AREA_OF.get(name) for name in names])
    without = PAST.select(np.ones(PAST.papers.num_rows, bool), np.arange(len(names)) != new)
    scorer = fitted("cp-enb", {}, resources, slice_=without).scorer(without)
    near, far = (
        scorer(pad([[new, other] for other in without.eligible if areas[other] == AREA_OF[name]])).mean()
        for name in ("beam search", "graph cuts")
    )
    assert near > far + 1


def test_a_higher_threshold_thins_the_graph(resources):
    models = [make_model("cp-gnn", {"threshold": least}, resources) for least in (1, 3)]
    links = [graph_links(PAST, model.settings).nnz for model in models]
    assert links == [(PAST.co_occurrence(1) >= least).nnz for least in (1, 3)]
    assert links[1] < links[0]


def test_a_large_corpus_has_only_some_of_its_names_read(resources, monkeypatch):
    monkeypatch.setattr(training, "MOST_CONCEPTS", 1_000)
    monkeypatch.setattr(training, "RARE_POOL", 100)
    slice_ = make_slice([(2000 + at % 4, [f"a{at % 31}", f"b{at % 37}", f"rare {at}"]) for at in range(4_000)])
    teacher = make_model("cp-gnn", {"sample_over": 0, "papers": 50}, resources).teacher(slice_)
    names = [len(lesson.snapshot.names) for lesson in teacher.yearly_lessons(0)]
    assert 68 + 50 + 100 < min(names) <= max(names) <= 68 + 50 + 2 * 100


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    kept = Dropout(0.2)(torch.ones(9_999, 7))
    np.testing.assert_allclose((kept == 0).float().mean(0), 0.2, atol=0.02)
    assert kept.max() == 1.25


def test_a_jobs_prompts_go_with_its_checkpoints(resources, tmp_path):
    kept = replace(resources, cache=tmp_path / "cache", checkpoints=tmp_path / "job")
    fitted("cp-pro", {"epochs": 1, "years": 1}, kept)
    [lasting], [passing] = (list(folder.glob("*.sqlite")) for folder in (kept.cache, kept.checkpoints))
    assert passing.stat().st_size > 10 * lasting.stat().st_size


def test_calibration_keeps_its_promise_when_more_is_published():
    random = np.random.default_rng(0)
    scores = random.normal(size=2000)
    records = [Record(scores, random.random(2000) < expit(2 * scores - 1 + np.log(much)), much, 1) for much in (1, 2)]
    np.testing.assert_allclose(chances(calibrate(records), scores, 4), expit(2 * scores - 1 + np.log(4)), atol=0.04)
    assert calibrate([Record(scores, scores > 3, 1, 1)]) is None


def test_growth_is_carried_forward():
    slice_ = make_slice([(2000 + age, "a") for age in range(5) for _ in range(round(100 * 1.2**age))])
    assert 2 * 100 * 1.2**4 < expected_papers(slice_, 2) < 100 * (1.2**5 + 1.2**6)
    steady = make_slice([(2000 + at, ["a"]) for at, count in enumerate([1, 20, 100, 100, 100]) for _ in range(count)])
    assert expected_papers(steady, 3) == pytest.approx(300)


def test_a_forecast_promises_nothing_for_a_horizon_that_it_has_not_seen(resources):
    short = PAST.cut(2010)
    assert fitted("forecast", {"epochs": 1}, resources, slice_=short).probabilities(short, 3, np.zeros(1)) is None


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("forecast", {"without": "luck"}, "no part 'luck'"),
        ("lp", {"epochs": "many"}, "a value like 100"),
        ("jega", {"mutation": 2}, "from 0 to 1"),
        ("jega", {"text": "tea"}, "skip-gram or encoder or both"),
    ],
)
def test_a_wrong_setting_is_named(name, settings, message, resources):
    with pytest.raises(ModelError, match=message):
        make_model(name, settings, resources)


def test_a_model_that_the_first_release_saved_scores_as_it_did(resources):
    model, saved = load_training(Path(__file__).with_name("format_1"), None, resources)
    papers = [
        (2011, ["beam search", "parsing"]),
        (2012, ["parsing", "RANSAC", "graph cuts"]),
        (2013, ["graph cuts", "AdaBoost"]),
    ]
    scores = model.scorer(make_slice(papers, {"parsing": "Task"}))(pad([[0, 1], [0, 2, 3], [1, 2, 3, 4]]))
    assert (saved.model, saved.until) == ("cp-gnn", 2013)
    np.testing.assert_allclose(scores, [0.031967, 0.025294, 0.036825], atol=1e-4)
