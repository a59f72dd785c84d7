"""The ballots a forecast may read, and running sums of them as of each roll call's cut-off."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.view import View, positions, yea_shares
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA

# Motions on which a yea means much the same.
KINDS = {
    "final": ("passage", "conference-report", "concur", "veto-override", "treaty", "impeachment", "other"),
    "suspension": ("suspension",),
    "agenda": ("rule", "previous-question", "proceed", "table", "cloture"),
    "protest": ("recommit", "instruct"),
    "amendment": ("amendment",),
    "journal": ("journal",),
    "delay": ("adjourn", "procedural"),
    "nomination": ("nomination",),
}
_LONGEST_LAG = 365


@dataclass(frozen=True)
class Ledger:
    view: View
    choices: np.ndarray  # the first rows of the agenda: training, and under `live` the test period too
    known: np.ndarray  # for each roll call, how many of those rows it may read; all of earlier days

    @classmethod
    def for_training(cls, view: View, seed: int) -> "Ledger":
        """Give each training roll call a history as stale as a test roll call's will be.

        Otherwise the model would learn to trust yesterday's votes, which `frozen` never supplies.
        """
        lag = np.zeros(view.agenda.height, int)
        if view.period.information == "frozen":
            longest = min(_LONGEST_LAG, (view.days[view.n_train - 1] - view.days[0]) // 2)
            lag[: view.n_train] = np.random.default_rng(seed).integers(longest + 1, size=view.n_train)
        return cls(view, view.choices, np.searchsorted(view.days[: view.n_train], view.days - lag))

    @classmethod
    def for_forecasts(cls, view: View, live: np.ndarray | None) -> "Ledger":
        choices = view.choices if live is None else live
        return cls(view, choices, np.searchsorted(view.days[: len(choices)], view.days))

    @cached_property
    def groups(self) -> int:
        """Government and opposition, or the parties seated in training where none governs."""
        return 2 if self.view.has_majority else int(self.view.party[: self.view.n_train].max()) + 1

    @cached_property
    def group(self) -> np.ndarray:
        """Each seat's group; `groups` itself for a party that did not exist in training."""
        return self.view.side if self.view.has_majority else np.minimum(self.view.party, self.groups)

    @cached_property
    def kind(self) -> np.ndarray:
        """Each roll call's place in KINDS; amendments get one more place for each side of their author."""
        names = {motion: place for place, motions in enumerate(KINDS.values()) for motion in motions}
        kind = self.view.agenda["motion"].replace_strict(names).to_numpy()
        author = self.view.side_of(self.view.mover)
        return np.where((kind == names["amendment"]) & (author >= 0), len(KINDS) + author, kind)

    @cached_property
    def voted(self) -> np.ndarray:
        return (self.choices == YEA) | (self.choices == NAY)

    @cached_property
    def overall(self) -> np.ndarray:
        return (self.choices == YEA).sum(axis=1) / np.maximum(self.voted.sum(axis=1), 1)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each group's yea share; the chamber's where the group cast no vote."""
        shares = yea_shares(self.choices, self.group[: len(self.choices)], self.groups)
        return np.where(np.isnan(shares), self.overall[:, None], shares)

    @cached_property
    def absence(self) -> np.ndarray:
        return (self.choices == NOT_VOTING).sum(axis=1) / (self.choices >= 0).sum(axis=1)

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        return group_counts(self.group[rows], self.groups)

    def own_and_rest(self, shares: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Spread a value for each group over the seats: the member's own group's, and the others' mean."""
        sizes = self.sizes(rows)
        total, seats = (shares * sizes).sum(axis=1, keepdims=True), sizes.sum(axis=1, keepdims=True)
        mean = total / np.maximum(seats, 1)
        rest = np.where(seats > sizes, (total - shares * sizes) / np.maximum(seats - sizes, 1), shares)
        own, others = (np.hstack([v, mean]).astype(np.float32) for v in (shares, rest))
        group = self.group[rows]
        return np.take_along_axis(own, group, axis=1), np.take_along_axis(others, group, axis=1)

    @cached_property
    def seat_shares(self) -> tuple[np.ndarray, np.ndarray]:
        return self.own_and_rest(self.shares, np.arange(len(self.choices)))

    @cached_property
    def residual(self) -> np.ndarray:
        """A yea (1) or nay (0) less the yea share of the member's group."""
        return ((self.choices == YEA) - self.seat_shares[0]) * self.voted

    @cached_property
    def variance(self) -> np.ndarray:
        """The residual's variance. Summed residuals over summed variances estimate a shift in log odds."""
        own = self.seat_shares[0]
        return own * (1 - own) * self.voted

    @cached_property
    def sitting(self) -> np.ndarray:
        """Each roll call's day, counted in days with a roll call, so that a recess ages nothing."""
        return np.unique(self.view.days, return_inverse=True)[1]

    def key(self, column: str) -> np.ndarray:
        """Number the values of an agenda column; -1 for null."""
        values: pl.Series = self.view.agenda[column]
        return positions(values, values.drop_nulls().unique(maintain_order=True))

    def sums(self, values: np.ndarray, rows: np.ndarray, half_life: float = np.inf, *keys: np.ndarray) -> np.ndarray:
        """For each of `rows`, add up `values` over the roll calls it may read that share all its keys.

        A roll call counts half for every `half_life` sitting days that it precedes the cut-off. This
        and `last` are the only ways features read ballots by date. A negative key matches nothing.
        """
        result = np.zeros((len(rows), *values.shape[1:]), np.float32)
        for past, asking in self._matches(rows, keys):
            starts = np.flatnonzero(np.diff(self.sitting[past], prepend=-1))
            day = self.sitting[past[starts]]
            running = np.zeros(values.shape[1:], np.float32)
            totals = np.empty((len(starts), *values.shape[1:]), np.float32)
            fades = (0.5 ** (np.diff(day, prepend=day[0]) / half_life)).tolist()
            for step, same_day in enumerate(np.split(past, starts[1:])):
                totals[step] = running = running * fades[step] + values[same_day].sum(axis=0, dtype=np.float32)
            known = self.known[rows[asking]]
            last = np.searchsorted(past[starts], known) - 1
            age = np.maximum(self.sitting[known - 1] - day[last], 0)
            fade = ((last >= 0) * 0.5 ** (age / half_life)).astype(np.float32)
            result[asking] = totals[last] * fade.reshape(-1, *[1] * (values.ndim - 1))
        return result

    def last(self, rows: np.ndarray, among: np.ndarray, *keys: np.ndarray) -> np.ndarray:
        """For each of `rows`, the last readable roll call marked in `among` that shares its keys, or -1."""
        result = np.full(len(rows), -1)
        for past, asking in self._matches(rows, keys):
            candidates = np.append(past[among[past]], -1)
            result[asking] = candidates[np.searchsorted(candidates[:-1], self.known[rows[asking]]) - 1]
        return result

    def _matches(self, rows: np.ndarray, keys: tuple[np.ndarray, ...]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Pair, for each combination of keys, the rows with ballots and the places in `rows` that ask."""
        key = np.zeros(len(self.known), np.int64)
        for part in keys:
            key = np.where((key < 0) | (part < 0), -1, key * (int(part.max()) + 1) + part)
        past, asking = _by_value(key[: len(self.choices)]), _by_value(key[rows])
        return [(past[value], places) for value, places in asking.items() if value >= 0 and value in past]


def _by_value(values: np.ndarray) -> dict[int, np.ndarray]:
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
