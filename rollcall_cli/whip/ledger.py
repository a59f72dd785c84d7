"""Saved forecasts: a file each in the workspace's `ledger` folder, written once and never changed."""

import datetime as dt
import json
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from rollcall_cli import __version__
from rollcall_cli.data.known import Known
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.workspace.files import write_text
from rollcall_cli.workspace.hashes import hash_value


class MemberChance(msgspec.Struct):
    member_id: str
    name: str
    party: str
    state: str | None
    p_yea: float
    p_nay: float
    p_not_voting: float


class Person(msgspec.Struct):
    member_id: str
    name: str


class Data(msgspec.Struct):
    """What the corpus held when the forecast was saved, which may be more than the model was shown."""

    corpus: str  # This is the id of the `ingest` artifact.
    last_rollcall: dt.date
    held: list[str]  # These are the chamber's roll calls on this bill.
    last_action: dt.date | None = None  # This is the latest action on any bill.


class Prospect(msgspec.Struct):
    as_of: dt.date
    status: str | None
    pending: bool | None
    resolution: bool | None
    p_chamber: float | None
    p_law: float | None
    usual_chamber: float | None
    usual_law: float | None


class Entry(msgspec.Struct):
    """The fields that a count also has mean the same here."""

    saved_at: str  # The time is by the saver's clock, with its offset from UTC.
    rollcall_version: str
    data: Data
    model: dict[str, Any]
    synthetic: bool
    chamber: str
    committee: dict[str, Any] | None
    bill_id: str | None
    title: str | None
    motion: str
    mover: Person | None
    date: dt.date
    date_given: bool
    threshold: str
    threshold_base: str
    assumes: str
    positions: dict[str, str]
    pins: dict[str, float | None]
    pins_are: str | None
    headline: str
    p_pass: float
    expected_yeas: float
    interval: tuple[int, int]
    votes_needed: int
    members: list[MemberChance]
    prospects: Prospect | None = None

    @property
    def saved(self) -> dt.datetime:
        return dt.datetime.fromisoformat(self.saved_at)

    @property
    def knew_until(self) -> dt.date:
        return dt.date.fromisoformat(self.model["last_rollcall"])


def now() -> dt.datetime:
    return dt.datetime.now().astimezone()


def save(
    root: Path, count: dict[str, Any], told: Known, prospects: Prospects, corpus_id: str, *, date_given: bool
) -> str:
    """Add a count to the ledger, and return the entry's id."""
    on_bill = pl.col("rollcall_id").filter(pl.col("bill_id") == (count["bill_id"] or "")).implode()
    chamber = prospects.corpus.rollcalls.filter(pl.col("chamber") == count["chamber"])
    data = chamber.select(last_rollcall=pl.col("date").max(), held=on_bill).collect().row(0, named=True)
    saved = now()
    facts = {"saved_at": saved.isoformat(), "rollcall_version": __version__, "date_given": date_given}
    facts |= {
        "data": data | {"corpus": corpus_id, "last_action": prospects.last_day},
        "pins": told.plain_pins,
        "positions": dict(told.positions),
    }
    facts |= {"pins_are": told.pins_are if told.pins else None}
    entry = json.loads(msgspec.json.encode(msgspec.convert(count | facts, Entry)))
    checksum = hash_value(entry)
    entry_id = f"{saved:%Y%m%d-%H%M%S}-{checksum[:8]}"
    write_text(root / "ledger" / f"{entry_id}.json", json.dumps({"sha256": checksum, "entry": entry}) + "\n")
    return entry_id


def read(root: Path) -> tuple[dict[str, Entry], list[Path]]:
    """Return the entries by id, oldest first, and the files that fail their checksum or cannot be read."""
    entries, damaged = {}, []
    for path in sorted((root / "ledger").glob("[!.]*.json")):
        try:
            document = json.loads(path.read_bytes())
            if hash_value(document["entry"]) != document["sha256"]:
                raise ValueError(path)
            entry = msgspec.convert(document["entry"], Entry)
            # Named by its content, so that a copy of a file does not count twice.
            entries[f"{entry.saved:%Y%m%d-%H%M%S}-{document['sha256'][:8]}"] = entry
        except (OSError, ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError):
            damaged.append(path)
    return dict(sorted(entries.items(), key=lambda item: item[1].saved)), damaged
