"""A member's record on the floor, alone or beside another's."""

from typing import Any

import polars as pl

from rollcall_cli.analysis.lookup import ranks
from rollcall_cli.analysis.lookup.matches import find_person, find_term, is_one_name
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import choose_chamber
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.evaluation.analyses.pair import both_took_sides, pair_agreement
from rollcall_cli.evaluation.analyses.record import enough_votes
from rollcall_cli.evaluation.slices import CONTESTED_ABOVE

# This many allies are listed in each party.
_ALLIES = 3
# An ally of a long-serving member must share this many votes. Even a Speaker, who seldom votes, has so many.
_SHARED = 100
_ROLLCALL = ("rollcall_id", "date", "chamber", "term", "bill_id", "motion", "title", "yeas", "nays", "passed")
_LAST_TERM = pl.col("term").eq_missing(pl.col("term").last())


def look_up_member(
    corpus: Corpus, name: str, other: str | None, *, term: str | None, chamber: str | None, top: int
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Return the summary, and every vote of the member (with `other`, every one that both sat for)."""
    floor = corpus.rollcalls.filter(~pl.col("committee")).sort("date", maintain_order=True).collect()
    if chamber:
        floor = floor.filter(chamber=choose_chamber(corpus, chamber))
    if term:
        floor = floor.filter(pl.col("term").is_in(find_term(floor["term"], term)))
    ballots = ranks.ballots_at(corpus, floor)
    notes: list[str] = []
    # Two words that make one name are a name typed without quotes, and not two members.
    if other and " " not in name + other and is_one_name(corpus, f"{name} {other}"):
        notes.append(f'"{name} {other}" is read as one name. To compare two members, give their ids or full names.')
        name, other = f"{name} {other}", None
    sitting = _among(ballots, floor.filter(_LAST_TERM.over("chamber")))["member_id"].unique()
    people = [find_person(corpus, typed, sitting, notes) for typed in (name, other) if typed is not None]
    if len(people) == 2 and people[0] == people[1]:
        raise UsageError(f"{name!r} and {other!r} are the same member. Give two different ones.")
    floor = ranks.titled(corpus, floor)
    (summary, votes), *second = (_record(corpus, floor, ballots, person, top, notes) for person in people)
    for beside, theirs in second:
        contested = pl.min_horizontal("yeas", "nays") > CONTESTED_ABOVE * (pl.col("yeas") + pl.col("nays"))
        votes = votes.select(*_ROLLCALL, contested=contested, choice_a="choice").join(
            theirs.select("rollcall_id", choice_b="choice"), on="rollcall_id", maintain_order="left"
        )
        agreement = pair_agreement(votes)
        summary |= {
            "other": beside,
            "agreement": {basis: agreement[basis] for basis in ("yea_nay", "contested")},
            "opposed": _latest(votes.filter(both_took_sides(), pl.col("choice_a") != pl.col("choice_b")), top),
        }
    return summary | {"notes": notes}, votes


def _record(
    corpus: Corpus, floor: pl.DataFrame, ballots: pl.DataFrame, person: dict[str, Any], top: int, notes: list[str]
) -> tuple[dict[str, Any], pl.DataFrame]:
    own = ballots.filter(member_id=person["member_id"])
    if own.is_empty():
        raise RollcallError(
            f"{person['name']} ({person['member_id']}) has no floor vote among these roll calls. "
            "Ingest their chamber's votes, or leave out --term and --chamber."
        )
    everyone = _among(ballots, own)
    tallies = ranks.party_tallies(everyone)
    totals = tallies.group_by(pl.col("rollcall_id").cast(pl.String)).agg(pl.col("yeas", "nays").sum())
    tactical = ranks.tactical_nays(corpus, floor.join(totals, on="rollcall_id", how="semi"))
    marked = ranks.judged(own, tallies, tactical).join(totals, on="rollcall_id")
    rolls = floor.join(marked, on="rollcall_id", how="left", maintain_order="left")
    listed = pl.col("choice").is_not_null()
    serving = (listed.cum_sum() > 0) & (listed.cum_sum(reverse=True) > 0)
    # Congress leaves off only the Speaker, who votes at will, and delegates, who often may not.
    rolls = rolls.filter(serving.over("chamber", "term") & (listed | ~ranks.LISTS_ABSENTEES))
    votes = rolls.filter(listed).select(
        *_ROLLCALL, "choice", "party", "party_yeas", "party_nays", "broke", "maybe_tactical"
    )
    record = person | rolls.select(**_figures()).row(0, named=True)
    if record["unlisted"]:
        notes.append(f"{person['name']} is left off {record['unlisted']:,} of the rolls, which count as missed.")
    if record["maybe_tactical"]:
        notes.append(
            f"Loyalty leaves out {person['name']}'s nays on failed cloture ({record['maybe_tactical']}): "
            "a leader votes so in order to ask for the vote again."
        )
    return record | {
        "terms": rolls.group_by("chamber", "term", maintain_order=True).agg(**_figures()).to_dicts(),
        "broke_ranks": _latest(votes.filter("broke").drop("broke", "maybe_tactical"), top),
        "allies": _allies(corpus, everyone, own, votes.filter(_LAST_TERM)),
    }, votes


def _figures() -> dict[str, pl.Expr]:
    attended = (pl.col("choice") != "absent").sum()
    return {
        "party": pl.col("party").drop_nulls().last(),
        "first": pl.col("date").min().cast(pl.String),
        "last": pl.col("date").max().cast(pl.String),
        "rollcalls": pl.len(),
        "attended": attended,
        "unlisted": pl.col("choice").null_count(),
        "attendance": attended / pl.len(),
        "party_votes": pl.col("broke").count(),
        "against_party": pl.col("broke").sum(),
        "maybe_tactical": pl.col("maybe_tactical").sum(),
        "loyalty": (~pl.col("broke")).mean(),
    }


def _allies(corpus: Corpus, everyone: pl.DataFrame, own: pl.DataFrame, last_term: pl.DataFrame) -> list[dict[str, Any]]:
    """Rank the colleagues of the member's last term by agreement, on all the votes where both took a side."""
    colleagues = _among(everyone, last_term).group_by("member_id").agg(pl.col("party").last())
    mine = own.filter(ranks.TOOK_A_SIDE).select("rollcall_id", mine="choice")
    shared = everyone.lazy().filter(ranks.TOOK_A_SIDE, pl.col("member_id") != own["member_id"][0])
    # Without a minimum of shared votes, someone who sat for a few quiet weeks would top the list.
    enough = max(enough_votes(mine.height), _among(mine, last_term).height // 4, min(mine.height // 4, _SHARED))
    return (
        shared.join(mine.lazy(), on="rollcall_id")
        .group_by("member_id")
        .agg(shared=pl.len(), same=(pl.col("choice") == pl.col("mine")).sum())
        .filter(pl.col("shared") >= enough)
        .join(colleagues.lazy(), on="member_id")
        .with_columns(pl.col("member_id", "party").cast(pl.String), agreement=pl.col("same") / pl.col("shared"))
        .join(corpus.members.select("member_id", "name", "state", "district"), on="member_id")
        .sort("agreement", "shared", "member_id", descending=[True, True, False])
        .group_by("party", maintain_order=True)
        .head(_ALLIES)
        .collect()
        .to_dicts()
    )


def _among(ballots: pl.DataFrame, rollcalls: pl.DataFrame) -> pl.DataFrame:
    return ballots.filter(pl.col("rollcall_id").is_in(rollcalls["rollcall_id"].cast(pl.Categorical).implode()))


def _latest(votes: pl.DataFrame, top: int) -> list[dict[str, Any]]:
    return votes.tail(top).reverse().with_columns(pl.col("date").cast(pl.String)).to_dicts()
