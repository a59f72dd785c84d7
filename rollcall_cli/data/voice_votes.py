"""The House often debates a motion on one day and records its vote on the next. Part of what `as_of.py` decides."""

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import Period

COLUMNS = ("voice_ayes", "voice_days_ago")
_ANNOUNCED = (
    r"(?i)^postponed proceedings.*? debate on (.+?),? the chair .*?\b(ayes|yeas|noes|nays) (?:had |have )?prevail"
)
_LONGEST_WAIT = 14  # A voice vote counts for a roll call that is held at most this many days later.


def add_voice_votes(corpus: Corpus, agenda: pl.DataFrame, period: Period) -> pl.DataFrame:
    """Add COLUMNS: how the chair called the mover's motions on this bill, on the last earlier day with such a call.

    These are results of the test period too, so under `frozen` they are left empty.
    """
    asking = agenda.lazy().select("bill_id", "date", "mover_id").with_row_index("row")
    asking = asking.filter(pl.col("mover_id").is_not_null() & (period.information == "live"))
    called = (
        corpus.actions.filter(pl.col("bill_id").is_in(asking.collect()["bill_id"].unique().implode()))
        .select("bill_id", pl.col("text").str.extract_groups(_ANNOUNCED).struct.unnest(), called="date")
        .drop_nulls()
    )
    names = corpus.members.select(mover_id="member_id", name=pl.col("name").str.extract_all(r"\p{Lu}\w{2,}"))
    waited = (pl.col("date") - pl.col("called")).dt.total_days()
    found = (
        asking.join(names, on="mover_id")
        .join(called, on="bill_id")
        .filter(waited.is_between(1, _LONGEST_WAIT))
        .filter(pl.col("1").str.extract_all(r"\w+").list.set_intersection("name").list.len() > 0)
        .filter(waited == waited.min().over("row"))
        .group_by("row")
        .agg(voice_ayes=pl.col("2").str.contains("(?i)ye").mean(), voice_days_ago=waited.min())
        .collect()
    )
    return agenda.with_row_index("row").join(found, on="row", how="left", maintain_order="left").drop("row")
