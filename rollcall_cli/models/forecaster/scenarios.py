"""The uncertainty that a roll call's members share.

Members err together: a whole side may swing. So the ways a vote could go are borrowed from the
training roll calls whose held-out forecasts were most like this one, with what then happened.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rollcall_cli.data.thresholds import votes_needed
from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.models.forecaster.learners import Arrays, logit
from rollcall_cli.models.forecaster.ledger import Ledger
from rollcall_cli.models.forecaster.placement import regress
from rollcall_cli.models.forecaster.support import Support, outcomes

DRAWS = 4000
_LEAST_EFFECTIVE = 0.15  # the share of the analogues that must still count after pins
_OWN_REASONS = 0.2  # the chance that a pinned position says nothing of anyone else
_UNANIMOUS = 3e-4  # how near 0 or 1 a share may come, so that its log odds are finite


def remember_analogues(ledger: Ledger, held_out: Support, factors: np.ndarray) -> Arrays:
    """Keep each training roll call's forecast, its outcome, and which members broke from their group."""
    veteran = ledger.view.veteran
    loadings = regress(ledger.residual[:, veteran], ledger.variance[:, veteran], factors, 2.0)
    return {"forecast": held_out.table(), "actual": outcomes(ledger).table(), "loadings": loadings}


def placed(analogues: Arrays) -> Arrays:
    """Add the coordinates in which `Scenarios.draw` looks for the nearest."""
    return analogues | {"place": _place(analogues["forecast"])}


@dataclass(frozen=True)
class Tally:
    distribution: np.ndarray  # the chance of 0, 1, 2... yeas
    low: int
    high: int
    p_pass: float
    needed: int  # at the median turnout


@dataclass(frozen=True)
class Scenarios:
    """Ways one roll call could go. Member arrays cover the seated members only."""

    probabilities: np.ndarray  # by member and class
    group: np.ndarray
    shares: np.ndarray  # by analogue and group
    absence: np.ndarray  # by analogue
    loadings: np.ndarray

    @classmethod
    def draw(cls, analogues: Arrays, forecast: np.ndarray, probabilities: np.ndarray, group: np.ndarray) -> "Scenarios":
        """Pick the analogues of a row of `Support.table`, and move them to agree on average with `probabilities`."""
        place = analogues["place"]
        distance = ((place - _place(forecast[None])) ** 2).sum(axis=1)
        nearest = np.argsort(distance, kind="stable")[: int(np.clip(3.5 * np.sqrt(len(place)), 30, 300))]
        actual = Support.of(analogues["actual"][nearest])
        # A party unknown in training votes as the mean of the others did.
        shares = np.column_stack([actual.shares, actual.shares.mean(axis=1)])
        yeas, voters = (
            np.bincount(group, p, shares.shape[1]) for p in (probabilities[:, YEA], 1 - probabilities[:, NOT_VOTING])
        )
        shares = _shift_to(logit(shares, _UNANIMOUS), (yeas + 1e-9) / (voters + 2e-9), axis=0)
        absence = _shift_to(logit(actual.absence, _UNANIMOUS), probabilities[:, NOT_VOTING].mean(), axis=0)
        return cls(probabilities, group, special.expit(shares), special.expit(absence), analogues["loadings"][nearest])

    def tally(self, threshold: str, base: str, tie_breakers: np.ndarray) -> Tally:
        """`tie_breakers` marks the members whose majority decides a tie; with none, a tie fails."""
        pick = np.arange(DRAWS) % len(self.absence)
        voting = 1 - self.probabilities[:, NOT_VOTING]
        voters = np.bincount(self.group, voting / voting.mean(), self.shares.shape[1]) * (1 - self.absence[:, None])
        yeas, spread = (voters * self.shares).sum(axis=1), (voters * self.shares * (1 - self.shares)).sum(axis=1)
        tie = self.shares[:, self.group[tie_breakers]].sum(axis=1) > tie_breakers.sum() / 2
        rule = (len(self.group), threshold, base)
        return _count(yeas[pick], voters.sum(axis=1)[pick], spread[pick], tie[pick], np.ones(DRAWS), *rule)

    def given(
        self, pins: np.ndarray, factors: np.ndarray, threshold: str, base: str, tie_breakers: np.ndarray
    ) -> tuple[np.ndarray, Tally]:
        """Return the probabilities and the tally, given the classes in `pins` (-1 where unknown).

        Each scenario is weighed by how well it explains the pins, so members who tend to move with
        the pinned ones follow them.
        """
        random = np.random.default_rng(0)
        pick = np.arange(DRAWS) % len(self.absence)
        # Who breaks ranks is drawn apart from how many do, with either sign: a change of majority reverses it.
        loadings = self.loadings[random.integers(len(self.loadings), size=DRAWS)] * random.choice([-1, 1], (DRAWS, 1))
        stance = self.probabilities[:, YEA] / (1 - self.probabilities[:, NOT_VOTING])
        odds = (logit(self.shares[pick], _UNANIMOUS)[:, self.group] + loadings @ factors.T).astype(np.float32)
        for _ in range(3):  # alternately match each member's chance and each scenario's shares
            odds = _shift_to(odds, stance, axis=0, steps=3)
            for group in np.unique(self.group):
                members = self.group == group
                odds[:, members] = _shift_to(odds[:, members], self.shares[pick, group, None], axis=1, steps=3)
        yea = special.expit(_shift_to(odds, stance, axis=0))
        absent = np.minimum(self.probabilities[:, NOT_VOTING] * self.absence[pick, None] / self.absence.mean(), 0.99)

        stated = (pins >= 0) & (pins != NOT_VOTING)
        chance = np.where(pins[stated] == YEA, yea[:, stated], 1 - yea[:, stated])
        evidence = np.log((1 - _OWN_REASONS) * chance + _OWN_REASONS / 2)
        weights = _tempered(evidence.sum(axis=1), pick)
        # A group follows the pins of groups that rise and fall with it. Otherwise a rebel's nay would
        # be read as a sign that the other side is for the bill, and could raise its chances.
        together = np.atleast_2d(np.cov(self.shares.T, bias=True)) >= 0
        for group in np.unique(self.group):
            members = self.group == group
            heeded = _tempered(evidence[:, together[group, self.group[stated]]].sum(axis=1), pick)
            moved = _shift_to(logit(yea[:, members], 1e-6), heeded @ yea[:, members], axis=0, weights=weights)
            yea[:, members] = special.expit(moved)
        yea[:, stated] = pins[stated] == YEA
        absent[:, pins >= 0] = pins[pins >= 0] == NOT_VOTING
        yes, no = yea * (1 - absent), (1 - yea) * (1 - absent)
        probabilities = np.column_stack([weights @ part for part in (yes, no, absent)])
        probabilities[pins >= 0] = np.eye(3)[pins[pins >= 0]]  # exactly, which the sums above are not
        tie = yea[:, tie_breakers].sum(axis=1) > tie_breakers.sum() / 2
        counts = (yes.sum(axis=1), (1 - absent).sum(axis=1), (yes * (1 - yea)).sum(axis=1), tie, weights)
        bounds = ((pins == YEA).sum(), ((pins == YEA) | (pins < 0)).sum())
        return probabilities, _count(*counts, len(pins), threshold, base, bounds)


def _place(forecasts: np.ndarray) -> np.ndarray:
    support = Support.of(forecasts)
    return np.column_stack([logit(support.shares, 0.01), 3 * support.split, logit(support.absence)])


def _shift_to(
    odds: np.ndarray, mean: np.ndarray, axis: int, steps: int = 12, weights: np.ndarray | None = None
) -> np.ndarray:
    """Add to log odds whatever makes their probabilities average `mean` along an axis (Newton's method)."""
    for _ in range(steps):
        p = special.expit(odds)
        reached, slope = (np.average(values, axis, weights, keepdims=True) for values in (p, p * (1 - p)))
        odds = odds + np.clip((mean - reached) / (slope + 1e-9), -2, 2)
    return odds


def _tempered(log_likelihood: np.ndarray, analogue: np.ndarray) -> np.ndarray:
    """Turn the draws' likelihoods into weights that add up to 1, softened until they rest on enough analogues."""
    power = 1.0
    while True:
        weights = np.exp(power * (log_likelihood.astype(np.float64) - log_likelihood.max()))
        weights /= weights.sum()
        if 1 / (np.bincount(analogue, weights) ** 2).sum() >= _LEAST_EFFECTIVE * (analogue.max() + 1):
            return weights
        power *= 0.8


def _count(
    yeas: np.ndarray,
    voters: np.ndarray,
    variance: np.ndarray,
    tie_passes: np.ndarray,
    weights: np.ndarray,
    seats: int,
    threshold: str,
    base: str,
    bounds: tuple[int, int] | None = None,
) -> Tally:
    """Turn each draw's expected counts into whole votes, with part of the members' own noise to smooth them."""
    random = np.random.default_rng(1)
    rounding = random.random(DRAWS)
    noise = random.standard_normal(DRAWS) * np.sqrt(variance) / 2
    voting = np.minimum(np.floor(voters + rounding), seats).astype(int)
    yea = np.clip(np.clip(np.floor(yeas + noise + rounding), 0, voting), *(bounds or (0, seats))).astype(int)
    needed = votes_needed(threshold, np.full(DRAWS, seats) if base == "seats" else voting)
    passes = (yea >= needed) | (tie_passes & (2 * yea == voting) & (yea == needed - 1))
    distribution = np.bincount(yea, weights, seats + 1) / weights.sum()
    # Each count stands at the middle of its probability; rounding both ends outward would hold more than 90%.
    middle = np.cumsum(distribution) - distribution / 2
    low = np.searchsorted(middle, 0.05)
    high = max(np.searchsorted(middle, 0.95, side="right") - 1, low)
    typical = np.quantile(needed, 0.5, weights=weights, method="inverted_cdf")
    return Tally(distribution, int(low), int(high), float(np.average(passes, weights=weights)), int(typical))
