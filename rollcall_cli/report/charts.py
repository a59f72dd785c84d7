"""What the figures of the studies share: a frame, marks that do not rely on colour, and labels that do not collide.

These figures are drawn at a fixed size and styled by attributes, so that each can be saved as an SVG file of its own.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from rollcall_cli.report.scales import Scale, padded_scale, round_step

# Okabe and Ito's palette, then Tol's. Readers with any common kind of colour blindness can tell them apart.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#222222", "#882255", "#999933", "#8c8c8c")
# A circle, a square, a triangle, a diamond, a cross, a triangle on its point and a bow tie, as SVG paths.
SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.4-3.4h6.8v6.8h-6.8z",
    "m0-4.8l4.6 8h-9.2z",
    "m0-5l4.4 5l-4.4 5l-4.4-5z",
    "m-1.6-4.4h3.2v2.8h2.8v3.2h-2.8v2.8h-3.2v-2.8h-2.8v-3.2h2.8z",
    "m0 4.8l4.6-8h-9.2z",
    "m-4-4l8 8v-8l-8 8z",
)
_CONVENTIONAL = {"d": 0, "democrat": 0, "dfl": 0, "r": 1, "republican": 1}
_LETTER_WIDTH, _LINE_HEIGHT, _LABEL_GAP = 6.3, 13, 8  # These are in the figure's units, for text of size 12.


@dataclass(frozen=True)
class Mark:
    color: str
    shape: str


def marks_for(groups: Iterable[Any]) -> dict[Any, Mark]:
    """Give each group a colour and a shape. Democrats are blue and Republicans red, as readers expect."""
    names = list(dict.fromkeys(groups))
    fixed = {name: _CONVENTIONAL[str(name).lower()] for name in names if str(name).lower() in _CONVENTIONAL}
    spare = cycle(index for index in range(len(COLORS) * len(SHAPES)) if index not in fixed.values())
    places = {name: fixed[name] if name in fixed else next(spare) for name in names}
    return {name: Mark(COLORS[place % len(COLORS)], SHAPES[place % len(SHAPES)]) for name, place in places.items()}


@dataclass(frozen=True)
class Frame:
    """A figure's size, and the place within it of each value on its two axes."""

    across: Scale
    up: Scale
    width: int = 900
    height: int = 560
    left: int = 58
    right: int = 20
    top: int = 34
    bottom: int = 48

    def x(self, value: float) -> float:
        return round(self.left + self.across.place(value) / 100 * (self.width - self.left - self.right), 1)

    def y(self, value: float) -> float:
        return round(self.height - self.bottom - self.up.place(value) / 100 * (self.height - self.top - self.bottom), 1)

    def labels(
        self, wanted: Iterable[tuple[str, float, float]], *, outwards: bool = False
    ) -> list[tuple[str, float, float]]:
        """Set each text beside its point, clear of the frame and of earlier texts. One that has no room is dropped.

        With `outwards`, a text goes only on the side of its point that is away from zero.
        """
        placed: list[tuple[str, float, float]] = []
        for text, x, y in wanted:
            width = _LETTER_WIDTH * len(text)
            sides = [x + _LABEL_GAP, x - _LABEL_GAP - width]
            if outwards:
                sides = sides[:1] if x > self.x(0) else sides[1:]
            for left, base in [
                (side, y + 4 + lines * _LINE_HEIGHT / 2) for lines in (0, -1, 1, -2, 2) for side in sides
            ]:
                crowded = any(
                    abs(base - at_y) < _LINE_HEIGHT and left < at_x + _LETTER_WIDTH * len(other) and at_x < left + width
                    for other, at_x, at_y in placed
                )
                if not crowded and self.left <= left <= self.width - width:
                    placed.append((text, round(left, 1), round(base, 1)))
                    break
        return placed


def ticked_scale(values: Iterable[float]) -> Scale:
    """Reach a little beyond the values, with ticks at round numbers."""
    scale = padded_scale(values)
    step = round_step(scale.high - scale.low, 8)
    ticks = range(math.ceil(scale.low / step), math.floor(scale.high / step) + 1)
    return Scale(scale.low, scale.high, tuple(round(tick * step, 10) for tick in ticks))


def period_scale(periods: Sequence[Any], most_ticks: int) -> Scale:
    """Give each period a slot by its place in the list."""
    return Scale(-0.5, len(periods) - 0.5, tuple(range(0, len(periods), math.ceil(len(periods) / most_ticks))))


def path_through(frame: Frame, values: Sequence[float | None]) -> str:
    """Return an SVG path through a value for each period, which breaks where one is missing."""
    steps = [
        f"{'L' if slot and values[slot - 1] is not None else 'M'}{frame.x(slot)} {frame.y(value)}"
        for slot, value in enumerate(values)
        if value is not None
    ]
    return "".join(steps)
