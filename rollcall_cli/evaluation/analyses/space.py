"""Members on a plane, with each roll call among them."""

from dataclasses import dataclass

import numpy as np

from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.papers.ideal_points import fit_ideal_points


@dataclass(frozen=True)
class Space:
    members: np.ndarray  # It has a row for each column of the record.
    bills: np.ndarray  # It has a row for each test roll call.
    explained: float | None = None  # The plane holds this share of the vectors' variance.
    cuts: np.ndarray | None = None  # Ideal points give (a, b, c) of the line ax + by + c = 0 that divides each vote.

    def facing(self, ideal_points: np.ndarray) -> "Space":
        """Mirror the plane if need be, so that left and right agree with the ideology ranks."""
        if self.members[:, 0] @ ideal_points >= 0:
            return self
        cuts = None if self.cuts is None else self.cuts * (-1, 1, 1)
        return Space(self.members * (-1, 1), self.bills * (-1, 1), self.explained, cuts)


def model_space(members: np.ndarray, bills: np.ndarray, shown: np.ndarray) -> Space:
    """Project a model's vectors on the first two principal components of the members who are shown."""
    centre = members[shown].mean(axis=0, dtype=np.float64)
    centred = members[shown] - centre
    variance, axes = np.linalg.eigh(centred.T @ centred)
    plane = axes[:, [-1, -2]]
    return Space(
        (members - centre) @ plane, (bills - centre) @ plane, float(variance[-2:].sum() / (variance.sum() or 1))
    )


def ideal_space(choices: np.ndarray, tested: int) -> Space:
    """Place the members by their votes, and each of the last `tested` roll calls at the centre of its yeas."""
    members, items = fit_ideal_points(choices, 2)
    yeas = choices[-tested:] == YEA
    return Space(members, yeas @ members / np.maximum(yeas.sum(axis=1, keepdims=True), 1), cuts=items[-tested:])
