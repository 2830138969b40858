"""Two workers under torchrun, on the loopback interface. This file is also the script that each of them runs."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from ideagraph_models import workers
from ideagraph_models.errors import ModelError
from ideagraph_models.metrics import hits
from ideagraph_models.model import Resources
from ideagraph_models.registry import make_model
from ideagraph_models.trials import make_trial
from tests.models.slices import QUICK, planted_slice
from tests.torchrun import torchrun

PAST = planted_slice().cut(2015)
TRIAL = make_trial(planted_slice(), 2015, 2016)
SETTINGS = {
    "cp-gnn": QUICK["cp-gnn"],
    # Without dropout, and with batches that divide evenly, two workers take the very steps that one takes.
    "lp": {"epochs": 2, "years": 2, "batch": 8, "dropout": 0},
    "forecast": QUICK["forecast"] | {"without": "solutions"},
    "kgega": QUICK["kgega"],
    "tega": QUICK["tega"],
}


def scores(name, resources):
    model = make_model(name, SETTINGS[name], resources)
    model.fit(PAST, 0, 3)
    return model.judge(PAST)(TRIAL.sets)


def work(folder, cache):
    workers.join("cpu")
    found = {name: scores(name, Resources(cache=cache)).tolist() for name in SETTINGS}
    found["rows"] = workers.own_rows(5).tolist()
    try:
        workers.from_first(lambda: 1 / 0)
    except (ZeroDivisionError, ModelError) as error:
        found["error"] = type(error).__name__
    (folder / f"{workers.rank()}.json").write_text(json.dumps(found))


@pytest.fixture(scope="module")
def alone(resources):
    return {name: scores(name, resources) for name in ("lp", "kgega")}


@pytest.fixture(scope="module")
def results(resources, alone, tmp_path_factory):
    """`alone` has cached the names' vectors by now, so neither worker loads the encoder."""
    folder = tmp_path_factory.mktemp("workers")
    torchrun("tests.models.test_workers", folder, resources.cache)
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in range(2)]


def test_workers_end_with_one_model_that_finds_the_planted_areas(results, alone):
    first, second = results
    for name in SETTINGS:
        assert first[name] == second[name]
    for name in ("cp-gnn", "forecast"):
        assert hits(TRIAL.ranks(lambda _, name=name: np.array(first[name])), 30) > 76
    assert np.corrcoef(first["kgega"], alone["kgega"])[0, 1] > 0.95
    np.testing.assert_allclose(first["lp"], alone["lp"], atol=1e-3)

    assert (first["rows"], second["rows"]) == ([0, 2, 4], [1, 3, 0])
    assert (first["error"], second["error"]) == ("ZeroDivisionError", "ModelError")


if __name__ == "__main__":
    work(*map(Path, sys.argv[1:]))
