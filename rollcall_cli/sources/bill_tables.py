"""Turn collected bills into the corpus's bill tables.

It takes two steps. `pack` makes tables of one batch as soon as it is read, which frees its objects;
there a bill is its `record` number and a person a `mention`. `bill_tables` then joins the batches.
"""

from itertools import chain
from operator import attrgetter, itemgetter

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import SCHEMAS
from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.sources.records import Bill
from rollcall_cli.sources.report import IngestReport

Tables = dict[str, pl.DataFrame]

# BILLSTATUS keeps every dated summary, so it is preferred to the scraper's copy of it.
_PREFERRED = "billstatus"
_TEXT = "bill_id term measure_type number introduced title short_title latest_title policy_area source updated"
_DATED: dict[str, dict[str, type[pl.DataType]]] = {
    "cosponsors": {"mention": pl.UInt32, "joined": pl.String, "withdrawn": pl.String},
    "summaries": {"date": pl.String, "text": pl.String, "latest_only": pl.Boolean},
    "actions": {"date": pl.String, "text": pl.String},
    "titles": {"date": pl.String, "title": pl.String, "short_title": pl.String},
}
_MINOR_WORDS = ("and", "of", "the", "in", "for", "to", "on")


def pack(bills: list[Bill], report: IngestReport) -> Tables:
    main = pl.DataFrame(
        [
            *(pl.Series(name, list(map(attrgetter(name), bills)), pl.String) for name in _TEXT.split()),
            # Building a list column from Python lists is slow; splitting text is not.
            pl.Series("committees", ["\n".join(sorted(set(bill.committees))) for bill in bills], pl.String),
            pl.Series("mention", [bill.sponsor for bill in bills], pl.UInt32),
        ]
    )
    areas = {area: _title_case(area) for area in main["policy_area"].drop_nulls().unique()}
    tables = {
        "bills": main.with_row_index("record").with_columns(
            pl.col("title", "short_title", "latest_title").str.strip_chars().replace("", None),
            pl.col("committees").str.split("\n").list.filter(pl.element() != ""),
            pl.col("policy_area").replace(areas or {"": ""}),
        )
    }
    for name, schema in _DATED.items():
        lists = [getattr(bill, name) for bill in bills]
        rows = list(chain.from_iterable(lists))
        records = np.repeat(np.arange(len(lists), dtype=np.uint32), [len(entries) for entries in lists])
        columns = {column: list(map(itemgetter(i), rows)) for i, column in enumerate(schema)}
        tables[name] = pl.DataFrame(columns, schema).with_columns(record=pl.Series(records))
    tables = {name: _checked(name, table, main["bill_id"], report) for name, table in tables.items()}
    for name in _DATED.keys() - {"cosponsors"}:  # Cosponsors wait until it is known who is who.
        tables[name] = tables[name].unique(maintain_order=True).sort("record", "date", maintain_order=True)
    return tables


def _checked(name: str, table: pl.DataFrame, ids: pl.Series, report: IngestReport) -> pl.DataFrame:
    """Parse the dates, which are local wherever a time follows, and refuse overlong text."""
    for column, kind in SCHEMAS[name].items():
        if kind == pl.Date:
            parsed = table[column].str.slice(0, 10).str.to_date("%Y-%m-%d", strict=False)
            unread = table["record"].filter(parsed.is_null() & (table[column] != ""))
            report.warn(f"unreadable dates in {name}, left empty", *ids.gather(unread))
            table = table.with_columns(parsed)
        elif kind == pl.String and column in table.columns:
            for record in table["record"].filter(table[column].str.len_chars() > limits.MAX_FIELD_CHARACTERS):
                raise RollcallError(
                    f"Bill {ids[record][:80]} has a {column} longer than {limits.MAX_FIELD_CHARACTERS:,} "
                    "characters. Shorten it, or leave the file out."
                )
    return table


def _title_case(area: str) -> str:
    """The Library of Congress wrote "Crime and law enforcement" before "Crime and Law Enforcement"."""
    return " ".join(
        word.lower() if i and word.lower() in _MINOR_WORDS else word[0].upper() + word[1:]
        for i, word in enumerate(area.split())
    )


def renumber(batch: Tables, mentions: pl.Series) -> Tables:
    """Return the batch with each mention replaced by its entry in `mentions`."""
    return {
        name: table.with_columns(mention=mentions.gather(table["mention"])) if "mention" in table.columns else table
        for name, table in batch.items()
    }


def bill_tables(batches: list[Tables], member_of: pl.Series, members: pl.Series, report: IngestReport) -> Tables:
    """Return one record a bill, in the order of their ids. `member_of` gives each mention's place in `members`."""
    firsts = np.cumsum([0, *(batch["bills"].height for batch in batches)]).tolist()
    tables = {
        name: pl.concat(
            batch[name].with_columns(pl.col("record") + first) for batch, first in zip(batches, firsts, strict=False)
        )
        for name in ("bills", *_DATED)
    }
    tables = renumber(tables, member_of)
    ranked = tables["bills"].sort("bill_id", pl.col("source") == _PREFERRED, "updated", "record")
    is_best = ranked["bill_id"].is_last_distinct()
    report.skip("bill records found twice", *ranked["bill_id"].filter(~is_best))
    bills = ranked.filter(is_best)

    finished = {"bills": bills.with_columns(sponsor_id=members.gather(bills["mention"]))}
    for name in _DATED:
        rows, sizes = _runs_in_order(tables[name]["record"].to_numpy(), bills["record"].to_numpy())
        places = np.repeat(np.arange(bills.height, dtype=np.uint32), sizes)
        table = tables[name].drop("record")[rows].with_columns(place=pl.Series(places))
        table = _each_cosponsor_once(table, len(members)) if name == "cosponsors" else table
        finished[name] = table.with_columns(bills["bill_id"].gather(table["place"]))
    cosponsors = finished["cosponsors"]
    finished["cosponsors"] = cosponsors.with_columns(member_id=members.gather(cosponsors["mention"]))
    return {name: table.select(SCHEMAS[name].names()).cast(SCHEMAS[name]) for name, table in finished.items()}


def _runs_in_order(numbers: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that hold each wanted number, in that order, and how many each has. `numbers` must be sorted."""
    starts = np.searchsorted(numbers, wanted)
    sizes = np.searchsorted(numbers, wanted, side="right") - starts
    rows = np.repeat((starts + sizes - np.cumsum(sizes)).astype(np.uint32), sizes)
    rows += np.arange(len(rows), dtype=np.uint32)  # The sum wraps around where a run moves back.
    return rows, sizes


def _each_cosponsor_once(table: pl.DataFrame, members: int) -> pl.DataFrame:
    """Sort by bill, day and member, and drop repeats. One number stands for the three, which sorts far faster."""
    day = pl.col("joined").cast(pl.Int64)
    day = (day - day.min() + 1).fill_null(0)
    order = table.select((pl.col("place") * (day.max() + 1) + day) * members + pl.col("mention")).to_series().to_numpy()
    rows = np.argsort(order, kind="stable")
    key, withdrawn = pl.Series(order[rows]), table["withdrawn"][rows]
    return table[rows[(key.ne_missing(key.shift()) | withdrawn.ne_missing(withdrawn.shift())).to_numpy()]]


def over_earlier(tables: Tables, earlier: Tables, renamed: dict[str, str]) -> Tables:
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
