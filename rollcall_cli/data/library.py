"""The bills introduced in the training period, voted on or not. Part of what `as_of.py` decides."""

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import Period

LIBRARY = pl.Schema({"bill_id": pl.String(), "title": pl.String(), "introduced": pl.Date()})


def bills_introduced(corpus: Corpus, period: Period) -> pl.DataFrame:
    in_training = pl.col("introduced").is_between(period.train_start, period.test_start, closed="left")
    return corpus.bills.filter(in_training, pl.col("title").is_not_null()).select(*LIBRARY).sort("bill_id").collect()
