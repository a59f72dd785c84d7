"""Typed tables spell one id or party several ways: Red and RED, 12 and 12.0, HB 1 and HB1. Give each one spelling."""

import re
import unicodedata
from collections import Counter

import polars as pl

from rollcall_cli.files.cells import as_whole
from rollcall_cli.sources.collector import Collector

# Columns that refer to the same things, with the table of the corpus that holds the first of them.
_GROUPS = {
    ("rollcall_id",): "rollcalls",
    ("member_id", "sponsor_id", "mover_id"): "members",
    ("bill_id", "_bill_id"): "bills",
    ("party",): "members",
    ("district",): "members",
    ("chamber",): "rollcalls",
    ("term",): "rollcalls",
}
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u2010\u2011\u2013", "''---", "\u00ad\u200b\ufeff")


def unify_spellings(tables: dict[str, pl.DataFrame], collector: Collector) -> dict[str, pl.DataFrame]:
    """Replace each value by its spelling in the earlier corpus or its commonest one, and report what was joined."""
    for columns, holder in _GROUPS.items():
        uses: Counter[str] = Counter()
        for table in tables.values():
            for column in (column for column in columns if column in table):
                count = pl.col("_uses").sum() if "_uses" in table else pl.len()
                uses.update(dict(table.drop_nulls(column).group_by(column).agg(count).iter_rows()))
        earlier = set[str]()
        if uses and collector.earlier:
            earlier.update(collector.earlier.tables()[holder].select(pl.col(columns[0]).drop_nulls()).collect()[:, 0])
        usual = {_plain(spelling, columns[0]): spelling for spelling in sorted(earlier)}
        changes = {}
        for written in sorted(uses.keys() - earlier, key=lambda text: (-uses[text], text.isupper(), text)):
            tidied = as_whole(unicodedata.normalize("NFKC", written))
            spelling = usual.setdefault(_plain(tidied, columns[0]), tidied)
            if spelling != written:
                changes[written] = spelling
            if spelling != tidied:
                collector.report.warn("spellings taken to mean the same", f"{written} = {spelling}")
        if changes:
            tables = {
                kind: table.with_columns(pl.col(column).replace(changes) for column in columns if column in table)
                for kind, table in tables.items()
            }
    return tables


def _plain(spelling: str, column: str) -> str:
    text = " ".join(spelling.casefold().translate(_TYPOGRAPHY).removesuffix(".").split())
    if column == "bill_id":
        text = re.sub(r"(?<=[a-z])[ .]+", "", text)
    if column == "party":
        text = re.sub(r"^(?:(d)em(?:ocrat(?:ic)?)?|(r)ep(?:ublican)?)s?(?: party)?$", r"\1\2", text)
    return re.sub(r"^0+(?=\d+$)", "", text)  # A spreadsheet drops leading zeros.
