"""One roll call as a joint model of its members, which can be told positions and pins.

Each group is in one of STATES, from all against to all for. Given the states, members vote
independently. Every figure is read from the same draws of the states.

A member's chance of a yea rises with their group's state. So a nay can only move that state down, and
since every draw keeps its rank in each group, no draw gains a yea: that is the promise made of pins.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from rollcall_cli.data.known import POSITIONS
from rollcall_cli.forecaster import tally
from rollcall_cli.forecaster.history import QUADRANTS
from rollcall_cli.forecaster.precedents import from_arc
from rollcall_cli.forecaster.support import Analogues
from rollcall_cli.forecaster.tally import DRAWS, Rule, Tally

STATES = 48
SHARES = from_arc((np.arange(STATES) + 0.5) / STATES)
# By position, and last for none, the states that agree with it.
_ALLOWED = np.stack([SHARES > 0.5, SHARES < 0.5, np.abs(SHARES - 0.5) <= 0.25, np.ones(STATES, bool)])
_MISMATCH = 1e-4  # what is left of an analogue's weight for each position that it contradicts
_OWN_REASONS = 0.002  # the chance that a pin says nothing of anyone else
_WING_VARIANCE = 1.5  # in log odds
_FEWEST_FOR_TURNOUT = 0.1  # of the members must be pinned before their absences speak for the rest
_SMALL_PARTY = dict(zip(range(len(POSITIONS)), (0.93, 0.07, 0.5), strict=True))
_RANKS = (np.arange(DRAWS) + 0.5) / DRAWS


def _blur() -> np.ndarray:
    """Spread a state over its neighbours, and a little far and wide, without crossing to the other side."""
    gap, same_side = np.arange(STATES)[:, None] - np.arange(STATES), _ALLOWED[0][:, None] == _ALLOWED[0]
    near, far = (np.exp(-0.5 * (gap / width) ** 2) * same_side for width in (0.6, 7))
    return 0.99 * near / near.sum(axis=1, keepdims=True) + 0.01 * far / far.sum(axis=1, keepdims=True)


_BLUR = _blur()


@dataclass(frozen=True)
class Given:
    """What is known of one roll call. The arrays of members cover those seated."""

    positions: np.ndarray  # by party: index into POSITIONS, or -1
    pins: np.ndarray  # the chance of a yea, or NaN
    absent: np.ndarray
    public: bool = False


@dataclass(frozen=True)
class Count:
    probabilities: np.ndarray  # by member and class
    tally: Tally
    # By member, the chance of a yea if they vote, supposing that most of their group is against, and for.
    if_group: np.ndarray
    group_for: np.ndarray  # by member, the chance that most of their group is for
    quadrant: int  # the likelier way of each of the first two groups


@dataclass(frozen=True)
class _Group:
    """A group before any pins."""

    members: np.ndarray
    prior: np.ndarray  # by state
    yea: np.ndarray  # by state and member
    ranks: np.ndarray  # by draw, between 0 and 1. They carry how the groups move together.


@dataclass(frozen=True)
class JointModel:
    """Arrays of members cover those seated."""

    analogues: Analogues
    shifts: np.ndarray  # by quadrant and member, toward a yea in log odds
    absence: np.ndarray  # by equally likely level and member, the chance of not voting
    group: np.ndarray
    party: np.ndarray
    leaders: np.ndarray  # by group, the party whose position is the group's
    wings: Callable[[int], np.ndarray | None]  # by group; see `Wings.of`
    rule: Rule
    _groups: dict[bytes, dict[int, _Group]] = field(default_factory=dict, init=False)

    def count(self, given: Given | None = None) -> Count:
        size = len(self.group)
        given = given or Given(np.full(self.party.max() + 1, -1), np.full(size, np.nan), np.zeros(size, bool))
        pinned = ~np.isnan(given.pins)
        strength = np.where(pinned & (not given.public), np.abs(2 * given.pins - 1), 0)
        fixed = np.where(pinned, given.pins, self._small_parties(given.positions))
        free = np.isnan(fixed)

        absence, level = self._absence(given, pinned)
        voting = ~tally.happens(absence, level, slice(None), size, 0)
        present = 1 - np.bincount(level, minlength=len(absence)) @ absence / DRAWS
        yea, if_group, group_for = np.empty((DRAWS, size), bool), np.empty((2, size)), np.empty(size)
        for index, group in self._before_pins(given.positions).items():
            at = group.members
            state = _draw(group.prior, _log_likelihood(group.yea, fixed[at], strength[at]), group.ranks)
            often = np.bincount(state, minlength=STATES) / DRAWS
            chances = np.where(free[at], group.yea, fixed[at])
            yea[:, at] = tally.happens(chances, state, at, size, 1)
            if strength[at].any() and free[at].any() and (wings := self.wings(index)) is not None:
                lean = _lean(wings, often @ group.yea, fixed[at], strength[at])
                cells = np.ix_(often > 0, free[at])
                chances[cells] = _shared_out(chances[cells], lean[free[at]], present[at][free[at]])
            sides = often * _ALLOWED[[1, 0]]
            if_group[:, at] = sides @ chances / np.maximum(sides.sum(axis=1, keepdims=True), 1e-12)
            group_for[at] = sides[1].sum()
        stance = np.where(free, (1 - group_for) * if_group[0] + group_for * if_group[1], fixed).clip(0, 1)
        probabilities = np.column_stack([present * stance, present * (1 - stance), 1 - present])
        quadrant = sum(step * bool((group_for[self.group == index] > 0.5).any()) for index, step in enumerate((2, 1)))
        return Count(probabilities, tally.count(yea, voting, self.rule), if_group, group_for, quadrant)

    def _small_parties(self, positions: np.ndarray) -> np.ndarray:
        """A party with no line of its own has no state to restrict, so its position sets its members' chances."""
        chances = np.full(len(self.party), np.nan)
        for party in np.flatnonzero(positions >= 0):
            marks = (self.party == party) & (self.leaders[self.group] != party)
            chance = _SMALL_PARTY[positions[party]]
            chances[marks] = round(2 * chance) / 2 if marks.sum() <= 2 else chance
        return chances

    def _absence(self, given: Given, pinned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the chances of not voting, and each draw's level."""
        evidence, listed = np.zeros(len(self.absence)), pinned | given.absent
        if given.absent.any() and not given.public and listed.mean() >= _FEWEST_FOR_TURNOUT:
            evidence = _log_likelihood(self.absence, given.absent.astype(float), listed.astype(float))
        level = _draw(np.ones(len(evidence)), evidence, np.random.default_rng(2).permutation(_RANKS))
        return np.where(listed, given.absent, self.absence), level

    def _before_pins(self, positions: np.ndarray) -> dict[int, _Group]:
        stated = np.where(self.leaders >= 0, positions[self.leaders], -1)
        if (key := stated.tobytes()) not in self._groups:
            self._groups[key] = self._restricted(_ALLOWED[stated])
        return self._groups[key]

    def _restricted(self, allowed: np.ndarray) -> dict[int, _Group]:
        ways, random = self.analogues, np.random.default_rng(3)
        states = np.minimum((ways.arcs * STATES).astype(int), STATES - 1)
        weights = ways.weights * _MISMATCH ** (~allowed[np.arange(len(allowed)), states]).sum(axis=1)
        drawn, groups = ways.arcs[_draw(weights, np.zeros(1), _RANKS)], {}
        for index in np.unique(self.group).tolist():
            members = np.flatnonzero(self.group == index)
            mass = np.bincount(ways.quadrant * STATES + states[:, index], weights, QUADRANTS * STATES)
            mass = mass.reshape(QUADRANTS, STATES) @ _BLUR + 1e-9 * mass.sum()
            shifts = (mass / mass.sum(axis=0)).T @ self.shifts[:, members]
            yea = np.sort(levelled(shifts, SHARES, np.ones(len(members))), axis=0)
            ranks = np.empty(DRAWS)
            ranks[np.argsort(drawn[:, index] + random.normal(0, 0.6 / STATES, DRAWS))] = _RANKS
            groups[index] = _Group(members, mass.sum(axis=0) * allowed[index], yea, ranks)
        return groups


def levelled(odds: np.ndarray, means: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each row's chances, once its log odds have been moved together to average its entry of `means`."""
    weights, target = weights / weights.sum(), special.logit(means)
    ratios = np.exp((odds - (odds @ weights)[:, None]).clip(-25, 25))
    level = target.copy()
    for _ in range(30):  # Newton's method, on the log odds of the mean
        chances = ratios * np.exp(level)[:, None]
        chances /= 1 + chances
        reached = (chances @ weights).clip(1e-12, 1 - 1e-12)
        gap = target - special.logit(reached)
        if np.abs(gap).max() < 1e-7:
            break
        level += np.clip(gap * reached * (1 - reached) / ((chances * (1 - chances)) @ weights + 1e-15), -2, 2)
    return chances


def _draw(prior: np.ndarray, log_likelihood: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the state at each rank of the posterior."""
    with np.errstate(divide="ignore"):
        cumulative = np.cumsum(special.softmax(np.log(prior) + log_likelihood))
    return np.searchsorted(cumulative / cumulative[-1], ranks)


def _log_likelihood(chances: np.ndarray, pins: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Score each state by the pins. A soft pin counts as part of a firm one."""
    told = strength > 0
    agreeing = np.where(pins[told] > 0.5, chances[:, told], 1 - chances[:, told])
    return np.log(agreeing + _OWN_REASONS) @ strength[told]


def _lean(wings: np.ndarray, expected: np.ndarray, pins: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Return how far the pins' surprises move each member in log odds: a Newton step to the posterior's mode."""
    told = strength > 0
    covariance, expected = _WING_VARIANCE * wings.T @ wings[:, told], expected[told]
    surprise = strength[told] * ((pins[told] > 0.5) - expected)
    curvature = strength[told] * (expected * (1 - expected) + 0.2 * surprise**2)
    return covariance @ np.linalg.solve(np.eye(told.sum()) + curvature[:, None] * covariance[told], surprise)


def _shared_out(chances: np.ndarray, lean: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Change who casts each state's yeas, and not how many there are."""
    chances, present = chances.clip(1e-9, 1 - 1e-9), present + 1e-12
    return levelled(special.logit(chances) + lean, chances @ present / present.sum(), present)
