"""congress-legislators, the crosswalk between the ids of members of Congress: CSV, JSON and YAML."""

import datetime as dt
from typing import Any

import msgspec

from rollcall_cli.files import limits
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.formats import committees
from rollcall_cli.sources.formats.table import TableFormat, TableSet
from rollcall_cli.sources.records import Person, Service

NAME = "congress-legislators"
_CHAMBERS = {"rep": "house", "sen": "senate"}


class _Affiliation(msgspec.Struct):
    start: dt.date
    end: dt.date
    party: str | None = None
    caucus: str | None = None


class _Term(msgspec.Struct):
    type: str
    start: dt.date
    end: dt.date
    state: str | None = None
    district: int | None = None
    party: str | None = None
    caucus: str | None = None
    party_affiliations: list[_Affiliation] = []


class _Legislator(msgspec.Struct):
    id: dict[str, Any]
    name: dict[str, str | None]
    terms: list[_Term]
    bio: dict[str, Any] = {}


def read_tables(tables: TableSet, collector: Collector) -> None:
    for row in tables.rows("people", required="bioguide_id"):
        collector.people.append(
            Person(
                "bioguide",
                row["bioguide_id"],
                name=row.get("full_name") or f"{row['first_name']} {row['last_name']}",
                last_name=row["last_name"],
                state=row["state"],
                district=row.get("district"),
                party=congress.party_code(row.get("party")),
                aliases=_aliases({scheme: row.get(f"{scheme}_id") for scheme in congress.ID_SCHEMES}),
                given_names=" ".join(row.get(key) or "" for key in ("first_name", "middle_name", "nickname")),
                born=_year(row.get("birthday")),
            )
        )


def read_records(records: Any, collector: Collector) -> str | None:
    """Read any of the project's JSON or YAML files, and name its format. None if it is none of them."""
    first = records[0] if isinstance(records, list) and records and isinstance(records[0], dict) else {}
    if {"thomas_id", "type", "name"} <= first.keys():
        committees.read_names(records, collector)
    elif committees.is_membership(records):
        committees.read_members(records, collector)
    elif "terms" in first and isinstance(first.get("id"), dict):
        _add(msgspec.convert(records, list[_Legislator], strict=False), collector)
        return NAME
    else:
        return None
    return committees.FORMAT


def load_yaml(data: bytes) -> Any:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        # The loader recurses, and follows anchors, which can blow a few lines up to gigabytes.
        depth = 0
        for event in yaml.parse(data, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.MAX_YAML_DEPTH or isinstance(event, yaml.AliasEvent):
                raise ValueError(f"it uses YAML aliases or is nested more than {limits.MAX_YAML_DEPTH} deep")
        return yaml.load(data, loader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error


def _add(legislators: list[_Legislator], collector: Collector) -> None:
    for legislator in legislators:
        terms = [term for term in legislator.terms if term.type in _CHAMBERS]
        name = legislator.name
        if not terms or not legislator.id.get("bioguide"):
            collector.report.skip("listed people who never sat in Congress", name.get("last") or "")
            continue
        earlier_ids = [("bioguide", str(old)) for old in legislator.id.get("bioguide_previous", ())]
        collector.people.append(
            Person(
                "bioguide",
                str(legislator.id["bioguide"]),
                name=name.get("official_full") or f"{name.get('first')} {name.get('last')}",
                last_name=name.get("last"),
                state=terms[-1].state,
                district=congress.district_code(terms[-1].district),
                party=congress.party_code(terms[-1].party),
                aliases=_aliases(legislator.id) + earlier_ids,
                given_names=" ".join(name.get(key) or "" for key in ("first", "middle", "nickname")),
                born=_year(legislator.bio.get("birthday")),
                service=[service for term in terms for service in _service(term)],
            )
        )


def _service(term: _Term) -> list[Service]:
    spans = term.party_affiliations or [_Affiliation(term.start, term.end, term.party, term.caucus)]
    district = congress.district_code(term.district)
    service = []
    for span in spans:
        # A term ends at noon on the 3 January that the next begins, and a party on the day of the switch.
        shares_day = span is not spans[-1] or (span.end.year % 2, span.end.month, span.end.day) == (1, 1, 3)
        end = max(span.start, span.end - dt.timedelta(days=shares_day))
        party, caucus = map(congress.party_code, (span.party, span.caucus or term.caucus))
        service.append(Service(_CHAMBERS[term.type], span.start, end, term.state, party, district, caucus))
    return service


def _aliases(ids: dict[str, Any]) -> list[tuple[str, str]]:
    cleaned = ((scheme, congress.clean_id(scheme, ids.get(scheme))) for scheme in congress.ID_SCHEMES[1:])
    return [(scheme, alias) for scheme, alias in cleaned if alias]


def _year(birthday: object) -> int | None:
    year = str(birthday)[:4]
    return int(year) if year.isdecimal() else None


FORMAT = TableFormat(NAME, {"people": "bioguide_id last_name first_name type state"}, read_tables)
