"""One roll call: what was asked, what it needed, and who broke with their party."""

import re
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.lookup import ranks
from rollcall_cli.analysis.lookup.matches import find_rollcall
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.thresholds import votes_needed
from rollcall_cli.sources.conventions.congress import session_year

_FACTS = ("rollcall_id", "chamber", "committee", "term", "number", "date", "bill_id", "title", "motion", "question")
_DECIDED = ("threshold", "threshold_base", "threshold_assumed", "result", "passed", "tie_break")


def look_up_vote(corpus: Corpus, wanted: str) -> tuple[dict[str, Any], pl.DataFrame]:
    """Return the summary and every ballot."""
    rollcalls = ranks.titled(corpus, corpus.rollcalls.collect())
    row = rollcalls[find_rollcall(rollcalls, wanted)]
    vote = row.select(*_FACTS, "subject", *_DECIDED, "source").cast({"date": pl.String}).row(0, named=True)
    cast = ranks.ballots_at(corpus, row)
    tallies = ranks.party_tallies(cast)
    ballots = (
        ranks.judged(cast, tallies, ranks.tactical_nays(corpus, row))
        .join(corpus.members.drop("party").collect(), on="member_id", how="left")
        .sort("party", "last_name", "name", "member_id")
        .select("member_id", "name", "party", "state", "choice", "broke", "maybe_tactical")
    )
    totals = {name: int(tallies[name].sum()) for name in ranks.COUNTS.values()}
    voting = totals["yeas"] + totals["nays"]
    base = {"voting": voting, "present": voting + totals["present"], "seats": cast.height}[vote["threshold_base"]]
    notes = []
    if vote["threshold_base"] == "seats" and row.filter(~pl.col("committee"), ~ranks.LISTS_ABSENTEES).height:
        sitting = rollcalls.filter(~pl.col("committee"), pl.col("term").eq_missing(vote["term"]))
        rolls = ranks.ballots_at(corpus, sitting.filter(chamber=vote["chamber"])).group_by("rollcall_id").len()
        if (base := max(rolls["len"], default=0)) > cast.height:
            notes.append(f"The roll lists {cast.height} members. The seats are taken from the term's fullest, {base}.")
    rebels = ballots.filter("broke")
    if vote["passed"] is False and "nay" in rebels["choice"] and not ballots["maybe_tactical"].any():
        notes.append("A leader sometimes switches to nay on a failing vote, in order to ask for it again.")
    parties = tallies.drop("rollcall_id").with_columns(pl.col("party").cast(pl.String))
    return vote | totals | {
        "votes_needed": int(votes_needed(vote["threshold"], np.array(base))),
        "url": official_link(vote["rollcall_id"], vote["chamber"]),
        "parties": parties.sort("seats", "party", descending=[True, False]).to_dicts(),
        "rebels": rebels.to_dicts(),
        "maybe_tactical": ballots.filter("maybe_tactical").to_dicts(),
        "ballots": ballots.to_dicts(),
        "notes": notes,
    }, ballots


def official_link(rollcall_id: str, chamber: str) -> str | None:
    """Build the address of Congress's own record, since the sources' links can be dead.

    There is none for a roll call that only Voteview numbered, or from before the chamber's records went online.
    """
    parts = re.fullmatch(r"[hs](\d+)-(\d+)\.(\d{4})", rollcall_id)
    if not parts:
        return None
    number, congress, year = map(int, parts.groups())
    if chamber == "house" and year >= 1990:
        return f"https://clerk.house.gov/evs/{year}/roll{number:03}.xml"
    if chamber == "senate" and year >= 1989:
        session = year - session_year(congress, 0)
        folder = f"https://www.senate.gov/legislative/LIS/roll_call_votes/vote{congress}{session}"
        return f"{folder}/vote_{congress}_{session}_{number:05}.htm"
    return None
