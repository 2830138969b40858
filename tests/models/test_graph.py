import numpy as np
import pytest
import torch
from scipy import sparse

from ideagraph_models.graph import ConceptGraph, convolution
from ideagraph_models.neighbours import dgl, sample_neighbours
from tests.models.slices import DEVICES, planted_slice

WEIGHTS = sparse.random_array((300, 300), density=0.3, format="csr", dtype=np.float32, rng=0).power(4)
EVERY = np.arange(300)


@pytest.mark.parametrize("device", DEVICES)
def test_messages_and_their_gradients_are_dgls(device):
    edges = sparse.coo_array(WEIGHTS)
    graph = dgl.graph((edges.col, edges.row), num_nodes=300)
    states = torch.randn(300, 8, generator=torch.Generator().manual_seed(0), requires_grad=True)
    results = [
        ConceptGraph(WEIGHTS, device).spread(states.to(device)).cpu(),
        dgl.ops.u_mul_e_sum(graph, states, torch.from_numpy(edges.data)[:, None]),
    ]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(result.square().mean(), states) for result in results))


def test_the_convolution_is_kipf_and_wellings():
    links = planted_slice().links
    looped = links.toarray() + np.eye(links.shape[0])
    scale = looped.sum(axis=1) ** -0.5
    np.testing.assert_allclose(sum(convolution(links)).toarray(), scale[:, None] * looped * scale, atol=1e-6)


def test_a_sample_keeps_a_few_real_neighbours_and_each_rows_weight():
    senders = EVERY[::2]
    sample = sample_neighbours(WEIGHTS, EVERY, senders, 10)
    row, column = sample.nonzero()
    assert set(np.bincount(row)) == {10}
    assert np.isin(column, senders).all()
    assert (WEIGHTS[row, column] > 0).all()
    assert WEIGHTS[row, column].mean() > 2 * WEIGHTS.data.mean()
    np.testing.assert_allclose(sample.sum(axis=1), WEIGHTS.sum(axis=1), rtol=1e-5)


def test_a_concepts_sample_does_not_depend_on_the_others():
    senders, some = EVERY[100:], EVERY[70:]
    whole, part = (sample_neighbours(WEIGHTS, concepts, senders, 10) for concepts in (EVERY, some))
    np.testing.assert_allclose(part.toarray(), whole[some][:, some].toarray(), rtol=1e-6)


def test_a_sample_with_room_for_all_is_the_graph():
    np.testing.assert_allclose(sample_neighbours(WEIGHTS, EVERY, EVERY, 300).toarray(), WEIGHTS.toarray(), rtol=1e-5)
    assert sample_neighbours(WEIGHTS, EVERY, EVERY[:0], 300).nnz == 0
