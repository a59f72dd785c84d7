"""The graphs against values worked out by hand."""

import datetime as dt
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rollcall_cli.data.view import positions
from rollcall_cli.graphs.cooccurrence import shared_keywords
from rollcall_cli.graphs.cosponsorship import cosponsorship
from rollcall_cli.graphs.influence import agreement, agreement_counts, beyond_party, influence, relative_weights
from rollcall_cli.graphs.similarity import nearest

Y, N, A, OUT = 0, 1, 2, -1
CHOICES = arrays(np.int8, (6, 7), elements=st.integers(-1, 2)).filter(lambda c: (c >= 0).any(axis=1).all())


def test_influence():
    choices = np.array([[Y, Y, Y], [Y, Y, Y], [N, N, N], [A, A, OUT], [Y, N, OUT], [Y, OUT, OUT]])
    score = agreement(*agreement_counts(choices))
    # The first two agree on 4 of 5, a shared absence included; the third agrees only three times.
    assert score.tolist() == [[0, 80, 0], [80, 0, 0], [0, 0, 0]]
    assert [influence(score, n, k)[0, 1] for n, k in ((60, 3), (70, 2), (80, 3))] == [8000, 100, 0]
    same, shared = agreement_counts(choices, positions_only=True)
    assert (same[0, 1], shared[0, 1]) == (3, 4)


@given(CHOICES)
def test_agreement_is_symmetric_and_ignores_the_order_of_roll_calls(choices):
    score = agreement(*agreement_counts(choices))
    assert (score == score.T).all() and score.min() >= 0 and score.max() <= 100
    assert (score == agreement(*agreement_counts(choices[::-1]))).all()


def test_bills_attach_to_training_bills_of_other_measures():
    vectors = np.array([[1, 0], [3, 4], [-1, 0], [1, 0], [2, 0], [0, 0]], float)
    edges = nearest(vectors, np.array([3, 4, 5]), np.arange(3), 2, measure=np.array([0, 1, 2, 0, 4, 5]))
    assert list(zip(edges.source, edges.target, strict=True)) == [(3, 1), (4, 0), (4, 1)]
    assert edges.weight == pytest.approx([0.6, 1, 0.6])


def test_cosponsor_graph_counts_bills_signed_together_before_the_test_period():
    before, first_test_day = dt.date(2020, 12, 31), dt.date(2021, 1, 1)
    signed = [("b1", m, before) for m in "abc"] + [("b2", m, before) for m in "ab"] + [("b2", "d", first_test_day)]
    members = pl.DataFrame({"member_id": list("abcd")})
    view = SimpleNamespace(
        signatures=pl.DataFrame(signed, ["bill_id", "member_id", "date"], orient="row"),
        period=SimpleNamespace(test_start=first_test_day),
        members=members,
        columns=lambda ids: positions(ids, members["member_id"]),
    )
    assert cosponsorship(view).tolist() == [[0, 2, 1, 0], [2, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]]


def test_keyword_graph_leads_to_training_bills_on_other_measures():
    keywords = [["tax", "farm"], ["tax", "farm", "coal"], ["tax"], ["coal", "farm"], ["coal"]]
    edges = shared_keywords(keywords, np.arange(5), np.arange(3), measure=np.array([0, 1, 0, 2, 3]))
    found = dict(zip(zip(edges.source, edges.target, strict=True), edges.weight, strict=True))
    assert found == {(0, 1): 2, (1, 0): 2, (1, 2): 1, (2, 1): 1, (3, 0): 1, (3, 1): 2, (4, 1): 1}


def test_agreement_beyond_party_is_among_those_who_break_ranks_together():
    # Members 0 and 1 leave their party together, and member 2 on other days. All six agree most of the time.
    choices = np.zeros((40, 6), np.int8)
    choices[:8, :2], choices[8:16, 2] = 1, 1
    beyond = beyond_party(choices, np.zeros_like(choices))
    assert beyond[0, 1] > 0.7 and beyond[0, 2] < 0 and beyond[0, 3] < 0
    # Member 0's heaviest edge is 16 and member 2's is 1, so theirs is sqrt(1 / sqrt(16 x 1)).
    assert relative_weights(np.array([[0, 16, 1], [16, 0, 0], [1, 0, 0.0]]))[0].tolist() == [0, 1, 0.5]
