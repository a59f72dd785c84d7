"""How each party voted on the same bill on earlier days, in committee and in the other chamber."""

import polars as pl

from rollcall_cli.data.agenda import join_earlier
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.direction import direction
from rollcall_cli.data.periods import Period
from rollcall_cli.data.trail import SIDES

COLUMNS = tuple(f"{place}_{side}" for place in ("in_committee", "other_chamber") for side in SIDES)
MEMBER_COLUMNS = ("committee_for", "committee_against")


def votes_on_bills(corpus: Corpus) -> pl.LazyFrame:
    """Return the roll calls that decide a bill itself. `kills` marks those on which a yea is against it."""
    # A motion to recommit on the floor is the minority's last amendment, and divides the parties on any bill.
    decisive = (direction() != 0) & (pl.col("motion") != "recommit")
    return corpus.rollcalls.filter(decisive).with_columns(kills=direction() < 0)


def party_support(corpus: Corpus, votes: pl.DataFrame) -> pl.DataFrame:
    """Count each party's `voters` on some of `votes_on_bills`, and how many of them were `in_favor` of the bill."""
    kills = pl.col("rollcall_id").is_in(votes.filter("kills")["rollcall_id"].to_list())
    return (
        corpus.ballots.filter(pl.col("rollcall_id").is_in(votes["rollcall_id"].to_list()))
        .filter(pl.col("choice").is_in(["yea", "nay"]))
        .group_by("rollcall_id", "party")
        .agg(yeas=(pl.col("choice") == "yea").sum(), voters=pl.len())
        .with_columns(pl.col("rollcall_id", "party").cast(pl.String))
        .select(
            "rollcall_id",
            "party",
            "voters",
            in_favor=pl.when(kills).then(pl.col("voters") - pl.col("yeas")).otherwise("yeas"),
        )
        .collect()
    )


def add_votes_elsewhere(corpus: Corpus, agenda: pl.DataFrame, governing: pl.Series, period: Period) -> pl.DataFrame:
    """Add COLUMNS: the share in favor of the party that governs here, and of the rest, at the last such vote.

    They are ballots of the test period too, so under `frozen` they are left empty.
    """
    held = votes_on_bills(corpus).filter(
        pl.col("bill_id").is_in(agenda["bill_id"].drop_nulls().unique().implode()),
        pl.col("committee") | (pl.col("chamber") != period.chamber),
    )
    votes = held.select("rollcall_id", "bill_id", "date", "committee", "kills").collect()
    if period.information != "live" or votes.is_empty():
        return agenda.with_columns(pl.lit(None, pl.Float64).alias(name) for name in COLUMNS)
    counts = party_support(corpus, votes)
    asking = agenda.select("bill_id", "date", governing=governing).with_row_index("row")
    in_favor, voters = pl.col("in_favor"), pl.col("voters")
    for place, in_committee in (("in_committee", True), ("other_chamber", False)):
        there = votes.filter(committee=in_committee).sort("date", maintain_order=True).drop("committee")
        governs = pl.col("party").eq_missing(pl.col("governing"))
        shares = {
            f"{place}_{side}": (in_favor.filter(among).sum() / voters.filter(among).sum()).fill_nan(None)
            for side, among in zip(SIDES, (governs, ~governs), strict=True)
        }
        found = join_earlier(asking, there).join(counts, on="rollcall_id", how="left").group_by("row").agg(**shares)
        agenda = agenda.hstack(found.sort("row").drop("row"))
    return agenda


def add_committee_ballots(corpus: Corpus, agenda: pl.DataFrame, period: Period) -> pl.DataFrame:
    """Add MEMBER_COLUMNS: who was for the bill, and who against, when they last voted on it in committee."""
    held = votes_on_bills(corpus).filter("committee", pl.lit(period.information == "live"), chamber=period.chamber)
    votes = held.select("rollcall_id", "bill_id", "kills", held="date").collect().with_row_index("order")
    if votes.is_empty():
        return agenda.with_columns(pl.lit(None, pl.List(pl.String)).alias(name) for name in MEMBER_COLUMNS)
    asking = agenda.select("bill_id", "date").with_row_index("row")
    earlier = asking.join(votes, on="bill_id").filter(pl.col("held") < pl.col("date"))
    cast = corpus.ballots.filter(
        pl.col("rollcall_id").is_in(earlier["rollcall_id"].unique().to_list()), pl.col("choice").is_in(["yea", "nay"])
    ).select(pl.col("rollcall_id", "member_id").cast(pl.String), yea=pl.col("choice") == "yea")
    last = earlier.join(cast.collect(), on="rollcall_id").sort("order").unique(["row", "member_id"], keep="last")
    backs, members = pl.col("yea") != pl.col("kills"), pl.col("member_id")
    sides = last.group_by("row").agg(
        committee_for=members.filter(backs).sort(), committee_against=members.filter(~backs).sort()
    )
    return agenda.hstack(asking.join(sides, on="row", how="left", maintain_order="left").select(MEMBER_COLUMNS))
