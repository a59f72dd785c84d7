"""Where readers put what they find. Ballots are kept as integers, never as an object each."""

from array import array
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.records import Bill, Mention, Person, RollCall
from rollcall_cli.sources.report import IngestReport

_MENTION_FIELDS = [field.name for field in msgspec.structs.fields(Mention)]


class Collector:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.report = IngestReport()
        self.people: list[Person] = []
        self.bills: list[Bill] = []
        self.rollcalls: list[RollCall] = []
        self.mentions: dict[Mention, int] = {}
        self.values: dict[tuple[str, str], int] = {}  # (the source's value, its choice)
        # Three columns with a row a ballot, of indexes into `rollcalls`, `mentions` and `values`.
        self._ballots = (array("I"), array("I"), array("I"))

    def mention(self, mention: Mention) -> int:
        return self.mentions.setdefault(mention, len(self.mentions))

    def add_rollcall(self, rollcall: RollCall, groups: Iterable[tuple[str, str, Sequence[int]]]) -> None:
        """Add a roll call with its ballots, grouped as (the source's value, the choice, mentions)."""
        rollcalls, mentions, values = self._ballots
        for raw, choice, voters in groups:
            value = self.values.setdefault((raw, choice), len(self.values))
            mentions.extend(array("I", voters))
            values.extend(array("I", [value]) * len(voters))
        rollcalls.extend(array("I", [len(self.rollcalls)]) * (len(mentions) - len(rollcalls)))
        self.rollcalls.append(rollcall)

    def add_table(self, rollcalls: dict[str, RollCall], ballots: pl.DataFrame) -> None:
        """Add roll calls with a table of ballots.

        The table has `key` (into `rollcalls`; rows with another key are left out), `raw`, `choice`,
        and any of the fields of `Mention`, of which `scheme` and `id` are required.
        """
        first = len(self.rollcalls)
        self.rollcalls.extend(rollcalls.values())
        keys = pl.DataFrame({"key": list(rollcalls)}, {"key": pl.String}).with_row_index("rollcall", first)
        ballots = ballots.with_columns(pl.col("key").cast(pl.String)).join(keys, on="key", maintain_order="left")
        who = [name for name in _MENTION_FIELDS if name in ballots.columns]
        people = ballots.select(who).unique(maintain_order=True)
        mentions = [self.mention(Mention(**row)) for row in people.iter_rows(named=True)]
        cast = ballots.select("raw", "choice").unique(maintain_order=True)
        values = [self.values.setdefault(row, len(self.values)) for row in cast.iter_rows()]
        indexed = ballots.join(
            people.with_columns(mention=pl.Series(mentions, dtype=pl.UInt32)),
            on=who,
            nulls_equal=True,
            maintain_order="left",
        ).join(
            cast.with_columns(value=pl.Series(values, dtype=pl.UInt32)),
            on=["raw", "choice"],
            nulls_equal=True,
            maintain_order="left",
        )
        for column, name in zip(self._ballots, ("rollcall", "mention", "value"), strict=True):
            column.frombytes(indexed[name].cast(pl.UInt32).to_numpy().tobytes())

    def ballots(self) -> pl.DataFrame:
        """The ballots as indexes. Nothing may be added afterwards."""
        columns = (np.frombuffer(column, dtype=np.uint32) for column in self._ballots)
        return pl.DataFrame(dict(zip(("rollcall", "mention", "value"), columns, strict=True)))
