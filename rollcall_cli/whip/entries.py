"""What a user has entered on the board: a JSON file for each bill, in the workspace's `whip-board` folder.

A file holds every change ever made, and what stands now is found by replaying them. An undo is one more change,
so nothing is lost. A writer locks the folder, reads the file afresh and replaces it whole, which makes two writers or a
kill harmless. docs/board.md describes the format.
"""

import datetime as dt
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from rollcall_cli.data.known import LEAN_NAY, LEAN_YEA, POSITIONS
from rollcall_cli.errors import RollcallError
from rollcall_cli.report.sentence import ON_THE_BILL
from rollcall_cli.whip import ledger
from rollcall_cli.whip.request import ASSUMPTIONS
from rollcall_cli.workspace.files import write_text
from rollcall_cli.workspace.hashes import hash_value

FOLDER = "whip-board"
FORMAT_VERSION = 1
MEMBER_POSITIONS = ("yea", "lean yea", "undecided", "lean nay", "nay", "absent")
# How each position is pinned. An undecided member is left to the model.
PINS = {"yea": 1.0, "lean yea": LEAN_YEA, "lean nay": LEAN_NAY, "nay": 0.0, "absent": None}
LONGEST_TEXT = 32_767  # A spreadsheet's cell holds no more characters than this.

About = Literal["member", "party", "vote"]
# What can be entered, and the values that it may take. None allows any text, and an empty value clears any field.
_FIELDS: dict[tuple[About, str], Sequence[str] | None] = {
    ("member", "position"): MEMBER_POSITIONS,
    ("member", "owner"): None,
    ("member", "note"): None,
    ("party", "position"): POSITIONS,
    ("vote", "motion"): ON_THE_BILL,
    ("vote", "assume"): ASSUMPTIONS,
    ("vote", "idea_of"): None,
    ("vote", "goal"): ("pass", "defeat"),
}


class ConflictError(RollcallError):
    """Someone changed the same entry since the writer last saw it."""


class Edit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One field's new value."""

    about: About
    id: str  # This is a member's id or a party's name, or is empty for the vote.
    field: str
    value: str
    was: str | None = None  # This is the value that it replaces. A writer that gives None overwrites whatever is there.
    name: str = ""  # The member's name is kept so that the entry can still be read if they leave the corpus.

    def __post_init__(self) -> None:
        if (self.about, self.field) not in _FIELDS:
            raise ValueError(f"A {self.about} has no {self.field!r}")
        if self.value and (choices := _FIELDS[self.about, self.field]) and self.value not in choices:
            raise ValueError(f"The {self.field} cannot be {self.value[:60]!r}. Choose from: {', '.join(choices)}")
        if len(self.value) > LONGEST_TEXT:
            raise ValueError(f"The {self.field} is longer than {LONGEST_TEXT:,} characters. Shorten it")


class Change(msgspec.Struct, omit_defaults=True):
    """Edits that were made together, and are undone together."""

    at: dt.datetime  # The time is by the writer's clock, with its offset from UTC.
    edits: list[Edit]
    undoes: int | None = None  # This is the place, from 0, of the change that this one takes back.


class Reading(msgspec.Struct):
    """The count as the board showed it at one time."""

    at: dt.datetime
    expected_yeas: float
    interval: tuple[int, int]
    votes_needed: int
    p_pass: float


class Draft(msgspec.Struct):
    title: str
    text: str = ""
    sponsor: str = ""  # This is a member's id.


class Entries(msgspec.Struct, kw_only=True):
    """All that was entered on one bill in one chamber."""

    format_version: int = FORMAT_VERSION
    chamber: str
    bill: str  # This is its id in the corpus, or a draft's id such as draft-1.
    draft: Draft | None = None
    watched: bool = False
    changes: list[Change] = []
    counts: list[Reading] = []

    def standing(self, about: About, before: dt.date | None = None) -> dict[str, dict[str, str]]:
        """Return the fields that are filled in, by id: now, or as they stood when the day `before` began."""
        found: dict[str, dict[str, str]] = {}
        for change in self.changes:
            if before is None or change.at.date() < before:
                for edit in change.edits:
                    if edit.about == about:
                        found.setdefault(edit.id, {})[edit.field] = edit.value
        filled = {key: {field: value for field, value in fields.items() if value} for key, fields in found.items()}
        return {key: fields for key, fields in filled.items() if fields}

    def in_force(self) -> dict[int, Change]:
        """Return the changes that are neither an undo nor undone, by their place."""
        undone = {change.undoes for change in self.changes}
        return {at: change for at, change in enumerate(self.changes) if change.undoes is None and at not in undone}

    def outdated(self, edits: Sequence[Edit]) -> list[Edit]:
        """Return the members' edits that would bring back a value which a later entry has replaced."""
        made = [edit for change in self.in_force().values() for edit in change.edits]
        replaced = {(edit.about, edit.id, edit.field, edit.was) for edit in made}
        standing = self.standing("member")
        changing = (edit for edit in edits if edit.value != standing.get(edit.id, {}).get(edit.field))
        return [edit for edit in changing if (edit.about, edit.id, edit.field, edit.value) in replaced]

    def next_undo(self) -> int | None:
        return max(self.in_force(), default=None)

    def enter(self, edits: Sequence[Edit]) -> None:
        """Add the edits as one change, and watch the bill. Those that change nothing are left out."""
        values = {(old.about, old.id, old.field): old.value for change in self.changes for old in change.edits}
        made = []
        for edit in edits:
            key = edit.about, edit.id, edit.field
            if (was := values.get(key, "")) == edit.value:
                continue
            if edit.was not in (None, was):
                raise ConflictError(
                    f"The {edit.field} of {edit.name or edit.id or 'the vote'} was changed elsewhere, to “{was}”. "
                    "Enter yours again to replace it."
                )
            made.append(msgspec.structs.replace(edit, was=was))
            values[key] = edit.value
        if made:
            self.changes.append(Change(ledger.now(), made))
            self.watched = True

    def undo(self, place: int) -> None:
        """Take back the change at `place`. Naming it keeps a stale tab from undoing one that it never showed."""
        if place != self.next_undo():
            raise ConflictError("This bill was changed elsewhere, so nothing was undone. Check its history first.")
        edits = reversed(self.changes[place].edits)
        back = [msgspec.structs.replace(edit, value=edit.was or "", was=edit.value) for edit in edits]
        self.changes.append(Change(ledger.now(), back, undoes=place))


class Store:
    """The entries of one workspace."""

    def __init__(self, root: Path) -> None:
        self.folder = root / FOLDER

    def read(self, chamber: str, bill: str) -> Entries:
        """Return a bill's entries, which are empty if it has none, or if the folder is another user's."""
        path = self._path(chamber, bill)
        return _read(path) if os.access(path, os.F_OK) else Entries(chamber=chamber, bill=bill)

    def read_all(self) -> tuple[list[Entries], list[str]]:
        """Return the entries of every bill, and a sentence for each file that cannot be read."""
        found, faults = [], []
        for path in sorted(self.folder.glob("[!.]*.json")):
            try:
                entries = _read(path)
            except RollcallError as error:
                faults.append(str(error))
                continue
            if path == self._path(entries.chamber, entries.bill):
                found.append(entries)
            else:
                faults.append(f"{path} is a copy or was renamed, so it is not read. Move it out of that folder.")
        return found, faults

    def draft(self, name: str) -> Entries | None:
        """Return the draft with an id such as draft-1, in whichever chamber it was added."""
        paths = self.folder.glob(f"{name}.*.json") if re.fullmatch(r"draft-\d+", name) else ()
        return next((entries for entries in map(_read, sorted(paths)) if entries.draft), None)

    @contextmanager
    def changing(self, chamber: str, bill: str) -> Iterator[Entries]:
        """Yield a bill's entries. If the block ends well, they are on disk by the time that it is left."""
        with self._locked():
            yield (entries := self.read(chamber, bill))
            self._write(entries)

    def add_draft(self, chamber: str, draft: Draft) -> Entries:
        with self._locked():
            named = (re.match(r"draft-(\d+)\.", path.name) for path in self.folder.iterdir())
            number = max((int(match[1]) for match in named if match), default=0) + 1
            self._write(entries := Entries(chamber=chamber, bill=f"draft-{number}", draft=draft, watched=True))
        return entries

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        # A campaign's notes are private, so other users of the machine cannot open the folder.
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield

    def _write(self, entries: Entries) -> None:
        text = msgspec.json.format(msgspec.json.encode(entries), indent=1).decode()
        write_text(self._path(entries.chamber, entries.bill), text + "\n")

    def _path(self, chamber: str, bill: str) -> Path:
        """An id may hold any character, so the name has a safe part for readers and a hash to keep it unique."""
        readable = (re.sub(r"[^a-z0-9]+", "-", part.lower()).strip("-")[:40] or "bill" for part in (bill, chamber))
        return self.folder / ".".join([*readable, hash_value([chamber, bill])[:8], "json"])


class _Versioned(msgspec.Struct):
    format_version: int


def _read(path: Path) -> Entries:
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Versioned).format_version > FORMAT_VERSION:
            raise RollcallError(f"{path} was written by a later rollcall. Upgrade rollcall.")
        return msgspec.json.decode(data, type=Entries)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise RollcallError(
            f"{path} is damaged ({error}). Mend it, restore it from a backup, or move it out of that folder."
        ) from error
