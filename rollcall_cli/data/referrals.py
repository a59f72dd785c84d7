"""The day on which a bill went to each of its committees. Part of what `as_of.py` decides."""

import datetime as dt

import polars as pl

_REFERS = r"(?i)\brefer|original (measure|bill)"


def referrals(bills: pl.LazyFrame, actions: pl.LazyFrame) -> pl.LazyFrame:
    """Return bill_id, committee and date. A bill's `committees` include those that it reached late in its life.

    A referral is dated by the first action that names it, and is left out if none does. Where the source gives a
    bill no actions at all, as a user's own table may not, its committees count from the start.
    """
    listed = bills.select("bill_id", committee="committees").explode("committee").drop_nulls()
    referring = actions.filter(pl.col("text").str.contains(_REFERS)).with_columns(text=_letters("text"))
    name = _letters("committee").str.replace("^(house|senate)(committeeon)?(the)?", "")
    dated = (
        listed.with_columns(name=name)
        .join(referring, on="bill_id")
        .filter(pl.col("text").str.contains(pl.col("name"), literal=True))
        .group_by("bill_id", "committee")
        .agg(pl.col("date").min())
        .drop_nulls()
    )
    without_history = listed.join(actions, on="bill_id", how="anti").with_columns(date=pl.lit(dt.date.min))
    return pl.concat([dated, without_history])


def _letters(column: str) -> pl.Expr:
    """Clerks differ over commas, ampersands and "(Select)", so names are compared without them."""
    return pl.col(column).str.to_lowercase().str.replace_all(r"\(\w* ?select\)|\band\b|\W", "")
