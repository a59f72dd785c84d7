"""A corpus from before summaries and cosponsors had their true dates must not leak them."""

import datetime as dt
from types import SimpleNamespace

import polars as pl
import pytest

from rollcall_cli.workspace import migrations

DAY = dt.date(2021, 1, 13)
BILLS = ["hr1-117", "hb1-mi2021", "own"]
TABLES = {
    "bills": {"bill_id": BILLS, "term": ["117", "mi2021", None]},
    "rollcalls": {"term": ["117", "mi2021", None], "source": ["clerk", "legiscan", "plain"]},
    "summaries": {"bill_id": BILLS, "date": [DAY] * 3, "latest_only": [False] * 3},
    "cosponsors": {"bill_id": BILLS, "joined": [DAY] * 3},
}


@pytest.mark.parametrize(
    ("version", "unread", "joined"),
    [(3, [True, False, False], [DAY, None, DAY]), (migrations.FIRST_WITH_TRUE_DATES, [False] * 3, [DAY] * 3)],
)
def test_only_what_was_dated_too_early_is_kept_from_forecasts(version, unread, joined):
    ingest = SimpleNamespace(
        manifest=SimpleNamespace(recipe=SimpleNamespace(stage_version=version)),
        has=lambda file: file.removesuffix(".parquet") in TABLES,
        scan=lambda name: pl.LazyFrame(TABLES[name]),
    )
    tables = migrations.corpus_tables(ingest)
    assert tables["summaries"].collect()["latest_only"].to_list() == unread
    assert tables["cosponsors"].collect()["joined"].to_list() == joined
