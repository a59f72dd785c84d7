"""Axes. Charts are drawn in percentages of their frame, so they fit any screen while their text keeps its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[float, ...] = ()

    def place(self, value: float) -> float:
        return round(100 * (float(value) - self.low) / (self.high - self.low), 2)

    def x(self, value: float) -> str:
        return f"{self.place(value)}%"

    def y(self, value: float) -> str:
        return f"{100 - self.place(value):.2f}%"


def round_step(span: float, most: int) -> float:
    """Return the smallest 1, 2 or 5 times a power of ten that cuts the span into at most `most` steps."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(factor * power for factor in (1, 2, 5, 10) if span / (factor * power) <= most + 1e-9)


def share_scale(shares: Iterable[float]) -> Scale:
    """Reach from a round share at or below the least to one at or above the greatest."""
    values = list(shares)
    low = min(*values, max(max(values) - 0.04, 0))
    high = max(*values, low + 0.04)
    step = round_step(high - low, 5)
    ticks = tuple(n * step for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1))
    return Scale(ticks[0], ticks[-1], ticks)


def count_scale(first: int, last: int) -> Scale:
    """Give each whole number a slot of its own."""
    step = max(round(round_step(last - first + 1, 7)), 1)
    return Scale(first - 0.5, last + 0.5, tuple(n for n in range(first, last + 1) if n % step == 0))


def padded_scale(values: Iterable[float]) -> Scale:
    ordered = sorted(values)
    margin = 0.06 * (ordered[-1] - ordered[0]) or 1
    return Scale(float(ordered[0] - margin), float(ordered[-1] + margin))
