"""A party's support as one of STATES levels, from all against to all for, and the arithmetic on them."""

import numpy as np
from scipy import special

from rollcall_cli.forecaster.precedents import from_arc

STATES = 48
SHARES = from_arc((np.arange(STATES) + 0.5) / STATES)  # The share of yeas in each state.
MOSTLY_FOR = SHARES > 0.5
# A row for each of POSITIONS, and a last one for no position, marks the states that agree with it.
ALLOWED = np.stack([MOSTLY_FOR, ~MOSTLY_FOR, np.abs(SHARES - 0.5) <= 0.25, np.ones(STATES, bool)])
NEAR = 0.6  # A precedent's state is blurred by this many states.
_FAR, _FAR_SHARE = 7, 0.01  # A small share of it is blurred much more widely, so that no state is ruled out.


def _blur(width: float) -> np.ndarray:
    """Spread each state over its neighbours, without crossing from mostly for to mostly against."""
    gap, same_side = np.arange(STATES)[:, None] - np.arange(STATES), MOSTLY_FOR[:, None] == MOSTLY_FOR
    spread = np.exp(-0.5 * (gap / width) ** 2) * same_side
    return spread / spread.sum(axis=1, keepdims=True)


BLUR = (1 - _FAR_SHARE) * _blur(NEAR) + _FAR_SHARE * _blur(_FAR)


def state_of(arcs: np.ndarray) -> np.ndarray:
    """Return the state of each share of yeas, given on the scale of `to_arc`."""
    return np.minimum((arcs * STATES).astype(int), STATES - 1)


def at_ranks(weights: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the index at each rank, between 0 and 1, of the distribution with these weights."""
    cumulative = np.cumsum(weights)
    return np.searchsorted(cumulative / cumulative[-1], ranks)


def updated(prior: np.ndarray, log_likelihood: np.ndarray) -> np.ndarray:
    """Apply Bayes' rule."""
    with np.errstate(divide="ignore"):
        return special.softmax(np.log(prior) + log_likelihood)


def levelled(odds: np.ndarray, means: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each row's chances, once its log odds have been moved together to average its entry of `means`."""
    weights, target = weights / weights.sum(), special.logit(means)
    ratios = np.exp((odds - (odds @ weights)[:, None]).clip(-25, 25))
    level = target.copy()
    for _ in range(30):  # This is Newton's method, on the log odds of the mean.
        chances = ratios * np.exp(level)[:, None]
        chances /= 1 + chances
        reached = (chances @ weights).clip(1e-12, 1 - 1e-12)
        gap = target - special.logit(reached)
        if np.abs(gap).max() < 1e-7:
            break
        level += np.clip(gap * reached * (1 - reached) / ((chances * (1 - chances)) @ weights + 1e-15), -2, 2)
    return chances
