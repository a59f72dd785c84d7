"""What a forecast is told about a vote beyond the record: parties' positions and members' own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from rollcall_cli.options import PinsAre

# Which way most of a party's voters go. A split party has at least a quarter on each side.
POSITIONS = ("yea", "nay", "split")


class Lean(float):
    """A pin that moves its member toward one side, where a plain number would set their chance.

    Its value, which results show, is where it would put a member who had been at even odds.
    """


LEAN_YEA, LEAN_NAY = Lean(0.8), Lean(0.2)


@dataclass(frozen=True)
class Known:
    """What a user knows of one vote."""

    positions: Mapping[str, str] = field(default_factory=dict)  # By party, one of POSITIONS.
    # Each member id has the chance of a yea if they vote (1 and 0 are firm), a `Lean`, or None if they will be absent.
    pins: Mapping[str, float | None] = field(default_factory=dict)
    pins_are: PinsAre = "inferred"
    full_turnout: bool = False  # Everyone votes who is not pinned as absent.

    @property
    def plain_pins(self) -> dict[str, float | None]:
        """The pins as plain numbers, for results."""
        return {member: None if pin is None else float(pin) for member, pin in self.pins.items()}


@dataclass(frozen=True)
class KnownMatrices:
    """What a user knows of each of a view's test roll calls."""

    positions: np.ndarray  # By roll call and `view.parties`: an index into POSITIONS, or -1.
    pins: np.ndarray  # By roll call and member: the chance of a yea if they vote, or NaN.
    absent: np.ndarray  # By roll call and member.
    leaning: np.ndarray  # By roll call and member: whether the pin is a lean.
    pins_are: PinsAre = "inferred"

    @classmethod
    def nothing(cls, rollcalls: int, parties: int, members: int, pins_are: PinsAre = "inferred") -> "KnownMatrices":
        shape = (rollcalls, members)
        positions = np.full((rollcalls, parties), -1, np.int8)
        return cls(positions, np.full(shape, np.nan), np.zeros(shape, bool), np.zeros(shape, bool), pins_are)

    @property
    def pinned(self) -> np.ndarray:
        return ~np.isnan(self.pins) | self.absent
