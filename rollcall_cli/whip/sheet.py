"""The whip sheet: a CSV file or workbook that people keep, with a row for each member.

The model owns two columns, `p_yea` and `seat_status`. Every other cell is the user's, and is never changed once it
has something in it.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files import limits
from rollcall_cli.files.cell_edits import CsvPage, Page, Value, new_workbook, workbook_pages
from rollcall_cli.files.cells import MISSING
from rollcall_cli.files.headers import ROWS_SEARCHED, column_name, find_header
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.column_names import COMMON_NAMES, renames
from rollcall_cli.sources.conventions.stances import is_stance, is_undecided
from rollcall_cli.whip import pins
from rollcall_cli.whip.names import Names, is_vacant
from rollcall_cli.workspace.outputs import check_output, input_files, output_file, updated_file

Member = Mapping[str, Any]  # This is one of a count's `members`.

_ABOUT = ("member_id", "name", "party", "state", "district")
_ENTERED = ("position", "owner", "note")
_WIDTHS = dict(zip((*_ABOUT, "p_yea", *_ENTERED, "seat_status"), (12, 28, 10, 7, 9, 8, 12, 14, 50, 12), strict=True))
_OTHER_NAMES = {column: COMMON_NAMES.get(column, "") for column in _ABOUT} | {
    "position": pins.SYNONYMS["position"],
    "note": "notes",
}
_POSITIONS = ("yea", "lean yea", "undecided", "lean nay", "nay", "absent")
# What the model may write over. Anything else in its columns was typed by someone.
_MODEL_CELLS = {"p_yea": re.compile(r"[\d.,%eE\s-]*"), "seat_status": re.compile("|seated|new|departed|no vote")}
_WORKSHEET = "Whip count"
_WORKBOOK, _CSV = ".xlsx", ".csv"


def new_sheet(members: Sequence[Member], entries: Mapping[str, Mapping[str, str]], suffix: str) -> bytes:
    """Return a new .csv or .xlsx file. `entries` has any position, owner and note, by member id."""
    columns = [column for column in _WIDTHS if column != "state" or any(member["state"] for member in members)]
    page: Page
    if suffix == _WORKBOOK:
        page = new_workbook(_WORKSHEET, [_WIDTHS[name] for name in columns], {columns.index("position"): _POSITIONS})
    else:
        page = CsvPage(b"", "", _is_header)
    rows = [{**one, "seat_status": "seated", **entries.get(one["member_id"], {})} for one in _in_order(members)]
    for row, cells in enumerate([dict(zip(columns, columns, strict=True)), *rows]):
        for column, name in enumerate(columns):
            page.write(row, column, cells.get(name))
    return page.saved()


def read_rows(data: bytes, name: str) -> list[dict[str, Any]]:
    """Return a sheet's rows: member_id, name, party, state, district, position, owner and note, and their `place`."""
    return _Table.of(_pages(data, name, to_save=False), name).rows


class Sheet:
    """One run's use of a sheet: `positions` is read before the count, and `refresh` writes after it."""

    def __init__(self, path: Path, reporter: Reporter) -> None:
        """Call this after the command's other inputs are known, so that the sheet cannot be one of them."""
        if path.suffix.lower() not in (_WORKBOOK, _CSV) or path.is_dir():
            raise UsageError(f"--sheet cannot be {path}. Give a file whose name ends in .csv or .xlsx.")
        check_output(path)
        self._path, self._reporter = path, reporter
        self._data = _bytes_of(input_files(path)[0]) if path.exists() else b""
        self._table = _Table.of(_pages(self._data, path.name), path.name) if self._data else None
        self._member_of: dict[int, str] = {}  # The keys are rows of the sheet.
        self._departed: list[int] = []  # These are the rows of members who have left.
        if self._table and self._table.others:
            reporter.warn(f"The list is {self._table.page.name}. Not read: {'; '.join(self._table.others)}.")

    def positions(
        self, names: Names, seated: Collection[str], known: Collection[str], codes: str | None
    ) -> dict[str, float | None]:
        """Find each row's member, and return the pins. `known` has the id of everyone who ever sat."""
        if self._table is None:
            return {}
        stated = []
        for row in self._table.rows:
            if member_id := self._identify(row, names, seated, known):
                self._member_of[row["row"]] = member_id
                stated.append({key: row[key] for key in ("position", "place")} | {"member_id": member_id})
        if self._departed and not self._member_of:
            raise RollcallError(f"Nobody in {self._path} sits in this chamber. Check --chamber, or name a new sheet.")
        for row in stated:
            if (row["position"] or "").startswith("="):
                raise RollcallError(
                    f"{row['place']}: position is a formula with no value. Open the sheet and save it, or type the "
                    "position in."
                )
        return pins.pins_of(pins.with_meanings(stated, codes, str(self._path)), names)

    def _identify(
        self, row: Mapping[str, Any], names: Names, seated: Collection[str], known: Collection[str]
    ) -> str | None:
        """Return the id of a row's member if they are seated. A row may also be a heading or a total."""
        member_id: str | None = row["member_id"]
        if member_id in seated:
            return member_id
        # A successor may have the same surname, so the name is not tried for someone who is known to have left.
        if member_id not in known:
            try:
                return None if is_vacant(row) else str(names.find(row)["member_id"])
            except RollcallError as error:
                if not row["seat_status"]:
                    if not is_undecided(row["position"]) and is_stance(row["position"]) and not row["is_sum"]:
                        raise RollcallError(f"{row['place']}: {error}") from None
                    if row["name"] and not row["is_sum"]:
                        self._reporter.warn(f"{row['place']} was left as it is: {error}")
                    return None
        self._departed.append(row["row"])
        if not is_undecided(row["position"]):
            self._reporter.warn(f"{row['name'] or member_id} has left the chamber, so their position is not counted.")
        return None

    def refresh(self, members: Sequence[Member]) -> dict[str, Any]:
        """Write the model's columns and any newcomers, unless that could lose an edit. Return what was done."""
        listed = set(self._member_of.values())
        added = [member for member in _in_order(members) if member["member_id"] not in listed]
        if self._table is None:
            data = new_sheet(members, {}, self._path.suffix.lower())
        else:
            self._update(self._table, {member["member_id"]: member for member in members}, added)
            data = self._table.page.saved() if self._table.is_changed else self._data
        if obstacle := self._obstacle():
            self._reporter.warn(f"{self._path} was not refreshed, because {obstacle}")
        elif data != self._data:
            with (updated_file if self._data else output_file)(self._path) as partial:
                partial.write_bytes(data)
            self._reporter.note(f"{'Refreshed' if self._data else 'Wrote'} {self._path}")
        return {
            "file": str(self._path),
            "refreshed": not obstacle,
            "added": len(added),
            "departed": len(self._departed),
        }

    def _update(self, table: "_Table", members: Mapping[str, Member], added: Sequence[Member]) -> None:
        for row in table.rows:
            member = members.get(member_id := self._member_of.get(row["row"], ""))
            if member:
                is_new = row["seat_status"] == "new" and not row["position"]
                cells = {"p_yea": member["p_yea"], "seat_status": "new" if is_new else "seated"}
            elif member_id or row["row"] in self._departed:
                cells = {"p_yea": None, "seat_status": "no vote" if member_id else "departed"}
            else:
                continue
            if member_id and not row["member_id"]:
                table.write(row["row"], "member_id", member_id)
            for column, value in cells.items():
                if _MODEL_CELLS[column].fullmatch(row[column] or "") and not table.is_formula(row["row"], column):
                    table.write(row["row"], column, value)
                else:
                    self._reporter.warn(f"{row['place']}: {column} has something of yours, so it was not refreshed.")
        for at, member in enumerate(added, table.end):
            for column in (name for name in _WIDTHS if name in table.columns or name in ("member_id", *_MODEL_CELLS)):
                table.write(at, column, "new" if column == "seat_status" else member.get(column))

    def _obstacle(self) -> str | None:
        """Say why the file must be left alone. A spreadsheet keeps a lock file beside what it has open."""
        path = self._path.resolve()
        if (_bytes_of(path) if path.exists() else b"") != self._data:
            return "it was saved during the count. Run this again."
        for lock in (f"~${path.name}", f"~${path.name[2:]}", f".~lock.{path.name}#"):
            if path.with_name(lock).exists():
                return f"it is open in a spreadsheet. Close it, or delete {lock} if it is closed, and run this again."
        if path.exists():
            try:
                os.close(os.open(path, os.O_WRONLY))
            except OSError:
                return "it is read-only or open in a spreadsheet. Close it, and run this again."
        return None


@dataclass
class _Table:
    """The list within a page."""

    page: Page
    header: int  # This is the header's row.
    columns: dict[str, int]
    others: list[str]  # These other worksheets look like a list too.
    rows: list[dict[str, Any]] = field(init=False)
    is_changed: bool = False

    @classmethod
    def of(cls, pages: Sequence[Page], name: str) -> "_Table":
        found = [(page, *find_header(page.rows[:ROWS_SEARCHED], _is_header)) for page in pages]
        lists = [(page, header) for page, fits, _, header in found if fits]
        if not lists:
            raise RollcallError(
                f"{name} is not a whip sheet. Give it a header row with member_id or name, and position; "
                "or name a file that does not exist yet."
            )
        (page, header), *others = sorted(lists, key=lambda one: not one[0].name.endswith(f"sheet {_WORKSHEET}"))
        written = [column_name(cell) for cell in page.rows[header]]
        ours = _our_names(set(written))
        names = [ours.get(column, column) for column in written]
        if repeated := next((column for column in _WIDTHS if names.count(column) > 1), None):
            raise RollcallError(f"{page.name} has two columns named {repeated}. Rename one.")
        columns = {column: names.index(column) for column in _WIDTHS if column in names}
        return cls(page, header, columns, [other.name for other, _ in others])

    def __post_init__(self) -> None:
        self.rows = []
        heading = self.page.rows[self.header]
        self._width = len(heading)
        for at in range(self.header + 1, self.end):
            cells, place = self.page.rows[at], f"{self.page.name}, row {at + 1}"
            if any(cell.strip() for cell in cells[len(heading) :]):
                raise RollcallError(f"{place} has more cells than the header. Head each column, or check the quotes.")
            row: dict[str, Any] = {column: _tidy(self._text(at, column)) for column in _WIDTHS}
            if any(row.values()) and cells != heading:
                self.rows.append(row | {"row": at, "place": place, "is_sum": self._is_sum(at, row)})

    @property
    def end(self) -> int:
        """The first row below everything. Newcomers go there, since moving a row would break formulas."""
        return len(self.page.rows)

    def is_formula(self, row: int, column: str) -> bool:
        return column in self.columns and self.page.is_formula(row, self.columns[column])

    def write(self, row: int, column: str, value: Value) -> None:
        if column not in self.columns:
            self.columns[column] = self._width
            self.page.write(self.header, self._width, column)
            self._width += 1
        elif self._text(row, column) == str(round(value, 3) if isinstance(value, float) else value or ""):
            return
        self.page.write(row, self.columns[column], value)
        self.is_changed = True

    def _text(self, row: int, column: str) -> str:
        cells = self.page.rows[row] if row < self.end and column in self.columns else []
        return cells[self.columns[column]] if self.columns.get(column, 0) < len(cells) else ""

    def _is_sum(self, at: int, row: Mapping[str, Any]) -> bool:
        label = row["member_id"] or row["name"] or ""
        return self.is_formula(at, "position") or label.casefold().startswith("total")


def _pages(data: bytes, name: str, *, to_save: bool = True) -> Sequence[Page]:
    if name.lower().endswith(_WORKBOOK) or data.startswith(b"PK\x03\x04"):
        return workbook_pages(data, name, to_save=to_save)
    return [CsvPage(data, name, _is_header)]


def _bytes_of(path: Path) -> bytes:
    if path.stat().st_size > limits.MAX_EDITED_BYTES:
        raise RollcallError(f"{path} is too large to be a whip sheet. Keep the list in a file of its own.")
    return path.read_bytes()


def _our_names(written: set[str]) -> dict[str, str]:
    return renames(written, list(_OTHER_NAMES), _OTHER_NAMES)


def _is_header(written: set[str]) -> bool:
    names = written | set(_our_names(written).values())
    return "position" in names and bool(names & {"member_id", "name"})


def _tidy(cell: str) -> str | None:
    """Trim a cell, and take off the apostrophe that kept it from being run as a formula."""
    text = re.sub(r"^'(?=\s*[=+\-@])", "", cell.strip())
    return None if text in MISSING else text or None


def _in_order(members: Sequence[Member]) -> list[Member]:
    return sorted(members, key=lambda member: (member["party"] or "", member["name"] or ""))
