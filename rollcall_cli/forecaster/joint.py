"""One roll call as a joint model of its members, which can be told positions and pins.

Each group is in one of STATES, from all against to all for. Given the states, members vote independently.
Every figure is read from the same draws of the states.

A member's chance of a yea rises with their group's state, and every draw keeps its rank in each group. So if
pins move no state up, no draw gains a yea. The promises made of pins rest on that.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import special

from rollcall_cli.data.known import POSITIONS, KnownMatrices
from rollcall_cli.forecaster import lists, tally
from rollcall_cli.forecaster.abstention import chances_of_abstaining
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.history import QUADRANTS
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.states import (
    ALLOWED,
    BLUR,
    MOSTLY_FOR,
    NEAR,
    SHARES,
    STATES,
    at_ranks,
    levelled,
    state_of,
    updated,
)
from rollcall_cli.forecaster.tally import DRAWS, Rule, Tally
from rollcall_cli.options import PinsAre

_MISMATCH = 1e-4  # What is left of an analogue's weight for each position that it contradicts.
_RANKS = (np.arange(DRAWS) + 0.5) / DRAWS
_SHUFFLED_RANKS = np.random.default_rng(2).permutation(_RANKS)


@dataclass(frozen=True)
class KnownArrays:
    """What is known of one roll call. The arrays of members cover those seated."""

    positions: np.ndarray  # By party: an index into POSITIONS, or -1.
    pins: np.ndarray  # The chance of a yea, or NaN.
    leaning: np.ndarray  # Marks the pins that are leans, of which only the side counts.
    absent: np.ndarray
    pins_are: PinsAre = "inferred"
    full_turnout: bool = False

    @classmethod
    def of(cls, known: KnownMatrices, index: int, seated: np.ndarray) -> "KnownArrays":
        pins, leaning, absent = (marks[index, seated] for marks in (known.pins, known.leaning, known.absent))
        return cls(known.positions[index], pins, leaning, absent, known.pins_are)

    @classmethod
    def nothing(cls, parties: int, members: int) -> "KnownArrays":
        return cls(np.full(parties, -1), np.full(members, np.nan), np.zeros(members, bool), np.zeros(members, bool))


@dataclass(frozen=True)
class Count:
    probabilities: np.ndarray  # By member and class.
    tally: Tally
    # By member, the chance of a yea if they vote, supposing that most of their group is against, and for.
    if_group: np.ndarray
    group_for: np.ndarray  # By member, the chance that most of their group is for.
    quadrant: int  # The likelier way of each of the first two groups.
    fair: float  # The chance that the pins are a fair sample.
    abstaining: np.ndarray | None = None  # By member, the part of not voting that is abstention, if it is forecast.


@dataclass(frozen=True)
class _Group:
    """A group before any pins."""

    index: int
    members: np.ndarray
    prior: np.ndarray  # The chance of each state.
    yea: np.ndarray  # By state and member.
    ranks: np.ndarray  # By draw, between 0 and 1. They carry how the groups move together.
    abstaining: np.ndarray  # By draw, the share who abstain of those who are there.


@dataclass(frozen=True)
class JointModel:
    """Arrays of members cover those seated."""

    analogues: Analogues
    shifts: np.ndarray  # By quadrant and member, toward a yea in log odds.
    absence: np.ndarray  # By equally likely level and member, the chance of not voting.
    group: np.ndarray
    party: np.ndarray
    leaders: np.ndarray  # By group, the party whose position is the group's.
    allies: Callable[[np.ndarray], np.ndarray]  # The correlation of every member's error with each marked member's.
    rule: Rule
    absence_if_close: float = 1.0  # The share of the usual absences that remain when the vote is close.
    settings: ForecasterSettings = field(default_factory=ForecasterSettings)
    # Where abstention is forecast, each member's odds of it as a multiple of their group's.
    abstention_habits: np.ndarray | None = None
    _before_pins: dict[bytes, tuple[np.ndarray, list[_Group]]] = field(default_factory=dict, init=False)

    def count(self, given: KnownArrays | None = None) -> Count:
        size = len(self.group)
        given = given or KnownArrays.nothing(self.party.max() + 1, size)
        pinned, strength = ~np.isnan(given.pins), self._strength(given)
        fixed = np.where(pinned, np.where(given.leaning, np.nan, given.pins), self._small_parties(given.positions))
        way_weights, groups = self._restricted(given.positions)
        chances = [self._with_pins(group, fixed, given) for group in groups]
        before = [at_ranks(group.prior, group.ranks) for group in groups]
        states, fair = self._read_pins(groups, before, way_weights, given, strength)
        abstains = self._abstains(groups, given)
        turnout = replace(
            self._turnout(given, fair), abstains=None if abstains is None else abstains[:, self._by_group]
        )

        def tally_of(states: list[np.ndarray]) -> tally.Drawn:
            return tally.count(tally.stances(chances, states), turnout, self._rule_by_group, self.settings.close_margin)

        drawn = tally_of(states)
        if side := _one_side(given.pins, strength):
            # However the list is read, no draw's result changes against its side.
            cautious = [np.where(side * (new - old) < 0, old, new) for old, new in zip(before, states, strict=True)]
            if not np.array_equal(cautious, states) and (decided := tally_of(cautious).passes != drawn.passes).any():
                states = list(np.where(decided, cautious, states))
                drawn = tally_of(states)

        often = [np.bincount(state, minlength=STATES) / DRAWS for state in states]
        if strength.any():
            self._move_allies(groups, chances, often, given.pins, strength, free=np.isnan(fixed) & ~pinned)
        if_group, group_for = np.empty((2, size)), np.empty(size)
        for group, by_state, weights in zip(groups, chances, often, strict=True):
            sides = weights * [~MOSTLY_FOR, MOSTLY_FOR]
            if_group[:, group.members] = sides @ by_state / np.maximum(sides.sum(axis=1, keepdims=True), 1e-12)
            group_for[group.members] = sides[1].sum()
        stance = np.where(np.isnan(fixed), (1 - group_for) * if_group[0] + group_for * if_group[1], fixed).clip(0, 1)
        present = np.empty(size)
        present[self._by_group] = turnout.chance_of_voting(drawn.close)
        abstaining = None
        if abstains is not None:
            # Members abstain most in the draws where their party is against, so those draws count for less.
            voting, by_draw = 1 - abstains + 1e-9, np.empty(abstains.shape)
            for group, by_state, state in zip(groups, chances, states, strict=True):
                by_draw[:, group.members] = by_state[state]
            stance = np.where(np.isnan(fixed), np.average(by_draw, axis=0, weights=voting), fixed).clip(0, 1)
            abstaining = present * abstains.mean(axis=0)
            present = present - abstaining
        probabilities = np.column_stack([present * stance, present * (1 - stance), 1 - present])
        quadrant = sum(step * bool((group_for[self.group == index] > 0.5).any()) for index, step in enumerate((2, 1)))
        return Count(probabilities, drawn.tally, if_group, group_for, quadrant, fair, abstaining)

    def _abstains(self, groups: list[_Group], given: KnownArrays) -> np.ndarray | None:
        """Return the chance of abstaining, by draw and member. Those who have a position do not abstain."""
        if self.abstention_habits is None:
            return None
        shares = np.empty((DRAWS, len(self.group)))
        for group in groups:
            shares[:, group.members] = group.abstaining[:, None]
        return chances_of_abstaining(shares, self.abstention_habits) * (np.isnan(given.pins) & ~given.absent)

    @cached_property
    def _by_group(self) -> np.ndarray:
        """The order of the members in the draws: one group after another."""
        return np.argsort(self.group, kind="stable")

    @cached_property
    def _rule_by_group(self) -> Rule:
        rule, order = self.rule, self._by_group
        return replace(rule, tie_breakers=rule.tie_breakers[order], counted=rule.counted[order])

    def _strength(self, given: KnownArrays) -> np.ndarray:
        """Return how much of a firm position each pin counts for, as evidence about other members."""
        strength = np.where(given.leaning, self.settings.lean_weight, np.nan_to_num(np.abs(2 * given.pins - 1)))
        return strength * (given.pins_are != "public")

    def _read_pins(
        self, groups: list[_Group], before: list[np.ndarray], ways: np.ndarray, given: KnownArrays, strength: np.ndarray
    ) -> tuple[list[np.ndarray], float]:
        """Return each group's state in every draw, and the chance that the pins are a fair sample."""
        if not strength.any():
            return before, float(given.pins_are == "fair")
        for_it, against_it = strength * (given.pins > 0.5), strength * (given.pins < 0.5)
        way_states, silent = state_of(self.analogues.arcs), np.isnan(given.pins) & ~given.absent
        benches = [
            lists.Bench(g.prior, g.yea, way_states[:, g.index], *(a[g.members] for a in (for_it, against_it, silent)))
            for g in groups
        ]
        if given.pins_are == "fair":
            posteriors = [updated(b.prior, self._as_sample(b.yea, b.for_it, b.against_it)) for b in benches]
            return [at_ranks(each, group.ranks) for group, each in zip(groups, posteriors, strict=True)], 1.0

        reading, states = lists.read_list(benches, ways, self.settings), []
        # A list may show fewer rebels than were expected, and so move a party away from the side that it names.
        # That is believed only of a list long enough to have been a search, and never so far as to turn the party.
        searched = (strength.sum() - self.settings.short_list) / self.settings.list_fade > _SHUFFLED_RANKS
        for group, bench, posterior, old in zip(groups, benches, reading.states, before, strict=True):
            new, among = at_ranks(posterior, group.ranks), group.members if bench.named else slice(None)
            backward = _one_side(given.pins[among], strength[among]) * (new - old) < 0
            states.append(np.where(backward & ~(searched & (MOSTLY_FOR[new] == MOSTLY_FOR[old])), old, new))
        return states, reading.fair

    def _as_sample(self, chances: np.ndarray, happened: np.ndarray, did_not: np.ndarray) -> np.ndarray:
        """Return the log likelihood of each row of `chances`, for a fair sample of weighted outcomes."""
        floor = self.settings.own_reasons
        return np.log(chances + floor) @ happened + np.log(1 - chances + floor) @ did_not

    def _with_pins(self, group: _Group, fixed: np.ndarray, given: KnownArrays) -> np.ndarray:
        """Return the chance of a yea by state and member. A lean multiplies the odds of voting that way."""
        at, ratio = group.members, self.settings.lean_ratio
        chances = np.where(np.isnan(fixed[at]), group.yea, fixed[at])
        leaning = given.leaning[at]
        toward_yea = given.pins[at][leaning] > 0.5
        that_way = np.where(toward_yea, chances[:, leaning], 1 - chances[:, leaning]).clip(self.settings.lean_floor)
        that_way = ratio * that_way / (ratio * that_way + 1 - that_way)
        chances[:, leaning] = np.where(toward_yea, that_way, 1 - that_way)
        return chances

    def _move_allies(
        self,
        groups: list[_Group],
        chances: list[np.ndarray],
        often: list[np.ndarray],
        pins: np.ndarray,
        strength: np.ndarray,
        free: np.ndarray,
    ) -> None:
        """Move, in `chances`, the members who stray together with those pinned. Each group's yeas stay as they are.

        The move is one Newton step toward the mode of a Gaussian process on the members' errors in log odds.
        """
        told, expected = strength > 0, np.empty(len(pins))
        for group, weights in zip(groups, often, strict=True):
            expected[group.members] = weights @ group.yea
        covariance = self.settings.ally_variance * self.allies(told)
        surprise = strength[told] * ((pins[told] > 0.5) - expected[told])
        # The second term keeps the step short where a pin was a great surprise.
        curvature = strength[told] * (expected[told] * (1 - expected[told]) + 0.2 * surprise**2)
        pull = covariance @ np.linalg.solve(np.eye(told.sum()) + curvature[:, None] * covariance[told], surprise)
        present = 1 - self.absence.mean(axis=0)
        for group, by_state, weights in zip(groups, chances, often, strict=True):
            at = group.members[free[group.members]]
            if pull[at].any():
                cells = np.ix_(weights > 0, free[group.members])
                by_state[cells] = _shared_out(by_state[cells], pull[at], present[at])

    def _small_parties(self, positions: np.ndarray) -> np.ndarray:
        """A party with no line of its own has no state to restrict, so its position sets its members' chances."""
        loyal = self.settings.small_party_loyalty
        chances = np.full(len(self.party), np.nan)
        for party in np.flatnonzero(positions >= 0):
            marks = (self.party == party) & (self.leaders[self.group] != party)
            chance = {"yea": loyal, "nay": 1 - loyal, "split": 0.5}[POSITIONS[positions[party]]]
            chances[marks] = round(2 * chance) / 2 if marks.sum() <= 2 else chance
        return chances

    def _turnout(self, given: KnownArrays, fair: float) -> tally.Turnout:
        """Members who have a position will vote. In a fair sample, the absentees also speak for the rest."""
        listed, weights = ~np.isnan(given.pins) | given.absent, np.ones(len(self.absence))
        if given.absent.any() and listed.mean() >= self.settings.fewest_for_turnout:
            as_sample = updated(weights, self._as_sample(self.absence, given.absent, listed & ~given.absent))
            weights = fair * as_sample + (1 - fair) / len(weights)
        shares = (0, 0) if given.full_turnout else (1, self.absence_if_close)
        usual, if_close = (np.where(listed, given.absent, self.absence * share)[:, self._by_group] for share in shares)
        return tally.Turnout(usual, if_close, at_ranks(weights, _SHUFFLED_RANKS))

    def _restricted(self, positions: np.ndarray) -> tuple[np.ndarray, list[_Group]]:
        """Return the analogues' weights and the groups, once the parties' positions have ruled some states out."""
        stated = np.where(self.leaders >= 0, positions[self.leaders], -1)
        if (key := stated.tobytes()) in self._before_pins:
            return self._before_pins[key]
        ways, allowed, random = self.analogues, ALLOWED[stated], np.random.default_rng(3)
        states = state_of(ways.arcs)
        weights = ways.weights * _MISMATCH ** (~allowed[np.arange(len(allowed)), states]).sum(axis=1)
        weights = weights / weights.sum()
        chosen, groups = at_ranks(weights, _RANKS), []
        drawn = ways.arcs[chosen]
        abstaining = np.zeros(drawn.shape) if ways.abstaining is None else ways.abstaining[chosen]
        for index in np.unique(self.group).tolist():
            members = np.flatnonzero(self.group == index)
            mass = np.bincount(ways.quadrant * STATES + states[:, index], weights, QUADRANTS * STATES)
            mass = mass.reshape(QUADRANTS, STATES) @ BLUR + 1e-9
            shifts = (mass / mass.sum(axis=0)).T @ self.shifts[:, members]
            yea = np.sort(levelled(shifts, SHARES, np.ones(len(members))), axis=0)
            ranks = np.empty(DRAWS)
            ranks[np.argsort(drawn[:, index] + random.normal(0, NEAR / STATES, DRAWS))] = _RANKS
            prior = mass.sum(axis=0) * allowed[index]
            groups.append(_Group(index, members, prior / prior.sum(), yea, ranks, abstaining[:, index]))
        self._before_pins[key] = weights, groups
        return weights, groups


def _one_side(pins: np.ndarray, strength: np.ndarray) -> int:
    """Return 1 if the pins that count are all for, -1 if they are all against, and otherwise 0."""
    return int((pins[strength > 0] > 0.5).any()) - int((pins[strength > 0] < 0.5).any())


def _shared_out(chances: np.ndarray, pull: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Change who casts each state's yeas, and not how many there are."""
    chances, present = chances.clip(1e-9, 1 - 1e-9), present + 1e-12
    return levelled(special.logit(chances) + pull, chances @ present / present.sum(), present)
