"""From draws of a vote to its tally."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from rollcall_cli.data.thresholds import votes_needed

DRAWS = 1000
_ABSENCE, _STANCE, _ABSTENTION = 0, 1, 4  # Each kind of event has its own random numbers.
_RANGE = 2**15
_SEATS_AT_A_TIME = 256


@dataclass(frozen=True)
class Rule:
    """How a motion carries. The arrays mark seated members."""

    threshold: str
    base: str
    tie_breakers: np.ndarray  # A tie goes as most of these members do. With none, it fails.
    counted: np.ndarray  # This marks everyone, or only a committee's members.
    seats: int | None = None  # It is given where a threshold of the seats takes in vacant ones.


@dataclass(frozen=True)
class Tally:
    distribution: np.ndarray  # This holds the chance of each number of yeas, from 0 up.
    low: int
    high: int
    p_pass: float
    needed: int  # At the median turnout of a close vote, since only then does the number matter.


@lru_cache(maxsize=8)
def _luck(seats: int, purpose: int) -> np.ndarray:
    """The same for every count, so that two counts differ only by what they were told."""
    # Each seat gets every quantile once, so its draws come out at its chance.
    even = ((np.arange(DRAWS) + 0.5) * _RANGE / DRAWS).astype(np.uint16)
    return np.random.default_rng(purpose).permuted(np.repeat(even[:, None], seats, axis=1), axis=0)


def _happens(chances: np.ndarray, state: np.ndarray, purpose: int, first_seat: int = 0) -> np.ndarray:
    """Draw an event for a row of seats. `chances` is by state and seat, and `state` says each draw's."""
    end = first_seat + chances.shape[1]
    # Rounding the width up lets chambers of nearly one size share their random numbers.
    luck = _luck(-(-end // _SEATS_AT_A_TIME) * _SEATS_AT_A_TIME, purpose)[:, first_seat:end]
    return luck < (chances * _RANGE).astype(np.uint16)[state]


def stances(chances: list[np.ndarray], states: list[np.ndarray]) -> np.ndarray:
    """Draw who is for the motion, by draw and seat. Each group has its chances by state, and its state by draw."""
    first_seats = np.cumsum([0, *(group.shape[1] for group in chances)])
    return np.hstack([_happens(c, s, _STANCE, seat) for c, s, seat in zip(chances, states, first_seats, strict=False)])


@dataclass(frozen=True)
class Turnout:
    """The chances of not voting, by level and seat: as usual, and when the vote is close."""

    usual: np.ndarray
    if_close: np.ndarray
    level: np.ndarray  # The level of each draw.
    abstains: np.ndarray | None = None  # By draw and seat, the chance that a member who is there abstains.

    @cached_property
    def there(self) -> list[np.ndarray]:
        return [~_happens(chances, self.level, _ABSENCE) for chances in (self.usual, self.if_close)]

    @cached_property
    def voting(self) -> list[np.ndarray]:
        if self.abstains is None:
            return self.there
        abstained = _happens(self.abstains, np.arange(DRAWS), _ABSTENTION)
        return [there & ~abstained for there in self.there]

    def chance_of_voting(self, close: np.ndarray) -> np.ndarray:
        usual, fewer = (np.bincount(self.level, marks, len(self.usual)) / DRAWS for marks in (~close, close))
        absent = usual @ self.usual + fewer @ self.if_close
        return np.where(self.usual.min(axis=0) == 1, 0, 1 - absent)


@dataclass(frozen=True)
class Drawn:
    tally: Tally
    close: np.ndarray  # By draw.
    passes: np.ndarray


def count(yea: np.ndarray, turnout: Turnout, rule: Rule, margin: float) -> Drawn:
    """Count every draw. `yea` says by draw and seat who is for the motion.

    A draw is close if its share of yeas is within `margin` of the threshold, or if absences would change its
    result. Members who would have stayed away then turn up.
    """
    usual, full = (
        _Totals.of(yea, voting & rule.counted, there & rule.counted, rule)
        for voting, there in zip(turnout.voting, turnout.there, strict=True)
    )
    gap = np.abs(full.yeas - float(Fraction(rule.threshold)) * full.base)
    close = (gap <= margin * full.base + 1) | (usual.passes != full.passes)
    yeas = np.where(close, full.yeas, usual.yeas)
    distribution = np.bincount(yeas, minlength=rule.counted.sum() + 1) / DRAWS
    # Each count stands at the middle of its probability; rounding both ends outward would hold more than 90%.
    middle = np.cumsum(distribution) - distribution / 2
    low = min(np.searchsorted(middle, 0.05), yeas.max())
    high = max(np.searchsorted(middle, 0.95, side="right") - 1, low)
    needed = int(np.sort(full.needed)[DRAWS // 2])
    return Drawn(Tally(distribution, int(low), int(high), float(full.passes.mean()), needed), close, full.passes)


@dataclass(frozen=True)
class _Totals:
    """Each array has an entry for every draw."""

    yeas: np.ndarray
    base: np.ndarray  # The number that the threshold is a fraction of.
    needed: np.ndarray
    passes: np.ndarray

    @classmethod
    def of(cls, yea: np.ndarray, voting: np.ndarray, there: np.ndarray, rule: Rule) -> "_Totals":
        yeas, voters = _total(yea & voting), _total(voting)
        base = np.full(DRAWS, rule.seats or rule.counted.sum()) if rule.base == "seats" else voters
        base = _total(there) if rule.base == "present" else base
        needed = votes_needed(rule.threshold, base)
        passes = yeas >= needed
        if rule.tie_breakers.any():
            backed = 2 * _total(yea & rule.tie_breakers) > rule.tie_breakers.sum()
            passes |= backed & (2 * yeas == voters) & (yeas == needed - 1)
        return cls(yeas, base, needed, passes)


def _total(marks: np.ndarray) -> np.ndarray:
    return np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=int)
