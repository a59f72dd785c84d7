"""LegiScan's JSON records, one a file, turned into the rows of its CSV tables."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import msgspec
import polars as pl

from rollcall_cli.files.headers import LINE

WRAPPERS = ("roll_call", "bill", "person")
_PRIMARY = 1
Number = int | str | None  # LegiScan sometimes writes a number in quotes.


class _Ballot(msgspec.Struct):
    people_id: int
    vote_id: int
    vote_text: str | None = None


class _RollCall(msgspec.Struct):
    """Its `passed` flag is left unread: in several states it is wrong, whatever the tally."""

    roll_call_id: int
    date: str
    chamber: str
    votes: list[_Ballot]
    bill_id: Number = None
    description: str | None = msgspec.field(name="desc", default=None)
    yea: Number = None
    nay: Number = None
    total: Number = None


class _Person(msgspec.Struct):
    people_id: int
    name: str | None = None
    last_name: str | None = None
    party: str | None = None
    district: str | None = None
    committee_id: Number = None
    sponsor_type_id: int = 0
    sponsor_order: int = 0


class _Action(msgspec.Struct):
    date: str
    action: str


class _Bill(msgspec.Struct):
    bill_id: int
    bill_number: str
    session_id: Number = None
    state: str | None = None
    url: str | None = None
    title: str | None = None
    description: str | None = None
    history: list[_Action] = []
    sponsors: list[_Person] = []


class _Record(msgspec.Struct):
    roll_call: _RollCall | None = None
    bill: _Bill | None = None
    person: _Person | None = None


class JsonReader:
    def __init__(self) -> None:
        # Rows are gathered by kind and folder, since a table for each file would be slow.
        self._columns: dict[tuple[str, str], dict[str, list[str | None]]] = defaultdict(lambda: defaultdict(list))
        self._folder = ""

    def read(self, name: str, data: bytes) -> None:
        record = msgspec.json.decode(data, type=_Record, strict=False)
        self._folder = str(PurePosixPath(name).parent / "*.json")
        if record.person:
            self._add("people", **_scalars(record.person))
        if rollcall := record.roll_call:
            self._add("rollcalls", **_scalars(rollcall))
            for ballot in rollcall.votes:
                if not 1 <= ballot.vote_id <= 4:
                    raise ValueError(f"person {ballot.people_id} has vote_id {ballot.vote_id}, not 1 to 4")
                self._add(
                    "votes",
                    roll_call_id=rollcall.roll_call_id,
                    people_id=ballot.people_id,
                    vote=ballot.vote_id,
                    vote_desc=ballot.vote_text,
                )
        if bill := record.bill:
            self._add("bills", **_scalars(bill))
            for sequence, step in enumerate(bill.history):
                if not step.date.startswith("0000"):  # LegiScan writes a missing date as zeros.
                    self._add("history", bill_id=bill.bill_id, date=step.date, sequence=sequence, action=step.action)
            ranked = sorted(bill.sponsors, key=lambda s: (s.sponsor_type_id != _PRIMARY, s.sponsor_order))
            for position, sponsor in enumerate(ranked, 1):
                self._add("people", **_scalars(sponsor))
                self._add("sponsors", bill_id=bill.bill_id, people_id=sponsor.people_id, position=position)

    def _add(self, kind: str, **row: object) -> None:
        columns = self._columns[kind, self._folder]
        for name, value in row.items():
            columns[name].append(None if value in (None, "") else str(value))

    def tables(self) -> Iterator[tuple[str, str, pl.DataFrame]]:
        """Each table with its kind and a name for messages."""
        for (kind, name), columns in self._columns.items():
            yield kind, name, pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_row_index(LINE, 1)


def _scalars(record: msgspec.Struct) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(record).items() if not isinstance(value, list)}
