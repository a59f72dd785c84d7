"""Whether a yea on a roll call is a vote for its bill or against it."""

import polars as pl

FOR_THE_BILL = ("passage", "suspension", "concur", "conference-report", "veto-override")
# On the floor, a bare motion to table is as often aimed at an amendment or at another motion as at the bill.
_KILLS = r"(?i)kill|indefinitely|for study|sustain the veto"


def direction() -> pl.Expr:
    """For a row of `rollcalls`: 1 where a yea backs the bill, -1 where it opposes the bill, and otherwise 0."""
    motion, question = pl.col("motion"), pl.col("question").fill_null("")
    shelved_in_committee = pl.col("committee") & ~question.str.contains("(?i)amendment")
    against = (motion == "recommit") | ((motion == "table") & (shelved_in_committee | question.str.contains(_KILLS)))
    return pl.when(motion.is_in(FOR_THE_BILL)).then(1).when(against).then(-1).otherwise(0).cast(pl.Int8)
