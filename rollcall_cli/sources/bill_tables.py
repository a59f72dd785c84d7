"""Turn the collected bills into the corpus's four bill tables."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import SCHEMAS
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources import limits
from rollcall_cli.sources.records import Bill
from rollcall_cli.sources.report import IngestReport

# BILLSTATUS keeps every dated summary, so it is preferred to the scraper's copy of it.
_PREFERRED = "billstatus"
_TEXT = ("term", "measure_type", "number", "introduced", "title", "short_title", "latest_title", "policy_area")
_MINOR_WORDS = ("and", "of", "the", "in", "for", "to", "on")


def latest_bills(bills: Sequence[Bill], report: IngestReport) -> list[Bill]:
    """One record a bill, in the order of their ids."""
    kept: dict[str, Bill] = {}
    for bill in bills:
        if earlier := kept.get(bill.bill_id):
            report.skip("bill records found twice", bill.bill_id)
            if _rank(earlier) > _rank(bill):
                continue
        kept[bill.bill_id] = bill
    return [kept[bill_id] for bill_id in sorted(kept)]


def _rank(bill: Bill) -> tuple[bool, str]:
    return bill.source == _PREFERRED, bill.updated


def bill_tables(bills: list[Bill], member_of: pl.Series, report: IngestReport) -> dict[str, pl.DataFrame]:
    """`member_of` gives the member id of each mention."""
    ids = pl.Series("bill_id", [bill.bill_id for bill in bills], pl.String)

    def dated(field: str, schema: dict[str, type[pl.DataType]]) -> pl.DataFrame:
        lists = [getattr(bill, field) for bill in bills]
        rows = list(chain.from_iterable(lists))
        columns = [pl.Series(name, [row[i] for row in rows], kind) for i, (name, kind) in enumerate(schema.items())]
        owners = np.repeat(np.arange(len(lists)), [len(entries) for entries in lists])
        return pl.DataFrame([ids.gather(owners), *columns])

    main = pl.DataFrame(
        [
            ids,
            *(pl.Series(name, [getattr(bill, name) for bill in bills], pl.String) for name in _TEXT),
            # Building a list column from Python lists is slow; splitting text is not.
            pl.Series("committees", ["\n".join(sorted(set(bill.committees))) for bill in bills], pl.String),
            member_of.gather(pl.Series([bill.sponsor for bill in bills], dtype=pl.UInt32)).alias("sponsor_id"),
        ]
    )
    main = main.with_columns(
        pl.col("title", "short_title", "latest_title").str.strip_chars().replace("", None),
        pl.col("committees").str.split("\n").list.filter(pl.element() != ""),
        pl.col("policy_area").replace({area: _title_case(area) for area in main["policy_area"].drop_nulls().unique()}),
    )
    cosponsors = dated("cosponsors", {"mention": pl.UInt32, "joined": pl.String, "withdrawn": pl.String})
    tables = {
        "bills": main,
        "cosponsors": cosponsors.with_columns(member_id=member_of.gather(cosponsors["mention"])),
        "summaries": dated("summaries", {"date": pl.String, "text": pl.String, "latest_only": pl.Boolean}),
        "actions": dated("actions", {"date": pl.String, "text": pl.String}),
    }
    tables = {name: _finish(name, table, report) for name, table in tables.items()}
    tables["cosponsors"] = tables["cosponsors"].sort("bill_id", "joined", "member_id", maintain_order=True)
    for name in ("summaries", "actions"):
        tables[name] = tables[name].sort("bill_id", "date", maintain_order=True)
    return tables


def over_earlier(
    tables: dict[str, pl.DataFrame], earlier: dict[str, pl.DataFrame], renamed: dict[str, str]
) -> dict[str, pl.DataFrame]:
    """Add the bills of an earlier ingest that were not read again, under their members' present ids."""
    replaced = tables["bills"].select("bill_id")
    merged = {}
    for name, table in tables.items():
        people = [column for column in ("sponsor_id", "member_id") if column in table.columns]
        kept = earlier[name].join(replaced, on="bill_id", how="anti", maintain_order="left")
        if renamed:
            kept = kept.with_columns(pl.col(column).replace(renamed) for column in people)
        merged[name] = pl.concat([kept, table]).sort("bill_id", maintain_order=True)
    return merged


def _finish(name: str, table: pl.DataFrame, report: IngestReport) -> pl.DataFrame:
    """Parse the dates, which are local wherever a time follows, and drop repeated rows."""
    for column, kind in SCHEMAS[name].items():
        if kind == pl.Date:
            parsed = table[column].str.slice(0, 10).str.to_date("%Y-%m-%d", strict=False)
            unread = table.filter(parsed.is_null() & (table[column].str.strip_chars() != ""))
            report.warn(f"unreadable dates in {name}, left empty", *unread["bill_id"])
            table = table.with_columns(parsed)
        elif kind == pl.String:
            for bill_id in table["bill_id"].filter(table[column].str.len_bytes() > limits.MAX_FIELD_CHARACTERS):
                raise RollcallError(
                    f"Bill {bill_id[:80]} has a {column} longer than {limits.MAX_FIELD_CHARACTERS:,} characters. "
                    "Shorten it, or leave the file out."
                )
    table = table.select(SCHEMAS[name].names()).cast(SCHEMAS[name])
    return table if name == "bills" else table.unique(maintain_order=True)


def _title_case(area: str) -> str:
    """The Library of Congress wrote "Crime and law enforcement" before "Crime and Law Enforcement"."""
    return " ".join(
        word.lower() if i and word.lower() in _MINOR_WORDS else word[0].upper() + word[1:]
        for i, word in enumerate(area.split())
    )
