"""Finding the member in a row of a typed list, and the party that someone typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from rollcall_cli.data.names import words
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions.congress import party_code
from rollcall_cli.sources.linking.lookup import Member, MemberIndex, NoSuchMemberError, state_code

MEMBER_COLUMNS = "member_id name party state district"
_VACANT = re.compile(r"\W*(seat\W+)?(vacan(t|cy)|open seat|unfilled)\b", re.IGNORECASE)
_SHORT_PARTIES = {"dem": "D", "gop": "R", "rep": "R", "ind": "I"}


def is_vacant(row: Mapping[str, Any]) -> bool:
    return any(_VACANT.match(row.get(column) or "") for column in ("member_id", "name", "party"))


def party_key(party: str) -> str:
    """The same for D, Dem., Democrats and Democratic Party."""
    plain = re.sub(r"^the | party$", "", " ".join(re.findall(r"\w+", normalize("NFKC", party).casefold()))) or party
    plain = plain.removesuffix("s") if len(plain) > 3 else plain
    return (_SHORT_PARTIES.get(plain) or party_code(plain) or plain).casefold()


def party_named(parties: Iterable[str], typed: str) -> str | None:
    """Return the chamber's own spelling of a party."""
    fitting = [party for party in parties if party_key(party) == party_key(typed)]
    return next((party for party in fitting if party.casefold() == typed.casefold()), fitting[0] if fitting else None)


class Names:
    """Remembers each answer, as the same list is read again for every what-if."""

    def __init__(self, members: Sequence[Member], among: str) -> None:
        self._members, self._among = members, among
        self._indexes: dict[tuple[str | None, ...], tuple[Sequence[Member], MemberIndex]] = {}
        self._found: dict[tuple[str | None, ...], Member] = {}

    def find(self, row: Mapping[str, Any]) -> Member:
        """An id that nobody has may be only a row number, so the name still gets its turn."""
        key = tuple(map(row.get, ("member_id", "name", "id", *_SPELLINGS)))
        if key not in self._found:
            self._found[key] = self._by_id_or_name(key[0], key[1], key[2], clues=key[3:])
        return self._found[key]

    def _by_id_or_name(
        self, member_id: str | None, name: str | None, own_id: str | None, clues: tuple[str | None, ...]
    ) -> Member:
        """A column called just `id` may be the list's own numbering, so it only stands in for a name that fails."""
        if member_id and name:
            with suppress(NoSuchMemberError):
                return self._find(member_id, clues)
        try:
            return self._find(name or member_id or own_id or "", clues)
        except RollcallError:
            for member in self._members:
                if member["member_id"] == own_id and set(words(name)) & set(words(member["name"])):
                    return member
            raise

    def _find(self, label: str, clues: tuple[str | None, ...], used: int = 1) -> Member:
        """A state always narrows the search. A party and a district may be out of date, so they only settle a tie."""
        members, index = self._narrowed(clues[:used])
        try:
            return members[index.find(label, among=self._among)]
        except NoSuchMemberError:
            raise
        except RollcallError:
            if used < len(clues):
                with suppress(NoSuchMemberError):
                    return self._find(label, clues, used + 1)
            raise

    def _narrowed(self, clues: tuple[str | None, ...]) -> tuple[Sequence[Member], MemberIndex]:
        if clues not in self._indexes:
            members = self._members
            for column, clue in zip(_SPELLINGS, clues, strict=False):
                if clue:
                    spell = _SPELLINGS[column]
                    members = [m for m in members if spell(m.get(column) or "") == spell(clue)] or members
            self._indexes[clues] = members, MemberIndex(members)
        return self._indexes[clues]


_SPELLINGS = {
    "state": lambda state: " ".join(words(state_code(state))) or state_code(state).casefold(),
    "party": party_key,
    "district": lambda district: re.sub(r"^\D*0*|\.0$|\D+$", "", district) or district.casefold(),
}
