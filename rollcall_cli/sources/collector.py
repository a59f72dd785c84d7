"""Where readers put what they find. Ballots are kept as integers, never as an object each."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.sources.bill_tables import Tables, pack, renumber
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.records import Amendment, Bill, Mention, Person, RollCall
from rollcall_cli.sources.report import IngestReport


class Collector:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.report = IngestReport()
        self.aliases: dict[str, str] = {}  # This is the user's own map from written names to member ids.
        self.people: list[Person] = []
        self.bills: list[Bill] = []
        self.amendments: list[Amendment] = []
        self.packed_bills: list[Tables] = []
        self.committees: list[tuple[str, str, str]] = []  # Each is an id, a name and a chamber.
        self.committee_seats: list[tuple[str, int, str | None]] = []  # Each is a committee's id, a mention and a role.
        # Under --add, these hold the earlier corpus, its bill tables, and the mention of each member id in them.
        self.earlier: Corpus | None = None
        self.earlier_bills: Tables = {}
        self.earlier_members: dict[str, int] = {}
        self.rollcalls: list[RollCall] = []
        self.mentions: dict[Mention, int] = {}
        self.values: dict[tuple[str, str], int] = {}  # A key is the source's own value and the choice that it means.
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

    def add_table(
        self, rollcalls: dict[str, RollCall], ballots: pl.DataFrame, describe: Callable[..., Mention]
    ) -> None:
        """Add roll calls with a table of ballots.

        The table has `key` (into `rollcalls`; rows with another key are left out), `raw` and `choice`.
        Its other columns tell voters apart: `describe` gets each distinct row of them, in order.
        """
        keys = pl.DataFrame({"key": list(rollcalls)}, {"key": pl.String}).cast(ballots.schema["key"])
        ballots = ballots.join(keys.with_row_index("rollcall"), on="key", maintain_order="left")
        voters = ballots.drop("key", "rollcall", "raw", "choice")
        mentions = _indexes(voters, lambda row: self.mention(describe(*row)))
        values = _indexes(ballots.select("raw", "choice"), lambda row: self.values.setdefault(row, len(self.values)))
        self.add_indexed(list(rollcalls.values()), ballots["rollcall"], mentions, values)

    def add_indexed(self, rollcalls: list[RollCall], rollcall: pl.Series, mention: pl.Series, value: pl.Series) -> None:
        """Add roll calls with ballots that are indexes already: into the list given, `mentions` and `values`."""
        for column, indexes in zip(self._ballots, (rollcall + len(self.rollcalls), mention, value), strict=True):
            column.frombytes(indexes.cast(pl.UInt32).to_numpy().tobytes())
        self.rollcalls.extend(rollcalls)

    def pack_bills(self) -> None:
        self.packed_bills.append(pack(self.bills, self.report))
        self.bills = []

    def extend(self, other: "Collector") -> None:
        """Take in what another collector holds, as if it had been added here. Its bills must be packed."""
        mentions = np.array([self.mention(mention) for mention in other.mentions], dtype=np.uint32)
        values = np.array([self.values.setdefault(value, len(self.values)) for value in other.values], np.uint32)
        rollcalls = np.arange(len(other.rollcalls), dtype=np.uint32) + len(self.rollcalls)
        for ours, theirs, renumbered in zip(self._ballots, other._ballots, (rollcalls, mentions, values), strict=True):
            ours.frombytes(renumbered.take(np.frombuffer(theirs, dtype=np.uint32)).view(np.uint8).data)
        other.forget_ballots()
        for rollcall in other.rollcalls:
            rollcall.mover = None if rollcall.mover is None else int(mentions[rollcall.mover])
        for amendment in other.amendments:
            amendment.sponsor = None if amendment.sponsor is None else int(mentions[amendment.sponsor])
        self.amendments += other.amendments
        self.rollcalls += other.rollcalls
        self.people += other.people
        self.committees += other.committees
        self.committee_seats += [(name, int(mentions[who]), role) for name, who, role in other.committee_seats]
        self.packed_bills += [renumber(batch, pl.Series(mentions)) for batch in other.packed_bills]
        self.report.extend(other.report)

    def ballots(self) -> pl.DataFrame:
        """Return the ballots as indexes. Nothing may be added afterwards."""
        columns = (np.frombuffer(column, dtype=np.uint32) for column in self._ballots)
        return pl.DataFrame(dict(zip(("rollcall", "mention", "value"), columns, strict=True)))

    def forget_ballots(self) -> None:
        """Free the ballots' memory, once they have been copied."""
        self._ballots = (array("I"), array("I"), array("I"))


def _indexes(table: pl.DataFrame, index_of: Callable[[Any], int]) -> pl.Series:
    """Return the index of every row, asking once for each distinct one."""
    distinct = table.unique(maintain_order=True)
    lookup = distinct.with_columns(_index=pl.Series([index_of(row) for row in distinct.rows()], dtype=pl.UInt32))
    return table.join(lookup, on=table.columns, nulls_equal=True, maintain_order="left")["_index"]
