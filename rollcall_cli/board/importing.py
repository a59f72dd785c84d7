"""Turning a whip sheet into edits. An empty cell changes nothing, so that an old sheet cannot wipe newer entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions.stances import is_undecided, pin_of
from rollcall_cli.sources.linking.lookup import NoSuchMemberError
from rollcall_cli.whip.entries import MEMBER_POSITIONS, PINS, Edit
from rollcall_cli.whip.names import Names, is_vacant
from rollcall_cli.whip.sheet import read_rows

_ENTERED = ("position", "owner", "note")
_POSITION_OF_PIN = {pin: position for position, pin in PINS.items()}


def edits_in_sheet(data: bytes, name: str, members: Sequence[Mapping[str, Any]]) -> tuple[list[Edit], list[str]]:
    """Return the edits, and the names in rows that have something entered but fit nobody who votes."""
    names = Names(members, "member who votes on this")
    edits: dict[tuple[str, str], Edit] = {}
    left_out = []
    for row in read_rows(data, name):
        cells = {field: row[field] for field in _ENTERED if row[field]}
        if not cells or row["is_sum"] or is_vacant(row):
            continue
        try:
            if (member := _member_in(row, names)) is None:
                left_out.append(row["name"] or row["member_id"] or row["place"])
                continue
            for field, cell in cells.items():
                value = _position(cell) if field == "position" else cell.replace("\r\n", "\n")
                edit = Edit("member", member["member_id"], field, value, name=member["name"])
                if edits.setdefault((edit.id, field), edit) != edit:
                    raise RollcallError(f"{edit.name} has another {field} above. Keep one row.")
        except (RollcallError, ValueError) as error:
            raise RollcallError(f"Nothing was imported. {row['place']}: {error}") from error
    return list(edits.values()), left_out


def _member_in(row: Mapping[str, Any], names: Names) -> Mapping[str, Any] | None:
    if row["seat_status"] == "departed" or not (row["member_id"] or row["name"]):
        return None
    try:
        # With an id, the name is not tried, because a successor may have the same surname.
        return names.find({"member_id": row["member_id"]} if row["seat_status"] and row["member_id"] else row)
    except NoSuchMemberError:
        return None


def _position(cell: str) -> str:
    """Read any word that a list of pins may use. The board keeps no numbers, whose scales run either way."""
    if is_undecided(cell):
        return "undecided"
    try:
        if not any(map(str.isdigit, cell)):
            return _POSITION_OF_PIN[pin_of(cell)]
    except (ValueError, KeyError):
        pass
    raise RollcallError(f"the position is {cell[:60]!r}. Write one of: {', '.join(MEMBER_POSITIONS)}.")
