"""The joint model of one vote, on made-up chambers of two parties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.forecaster.joint import Given, JointModel
from rollcall_cli.forecaster.precedents import to_arc
from rollcall_cli.forecaster.support import Analogues
from rollcall_cli.forecaster.tally import Rule

SEATS = 20
PARTY = np.repeat([0, 1], [11, 9])
NOBODY = np.zeros(SEATS, bool)
MAJORITY = Rule("1/2", "voting", NOBODY, ~NOBODY)


def joint(shares, shifts=0.0, absence=1e-9, wings=None):
    """`shares` lists equally likely ways for the vote to go, as each party's share of yeas."""
    shares = np.array(shares)
    ways = Analogues(to_arc(shares), np.ones(len(shares)), 2 * (shares[:, 0] > 0.5) + (shares[:, 1] > 0.5))
    return JointModel(
        ways,
        np.zeros((4, SEATS)) + shifts,
        np.zeros((3, SEATS)) + absence,
        PARTY,
        PARTY,
        np.arange(2),
        lambda party: None if wings is None else wings[:, party == PARTY],
        MAJORITY,
    )


def told(pins=(), positions=(-1, -1), public=False):
    chances = np.array([dict(pins).get(seat, np.nan) for seat in range(SEATS)], float)
    return Given(np.array(positions), chances, NOBODY, public)


def yeas(count):
    return np.bincount(PARTY, count.probabilities[:, 0])


def test_a_party_that_swings_as_one_gives_a_two_humped_tally():
    count = joint([[1, 0], [1, 1]]).count()
    assert count.tally.distribution[[11, 20]] == pytest.approx([0.5, 0.5], abs=0.03)
    assert yeas(count) == pytest.approx([11, 4.5], abs=0.05)


def test_a_position_settles_which_hump():
    count = joint([[1, 0], [1, 1]]).count(told(positions=(-1, 1)))
    assert (count.tally.low, count.tally.high) == (11, 11)


def test_a_pin_moves_members_of_the_same_wing():
    wings = np.where(np.arange(SEATS) % 2, -1.0, 1.0)[None]
    chances = joint([[0.6, 0]], wings=wings).count(told({0: 0})).probabilities[:, 0]
    assert chances[2:11:2].max() < 0.5 and chances[1:11:2].min() > 0.6


def test_the_vice_presidents_party_wins_a_tie():
    tied = told({seat: seat < 10 for seat in range(SEATS)})
    rules = (replace(MAJORITY, tie_breakers=side) for side in (PARTY == 0, PARTY == 1, NOBODY))
    assert [replace(joint([[0.6, 0.4]]), rule=rule).count(tied).tally.p_pass for rule in rules] == [1, 0, 0]


@st.composite
def votes(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    absence = random.random((3, SEATS)) * 0.1 + 1e-3
    shifts, wings = random.normal(0, 2, (4, SEATS)), random.normal(0, 0.5, (3, SEATS))
    return joint(random.beta(0.4, 0.4, (6, 2)), shifts, absence, wings)


PINS = st.dictionaries(st.integers(0, SEATS - 1), st.sampled_from([0, 0.2, 0.5, 0.8, 1]), max_size=8)
POSITIONS = st.tuples(st.integers(-1, 2), st.integers(-1, 2))


@given(votes(), PINS, POSITIONS, st.booleans(), st.integers(0, SEATS - 1))
def test_a_nay_holds_and_never_helps_the_motion(vote, pins, positions, public, seat):
    """Against a yea from the same member, and against not knowing."""
    silent = {other: pin for other, pin in pins.items() if other != seat}
    nay, unknown, yea = (vote.count(told(silent | pin, positions, public)) for pin in ({seat: 0}, {}, {seat: 1}))
    assert (nay.probabilities[seat, 1], yea.probabilities[seat, 0]) == pytest.approx((1, 1))
    assert (yeas(nay) <= yeas(unknown) + 1e-4).all() and (yeas(unknown) <= yeas(yea) + 1e-4).all()
    assert nay.tally.p_pass <= yea.tally.p_pass
    # Pinning a nay also says that the member will turn up, which can only add to the nays.
    assert nay.tally.p_pass <= unknown.tally.p_pass


@given(votes(), PINS, POSITIONS)
def test_public_pins_move_nobody_else(vote, pins, positions):
    silent = [seat for seat in range(SEATS) if seat not in pins]
    before, after = (vote.count(told(given, positions, public=True)) for given in ({}, pins))
    assert after.probabilities[silent] == pytest.approx(before.probabilities[silent])


@given(votes(), PINS, POSITIONS)
def test_the_tally_and_the_members_chances_agree(vote, pins, positions):
    count = vote.count(told(pins, positions))
    assert count.probabilities.sum(axis=1) == pytest.approx(1)
    assert count.tally.distribution @ np.arange(SEATS + 1) == pytest.approx(yeas(count).sum(), abs=0.15)
