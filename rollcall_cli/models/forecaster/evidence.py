"""Everything the forecaster's features are drawn from, for one set of roll calls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rollcall_cli.data.blocs import GOVERNING
from rollcall_cli.data.view import View
from rollcall_cli.models.forecaster import placement, wording
from rollcall_cli.models.forecaster.ledger import Ledger
from rollcall_cli.models.protocol import Inputs

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Evidence:
    inputs: Inputs
    ledger: Ledger
    rows: np.ndarray  # the roll calls to describe; features have one row for each
    learned: dict[str, np.ndarray]  # from training: ideology, factors, idf
    counts: list[sparse.csr_matrix]
    without: frozenset[str]

    @property
    def view(self) -> View:
        return self.inputs.view

    def uses(self, group: str) -> bool:
        return group not in self.without

    @cached_property
    def seated(self) -> np.ndarray:
        return self.view.seated[self.rows]

    @cached_property
    def group(self) -> np.ndarray:
        return self.ledger.group[self.rows]

    @cached_property
    def terms(self) -> list[sparse.csr_matrix]:
        return wording.weigh(self.counts, self.learned["idf"])

    @cached_property
    def regime(self) -> np.ndarray:
        """A key that changes with the governing party: habits on a kind of motion do not survive that."""
        return self.view.governing.astype(int) + 1 if self.view.has_majority else np.zeros(len(self.ledger.known), int)

    @cached_property
    def experience(self) -> np.ndarray:
        """How many of each member's yeas and nays each roll call may read."""
        return self.ledger.sums(self.ledger.voted, self.rows)

    @cached_property
    def has_record(self) -> np.ndarray:
        """Whether what was fitted on the whole training period may be used for a member.

        In training it is withheld from those who were newcomers at the cut-off, as test newcomers are.
        """
        return (self.experience >= 10) & self.view.veteran

    @cached_property
    def coordinates(self) -> np.ndarray:
        return np.column_stack([self.learned["ideology"], self.learned["factors"]])

    @cached_property
    def signing(self) -> Features:
        return placement.signing_record(self.view, self.coordinates, self.rows)

    @cached_property
    def toward_government(self) -> np.ndarray:
        """By roll call, the sign that makes the governing side's ideology positive."""
        if not self.view.has_majority:
            return np.ones((len(self.rows), 1), np.float32)
        side = self.view.side[self.rows]
        contrast = np.where(side == GOVERNING, 1, -1) * self.seated
        return np.sign(contrast @ placement.for_all_members(self.learned["ideology"], self.view))[:, None]

    def within_group(self, values: np.ndarray) -> np.ndarray:
        """Subtract from each member's value the mean of their group's, ignoring NaN."""
        valid = ~np.isnan(values)
        filled = np.where(valid, values, 0)
        result = values.astype(np.float32)
        for group in range(self.ledger.groups + 1):
            mask = self.group == group
            mean = (filled * mask).sum(axis=1) / np.maximum((valid & mask).sum(axis=1), 1)
            np.subtract(result, mean[:, None], out=result, where=mask, casting="unsafe")
        return result

    def shift(
        self, residual: np.ndarray, variance: np.ndarray, prior: float, half_life: float, *keys: np.ndarray
    ) -> np.ndarray:
        """Estimate each member's shift in log odds from their group, shrunk toward none by `prior`."""
        sums = self.ledger.sums(np.stack([residual, variance], axis=1), self.rows, half_life, *keys)
        return sums[:, 0] / (sums[:, 1] + prior)

    @cached_property
    def toward_rest(self) -> tuple[np.ndarray, np.ndarray]:
        """Residuals and variances, signed so that voting more as the other groups did is positive."""
        own, rest = self.ledger.seat_shares
        pull = np.clip(3 * (rest - own), -1, 1)
        return self.ledger.residual * pull, self.ledger.variance * pull**2

    @cached_property
    def moderation(self) -> np.ndarray:
        return self.shift(*self.toward_rest, 1.5, 150)

    @cached_property
    def dissent(self) -> np.ndarray:
        """The log of a member's nays over their group's, on votes where every side mostly said yea."""
        own, rest = self.ledger.seat_shares
        consensus = self.ledger.voted & (own > 0.7) & (rest > 0.7)
        expected = (1 - own) * consensus
        both = np.stack([expected - self.ledger.residual * consensus, expected], axis=1)
        sums = self.ledger.sums(both, self.rows, 200)
        return np.log((np.maximum(sums[:, 0], 0) + 0.7) / (sums[:, 1] + 0.7))

    def of_member(self, values: np.ndarray, member: np.ndarray) -> np.ndarray:
        """Pick one member's value for each roll call; NaN where there is no such member seated."""
        place, column = np.arange(len(self.rows)), member[self.rows]
        return np.where((column >= 0) & self.seated[place, column], values[place, column], np.nan)
