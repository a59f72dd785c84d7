"""The geometry of a seat chart: a half circle of radius 1, with its centre at the origin."""

import math
from dataclasses import dataclass
from itertools import count, pairwise

_INNER = 0.4  # This is the radius of the open floor, inside the first row of seats.


@dataclass(frozen=True)
class Seat:
    angle: float  # It runs from 0 on the far left to pi on the far right.
    radius: float


def hemicycle(seats: int) -> tuple[list[Seat], float]:
    """Return the seats from left to right, and the width that each may take up."""
    for rows in count(1):
        width = (1 - _INNER) / rows
        radii = [_INNER + (row + 0.5) * width for row in range(rows)]
        room = [int(math.pi * radius / width) + 1 for radius in radii]
        if sum(room) >= seats:
            break
    # Rounding the running total shares out exactly `seats`, in proportion to each row's room.
    ends = [round(seats * sum(room[:row]) / sum(room)) for row in range(rows + 1)]
    placed = [
        Seat(math.pi * (place / (size - 1) if size > 1 else 0.5), radius)
        for radius, size in zip(radii, (b - a for a, b in pairwise(ends)), strict=True)
        for place in range(size)
    ]
    return sorted(placed, key=lambda seat: (seat.angle, seat.radius)), min(width, 0.15)


def point(angle: float, radius: float) -> tuple[float, float]:
    """Return x and y as SVG counts them, with y downward."""
    return round(-radius * math.cos(angle), 1), round(-radius * math.sin(angle), 1)
