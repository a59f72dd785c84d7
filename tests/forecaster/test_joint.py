"""The joint model of one vote, on made-up chambers of two parties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.data.known import LEAN_NAY, LEAN_YEA, Lean
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.joint import JointModel, KnownArrays
from rollcall_cli.forecaster.precedents import to_arc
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
        lambda marked: np.zeros((SEATS, marked.sum())) if wings is None else wings.T @ wings[:, marked],
        MAJORITY,
    )


def told(pins=(), positions=(-1, -1), pins_are="inferred", seats=SEATS):
    listed = [dict(pins).get(seat, np.nan) for seat in range(seats)]
    leaning = np.array([isinstance(pin, Lean) for pin in listed])
    return KnownArrays(np.array(positions), np.array(listed, float), leaning, np.zeros(seats, bool), pins_are)


def if_voting(count):
    return count.probabilities[:, 0] / count.probabilities[:, :2].sum(axis=1)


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
    return replace(joint(random.beta(0.4, 0.4, (6, 2)), shifts, absence, wings), absence_if_close=0.5)


PINS = st.dictionaries(st.integers(0, SEATS - 1), st.sampled_from([0, LEAN_NAY, 0.3, 0.5, LEAN_YEA, 1]), max_size=8)
POSITIONS = st.tuples(st.integers(-1, 2), st.integers(-1, 2))


KINDS = st.sampled_from(["inferred", "fair", "public"])
SEAT = st.integers(0, SEATS - 1)


@given(votes(), PINS, POSITIONS, KINDS)
def test_firm_pins_and_stated_chances_hold_exactly(vote, pins, positions, kind):
    chances = if_voting(vote.count(told(pins, positions, kind)))
    assert all(chances[seat] == pytest.approx(pin) for seat, pin in pins.items() if not isinstance(pin, Lean))


@given(votes(), POSITIONS, KINDS, SEAT)
def test_a_lean_moves_its_member_only_toward_that_side(vote, positions, kind, seat):
    nay, unknown, yea = (
        if_voting(vote.count(told(pin, positions, kind)))[seat] for pin in ({seat: LEAN_NAY}, {}, {seat: LEAN_YEA})
    )
    assert nay <= unknown + 1e-9 and unknown <= yea + 1e-9 and nay < yea


@given(votes(), st.dictionaries(SEAT, st.sampled_from([0, LEAN_NAY]), max_size=12), POSITIONS, KINDS)
def test_a_list_of_opponents_never_helps_the_motion(vote, pins, positions, kind):
    before, after = (vote.count(told(listed, positions, kind)) for listed in ({}, pins))
    assert after.tally.p_pass <= before.tally.p_pass
    assert (after.group_for <= before.group_for + 1e-9).all()
    assert len(pins) > 2 or yeas(after).sum() <= yeas(before).sum() + 0.1


@given(votes(), st.dictionaries(SEAT, st.just(1), max_size=12), POSITIONS, KINDS)
def test_a_list_of_supporters_never_hurts_it(vote, pins, positions, kind):
    before, after = (vote.count(told(listed, positions, kind)) for listed in ({}, pins))
    assert after.tally.p_pass >= before.tally.p_pass and (after.group_for >= before.group_for - 1e-9).all()


@given(votes(), PINS, POSITIONS, st.sampled_from(["fair", "public"]), SEAT)
def test_where_the_kind_of_list_is_stated_each_further_nay_hurts(vote, pins, positions, kind, seat):
    silent = {other: pin for other, pin in pins.items() if other != seat}
    nay, unknown, yea = (vote.count(told(silent | pin, positions, kind)) for pin in ({seat: 0}, {}, {seat: 1}))
    assert nay.tally.p_pass <= unknown.tally.p_pass <= yea.tally.p_pass


@given(votes(), PINS, POSITIONS)
def test_public_pins_move_nobody_else(vote, pins, positions):
    silent = [seat for seat in range(SEATS) if seat not in pins]
    before, after = (vote.count(told(given, positions, "public")) for given in ({}, pins))
    assert if_voting(after)[silent] == pytest.approx(if_voting(before)[silent])


@pytest.fixture
def house():
    """240 members who are 97% for in nine ways of ten, and against in the tenth; and 195 who are against."""
    party, shares = np.repeat([0, 1], [240, 195]), np.array([[0.97, 0.01]] * 9 + [[0.05, 0.01]])
    ways = Analogues(to_arc(shares), np.ones(10), 2 * (shares[:, 0] > 0.5))
    # The first twenty are the likeliest rebels.
    shifts, everyone = np.tile(np.where(np.arange(435) < 20, -3.0, 0), (4, 1)), np.ones(435, bool)
    rule, absence = Rule("1/2", "voting", ~everyone, everyone), np.full((3, 435), 0.04)
    return JointModel(ways, shifts, absence, party, party, np.arange(2), lambda m: np.zeros((435, m.sum())), rule, 0.25)


def test_six_rebels_do_not_turn_their_party_unless_they_are_called_a_fair_sample(house):
    inferred, fair = (
        house.count(told(dict.fromkeys(range(6), 0), pins_are=k, seats=435)) for k in ("inferred", "fair")
    )
    assert inferred.group_for[0] > 0.6 and fair.group_for[0] < 0.05 and inferred.fair < 0.1


def test_eighty_names_in_the_expected_proportions_are_read_as_a_fair_sample(house):
    assert house.count(told(dict.fromkeys(range(0, 435, 5), 0), seats=435)).group_for[0] < 0.05
    count = house.count(told({seat: float(0 < seat < 240) for seat in range(0, 435, 5)}, seats=435))
    assert count.group_for[0] > 0.99 and count.fair > 0.5


@pytest.mark.parametrize("names", [1, 3, 6, 20])
@pytest.mark.parametrize("pin", [0, 1])
def test_names_from_one_wing_do_not_hand_the_bill_to_the_other_party(house, names, pin):
    """It is the minority's bill in seven ways of ten. Its first twenty members stray from its line either way."""
    shares = np.array([[0.03, 0.96]] * 7 + [[0.96, 0.03]] * 3)
    ways = Analogues(to_arc(shares), np.ones(10), 2 * (shares[:, 0] > 0.5) + (shares[:, 1] > 0.5))
    shifts = np.zeros((4, 435))
    shifts[1, 240:260], shifts[2, 240:260] = -1, 3
    vote = replace(house, analogues=ways, shifts=shifts)
    count = vote.count(told(dict.fromkeys(range(240, 240 + names), pin), seats=435))
    assert count.group_for[0] < 0.35 if pin else count.group_for[0] > 0.25


def test_turnout_rises_on_a_close_vote_and_can_be_full(house):
    close = told(dict.fromkeys(range(20), 0), positions=(0, 1), pins_are="public", seats=435)
    lopsided = replace(close, positions=np.array([1, 1]))
    assert [house.count(g).probabilities[100, 2] for g in (close, lopsided)] == pytest.approx([0.01, 0.04], abs=0.004)
    full = house.count(replace(close, full_turnout=True))
    assert full.tally.needed == 218 and not full.probabilities[:, 2].any()
    assert house.count(close).tally.needed == 216  # 4 of the 415 who are not listed stay away.


@given(votes(), PINS, POSITIONS)
def test_the_tally_and_the_members_chances_agree(vote, pins, positions):
    count = vote.count(told(pins, positions))
    assert count.probabilities.sum(axis=1) == pytest.approx(1)
    assert count.tally.distribution @ np.arange(SEATS + 1) == pytest.approx(yeas(count).sum(), abs=0.15)
