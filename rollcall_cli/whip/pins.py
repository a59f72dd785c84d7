"""What a user knows of a vote: parties' positions, and members' own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.sources.column_names import COMMON_NAMES
from rollcall_cli.sources.conventions.stances import PIN_WORDS, is_undecided, party_position_of, pin_of
from rollcall_cli.whip.naming import MEMBER_COLUMNS, Names, is_vacant, party_named

COLUMNS = f"{MEMBER_COLUMNS} position"
SYNONYMS = {
    "member_id": "id",
    "position": f"choice {COMMON_NAMES['choice']} pin stance stand lean whip whip_count whip_status expected_vote "
    "likely_vote current_position stated_position public_position predicted support status answer response "
    "probability chance p_yea",
}
_FAULTS_LISTED = 8

Positions = Mapping[str, str] | Sequence[str] | str


def rows_of(given: Any) -> list[dict[str, Any]] | None:
    """Read `{"Issa": "nay"}` without making a table of it. Return None for any other shape."""
    if not isinstance(given, Mapping) or any(hasattr(v, "__len__") and not isinstance(v, str) for v in given.values()):
        return None
    cells = {name: float(pin) if isinstance(pin, bool) else pin for name, pin in given.items() if pin is not None}
    return [{"name": str(name), "position": str(pin), "place": f"pins[{name!r}]"} for name, pin in cells.items()]


def pins_of(rows: Iterable[Mapping[str, Any]], names: Names) -> dict[str, float | None]:
    """Return each listed member's chance of a yea, or None if they will be absent. The undecided are left out."""
    pins: dict[str, float | None] = {}
    faults = []  # all at once, as a pasted list often has several
    for row in (row for row in rows if not is_undecided(row["position"]) and not is_vacant(row)):
        try:
            member, pin = _pin(row, names)
            if pins.setdefault(member["member_id"], pin) != pin:
                raise RollcallError(f"{member['name']} has another position above. Keep one row.")
        except RollcallError as error:
            faults.append(f"{row['place']}: {error}")
        if len(faults) == _FAULTS_LISTED:
            faults.append("The rows after these were not checked.")
            break
    if faults:
        raise RollcallError("\n".join(faults))
    return pins


def _pin(row: Mapping[str, Any], names: Names) -> tuple[Mapping[str, Any], float | None]:
    try:
        pin = pin_of(row["position"])
    except ValueError:
        raise RollcallError(f"position is {row['position'][:60]!r}. {PIN_WORDS}") from None
    if not (row.get("member_id") or row.get("name")):
        raise RollcallError("there is a position but no member. Fill one in, or remove the row.")
    return names.find(row), pin


def parse_positions(given: Positions) -> list[tuple[str, str]]:
    """Read `{"D": "nay"}`, `"D=nay"` or a list of such as pairs of a party, as typed, and one of POSITIONS."""
    if isinstance(given, Mapping):
        pairs = [(str(party), str(position)) for party, position in given.items()]
    else:
        pairs = []
        for text in [given] if isinstance(given, str) else given:
            for part in re.split("[,;]", text) if text.count("=") > 1 else [text]:
                party, _, position = part.rpartition("=")
                if not party.strip():
                    raise UsageError(f"--position cannot be {text!r}. Write PARTY=yea, nay or split, such as D=nay.")
                pairs.append((party, position))
    try:
        return [(party.strip(), party_position_of(position)) for party, position in pairs]
    except ValueError as error:
        raise UsageError(f"--position: {error}") from None


def positions_of(pairs: Iterable[tuple[str, str]], parties: Sequence[str]) -> dict[str, str]:
    """Name each party as the chamber does. Its initial will do, where no other shares it."""
    positions: dict[str, str] = {}
    for typed, position in pairs:
        initialled = [party for party in parties if party[:1].casefold() == typed.casefold()]
        party = party_named(parties, typed) or (initialled[0] if len(initialled) == 1 else None)
        if party is None:
            raise RollcallError(f"No seated party is called {typed!r}. Give --position one of: {', '.join(parties)}.")
        if positions.setdefault(party, position) != position:
            raise UsageError(f"--position gives {party} both {positions[party]} and {position}. Keep one.")
    return positions
