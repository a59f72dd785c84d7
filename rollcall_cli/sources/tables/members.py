"""Who voted. A member goes by an id or by a name, which may be written in several ways or be shared by two."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import combinations
from typing import Any

import polars as pl

from rollcall_cli.data.names import given_first, spelling_key, spelling_keys, suffixes, surname, words
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import FILE, MISSING, SPREADSHEET_ERRORS
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import checked
from rollcall_cli.sources.linking.lookup import NICKNAMES
from rollcall_cli.sources.records import Mention, Person, Service

_PARTY_TAG = re.compile(r"[(\[]([DRI]|DFL)(?:[-–, ][^()]*)?[)\]]$")  # It matches the end of "Ann Alder (D-12)".
_SLIP = 0.87  # Two names that differ by a letter or so are at least this alike.
Row = dict[str, Any]
Together = Callable[[list[Row], list[Row]], bool]  # It says whether two groups of voters were ever on one roll call.


class Members:
    def __init__(self, listed: pl.DataFrame, collector: Collector) -> None:
        """`listed` has the rows of the tables of members. One without an id describes whoever votes under its name."""
        self._collector, self._report = collector, collector.report
        self._names: dict[str, str | None] = {}  # This has the name of everyone known, by id.
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)  # Each name leads to the ids that it may mean.
        self._listed: dict[str, Row] = {}  # The key is an id, or else a name.
        self._earlier_party: dict[str, str | None] = {}
        self._strangers: set[str] = set()
        if collector.earlier:
            for member_id, name, party in collector.earlier.members.collect()["member_id", "name", "party"].rows():
                self._meet(member_id, name)
                self._earlier_party[member_id] = party
        self._changes = _changes_of_party(listed, collector.options.date_order)
        for row in listed.iter_rows(named=True):
            self._list(row)
        self._on_record = set(self._names)

    def _list(self, row: Row) -> None:
        member_id, name, place = row["member_id"], row["name"], f"{row[FILE]}, line {row[LINE]}"
        if not (member_id or name):
            raise RollcallError(f"{place}: a member needs a member_id or a name. Fill it in or remove the row.")
        service = self._changes.get(member_id, [])
        party = self._listed.setdefault(member_id or spelling_key(name), row)["party"]
        for key in () if member_id else spelling_keys(name):
            self._listed.setdefault(key, row)
        if party and row["party"] and party != row["party"] and not service:
            raise RollcallError(
                f"{place}: {member_id or name} is listed in two parties. Give namesakes a member_id each. "
                "For a change of party, give both rows one member_id and each a start_date, or put it on the ballots."
            )
        if member_id:
            last_name = row["last_name"] or (None if name == member_id and " " not in member_id else surname(name))
            seat = (row["state"], row["district"], service[0].party if service else row["party"])
            self._collector.people.append(
                Person(_scheme(member_id), member_id, name, last_name, *seat, service=service)
            )
            self._meet(member_id, name)

    def _meet(self, member_id: str, name: str | None) -> None:
        self._names[member_id] = self._names.get(member_id) or name
        for key in spelling_keys(name or member_id):
            self._by_name[key][member_id] = None

    def _called(self, name: str) -> list[str]:
        return list({member_id: None for key in spelling_keys(name) for member_id in self._by_name.get(key, ())})

    def identify(self, voters: list[Row], together: Together, voted_together: Together) -> None:
        """Give each voter a `member_id`. Names are joined only if they are never on one roll call."""
        aliased = {(spelling_key(name), suffixes(name)): key for name, key in self._collector.aliases.items()}
        by_id: dict[str, list[Row]] = defaultdict(list)
        by_name: dict[str, list[Row]] = defaultdict(list)
        for voter in voters:
            written, name = (None if voter[c] in SPREADSHEET_ERRORS else voter[c] for c in ("member_id", "name"))
            if not (written or name):
                raise RollcallError(
                    f"{voter[FILE]}, line {voter[LINE]}: member_id is empty. Every ballot needs a member_id or a name."
                )
            is_id = written and (written != name if name else re.search(r"\d", written) or written in self._names)
            if not is_id:
                written = written or name or ""
                voter["name"] = written if name or " " in written else None  # A column of ids may hold a name.
                alias = aliased.get((spelling_key(written), suffixes(written)), written)
                if alias != written:
                    voter["name"] = alias if " " in alias else written
                    written, is_id = alias, " " not in alias
            (by_id if is_id else by_name)[written or ""].append(voter)
        for member_id, rows in by_id.items():
            for row in rows:
                self._meet(member_id, row["name"])

        def may_be_one(one: list[Row], other: list[Row]) -> bool:
            first, second = ({row["state"] for row in rows} - {None} for rows in (one, other))
            return not (first and second and first.isdisjoint(second)) and not together(one, other)

        for ids in self._by_name.values():
            for one, other in combinations([key for key in ids if key in by_id], 2):
                if len(words(self._names[one])) > 1 and may_be_one(by_id[one], by_id[other]):
                    what = "names with two ids, perhaps one member (if so, give them one id)"
                    self._report.warn(what, f"{self._names[one]} ({one}, {other})")
        named = self._join_names(by_name, by_id, may_be_one)
        for member_id, rows in by_id.items():
            for row in rows:
                row["member_id"] = member_id
        alone = {
            name: by_id[name] for name in named if not self._part_namesakes(name, by_id[name], together, voted_together)
        }
        for one, other in _alike(list(alone)):
            if may_be_one(alone[one], alone[other]):
                what = "pairs of names that may be one member, kept apart (join them with --aliases)"
                self._report.warn(what, f"{one} / {other}")

    def _join_names(
        self, by_name: dict[str, list[Row]], by_id: dict[str, list[Row]], may_be_one: Together
    ) -> list[str]:
        """Move each name's voters to the one member who has that name, or make it a member. Return the latter."""

        def preference(name: str) -> tuple[bool, bool, bool, int]:
            uses = sum(row["_uses"] for row in by_name[name])
            return name not in self._names, given_first(name) != " ".join(name.split()), name.isupper(), -uses

        for name in sorted(by_name, key=preference):
            rows = by_name[name]
            ids = [key for key in self._namesakes(name) if key not in by_id or may_be_one(rows, by_id[key])]
            member_id = ids[0] if len(ids) == 1 and name not in self._names else name
            if member_id != name:
                if member_id in by_id:
                    self._report.warn("names taken to mean one member", f"{name} = {member_id}")
                for row in rows:
                    row["name"] = self._names[member_id] or row["name"]
            self._meet(member_id, rows[0]["name"])
            by_id[member_id] += rows
        return [name for name in by_name if name in by_id]

    def _namesakes(self, name: str) -> list[str]:
        """Two voters who differ by a "Jr." are two people, but a roster may write it where the ballots do not."""
        ids = self._called(name)
        exact = [key for key in ids if suffixes(self._names[key] or key) == suffixes(name)]
        return exact or [key for key in ids if key in self._on_record]

    def _part_namesakes(self, name: str, rows: list[Row], together: Together, voted_together: Together) -> bool:
        """A member may change district or party, so those tell two apart only when both vote on one roll call."""
        for column, met in (("state", together), ("district", together), ("party", voted_together)):
            places = sorted({row[column] for row in rows} - {None})
            groups = [[row for row in rows if row[column] == place] for place in places]
            if any(column == "state" or met(*pair) for pair in combinations(groups, 2)):
                self._report.warn(f"names that several members have, told apart by {column}", name)
                for row in (row for group in groups for row in group):
                    row |= {"member_id": f"{name} ({row[column]})", "name": name}
                return True
        return False

    def describe(self, voter: Row) -> Mention:
        member_id, name = voter["member_id"], voter.get("name")
        about = next((self._listed[key] for key in spelling_keys(name or member_id) if key in self._listed), {})
        about = about | {"party": None} if member_id in self._changes else about  # It depends on the day.
        party, state, district = (voter.get(c) or about.get(c) for c in ("party", "state", "district"))
        if not party and not self._listed.get(member_id, {}).get("party"):
            tag = _PARTY_TAG.search(name or member_id)
            party = self._earlier_party.get(member_id) or (tag[1] if tag else None)
        last_name = voter.get("last_name") or surname(name)
        return Mention(_scheme(member_id), member_id, name, last_name, state, party, district)

    def mention(self, written: str | None) -> int | None:
        """A sponsor or a mover."""
        if written is None or written in MISSING:
            return None
        if not self._find(written) and written not in self._strangers:
            self._strangers.add(written)
            self._report.warn("sponsors and movers who neither vote nor are listed as members", written)
        return self._collector.mention(self.describe({"member_id": self._find(written) or written}))

    def mentions(self, cell: str | None) -> list[int]:
        """The members in a list. A comma parts it only if that gives members, since "Ash, Al" is one name."""
        items = []
        for item in filter(None, map(str.strip, re.split(r"[;|\n]", cell or ""))):
            parts = [part.strip() for part in item.split(",")]
            items += parts if not self._find(item) and all(map(self._find, parts)) else [item]
        return [mention for item in items if (mention := self.mention(item)) is not None]

    def _find(self, written: str) -> str | None:
        if written in self._names or _scheme(written) == "bioguide":
            return written
        ids = self._namesakes(written) or self._called(written)
        return ids[0] if len(ids) == 1 else None


def _changes_of_party(listed: pl.DataFrame, date_order: str | None) -> dict[str, list[Service]]:
    """The parties of each member who is listed once for each, with the day it starts. The latest comes first."""
    is_dated = pl.col("party").n_unique().over("member_id") > 1, pl.col("_start").is_unique().all().over("member_id")
    rows = checked(listed.drop_nulls(["member_id", "party"]).filter(*is_dated), "", date_order, dates="_start")
    last_day = (pl.col("_start").shift().over("member_id") - pl.duration(days=1)).fill_null(dt.date.max)
    changes = defaultdict(list)
    for member_id, party, end in (
        rows.sort("_start", descending=True, nulls_last=True).select("member_id", "party", last_day).rows()
    ):
        # With no start, these give a ballot its party and leave it to the rolls to say when the member sat.
        changes[member_id].append(Service("", dt.date.min, end, None, party))
    return changes


def _scheme(member_id: str) -> str:
    """Members of Congress keep their identity, so a plain table can extend the official records."""
    return "bioguide" if re.fullmatch(r"[A-Z]\d{6}", member_id) else "plain"


def _alike(names: list[str]) -> list[tuple[str, str]]:
    """Pairs such as Ann Alder and A. Alder, Ann B. Alder, Alder Ann, Ann Adler, Ann Alder-Oak, or Alder alone."""
    bare = {name: words(given_first(name).partition("(")[0]) for name in names}
    buckets = defaultdict(list)
    for name, parts in bare.items():
        initialled = (*parts[:1], *(part[0] for part in parts[-1:]))
        for key in filter(None, dict.fromkeys((parts[-1:], parts[:2], tuple(sorted(parts)), initialled))):
            buckets[key].append(name)

    def are_alike(one: str, other: str) -> bool:
        short, long = sorted((bare[one], bare[other]), key=lambda parts: (len(parts) > 1, len(parts[0])))
        is_shortened = len(short) == 1 or long[0].startswith((short[0], NICKNAMES.get(short[0], short[0])))
        if sorted(short) == sorted(long) or (short[-1] == long[-1] and is_shortened):
            return True
        is_longer = short[: len(long)] == long[: len(short)]
        return len(short) > 1 and (is_longer or SequenceMatcher(None, " ".join(short), " ".join(long)).ratio() > _SLIP)

    pairs = dict.fromkeys(pair for bucket in buckets.values() for pair in combinations(bucket, 2))
    return [pair for pair in pairs if are_alike(*pair)]
