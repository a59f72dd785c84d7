"""How many yeas a motion needs."""

from fractions import Fraction

import numpy as np


def votes_needed(threshold: str, base: np.ndarray) -> np.ndarray:
    """Return the fewest yeas that carry, out of `base` members: more than half, or at least any other fraction."""
    fraction = Fraction(threshold)
    if fraction == Fraction(1, 2):
        return base // 2 + 1
    return np.maximum(-(-base * fraction.numerator // fraction.denominator), 1)
