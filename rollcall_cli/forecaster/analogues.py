"""What the first level hands to the second: the ways that a vote could go, with a weight each."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Analogues:
    """Ways that one roll call could go."""

    arcs: np.ndarray  # by way and group: the share of yeas, on the scale of `to_arc`
    weights: np.ndarray
    quadrant: np.ndarray
    abstaining: np.ndarray | None = None  # By way and group, the share who abstain of those who are there.
