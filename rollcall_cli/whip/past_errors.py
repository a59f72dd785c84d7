"""The range of a tally, from a model's errors on votes that it was not trained on.

Members err together, so a model's chances for single ballots say little about how far the total may be off. Its past
errors do say so. Each draw of a new vote takes one past vote that the model forecast much like this one, and supposes
that it is wrong now as it was then.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from rollcall_cli.data.view import class_shares
from rollcall_cli.data.vocabulary import CLASSES, NAY, NOT_VOTING, YEA
from rollcall_cli.models.cuts import places

DRAWS = 2000
# A draw takes its error from the nearest fifth of the past votes, but from no fewer than this many.
_NEAREST_SHARE, _FEWEST_NEAREST = 0.2, 40
# A past vote on another motion is as far off as one whose forecast share of yeas differs by this much.
_OTHER_MOTION = 0.25
_STEEPEST = 200.0  # This bounds the slope of `chances_from_order`, in log odds from the top of an order to its end.
_TINY = 1e-9


@dataclass(frozen=True)
class PastErrors:
    """Each array has an entry for every held-out roll call. A share of yeas is among those who voted."""

    motion: np.ndarray
    forecast: np.ndarray  # This is the share of yeas that the model gave.
    actual: np.ndarray  # This is the share of yeas that there was.
    absent: np.ndarray  # This is the share of the seated members who did not vote.

    @classmethod
    def of(cls, chances: np.ndarray, choices: np.ndarray, motion: np.ndarray) -> "PastErrors":
        """`chances` is by roll call, member and class. `choices` is what happened, with -1 for those not seated."""
        expected, cast = (chances * (choices >= 0)[..., None]).sum(axis=1), class_shares(choices)
        return cls(motion, yea_share(expected), yea_share(cast), cast[:, NOT_VOTING])

    def draw(self, chances: np.ndarray, motion: str) -> tuple[np.ndarray, np.ndarray]:
        """Return, by draw and member, who is for the motion and who votes. `chances` is by member and class."""
        random, forecast = np.random.default_rng(0), yea_share(chances.sum(axis=0))
        distance = np.abs(self.forecast - forecast) + _OTHER_MOTION * (self.motion != motion)
        wanted = min(max(int(_NEAREST_SHARE * len(distance)), _FEWEST_NEAREST), len(distance))
        nearest = np.flatnonzero(distance <= np.sort(distance)[wanted - 1])
        past = np.resize(random.permutation(nearest), DRAWS)
        # On the arcsine scale, an error near unanimity carries over to a closer vote as a larger one.
        angle = _angle(forecast) + _angle(self.actual[past]) - _angle(self.forecast[past])
        share = np.sin(angle.clip(0, np.pi / 2)) ** 2
        # The next error is larger than all of n others once in n + 1 times, so that many draws may go any way.
        surprises = DRAWS // (len(nearest) + 1)
        share[:surprises] = np.linspace(0, 1, surprises)
        yea = _likeliest(yea_share(chances), share, random)
        return yea, ~_likeliest(chances[:, NOT_VOTING], self.absent[past], random)


def yea_share(values: np.ndarray) -> np.ndarray:
    """Return yeas over yeas and nays, from a last axis over CLASSES. It is a half where there are neither."""
    return (values[..., YEA] + _TINY) / (values[..., YEA] + values[..., NAY] + 2 * _TINY)


def chances_from_order(preference: np.ndarray, seated: np.ndarray, shares: np.ndarray, slope: float) -> np.ndarray:
    """Give each ballot a chance, for a model that only orders the members and forecasts each vote's shares.

    A member who votes says yea with the chance logistic(slope x (cut - place)), where places run from 0 to 1. The cut
    is set so that these chances add up to the forecast share.
    """
    place = (places(preference, seated) + 0.5) / seated.sum(axis=1, keepdims=True)
    share = yea_share(shares)[:, None].clip(_TINY, 1 - _TINY)
    # This solves "the integral of the chance over places 0 to 1 equals the share" for the cut.
    cut = (np.log(np.expm1(slope * share)) - np.log(-np.expm1(slope * (share - 1)))) / slope
    yea, absent = special.expit(slope * (cut - place)), shares[:, [NOT_VOTING]]
    chances = np.empty((*place.shape, len(CLASSES)))
    chances[..., YEA], chances[..., NAY], chances[..., NOT_VOTING] = (
        yea * (1 - absent),
        (1 - yea) * (1 - absent),
        absent,
    )
    return chances


def fit_slope(preference: np.ndarray, shares: np.ndarray, choices: np.ndarray) -> float:
    """Return the slope with which `chances_from_order` would have best forecast these yeas and nays."""
    voted = (choices == YEA) | (choices == NAY)

    def log_loss(slope: float) -> float:
        yea = yea_share(chances_from_order(preference, choices >= 0, shares, slope))
        return float(-np.log(np.where(choices == YEA, yea, 1 - yea)[voted]).sum())

    return float(optimize.minimize_scalar(log_loss, bounds=(1 / _STEEPEST, _STEEPEST), method="bounded").x)


def _angle(share: np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(share))


def _likeliest(chances: np.ndarray, shares: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Mark, for each draw, exactly its share of the members. Those with higher chances are marked more often."""
    score = special.logit(chances.clip(_TINY, 1 - _TINY)) + random.logistic(size=(len(shares), len(chances)))
    return places(score, np.ones(score.shape, bool)) < np.round(shares * len(chances))[:, None]
