"""The bills of a user's tables, with their cosponsors and summaries."""

import datetime as dt
from pathlib import PurePath
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import FILE, MISSING
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import checked
from rollcall_cli.sources.records import Bill
from rollcall_cli.sources.tables.members import Members

_OF_A_BILL = ("term", "title", "introduced")


def read(
    tables: dict[str, pl.DataFrame],
    dated: set[str],
    rollcalls: list[dict[str, Any]],
    people: Members,
    collector: Collector,
) -> None:
    """Read the bill tables, and take the bills they lack from roll calls that carry a title or sponsor.

    `dated` names the tables that have a column for the day on which a cosponsor joined.
    """
    order = collector.options.date_order
    listed = checked(tables["bills"], "", order, required="bill_id", dates="introduced")
    bills = _read_bills(listed, rollcalls, people, collector)
    cosponsors = checked(tables["cosponsors"], "", order, required="bill_id member_id", dates="joined withdrawn date")
    _add_cosponsors(cosponsors, dated, bills, people, collector)
    for row in checked(tables["summaries"], "", order, required="bill_id date text", dates="date").to_dicts():
        bill = bills.get(row["bill_id"])
        # The two tables have the same columns, so the file's name decides.
        if bill and "action" in PurePath(row[FILE]).name.lower():
            bill.actions.append((_iso(row["date"]), row["text"]))
        elif bill:
            bill.summaries.append((_iso(row["date"]), row["text"], (row["latest_only"] or "").lower() == "true"))
        else:
            collector.report.skip("summaries of bills that no table read with them lists", row["bill_id"])
    undated = (
        bill.bill_id
        for bill in bills.values()
        if any(joined is None for _, joined, _ in bill.cosponsors) or any(day is None for day, *_ in bill.summaries)
    )
    collector.report.warn("bills whose cosponsors or summary have no date (give `introduced` or `joined`)", *undated)
    collector.bills.extend(bills.values())


def _add_cosponsors(
    table: pl.DataFrame, dated: set[str], bills: dict[str, Bill], people: Members, collector: Collector
) -> None:
    """There can be millions of rows, so each member is looked up once and the dates are written in bulk."""
    mentions = {member: people.mention(member) for member in table["member_id"].unique(maintain_order=True)}
    dates = (pl.coalesce("joined", "date").cast(pl.String), pl.col("withdrawn").cast(pl.String))
    for file, bill_id, member, joined, withdrawn in table.select(FILE, "bill_id", "member_id", *dates).iter_rows():
        if (bill := bills.get(bill_id)) and (mention := mentions[member]) is not None:
            # A blank among dates is a day that nobody knows, which may be after the vote.
            bill.cosponsors.append((mention, joined if file in dated else bill.introduced, withdrawn))
        else:
            collector.report.skip("cosponsors of bills that no table read with them lists", bill_id)


def _read_bills(
    table: pl.DataFrame, rollcalls: list[dict[str, Any]], people: Members, collector: Collector
) -> dict[str, Bill]:
    bills: dict[str, Bill] = {}
    earlier = collector.earlier_bills.get("bills")
    # What each id first came with.
    known = {} if earlier is None else {key: rest for key, *rest in earlier.select("bill_id", *_OF_A_BILL).rows()}
    for cells in table.iter_rows(named=True):
        row = {column: value for column, value in cells.items() if value not in (None, *MISSING)}
        if row.keys() <= {"bill_id", FILE, LINE}:
            collector.report.skip("rows of bills with nothing but an id, such as footnotes", row["bill_id"])
            continue
        if row["bill_id"] in bills:
            collector.report.skip("bill records found twice", row["bill_id"])
        _check_is_one_bill(row, f"{row[FILE]}, line {row[LINE]}", known, collector)
        bills[row["bill_id"]] = _bill(row, people)
    listed = set(bills)
    for row in sorted(rollcalls, key=lambda row: row["date"]):
        if "bill_id" in row and row["bill_id"] not in listed and ("title" in row or "sponsor_id" in row):
            if row["bill_id"] not in known:
                bills[row["bill_id"]] = _bill(row | {"number": None}, people)
            _check_is_one_bill(row, row["place"], known, collector)
    return bills


def _check_is_one_bill(row: dict[str, Any], place: str, known: dict[str, list[Any]], collector: Collector) -> None:
    """Bill numbers restart with each term, so one id may hide two bills."""
    term, title, introduced = known.setdefault(row["bill_id"], [row.get(column) for column in _OF_A_BILL])
    if title is None or row.get("title", title) == title:
        return
    if term is not None and row.get("term", term) != term:
        raise RollcallError(
            f"{place}: {row['bill_id']} is another bill in term {row['term']} than in term {term}. "
            f"Give each its own bill_id, such as {row['bill_id']}-{row['term']}."
        )
    if introduced is not None and row.get("introduced", introduced) != introduced:
        raise RollcallError(
            f"{place}: {row['bill_id']} is another bill than the one introduced on {introduced}. "
            f"Give each its own bill_id, such as {row['bill_id']}-{row['introduced'].year}."
        )
    collector.report.warn("second titles under one bill_id, taken to mean the same bill", row["bill_id"])


def _bill(row: dict[str, Any], people: Members) -> Bill:
    introduced = _iso(row.get("introduced"))
    sponsors = people.mentions(row.get("sponsor_id"))
    cosponsors = [*sponsors[1:], *people.mentions(row.get("cosponsors"))]
    return Bill(
        bill_id=row["bill_id"],
        term=row.get("term"),
        number=row.get("number"),
        title=row.get("title"),
        short_title=row.get("short_title"),
        policy_area=row.get("policy_area"),
        measure_type=row.get("measure_type", "").lower() or None,
        introduced=introduced,
        latest_title=row.get("latest_title") or row.get("title"),
        committees=_listed(row.get("committees")),
        source="plain",
        sponsor=sponsors[0] if sponsors else None,
        cosponsors=[(mention, introduced, None) for mention in cosponsors],
        summaries=[(introduced, row["summary"], False)] if "summary" in row else [],
    )


def _listed(cell: str | None) -> list[str]:
    return [item.strip() for item in (cell or "").split(";") if item.strip()]


def _iso(day: dt.date | None) -> str | None:
    return day.isoformat() if day else None
