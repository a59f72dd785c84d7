"""What a user knows of a vote: parties' positions, and members' own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.cells import as_whole
from rollcall_cli.sources.column_names import COMMON_NAMES
from rollcall_cli.sources.conventions.stances import PIN_WORDS, is_stance, is_undecided, party_position_of, pin_of
from rollcall_cli.whip.names import MEMBER_COLUMNS, Names, is_vacant, party_named

COLUMNS = f"{MEMBER_COLUMNS} position p_yea id chamber"
NEEDS = "position|p_yea name|member_id|id"
SYNONYMS = {
    "position": f"choice {COMMON_NAMES['choice']} pin stance stand opinion lean whip whip_count whip_status "
    "expected_vote likely_vote current_position stated_position public_position predicted support status answer "
    "response rating whip_rating category",
    "p_yea": "probability chance",
    "state": "state_postal state_abbr",
    "chamber": "title office",
}
RATINGS_EXAMPLE = "yea=1;lean yea=2;undecided=3;lean nay=4;nay=5"
_CHAMBER_WORDS = {"senate": r"sen(ator|ate|\.)?", "house": r"rep(resentative|\.)?|house|assembly(\w+)?"}
_OWN_WORDS = "Or say what your own words mean with --codes."
_FAULTS_LISTED = 8

Positions = Mapping[str, str] | Sequence[str] | str


def rows_of(given: Any) -> list[dict[str, Any]] | None:
    """Read `{"Issa": "nay"}` without making a table of it. Return None for any other shape."""
    if not isinstance(given, Mapping) or any(hasattr(v, "__len__") and not isinstance(v, str) for v in given.values()):
        return None
    cells = {name: float(pin) if isinstance(pin, bool) else pin for name, pin in given.items() if pin is not None}
    return [{"name": str(name), "position": str(pin), "place": f"pins[{name!r}]"} for name, pin in cells.items()]


def with_meanings(rows: Sequence[Mapping[str, Any]], codes: str | None, name: str) -> list[dict[str, Any]]:
    """Put the user's meaning in place of each of their codes. Ratings are refused until they have one."""
    meanings = _parse_codes(codes) if codes else {}
    cells = [_code(row["position"] or "") for row in rows]
    uncoded = {cell for cell in cells if cell not in meanings and not is_undecided(cell)}
    ratings = {int(cell) for cell in uncoded if re.fullmatch(r"[+-]?\d{1,2}", cell)}
    # Beside a 0, a fraction or a word, 1 is a certain yea. Alone, it may be either end of a scale.
    if ratings - {0, 1} or uncoded == {"1"} or (ratings and meanings):
        raise RollcallError(
            f"{name} rates members {', '.join(map(str, sorted(ratings)))}, and scales run either way. Say what each "
            f"rating means, as in --codes '{RATINGS_EXAMPLE}'. For chances of a yea from 0 to 1, name the column p_yea."
        )
    return [{**row, "position": meanings.get(cell, row["position"])} for row, cell in zip(rows, cells, strict=True)]


def _parse_codes(text: str) -> dict[str, str]:
    """Read "yea=1;lean yea=2,3" as a map from each code to its meaning."""
    meanings: dict[str, str] = {}
    for part in filter(str.strip, text.split(";")):
        meaning, _, listed = map(str.strip, part.partition("="))
        if not listed or not is_stance(meaning):
            raise UsageError(
                f"--codes cannot have {part!r}. Write each meaning and its codes, as in '{RATINGS_EXAMPLE}'."
            )
        for code in map(_code, listed.split(",")):
            if meanings.setdefault(code, meaning) != meaning:
                raise UsageError(f"--codes gives {code!r} two meanings: {meanings[code]} and {meaning}. Keep one.")
    return meanings


def _code(cell: str) -> str:
    return as_whole(" ".join(normalize("NFKC", cell).casefold().split()).removeprefix("+"))


def sits_elsewhere(row: Mapping[str, Any], chamber: str) -> bool:
    """Whether a row is marked as the other chamber's. A newspaper often keeps both in one list."""
    stated = (row.get("chamber") or "").casefold()
    named = next((name for name, words in _CHAMBER_WORDS.items() if re.fullmatch(words, stated)), None)
    return bool(named) and chamber.endswith(tuple(_CHAMBER_WORDS)) and not chamber.endswith(str(named))


def pins_of(rows: Iterable[Mapping[str, Any]], names: Names) -> dict[str, float | None]:
    """Return each listed member's chance of a yea, or None if they will be absent. The undecided are left out."""
    pins: dict[str, float | None] = {}
    faults = []  # They are reported together, as a pasted list often has several.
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
        raise RollcallError(f"position is {row['position'][:60]!r}. {PIN_WORDS} {_OWN_WORDS}") from None
    if not (row.get("member_id") or row.get("name") or row.get("id")):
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
