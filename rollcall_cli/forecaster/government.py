"""Which parties govern a chamber of many: inferred from who has been winning its votes, or told."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.history import History, quadrants_of
from rollcall_cli.forecaster.settings import ForecasterSettings

_IMAGINED_VOTES = 2  # So many votes that say nothing are added, to steady a short record.


@dataclass(frozen=True)
class Government:
    """Arrays have a row for each roll call of the agenda, and come from the votes that it may read."""

    winning: np.ndarray  # By group, the share of divided votes that it was on the larger side of.
    members: np.ndarray  # By group, whether it is of the government.
    unity: np.ndarray  # The share of divided votes on which the government's parties all went one way.

    @classmethod
    def inferred(cls, history: History, settings: ForecasterSettings) -> "Government":
        """The government is the parties that win most often, as many of them as make a majority of the seats."""
        rows, held, sizes = np.arange(len(history.known)), history.held, history.sizes
        divided = np.minimum(history.overall, 1 - history.overall) > settings.divided_chamber
        # A party that abstains on a motion that carries has not won.
        won = ((history.shares > 0.5) == (history.overall > 0.5)[:, None]) * (1 - history.abstaining)

        def lately(values: np.ndarray) -> np.ndarray:
            sums = history.sums(np.column_stack([values * divided[:, None], divided]), rows, settings.government_days)
            return (sums[:, :-1] + _IMAGINED_VOTES / 2) / (sums[:, -1:] + _IMAGINED_VOTES)

        winning = lately(won)
        seats = sizes * history.lines.is_party
        order = np.argsort(-np.where(2 * seats > sizes.sum(axis=1, keepdims=True), 2, winning), axis=1, kind="stable")
        ordered = np.take_along_axis(seats, order, axis=1)
        needed = 2 * (ordered.cumsum(axis=1) - ordered) <= sizes.sum(axis=1, keepdims=True)
        members = np.take_along_axis(needed, np.argsort(order, axis=1), axis=1) & (seats > 0)
        backing = (members[held] & (history.shares > 0.5)).sum(axis=1)
        together = (backing == 0) | (backing == members[held].sum(axis=1))
        return cls(winning, members, lately(together[:, None])[:, 0])

    def parties(self, history: History, row: int) -> list[str]:
        return [history.view.parties[party] for party in history.leaders[row, self.members[row]]]

    def discipline(self, row: int) -> float:
        """How far being in government decides a party's vote, from 0 to 1. Where majorities shift, it is 0."""
        return max(2 * float(self.unity[row]) - 1, 0)

    def as_told(self, ways: Analogues, history: History, row: int, parties: Collection[str]) -> Analogues:
        """Have each party that has changed sides vote as the largest party of its new side used to.

        It does so as often as this chamber's coalitions hold. A party whose member moved the question stays as it is.
        """
        were, sizes = self.members[row], history.sizes[row]
        are = np.array([party >= 0 and history.view.parties[party] in parties for party in history.leaders[row]])
        changed = (are != were) & history.lines.is_party & (history.named_groups[row] == 0)
        if not changed.any():
            return ways
        largest = np.where(are, (sizes * were).argmax(), (sizes * ~were).argmax())
        like, weight = np.where(changed, largest, np.arange(len(are))), self.discipline(row)
        arcs = np.vstack([ways.arcs, ways.arcs[:, like]])
        return replace(
            ways,
            arcs=arcs,
            weights=np.concatenate([(1 - weight) * ways.weights, weight * ways.weights]),
            quadrant=quadrants_of(arcs),
            abstaining=None if ways.abstaining is None else np.vstack([ways.abstaining, ways.abstaining[:, like]]),
        )
