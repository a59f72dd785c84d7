"""From draws of a vote to its tally."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rollcall_cli.data.thresholds import votes_needed

DRAWS = 2000
_RANGE = 2**15


@dataclass(frozen=True)
class Rule:
    """How a motion carries. The arrays mark seated members."""

    threshold: str
    base: str
    tie_breakers: np.ndarray  # a tie goes as most of these do; with none, it fails
    counted: np.ndarray  # everyone, or a committee
    seats: int | None = None  # where a threshold of the seats takes in vacant ones


@dataclass(frozen=True)
class Tally:
    distribution: np.ndarray  # the chance of 0, 1, 2... yeas
    low: int
    high: int
    p_pass: float
    needed: int  # at the median turnout


@lru_cache(maxsize=4)
def _luck(members: int, purpose: int) -> np.ndarray:
    """The same for every count, so that two counts differ only by what they were told."""
    # Each member gets every quantile once, so their draws come out at their chance.
    even = ((np.arange(DRAWS) + 0.5) * _RANGE / DRAWS).astype(np.uint16)
    return np.random.default_rng(purpose).permuted(np.repeat(even[:, None], members, axis=1), axis=0)


def happens(
    chances: np.ndarray, state: np.ndarray, columns: np.ndarray | slice, members: int, purpose: int
) -> np.ndarray:
    """Draw an event for some members. `chances` has a row for each state, and `state` says each draw's."""
    return _luck(members, purpose)[:, columns] < (chances * _RANGE).astype(np.uint16)[state]


def count(yea: np.ndarray, voting: np.ndarray, rule: Rule) -> Tally:
    """`yea` says by draw and member who is for the motion, and `voting` who casts a vote."""

    def total(marks: np.ndarray) -> np.ndarray:
        return np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=int)

    voting = voting & rule.counted
    yeas, voters, seats = total(yea & voting), total(voting), int(rule.counted.sum())
    needed = votes_needed(rule.threshold, np.full(DRAWS, rule.seats or seats) if rule.base == "seats" else voters)
    passes = yeas >= needed
    if rule.tie_breakers.any():
        backed = 2 * total(yea & rule.tie_breakers) > rule.tie_breakers.sum()
        passes |= backed & (2 * yeas == voters) & (yeas == needed - 1)
    distribution = np.bincount(yeas, minlength=seats + 1) / DRAWS
    # Each count stands at the middle of its probability; rounding both ends outward would hold more than 90%.
    middle = np.cumsum(distribution) - distribution / 2
    low = min(np.searchsorted(middle, 0.05), yeas.max())
    high = max(np.searchsorted(middle, 0.95, side="right") - 1, low)
    return Tally(distribution, int(low), int(high), float(passes.mean()), int(np.sort(needed)[DRAWS // 2]))
