"""The graphs, walks and estimators of the papers' models, against values worked by hand."""

import numpy as np
import pytest

from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.experiments.reproduce import gain
from rollcall_cli.papers.ideal_points import fit_ideal_points, yea_chances
from rollcall_cli.papers.walks import random_walks, walk_vectors


@pytest.mark.parametrize(
    ("p", "q", "expected"),
    # From 1, having come from 0: back to 0 (weight 1), to their common neighbour 2 (1), or out to 3 (2).
    [(1, 1, [1 / 4, 0, 1 / 4, 2 / 4]), (2, 0.5, [0.5 / 5.5, 0, 1 / 5.5, 4 / 5.5])],
)
def test_walks_step_by_weight_and_bias(p, q, expected):
    graph = np.array([[0, 1, 1, 0, 0], [1, 0, 1, 2, 0], [1, 1, 0, 0, 0], [0, 2, 0, 0, 0], [0, 0, 0, 0, 0]], float)
    random = np.random.default_rng(0)
    walks = np.vstack([random_walks(graph, p, q, random) for _ in range(30)])
    assert (graph[walks[:, :-1], walks[:, 1:]] > 0).all()
    following = walks[:, 2:][(walks[:, :-2] == 0) & (walks[:, 1:-1] == 1)]
    assert np.bincount(following) / len(following) == pytest.approx(expected, abs=0.03)


def test_walk_vectors_find_communities_that_only_the_weights_show():
    community = np.arange(40) // 20
    graph = np.where(community[:, None] == community, 20.0, 1.0) * (1 - np.eye(40))
    vectors = walk_vectors(graph, 8, 1, 1, seed=0)
    distance = np.linalg.norm(vectors[:, None] - vectors, axis=2) + 1e9 * np.eye(40)
    assert (community[distance.argmin(axis=1)] == community).all()


@pytest.mark.parametrize("dimensions", [1, 2])
def test_ideal_points_recover_simulated_positions(dimensions):
    random = np.random.default_rng(1)
    truth = random.normal(size=(80, dimensions))
    chances = yea_chances(truth, random.normal(scale=2, size=(400, dimensions + 1)))
    choices = np.where(random.random(chances.shape) < chances, YEA, NAY)
    choices[random.random(choices.shape) < 0.1] = NOT_VOTING
    choices[:, 0] = -1
    found, items = fit_ideal_points(choices, dimensions)
    assert not found[0].any()
    assert np.cov(found[1:].T, bias=True) == pytest.approx(np.eye(dimensions).squeeze(), abs=1e-6)
    assert np.abs(yea_chances(found, items) - chances)[:, 1:].mean() < 0.06
    rotated = found[1:] @ np.linalg.lstsq(found[1:], truth[1:])[0]
    assert min(np.corrcoef(rotated[:, axis], truth[1:, axis])[0, 1] for axis in range(dimensions)) > 0.98


def test_ideal_points_of_unanimous_votes_are_zero_and_their_chances_high():
    found, items = fit_ideal_points(np.full((3, 4), YEA), 2)
    assert not found.any() and (yea_chances(found, items) > 0.95).all()


def test_gain_has_a_t_interval_over_windows():
    # Gaps of 1, 2 and 3 points: a standard error of 1 / sqrt(3), and t(2) = 4.303.
    found = gain({"a": 0.81, "b": 0.72, "c": 0.63}, {"a": 0.8, "b": 0.7, "c": 0.6})
    assert found == pytest.approx({"mean": 0.02, "margin": 0.04303 / 3**0.5, "years_ahead": 3}, abs=1e-5)
    assert gain({"a": 0.8}, {"a": 0.7})["margin"] is None
