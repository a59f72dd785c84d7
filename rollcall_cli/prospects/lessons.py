"""Choosing the bills that prospects are learned from: those of sessions that had ended, whose records are whole."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from rollcall_cli.data.periods import DAY
from rollcall_cli.data.sessions import Calendar
from rollcall_cli.prospects.timelines import MILESTONES, Timelines

# Sessions that opened within this many years of the latest one to have ended are learned from.
_YEARS = 4
_HALF_LIFE_YEARS = 4.0
# In a whole record nearly every bill has actions, and most follow one with a number just below their own.
_WITH_ACTIONS, _IN_SEQUENCE = 0.9, 0.6
_NUMBERING_STEP = 2  # Florida's House uses the odd numbers, and its Senate the even ones.
_FEWEST_TO_JUDGE_NUMBERS = 10
# Days are drawn up to this long after a session was due to end, since one may overrun.
_OVERRUN_DAYS = 30
# These shares of the bills are also shown as drafts, and as drafts with no sponsor.
_AS_DRAFT, _WITHOUT_SPONSOR = 0.15, 0.05


@dataclass(frozen=True)
class Horizon:
    """A legislature, and the day on which its latest finished regular session could first be seen to have ended."""

    legislature: str
    day: dt.date
    year: int  # That session opened in this year.


def horizon_on(calendar: Calendar, legislature: str, day: dt.date) -> Horizon | None:
    """All the days of one session share a horizon, and so one model. There is none until a session has ended."""
    regular = [s for s in calendar.sessions.values() if s.legislature == legislature and not s.special]
    for session in reversed(regular):
        if session.busy_days[0] <= day and (seen := calendar.ended(session, day)):
            while not calendar.ended(session, seen):
                seen += DAY
            return Horizon(legislature, seen, session.year)
    return None


def finished_bills(bills: pl.DataFrame, timelines: Timelines, horizon: Horizon) -> pl.DataFrame:
    """Return the bills of the sessions over by the horizon, with the milestones that they had reached by then.

    `whole` is false where a session's bills of that type are trimmed. A source that keeps only the bills that came
    to a vote, or only their actions, gives the answer away.
    """
    calendar, day = timelines.calendar, horizon.day
    sessions = [s for s in calendar.sessions.values() if s.legislature == horizon.legislature]
    first_regular = next(session for session in sessions if not session.special)
    # With no session before it, the first one's length could not be foreseen. Its real end is the better guide.
    ends = [
        (session.term, ended, ended if session is first_regular else calendar.due(session, day))
        for session in sessions
        if session.busy_days[0] <= day and (ended := calendar.ended(session, day))
    ]
    over = pl.DataFrame(ends, {"term": pl.String, "ended": pl.Date, "due": pl.Date}, orient="row")
    kind, follows = ("term", "measure_type"), pl.col("number").drop_nulls().sort().diff() <= _NUMBERING_STEP
    is_in_sequence = (follows.mean() >= _IN_SEQUENCE) | (pl.col("number").count() < _FEWEST_TO_JUDGE_NUMBERS)
    has_actions = (pl.col("first_action") <= day).sum() >= _WITH_ACTIONS * pl.len()
    return (
        bills.filter(pl.col("introduced") <= day)
        .join(over, on="term", maintain_order="left")
        .with_columns(
            *(pl.when(pl.col(name) <= day).then(name) for name in MILESTONES),
            whole=(has_actions & is_in_sequence).over(kind),
            recent=pl.col("year") > horizon.year - _YEARS,
            weight=2 ** ((pl.col("year") - horizon.year).clip(upper_bound=0) / _HALF_LIFE_YEARS),
        )
    )


def draw_days(bills: pl.DataFrame, horizon: Horizon) -> pl.DataFrame:
    """Show each bill on the day on which it reached each stage, and on a random day after each.

    The random days ignore what became of the bill. Otherwise the choice of a day would tell of its fate.
    """
    random = np.random.default_rng(0)
    rows = []
    for milestone in ("introduced", "reported", "chamber", "both"):
        reached = bills.drop_nulls(milestone)
        days_left = (pl.col("due") - pl.col(milestone)).dt.total_days().clip(0) + _OVERRUN_DAYS
        # Squaring favours the first weeks, in which a bill's chances change fastest.
        wait = (days_left * pl.Series(random.random(reached.height) ** 2)).ceil().cast(pl.Int64)
        rows += [
            reached.with_columns(day=milestone),
            reached.with_columns(day=pl.col(milestone) + pl.duration(days=wait)),
        ]
    return pl.concat(rows).filter(pl.col("day") <= horizon.day)


def as_drafts(bills: pl.DataFrame, timelines: Timelines) -> pl.DataFrame:
    """Show some bills as they would have been described before they were filed."""
    lot = pl.Series("lot", np.random.default_rng(1).random(bills.height))
    drafts = bills.with_columns(lot).filter(pl.col("lot") < _AS_DRAFT + _WITHOUT_SPONSOR)
    signed = timelines.cosponsors.join(drafts.select("bill_id", "introduced", "leader", "lot"), on="bill_id")
    leads = pl.col("party") == pl.col("leader")
    signers = (
        signed.filter(pl.col("joined") <= pl.col("introduced"), pl.col("lot") < _AS_DRAFT)
        .group_by("bill_id")
        .agg(majority_signers=leads.sum().cast(pl.Int64), minority_signers=(~leads).sum().cast(pl.Int64))
    )
    sponsors = ("sponsor_id", "party", "since", "majority", "leads_both")
    return (
        drafts.update(signers, on="bill_id")
        .with_columns(
            *(pl.when(pl.col("lot") < _AS_DRAFT).then(name) for name in sponsors),
            bill_id=pl.lit(None, pl.String),
            number=pl.lit(None, pl.Int32),
            day="introduced",
        )
        .drop("lot")
    )
