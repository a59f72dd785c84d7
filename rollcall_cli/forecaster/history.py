"""The ballots a forecast may read, and running sums of them as of each roll call's cut-off."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.view import View, positions, yea_shares
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.forecaster import running_totals
from rollcall_cli.forecaster.lines import Lines
from rollcall_cli.forecaster.movers import named_sides

# Motions on which a yea means much the same.
KINDS = {
    "final": ("passage", "conference-report", "concur", "veto-override", "treaty", "impeachment", "other"),
    "suspension": ("suspension",),
    "agenda": ("rule", "previous-question", "proceed", "cloture"),
    "table": ("table",),
    "protest": ("recommit", "instruct"),
    "amendment": ("amendment",),
    "journal": ("journal",),
    "delay": ("adjourn", "procedural"),
    "nomination": ("nomination",),
}
KIND = {name: place for place, name in enumerate(KINDS)}
# A quadrant is a way that the first two groups can go: 2 if the first is mostly for, plus 1 if the second is.
QUADRANTS = 4
DIRECTIONS = np.array([[False, False], [False, True], [True, False], [True, True]])
_LONGEST_LAG = 365


def quadrants_of(shares: np.ndarray) -> np.ndarray:
    """`shares` has a column for each group, on any scale on which a half is an even split."""
    return 2 * (shares[:, 0] > 0.5) + (shares[:, 1] > 0.5)


@dataclass(frozen=True)
class History:
    view: View
    lines: Lines
    choices: np.ndarray  # These are the first rows of the agenda: training, and under `live` the test period too.
    known: np.ndarray  # Each roll call may read this many of those rows, all of them from earlier days.
    live_abstentions: pl.DataFrame | None = None  # Under `live`, those of the test period.

    @classmethod
    def for_training(cls, view: View, lines: Lines, seed: int) -> "History":
        """Give each training roll call a history as stale as a test roll call's will be.

        Otherwise the model would learn to trust yesterday's votes, which `frozen` never supplies.
        """
        lag = np.zeros(view.agenda.height, int)
        if view.period.information == "frozen":
            longest = min(_LONGEST_LAG, (view.days[view.n_train - 1] - view.days[0]) // 2)
            lag[: view.n_train] = np.random.default_rng(seed).integers(longest + 1, size=view.n_train)
        return cls(view, lines, view.choices, np.searchsorted(view.days[: view.n_train], view.days - lag))

    @classmethod
    def for_forecasts(
        cls, view: View, lines: Lines, live: np.ndarray | None, live_abstentions: pl.DataFrame | None = None
    ) -> "History":
        choices = view.choices if live is None else live
        known = np.searchsorted(view.days[: len(choices)], view.days)
        return cls(view, lines, choices, known, None if live is None else live_abstentions)

    @property
    def groups(self) -> int:
        return self.lines.groups

    @cached_property
    def group(self) -> np.ndarray:
        return self.lines.of_seats(self.view)

    @cached_property
    def leaders(self) -> np.ndarray:
        """By roll call and group, the party with most of its seats; -1 for an empty group."""
        party = self.view.party
        changed = np.append(
            True, (party[1:] != party[:-1]).any(axis=1) | (self.group[1:] != self.group[:-1]).any(axis=1)
        )
        party, group, parties = party[changed], self.group[changed], len(self.view.parties)
        seats = np.stack([group_counts(party, parties, group == index) for index in range(self.groups)], axis=1)
        return np.where(seats.any(axis=2), seats.argmax(axis=2), -1)[np.cumsum(changed) - 1]

    @cached_property
    def founders(self) -> np.ndarray:
        """As `leaders`, with each party under the first name that it had."""
        return self.view.origin_of(self.leaders)

    @cached_property
    def named(self) -> np.ndarray:
        """By roll call and member, 1 where the wording makes a yes their proposal, and -1 where it makes a no so."""
        return named_sides(self.view)

    @cached_property
    def named_groups(self) -> np.ndarray:
        """The same by roll call and group."""
        sums = [(self.named * (self.group == group)).sum(axis=1) for group in range(self.groups)]
        return np.column_stack(sums).clip(-1, 1)

    @cached_property
    def base_kind(self) -> np.ndarray:
        """Each roll call's place in KINDS."""
        names = {motion: KIND[kind] for kind, motions in KINDS.items() for motion in motions}
        return self.view.agenda["motion"].replace_strict(names).to_numpy()

    @cached_property
    def on_amendment(self) -> np.ndarray:
        """An amendment, or a motion about one, such as to table it."""
        return (self.base_kind == KIND["amendment"]) | self.view.agenda["purpose"].is_not_null().to_numpy()

    @cached_property
    def author(self) -> np.ndarray:
        """The member whose proposal it is: the mover, else the bill's sponsor; -1 if not known."""
        return np.where((self.view.mover >= 0) | self.on_amendment, self.view.mover, self.view.sponsor)

    @cached_property
    def author_side(self) -> np.ndarray:
        """The author's side, or -1. A sponsor who sits in the other chamber has the side of their party here."""
        side = self.view.side_of(self.author)
        by_party = 1 - self.view.agenda["sponsor_governs"].fill_null(2).to_numpy().astype(int)
        return np.where((side < 0) & ~self.on_amendment, by_party, side)

    @cached_property
    def kind(self) -> np.ndarray:
        """As `base_kind`, with further places for the side of an amendment's author."""
        return self.base_kind + len(KINDS) * self.on_amendment * (1 + self.view.side_of(self.view.mover))

    @cached_property
    def regime(self) -> np.ndarray:
        """A key that changes with the governing party: habits on a kind of motion may change with it."""
        return (self.view.origin_of(self.view.governing[:, None])[:, 0].astype(int) + 1) * self.lines.by_role

    @cached_property
    def quadrant(self) -> np.ndarray:
        return quadrants_of(self.shares)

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
    def abstained(self) -> np.ndarray:
        """Mark the abstentions. Where there are only two sides they are too rare to forecast, and count as absence."""
        view, marks = self.view, np.zeros(self.choices.shape, bool)
        for table in (view.abstentions, self.live_abstentions) if self.lines.many_sided else ():
            if table is not None:
                held = view.agenda["rollcall_id"][: len(marks)]
                row, column = positions(table["rollcall_id"], held), view.columns(table["member_id"])
                found = (row >= 0) & (column >= 0)
                marks[row[found], column[found]] = True
        return marks & (self.choices == NOT_VOTING)

    @cached_property
    def abstaining(self) -> np.ndarray:
        """Each group's abstentions, as a share of its members who were there."""
        group = self.group[: len(self.choices)]
        abstained, voted = (group_counts(group, self.groups, marks) for marks in (self.abstained, self.voted))
        return abstained / np.maximum(abstained + voted, 1)

    @cached_property
    def absent(self) -> np.ndarray:
        return (self.choices == NOT_VOTING) & ~self.abstained

    @cached_property
    def absence(self) -> np.ndarray:
        return self.absent.sum(axis=1) / (self.choices >= 0).sum(axis=1)

    @cached_property
    def sizes(self) -> np.ndarray:
        return group_counts(self.group, self.groups)

    def rest(self, shares: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return, for each group, the mean of the other groups' values by their seats."""
        sizes = self.sizes[rows]
        total, seats = (shares * sizes).sum(axis=1, keepdims=True), sizes.sum(axis=1, keepdims=True)
        return np.where(seats > sizes, (total - shares * sizes) / np.maximum(seats - sizes, 1), shares)

    def by_seat(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Give each member their group's value."""
        group, spread = self.group[rows], np.zeros((len(rows), self.group.shape[1]), np.float32)
        for index in range(self.groups):
            spread += values[:, index, None].astype(np.float32) * (group == index)
        return spread

    @cached_property
    def held(self) -> np.ndarray:
        """The rows that have ballots."""
        return np.arange(len(self.choices))

    @cached_property
    def rest_shares(self) -> np.ndarray:
        return self.rest(self.shares, self.held)

    @cached_property
    def seat_shares(self) -> np.ndarray:
        return self.by_seat(self.shares, self.held)

    @cached_property
    def residual(self) -> np.ndarray:
        """A yea (1) or nay (0) less the yea share of the member's group."""
        return ((self.choices == YEA) - self.seat_shares) * self.voted

    @cached_property
    def variance(self) -> np.ndarray:
        """The residual's variance. Summed residuals over summed variances estimate a shift in log odds."""
        own = self.seat_shares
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
        key, past = self._series(rows, keys)
        starts = np.flatnonzero(running_totals.firsts(key[past], self.sitting[past]))
        totals = running_totals.add_up(values.reshape(len(values), -1).astype(np.float32, copy=False), past, starts)
        day, last = self.sitting[past[starts]], self._latest(rows, key, past[starts])
        fades = 0.5 ** (np.diff(day, prepend=0).clip(0) / half_life)
        running_totals.accumulate(totals, running_totals.firsts(key[past[starts]]), fades.astype(np.float32)[:, None])
        result, found = np.zeros((len(rows), totals.shape[1]), np.float32), last >= 0
        age = self.sitting[self.known[rows[found]] - 1] - day[last[found]]
        result[found] = totals[last[found]] * (0.5 ** (age / half_life)).astype(np.float32)[:, None]
        return result.reshape(len(rows), *values.shape[1:])

    def last(self, rows: np.ndarray, among: np.ndarray, *keys: np.ndarray) -> np.ndarray:
        """For each of `rows`, the last readable roll call marked in `among` that shares its keys, or -1."""
        key, past = self._series(rows, keys)
        past = past[among[past]]
        return np.append(past, -1)[self._latest(rows, key, past)]

    def _series(self, rows: np.ndarray, keys: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
        """Return one key for every roll call, and those with ballots that share one with `rows`, by key and date."""
        key = np.zeros(len(self.known), np.int64)
        for part in keys:
            key = np.where((key < 0) | (part < 0), -1, key * (int(part.max()) + 1) + part)
        past = np.flatnonzero(np.isin(key[self.held], key[rows]) & (key[self.held] >= 0))
        return key, past[np.argsort(key[past], kind="stable")]

    def _latest(self, rows: np.ndarray, key: np.ndarray, past: np.ndarray) -> np.ndarray:
        """For each of `rows`, the place in `past` of the last that it may read and that has its key, or -1."""
        size = len(key) + 1
        place = np.searchsorted(key[past] * size + past, key[rows] * size + self.known[rows]) - 1
        return np.where(np.append(key[past], -1)[place] == key[rows], place, -1)
