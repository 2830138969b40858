"""What every registered model must do."""

from dataclasses import asdict, replace

import numpy as np
import pytest

from ideagraph_models.metrics import hits
from ideagraph_models.proposing import propose
from ideagraph_models.registry import MODELS, make_model
from ideagraph_models.solutions.space import Space
from ideagraph_models.storage import Training, load_training, save_training
from ideagraph_models.trials import make_trial
from tests.corpora import AREA_OF
from tests.models.slices import CUDA, DEVICES, QUICK, planted_slice

WHOLE = planted_slice()
PAST = WHOLE.cut(2015)
TRIAL = make_trial(WHOLE, 2015, 2016)
PAIRS = np.concatenate(list(Space(PAST, None).every_pair()))


def fit(name, resources):
    model = make_model(name, QUICK[name], resources)
    model.fit(PAST, 0, 3)
    return model


def scores(model):
    return np.concatenate([model.scorer(PAST)(TRIAL.true), model.solver(PAST)(PAIRS)])


def in_one_area(sets):
    return np.array([len({AREA_OF[name] for name in PAST.names(row)}) == 1 for row in sets])


@pytest.fixture(scope="module", params=list(MODELS))
def fitted(request, resources):
    return request.param, fit(request.param, resources)


def assert_finds_the_planted_areas(name, model):
    # Prompts through a frozen encoder know these areas only from their names.
    least = 0.5 if name == "cp-pro" else 0.9
    assert in_one_area(PAIRS).mean() < 0.1
    assert in_one_area(PAIRS[np.argsort(-model.solver(PAST)(PAIRS))[:10]]).mean() >= least / 2
    if not model.only_solutions:
        # A fifth of the false sets stay within the area, and cannot be told from true ones.
        assert hits(TRIAL.ranks(model.judge(PAST)), 30) > 85 * least
        assert in_one_area(propose(PAST, model.scorer(PAST), 3, 20)[0]).mean() >= least


def test_it_finds_the_planted_areas(fitted):
    assert_finds_the_planted_areas(*fitted)


@CUDA
@pytest.mark.parametrize("name", MODELS)
def test_it_finds_them_on_a_gpu(name, resources):
    assert_finds_the_planted_areas(name, fit(name, replace(resources, device="cuda")))


@pytest.mark.parametrize("name", ["lp", "cp-gnn"])
def test_it_finds_them_in_a_sampled_graph_and_keeps_to_that_once_saved(name, resources, tmp_path):
    model = make_model(name, QUICK[name] | {"sample_over": 0, "senders": 30, "neighbours": 4, "papers": 20}, resources)
    model.fit(PAST, 0, 3)
    assert_finds_the_planted_areas(name, model)
    save_training(tmp_path, model, Training(name, 2015, 3, 0, asdict(model.settings)))
    np.testing.assert_array_equal(scores(load_training(tmp_path, None, resources)[0]), scores(model))


def test_a_score_depends_on_the_set_alone(fitted):
    scorer = fitted[1].scorer(PAST)
    shuffled = np.pad(TRIAL.true[:5, ::-1], [(0, 0), (0, 2)], constant_values=-1)
    np.testing.assert_allclose(scorer(shuffled), scorer(TRIAL.true)[:5], atol=1e-4)


def test_one_seed_gives_one_model(fitted, resources):
    np.testing.assert_array_equal(scores(fit(fitted[0], resources)), scores(fitted[1]))


@pytest.mark.parametrize("device", DEVICES)
def test_it_scores_the_same_after_saving(fitted, resources, tmp_path, device):
    name, model = fitted
    for until in (2000, 2015):
        save_training(tmp_path, model, Training(name, until, 3, 0, asdict(model.settings)))
    loaded, training = load_training(tmp_path, None, replace(resources, device=device))
    assert training.until == 2015
    assert {path.suffix for path in tmp_path.glob("*/*")} <= {".json", ".safetensors"}
    np.testing.assert_allclose(scores(loaded), scores(model), atol=1e-3)
