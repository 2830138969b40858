"""The short cuts that large corpora take give what the plain ways do."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from ideagraph_models import products, trials
from ideagraph_models.forecast import candidates
from ideagraph_models.products import Pairs, crossed
from ideagraph_models.proposing import Search
from ideagraph_models.registry import make_model
from ideagraph_models.sets import PAD, contained
from tests.corpora import AREA_OF
from tests.models.slices import QUICK, make_slice, planted_slice


def skewed(rows, columns, seed=0):
    """The first columns are hubs."""
    random = np.random.default_rng(seed)
    return (random.random((rows, columns)) < 0.7 / np.arange(1, columns + 1) ** 0.8).astype(np.float32)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(products, "CELLS", 500)
    monkeypatch.setattr(products, "_CACHED", 700)


def test_products_are_those_of_dense_matrices(small_blocks):
    left, right = (skewed(150, 300, seed) * np.arange(1, 151, dtype=np.float32)[:, None] for seed in (0, 1))
    left[3] = right[4] = 0
    given = sparse.csr_array(left), sparse.csr_array(right)
    first, second = np.random.default_rng(0).integers(150, size=(2, 2_000))
    np.testing.assert_allclose(crossed(*given), left @ right.T)
    np.testing.assert_allclose(Pairs(first, second).products(*given), (left @ right.T)[first, second])


def test_sets_of_hubs_and_of_rare_concepts_are_found_in_papers():
    papers, random = skewed(4_000, 100), np.random.default_rng(0)
    sets = np.concatenate([random.integers(12, size=(2_000, 6)), random.integers(100, size=(500, 6))])
    sets[:, 1:][random.random((len(sets), 5)) < 0.3] = PAD
    padded = np.pad(papers, [(0, 0), (0, 1)], constant_values=1) > 0
    expected = padded[:, sets].all(axis=2).any(axis=0)
    assert 0.1 < expected.mean() < 0.95
    np.testing.assert_array_equal(contained(sets, sparse.csr_array(papers)), expected)


@pytest.mark.parametrize("size", [2, 3])
def test_nominees_do_not_depend_on_the_blocks(size, request):
    slice_ = make_slice(
        [(2000 + at % 7, np.flatnonzero(row).astype(str).tolist()) for at, row in enumerate(skewed(400, 90))]
    )
    whole = Search(slice_, None, 300).nominees(size)
    request.getfixturevalue("small_blocks")
    assert len(whole) > 50
    assert set(map(tuple, Search(slice_, None, 300).nominees(size))) == set(map(tuple, whole))


def test_forecast_learns_from_a_sample_of_a_large_corpus(resources, monkeypatch):
    past = planted_slice().cut(2015)
    monkeypatch.setattr(trials, "MAX_BUSY", len(past.eligible) // 2)
    monkeypatch.setattr(trials, "_OTHERS", len(past.eligible) // 4)
    monkeypatch.setattr(candidates, "_MOST_PAPERS", 15)
    assert set(past.busiest(trials.MAX_BUSY)) < set(trials.working_concepts(past)) < set(past.eligible)
    model = make_model("forecast", QUICK["forecast"], resources)
    model.fit(past, 0, 3)
    pairs = np.array([(one, other) for one in past.eligible for other in past.eligible if one < other])
    scores = model.scorer(past)(pairs)
    assert (
        np.mean([len({AREA_OF[name] for name in past.names(pair)}) == 1 for pair in pairs[np.argsort(-scores)[:20]]])
        > 0.9
    )

    model.resources = replace(resources, cache=None)
    np.testing.assert_allclose(model.scorer(replace(past))(pairs), scores, atol=1e-3)
