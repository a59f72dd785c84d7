"""Who sits on each committee, read from the rolls of its recorded votes before a day."""

import datetime as dt

import polars as pl

from rollcall_cli.data.corpus import Corpus

_MEETINGS_READ = 5
_FADE = 0.7  # Each earlier meeting counts for this much of the next, so that a one-day substitute is outweighed.
_CHAMBER = r"(?:house|senate|assembly)"
# "Committee on Finance: Do pass", "House Judiciary Committee Action (DP)" and "Senate Finance: Refer to..."
_NAMED_IN_WORDING = (
    rf"(?i)^(?:{_CHAMBER} )?committee on ([^:(]+?)\s*(?:[:(]|$)",
    rf"(?i)^{_CHAMBER} ([^:]+?) committee\b",
    rf"(?i)^{_CHAMBER} ([^:]+):",
)
_REFERRAL = r"(?i)referred to (?:the )?committee on ([^.;(]+)"


def named_votes(corpus: Corpus, chamber: str, day: dt.date) -> pl.DataFrame:
    """Return rollcall_id, date, term and name for the chamber's committee votes before the day.

    The name is the source's, or else the one in the vote's wording, or else that of the bill's last referral.
    """
    votes = corpus.rollcalls.filter("committee", pl.col("date") < day, chamber=chamber).sort("date")
    referred = corpus.actions.select("bill_id", "date", referred=pl.col("text").str.extract(_REFERRAL)).drop_nulls()
    referred = referred.sort("date", maintain_order=True)
    votes = votes.join_asof(referred, on="date", by="bill_id", allow_exact_matches=False, check_sortedness=False)
    worded = (pl.col("result").str.extract(pattern) for pattern in _NAMED_IN_WORDING)
    name = pl.coalesce("committee_name", *worded, "referred").str.strip_chars()
    return votes.select("rollcall_id", "date", "term", name=name).drop_nulls("name").collect()


def members_of(corpus: Corpus, votes: pl.DataFrame) -> pl.Series:
    """Return the ids of those who were on the roll at most of one committee's last meetings in its latest term."""
    votes = votes.filter(pl.col("term").eq_missing(votes["term"][-1]))
    meetings = votes.with_columns(age=pl.col("date").rank("dense", descending=True) - 1)
    meetings = meetings.filter(pl.col("age") < _MEETINGS_READ)
    weighted = meetings.select("rollcall_id", weight=_FADE ** pl.col("age") / pl.len().over("date"))
    ballots = corpus.ballots.filter(pl.col("rollcall_id").is_in(weighted["rollcall_id"].to_list()))
    rolls = ballots.select(pl.col("rollcall_id", "member_id").cast(pl.String)).collect().join(weighted, "rollcall_id")
    attended = rolls.group_by("member_id").agg(pl.col("weight").sum())
    return attended.filter(2 * pl.col("weight") > weighted["weight"].sum())["member_id"].sort()
