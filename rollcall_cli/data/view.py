"""The view: all that a model may know. `as_of.py` decides what goes into it."""

import datetime as dt
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from rollcall_cli.data.backing import BACKING
from rollcall_cli.data.blocs import group_counts, lineages
from rollcall_cli.data.careers import CAREER
from rollcall_cli.data.library import LIBRARY
from rollcall_cli.data.periods import Period, quarter_of
from rollcall_cli.data.trail import OTHER_CHAMBERS
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA

UNKNOWN_PARTY = "?"
ABSTENTIONS = pl.Schema({"rollcall_id": pl.String(), "member_id": pl.String()})
_ENOUGH_SETTLED = 0.85  # This share of the roll calls must precede the quarter for a fit to do without the rest.


@dataclass(frozen=True)
class View:
    """Matrices have a row a roll call, in the order of `agenda`, and a column a member."""

    period: Period
    # Each roll call as it was known the day before: the training period first, then the test period.
    agenda: pl.DataFrame
    members: pl.DataFrame  # Those seated in training come first, and then the newcomers.
    parties: list[str]
    party: np.ndarray  # Each is an index into `parties`, or -1 where the member is not seated.
    side: np.ndarray  # Each is GOVERNING or OPPOSITION, or -1 where the member is not seated.
    governing: np.ndarray  # This is the governing party at each roll call, or -1 where none has a majority.
    cosponsored: np.ndarray  # This marks who had signed the bill before the day, and had not withdrawn.
    choices: np.ndarray  # It has training rows only. Each is an index into CLASSES, or -1 where not seated.
    # (bill_id, member_id, date, sponsor) for bills voted on or not. Use only rows dated before a vote.
    signatures: pl.DataFrame
    bills: pl.DataFrame = field(default_factory=LIBRARY.to_frame)  # These were introduced in the training period.
    # This sums up members' votes before the training period.
    careers: pl.DataFrame = field(default_factory=CAREER.to_frame)
    # This is how the main parties backed earlier bills.
    backing: pl.DataFrame = field(default_factory=BACKING.to_frame)
    other_chambers: pl.DataFrame = field(default_factory=OTHER_CHAMBERS.to_frame)  # Their votes in the training period.
    # The training period's ballots that were neither yea nor nay, although the member was there.
    abstentions: pl.DataFrame = field(default_factory=ABSTENTIONS.to_frame)

    @property
    def n_train(self) -> int:
        return len(self.choices)

    @cached_property
    def settled_before(self) -> dt.date:
        """The day up to which graphs, word vectors and models are fitted.

        For votes not yet held it is the start of the quarter, so that each day's new votes need no new fit.
        """
        dates = self.agenda["date"][: self.n_train]
        quarter = quarter_of(dates[-1])
        enough = (dates < quarter).sum() >= _ENOUGH_SETTLED * self.n_train
        return quarter if self.period.test_end is None and enough else self.period.test_start

    @cached_property
    def settled(self) -> int:
        """The number of roll calls before that day."""
        return int((self.agenda["date"][: self.n_train] < self.settled_before).sum())

    @cached_property
    def seated(self) -> np.ndarray:
        return self.party >= 0

    @cached_property
    def origins(self) -> np.ndarray:
        """By roll call and party, the party that it first sat as, before any change of name."""
        return lineages(self.party, len(self.parties))

    def origin_of(self, party: np.ndarray) -> np.ndarray:
        """Follow parties back through their changes of name. `party` has a row for each roll call, and may hold -1."""
        return np.where(party >= 0, np.take_along_axis(self.origins, party.clip(0), axis=1), party)

    @cached_property
    def veteran(self) -> np.ndarray:
        """By member: was seated in the training period."""
        return np.asarray(self.seated[: self.n_train].any(axis=0))

    @cached_property
    def days(self) -> np.ndarray:
        return self.agenda["date"].cast(pl.Int32).to_numpy()

    @cached_property
    def measure(self) -> np.ndarray:
        """By roll call, a number shared by all the roll calls on one measure."""
        names = self.agenda.select(pl.coalesce("bill_id", "rollcall_id")).to_series()
        return positions(names, names.unique(maintain_order=True))

    def rows(self, *roles: str) -> np.ndarray:
        """Return the selected roll calls with these roles: train, validation or test."""
        return np.flatnonzero((self.agenda["selected"] & self.agenda["role"].is_in(roles)).to_numpy())

    @cached_property
    def training(self) -> np.ndarray:
        """The selected roll calls of the whole training period, validation included."""
        return self.rows("train", "validation")

    @cached_property
    def test(self) -> np.ndarray:
        return self.rows("test")

    def columns(self, member_ids: pl.Series) -> np.ndarray:
        """Return each member's column, or -1 for someone who never sat in this view."""
        return positions(member_ids, self.members["member_id"])

    @cached_property
    def sponsor(self) -> np.ndarray:
        return self.columns(self.agenda["sponsor_id"])

    @cached_property
    def mover(self) -> np.ndarray:
        return self.columns(self.agenda["mover_id"])

    def side_of(self, member: np.ndarray) -> np.ndarray:
        """Return the side of one member for each roll call; -1 where there is none or they are not seated."""
        return np.where(member >= 0, self.side[np.arange(len(member)), member], -1)

    @cached_property
    def usual_party(self) -> np.ndarray:
        """By member: the party when last seated in training, or a newcomer's first."""
        last = self.n_train - 1 - self.seated[self.n_train - 1 :: -1].argmax(axis=0)
        row = np.where(self.veteran, last, self.seated.argmax(axis=0))
        return self.party[row, np.arange(self.members.height)]

    @cached_property
    def main_parties(self) -> list[str]:
        """The two largest parties at the end of the training period, in alphabetical order."""
        # The last roll alone may have been cut short.
        seats = group_counts(self.party[max(self.n_train - 3, 0) : self.n_train], len(self.parties)).max(axis=0)
        return sorted(self.parties[party] for party in np.argsort(-seats, kind="stable")[:2] if seats[party])

    @cached_property
    def has_majority(self) -> bool:
        """Whether this is a chamber of government and opposition, rather than of many groups."""
        return bool((self.governing[: self.n_train] >= 0).mean() > 0.5)

    @cached_property
    def threshold(self) -> np.ndarray:
        parts = self.agenda["threshold"].str.split_exact("/", 1).struct.unnest().cast(pl.Float64).to_numpy()
        return parts[:, 0] / parts[:, 1]


def positions(values: pl.Series, vocabulary: pl.Series) -> np.ndarray:
    """Return the place of each value in a vocabulary of distinct strings, or -1."""
    if values.dtype == pl.Categorical and len(values) and not values.has_nulls():
        distinct = values.unique()  # This is quicker, since a million ballots name only a few hundred members.
        numbers = distinct.to_physical().to_numpy()
        places = np.empty(numbers.max() + 1, np.int32)
        places[numbers] = positions(distinct.cast(pl.String), vocabulary)
        return places.take(values.to_physical().to_numpy())
    codes = values.cast(pl.String).cast(pl.Enum(vocabulary), strict=False).to_physical()
    return codes.cast(pl.Int32).fill_null(-1).to_numpy()


def class_shares(choices: np.ndarray) -> np.ndarray:
    """Return each roll call's shares of CLASSES among those seated."""
    counts = group_counts(choices, len(CLASSES))
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def yea_shares(choices: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """Return each group's yeas over its yeas and nays, by roll call; NaN where it cast neither."""
    yeas, nays = (group_counts(group, groups, choices == choice) for choice in (YEA, NAY))
    return np.divide(yeas, yeas + nays, out=np.full(yeas.shape, np.nan), where=yeas + nays > 0)
