"""The groups whose support is forecast: each party that is large enough to have a line of its own."""

from dataclasses import dataclass

import numpy as np

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.view import View

_THIRD_PARTY = 0.04  # A third party needs this share of the seats to be a group of its own.
_SMALLEST = 0.02  # This share is enough where no party governs.


@dataclass(frozen=True)
class Lines:
    """Where one party governs, group 0 is whichever does and group 1 the largest of the others.

    Going by role lets what was learned under one majority serve under the next. Small parties count
    with a side. Where none governs, the groups are the `named` parties and then everyone else.
    A party keeps its group through a change of name, and is `named` by the first that it had.
    """

    by_role: bool
    named: tuple[str, ...]  # The largest comes first.

    @classmethod
    def of(cls, view: View) -> "Lines":
        lately = view.origin_of(view.party)[max(view.n_train - 50, 0) : view.n_train]
        seats = group_counts(lately, len(view.parties)).max(axis=0)
        order = np.argsort(-seats, kind="stable")
        large = order[seats[order] >= max((_THIRD_PARTY if view.has_majority else _SMALLEST) * seats.sum(), 3)]
        return cls(view.has_majority, tuple(view.parties[party] for party in large[2 * view.has_majority :]))

    @property
    def groups(self) -> int:
        return max(len(self.named) + 1 + self.by_role, 2)

    @property
    def many_sided(self) -> bool:
        """Whether three or more parties take sides, as in most parliaments."""
        return len(self.named) + 2 * self.by_role >= 3

    @property
    def is_party(self) -> np.ndarray:
        """Mark the groups that have a line of their own, as "everyone else" has not."""
        return (np.arange(self.groups) < len(self.named)) | self.by_role

    def of_seats(self, view: View) -> np.ndarray:
        """Return each seat's group; -1 where not seated."""
        named = [(g, view.parties.index(name)) for g, name in enumerate(self.named) if name in view.parties]
        first_sat_as = view.origin_of(view.party) if named else view.party
        if not self.by_role:
            group = np.where(view.seated, len(self.named), -1).astype(np.int8)
            for place, party in named:
                group[first_sat_as == party] = place
            return group
        group = view.side.copy()
        # Where a majority has been lost, the largest party takes its role.
        if named or (view.governing < 0).any():
            first_two = np.argsort(-group_counts(first_sat_as, len(view.parties)), axis=1, kind="stable")[:, :2]
            group[(view.governing < 0)[:, None] & (first_sat_as == first_two[:, :1])] = 0
            for place, party in named:
                group[(first_sat_as == party) & (first_two != party).all(axis=1, keepdims=True)] = 2 + place
        return group
