"""Wider ranges where the chamber has little history under today's majority.

The spread of a forecast comes from the errors of earlier ones. Those understate it when they are few, or were made
under another majority.
"""

from dataclasses import replace

import numpy as np

from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.evidence import Evidence
from rollcall_cli.forecaster.history import DIRECTIONS


def doubt_of(evidence: Evidence) -> np.ndarray:
    """Return, by roll call, 1 if it may read no vote held under its majority, falling to 0 as it may read more."""
    history = evidence.history
    votes = history.sums(np.ones(len(history.choices)), evidence.rows, np.inf, history.regime)
    return (1 - votes / evidence.settings.doubt_lasts).clip(0) ** 2


def widened(ways: Analogues, spread: float) -> Analogues:
    """Replace each way by two, whose groups' shares stray by about `spread` in opposite directions."""
    if not spread:
        return ways
    strays = spread * np.random.default_rng(0).normal(size=ways.arcs.shape)
    arcs, quadrant = np.vstack([ways.arcs + strays, ways.arcs - strays]).clip(0, 1), np.tile(ways.quadrant, 2)
    arcs[:, :2] = np.where(DIRECTIONS[quadrant], arcs[:, :2].clip(0.501), arcs[:, :2].clip(max=0.499))
    abstaining = None if ways.abstaining is None else np.tile(ways.abstaining, (2, 1))
    return replace(ways, arcs=arcs, weights=np.tile(ways.weights, 2) / 2, quadrant=quadrant, abstaining=abstaining)
