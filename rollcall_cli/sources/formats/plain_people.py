"""The members of the plain layout, who may be referred to by id or by name."""

import re

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.cells import MISSING
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import TableSet
from rollcall_cli.sources.headers import LINE
from rollcall_cli.sources.names import words
from rollcall_cli.sources.records import Mention, Person


class People:
    def __init__(self, tables: TableSet, collector: Collector) -> None:
        self._collector = collector
        self._listed: dict[str, Person] = {}
        self._by_name: dict[tuple[str, ...], set[str]] = {}
        for row in tables.rows("members", required="member_id", optional="name last_name state district party"):
            member_id, name = row["member_id"], row["name"]
            last_name = row["last_name"] or _surname(name)
            person = Person(_scheme(member_id), member_id, name, last_name, row["state"], row["district"], row["party"])
            earlier = self._listed.setdefault(member_id, person)
            if earlier.party and person.party and earlier.party != person.party:
                raise RollcallError(
                    f"{row['_file']}, line {row[LINE]}: {member_id} is listed in two parties. "
                    "List each member once, and put a party that changes on the ballots."
                )
            collector.people.append(person)
            self._by_name.setdefault(words(name), set()).add(member_id)

    def describe(self, member_id: str, name: str | None, party: str | None, state: str | None) -> Mention:
        if member_id not in self._listed and len(named := self._by_name.get(words(member_id), set())) == 1:
            [member_id] = named
        return Mention(_scheme(member_id), member_id, name, _surname(name), state, party)

    def mention(self, member_id: str | None) -> int | None:
        if member_id is None or member_id in MISSING:
            return None
        return self._collector.mention(self.describe(member_id, None, None, None))


def _scheme(member_id: str) -> str:
    """Members of Congress keep their identity, so a plain table can extend the official records."""
    return "bioguide" if re.fullmatch(r"[A-Z]\d{6}", member_id) else "plain"


def _surname(name: str | None) -> str | None:
    return name and (name.partition(",")[0] if "," in name else name.split()[-1])
