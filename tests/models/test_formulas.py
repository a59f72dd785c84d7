"""Each formula against values worked out by hand, and a few properties."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.cuts import cut_order
from rollcall_cli.papers.neural import layers
from rollcall_cli.papers.neural.triplets import Triplets

Y, N, A, OUT = 0, 1, 2, -1
CPU = torch.device("cpu")
CHOICES = arrays(np.int8, (6, 7), elements=st.integers(-1, 2)).filter(lambda c: (c >= 0).any(axis=1).all())


@pytest.mark.parametrize("dense_above", [0, 1])
@pytest.mark.parametrize(("heavy", "loops"), [(False, [1, 1, 1]), (True, [0.2, 0.3, 0.1])])
def test_both_forms_of_the_gcn_follow_the_formula(monkeypatch, dense_above, heavy, loops):
    monkeypatch.setattr(layers, "_DENSE_ABOVE", dense_above)
    edges = Edges(np.array([0, 1, 1, 2]), np.array([1, 0, 2, 1]), np.array([0.2, 0.2, 0.1, 0.1]))
    graph, network = layers.Graph(edges, 3, heavy_self_loops=heavy, device=CPU), layers.GCN(4)
    adjacency = torch.tensor([[0, 0.2, 0], [0.2, 0, 0.1], [0, 0.1, 0]]) + torch.diag(torch.tensor(loops))
    scale = adjacency.sum(dim=1) ** -0.5
    normal, features = scale[:, None] * adjacency * scale, torch.arange(12.0).reshape(3, 4)
    first, second = (layer.lin.weight.T for layer in network.dense)
    assert graph.dense == (dense_above == 0)
    assert torch.allclose(network(features, graph), normal @ torch.selu(normal @ features @ first) @ second, atol=1e-4)


@given(CHOICES)
def test_a_triplets_positive_comes_earlier_in_yea_not_voting_nay(choices):
    triplets = Triplets(choices, weighted=True, device=CPU)
    drawn = triplets.draw(20, np.random.default_rng(0)).numpy()
    for row, weight in enumerate(triplets.weight):
        assert (weight > 0) == (len(set(choices[row]) - {OUT}) > 1)
        if weight > 0:
            assert set(zip(*choices[row][drawn[row]].tolist(), strict=True)) <= {(Y, A), (Y, N), (A, N)}


def test_triplet_loss():
    triplets = Triplets(np.array([[Y, N]]), weighted=False, device=CPU)
    drawn, row = triplets.draw(3, np.random.default_rng(0)), torch.tensor([0])
    assert triplets.loss(torch.tensor([[0.3, 0.1]]), drawn, row, 0.5).item() == pytest.approx(0.3)
    assert triplets.loss(torch.tensor([[0.9, 0.1]]), drawn, row, 0.5).item() == 0


def test_cutting_the_order():
    preference, seated = np.array([[0.1, 0.9, 5, 0.5, 0.5, -1]]), np.array([[1, 1, 0, 1, 1, 1]], bool)
    shares = np.array([[0.4, 0.2, 0.4]])
    assert cut_order(preference, seated, shares, "three-way").tolist() == [[A, Y, OUT, Y, A, N]]
    assert cut_order(preference, seated, shares, "two-way").tolist() == [[N, Y, OUT, Y, Y, N]]
