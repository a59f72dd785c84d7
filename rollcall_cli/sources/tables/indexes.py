"""Tables that describe roll calls, and which of the ballots' roll calls each of their rows is."""

import re
from collections import defaultdict
from pathlib import PurePath

import polars as pl

from rollcall_cli.files.cells import FILE
from rollcall_cli.files.headers import LINE, column_name
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import checked
from rollcall_cli.sources.tables.columns import FILE_KEYS, ROLLCALL, own_name
from rollcall_cli.sources.tables.ids import ID, qualified

_IDENTIFYING = ("chamber", "term", "date", "sitting", "number", "bill_id", "item", "motion", "question")


def parsed(table: pl.DataFrame, collector: Collector) -> pl.DataFrame:
    """With every column of a roll call, and with dates and numbers in one spelling."""
    table = checked(table, "", collector.options.date_order, optional=ROLLCALL, dates="date _date", integers="number")
    return table.with_columns(pl.col("date", "_date").cast(pl.String), date_text=pl.coalesce("date_text", "_date_text"))


def with_headings_respelled(held: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """A matrix's headings have lost their case and spaces, so they take the spelling that an index has."""
    if not held["_listed"].count():
        return held
    keys = listed.select(pl.coalesce(ID, "id", "choice").drop_nulls().unique().sort()).to_series()
    spelled = ID.replace({column_name(key): key for key in keys} or {"": ""})
    return held.with_columns(rollcall_id=pl.when(_listed="heading").then(spelled).otherwise(ID))


def matched_with(
    held: pl.DataFrame, by_kind: dict[str, pl.DataFrame], collector: Collector
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The ballots' roll calls with their final ids, and the rows of other tables that describe them."""
    listed = parsed(by_kind["rollcalls"], collector)
    # A table whose key is only called `id` may list bills.
    is_bill = pl.col("id").is_in(pl.concat([held["bill_id"], listed["bill_id"]]).implode()).any().over(FILE)
    is_bill &= ID.is_null() & ~pl.col("id").is_in(held["rollcall_id"].implode()).any().over(FILE)
    of_bills = listed.filter(is_bill).select(FILE, LINE, "title", "sponsor_id", bill_id="id")
    by_kind["bills"] = pl.concat([by_kind["bills"], of_bills], how="diagonal")
    held, keyed = qualified(held, listed.drop_nulls("rollcall_id"), collector.report)

    parts = [keyed.clear()]
    for index in pl.concat([keyed, listed.filter(ID.is_null(), ~is_bill)]).partition_by(FILE):
        rows = _by_key(index, held)
        if rows["rollcall_id"].null_count() == rows.height:
            # Sittings are joined through whichever table says at which one a roll call was held.
            rows = _by_columns(index, held if held["sitting"].count() or not keyed["sitting"].count() else keyed)
        lost = rows.filter(ID.is_null()).select(pl.format("{}, line {}", FILE, LINE)).to_series()
        collector.report.skip("roll calls that match no ballots, or several", *lost)
        parts.append(rows)
    # Where undated ballots name only the bill, a date or result in the table of bills is the vote's.
    voted = by_kind["bills"].select(FILE, LINE, "bill_id", "title", "date", "result", "motion")
    if not held["date"].count() and (voted["date"].count() or voted["result"].count()):
        parts.append(_by_columns(parsed(voted, collector), held.filter(pl.col("_listed").is_not_null())))
    return held, pl.concat(parts, how="diagonal").drop_nulls("rollcall_id")


def _by_key(index: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """Match by id or, where each vote has a file, by the file's name or the number in it."""
    files = held.filter("_whole_file")
    nearby = files.filter(pl.col(FILE).str.starts_with(f"{PurePath(index[FILE][0]).parent}/"))
    spellings: dict[str, set[str]] = defaultdict(set)
    for name, key in (nearby if nearby.height else files).select(FILE, ID).rows():
        numbers = re.findall(r"\d+", key)  # The key is the file's name, with its folder's where names repeat.
        for spelling in (PurePath(name).name, own_name(name), *numbers[-1:], "-".join(numbers)):
            spellings[_bare(spelling)].add(key)
    of_file = {spelling: keys.pop() for spelling, keys in spellings.items() if spelling and len(keys) == 1}
    known = set(held["rollcall_id"])

    def key_for(text: str) -> str | None:
        with_folder = f"{PurePath(text).parent.name}-{PurePath(text).stem}"
        return text if text in known else with_folder if with_folder in known else of_file.get(_bare(text))

    for column in (*FILE_KEYS, "rollcall_id", "id", "choice", *["number", "item"] * bool(of_file)):
        found = [text and key_for(text) for text in index[column]]
        if any(found):
            return index.with_columns(rollcall_id=pl.coalesce(pl.Series(found, dtype=pl.String), ID))
    return index


def _bare(text: str) -> str:
    return column_name(text.rpartition("/")[2]).lstrip("0")


def _by_columns(index: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """Match by the columns that both have. A row that fits several roll calls is none of them, unless a sitting."""
    held = held.with_columns(bill_id=pl.coalesce("bill_id", "_bill_id"))
    shared = [column for column in _IDENTIFYING if held[column].count() and index[column].count()]
    if not {"number", "bill_id", "item", "sitting"}.intersection(shared):
        return index
    pairs = held.select(ID, *shared).unique(maintain_order=True)
    if shared != ["sitting"]:
        pairs = pairs.filter(pl.struct(shared).is_unique())
    return index.drop("rollcall_id").join(pairs, on=shared, how="left", nulls_equal=True, maintain_order="left")
