"""The second level: each member's chance of voting, and of a yea if they do.

The trees learn only how a member differs from the others on the same roll call: each roll call's
own level is given to them while they are fitted. Left to learn it, they would memorise single votes.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.forecaster.ballot_features import FOR_REST, FOR_YEA, Columns
from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.leanings import Leanings, signs_of
from rollcall_cli.forecaster.learners import Trees, logit
from rollcall_cli.forecaster.precedents import from_arc
from rollcall_cli.forecaster.support import recency

_ROUNDS = (5, 6, 7)  # The trees are grown in three rounds of these proportions, with the levels set anew for each.
_TUNED_SEATS = 435  # The limits on a leaf were chosen on a chamber of this size, and are scaled to others.
OF_COURSE = ("breaks_as_yea", "group_breaking", "rest_breaking", "pull", "leaning")


@dataclass(frozen=True)
class _Cells:
    """Ballots sorted into cells that share a level: a group on a roll call, or a whole roll call."""

    cell: np.ndarray
    weights: np.ndarray

    def mean(self, values: np.ndarray) -> np.ndarray:
        total = np.bincount(self.cell, self.weights)
        return (np.bincount(self.cell, self.weights * values) / np.maximum(total, 1e-12))[self.cell]

    def level_for(self, share: np.ndarray, shifts: np.ndarray, steps: int = 6) -> np.ndarray:
        """Return the log odds that, with each ballot's shift added, average to `share` in every cell."""
        level = logit(share, 1e-4) - self.mean(shifts)
        for _ in range(steps):
            p = special.expit(level + shifts)
            level = level + np.clip((share - self.mean(p)) / (self.mean(p * (1 - p)) + 1e-9), -1.5, 1.5)
        return level


def gather(columns: Columns, mask: np.ndarray) -> Features:
    return {name: np.broadcast_to(values, mask.shape)[mask].astype(np.float32) for name, values in columns}


@dataclass(frozen=True)
class Course:
    """What is expected of each seat's group and of the rest, supposing that a vote goes some way."""

    own: np.ndarray
    rest: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence, arcs: np.ndarray) -> "Course":
        history, rows, shares = evidence.history, evidence.rows, from_arc(arcs)
        return cls(history.by_seat(shares, rows), history.by_seat(history.rest(shares, rows), rows))

    @property
    def breaking(self) -> np.ndarray:
        """1 where it is a yea that breaks ranks, and -1 where it is a nay."""
        return np.where(self.own > 0.5, np.float32(-1), np.float32(1))

    def turned(self, features: Features, leaning: np.ndarray, mask: np.ndarray) -> Features:
        """Return the features of the ballots in `mask`, as they speak for breaking ranks."""
        own, rest, sign = self.own[mask], self.rest[mask], self.breaking[mask]
        pull = sign * signs_of(own, rest)[1]
        factors = {FOR_YEA: sign, FOR_REST: pull}
        result = {name: values * factors.get(name[: name.find(":") + 1], 1) for name, values in features.items()}
        course = (sign, np.minimum(own, 1 - own), 0.5 + sign * (rest - 0.5), pull, sign * leaning[mask])
        return result | dict(zip(OF_COURSE, course, strict=True))


def fit_stance(evidence: Evidence, columns: Columns, arcs: np.ndarray, leanings: Leanings) -> Trees:
    """`arcs` is what was expected of each group, given the way that each roll call went."""
    history, course = evidence.history, Course.of(evidence, arcs)
    as_yea = course.breaking > 0
    broke, share = (history.choices == YEA) == as_yea, np.where(as_yea, history.seat_shares, 1 - history.seat_shares)
    cell = evidence.rows[:, None] * history.groups + evidence.group
    # The roll calls without leanings are those that hardly divided a party, and so teach little.
    among = history.voted & (leanings.parts[0] != 0) if leanings.parts[0].any() else history.voted
    mask, chance = _sample(broke, among, share, evidence.settings.ballots_sampled, evidence.settings.seed)
    features = course.turned(gather(columns, mask), leanings.parts[0], mask)
    return _fit(evidence, features, broke[mask], _Cells(cell[mask], 1 / chance), mask, evidence.settings.member_depth)


def fit_absence(evidence: Evidence, columns: Columns) -> Trees:
    absent = evidence.history.absent
    mask, chance = _sample(
        absent,
        evidence.seated,
        evidence.history.absence[:, None],
        evidence.settings.absences_sampled,
        evidence.settings.seed,
    )
    return _fit(
        evidence,
        gather(columns, mask),
        absent[mask],
        _Cells(np.nonzero(mask)[0], 1 / chance),
        mask,
        evidence.settings.absence_depth,
    )


def _sample(
    answer: np.ndarray, among: np.ndarray, share: np.ndarray, size: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """A unanimous cell tells no member from another. Of the rest, keep more of the surprises and weigh them down."""
    interest = among * (0.06 + np.abs(answer - share)) * np.where((share > 0) & (share < 1), 1, 1e-3)
    chance = np.minimum(interest * size / interest.sum(), 1)
    mask = np.random.default_rng(seed).random(chance.shape) < chance
    return mask, chance[mask]


def _fit(
    evidence: Evidence, features: Features, answer: np.ndarray, cells: _Cells, mask: np.ndarray, depth: int
) -> Trees:
    settings, scale = evidence.settings, evidence.seated.sum() / len(mask) / _TUNED_SEATS
    rounds = [max(settings.member_trees * part // sum(_ROUNDS), 1) for part in _ROUNDS]
    share = np.clip(cells.mean(answer), 1e-4, 1 - 1e-4)
    weights = cells.weights * recency(evidence)[np.nonzero(mask)[0]]
    return Trees.fit(
        features, answer, lambda shifts: cells.level_for(share, shifts, 4), weights, rounds, seed=settings.seed,
        eta=settings.member_rate, max_depth=depth, min_child_weight=settings.smallest_leaf * scale,
        reg_lambda=settings.leaf_penalty * np.sqrt(scale), colsample_bynode=0.25,
    )  # fmt: skip


def stance_shifts(
    evidence: Evidence, features: Features, arcs: np.ndarray, leanings: Leanings, trees: Trees
) -> np.ndarray:
    """Return each member's shift toward a yea in log odds, supposing that the groups go as `arcs` say."""
    course, shifts = Course.of(evidence, arcs), np.zeros(evidence.seated.shape, np.float32)
    leaning = leanings.given(signs_of(course.own, course.rest))
    shifts[evidence.seated] = trees.shifts(course.turned(features, leaning, evidence.seated))
    return shifts * course.breaking
