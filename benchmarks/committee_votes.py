"""Score the count of unscheduled bills: python benchmarks/committee_votes.py WORKSPACE FIRST_YEAR LAST_YEAR [N]

WORKSPACE holds a legislature that gives every bill a recorded vote in committee, such as Colorado's. A bill's first
such vote in a chamber is then one that no leader chose to hold. Each is forecast as `predict --committee` does it,
from the bill's record before the day, with a model trained before the first such vote of that year. N scores only
every Nth vote, which is quicker.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.elsewhere import votes_on_bills
from rollcall_cli.errors import RollcallError
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip import committees
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.rosters import COLUMNS
from rollcall_cli.whip.seats import latest_roll
from rollcall_cli.whip.vote_counter import Vote, VoteCounter
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

ASSUMPTIONS = {"default": None, "scheduled": "scheduled"}
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def first_ballots(corpus: Corpus) -> pl.DataFrame:
    """List the yeas and nays of each bill's first vote in each chamber's committees, as for or against the bill."""
    floors = corpus.rollcalls.filter(~pl.col("committee")).select("chamber").unique()
    first = (
        votes_on_bills(corpus)
        .filter("committee")
        .join(floors, on="chamber")
        .sort("date", "kills", "rollcall_id")
        .unique(["bill_id", "chamber"], keep="first", maintain_order=True)
        .join(corpus.bills.select("bill_id", "sponsor_id"), on="bill_id")
        .select("rollcall_id", "bill_id", "chamber", "date", "kills", "sponsor_id")
        .with_columns(second_chamber=pl.col("date") > pl.col("date").min().over("bill_id"))
    )
    ballots = corpus.ballots.filter(pl.col("choice").is_in(["yea", "nay"]))
    ballots = ballots.select(pl.col("rollcall_id", "member_id", "party").cast(pl.String), yea=pl.col("choice") == "yea")
    return (
        first.join(ballots, on="rollcall_id")
        .join(corpus.members.select(sponsor_id="member_id", sponsors_party="party"), on="sponsor_id", how="left")
        .with_columns(backed=pl.col("yea") != pl.col("kills"))
        .sort("date", "rollcall_id", "member_id")
        .collect()
    )


def ask(workspace: Workspace, year: pl.DataFrame) -> Iterator[tuple[VoteCounter, str, dict[str, Vote]]]:
    """Prepare a year's votes of one chamber under each of ASSUMPTIONS."""
    counter = VoteCounter(workspace, Plan().set("split", chamber=year["chamber"][0]), year["date"][0])
    floors = {day: latest_roll(counter.corpus, counter.view, day) for day in year["date"].unique()}
    for (rollcall_id, bill_id, day), ballots in year.group_by("rollcall_id", "bill_id", "date", maintain_order=True):
        blank = dict.fromkeys(COLUMNS.split()) | {"place": rollcall_id}
        rows = [blank | row for row in ballots.select("member_id", "party").to_dicts()]
        try:
            roster, _ = committees.from_roster("its", floors[day], rows, rollcall_id, counter.corpus, counter.view)
            questions = {name: Question(bill_id, threshold="1/2", base="voting", assume=assume)
                         for name, assume in ASSUMPTIONS.items()}  # fmt: skip
            yield counter, rollcall_id, {name: counter.prepare(asked, roster, day) for name, asked in questions.items()}
        except RollcallError as error:
            print(f"Left out {rollcall_id}: {error}", file=sys.stderr)


def forecasts(workspace: Workspace, ballots: pl.DataFrame) -> Iterator[dict[str, Any]]:
    for _, year in ballots.group_by("chamber", pl.col("date").dt.year(), maintain_order=True):
        for counter, rollcall_id, votes in list(ask(workspace, year)):
            for model, vote in votes.items():
                count = counter.count(vote, top=0)
                for member in count["members"]:
                    yield {
                        "rollcall_id": rollcall_id,
                        "member_id": member["member_id"],
                        "model": model,
                        "chance": member["p_yea"] / (member["p_yea"] + member["p_nay"]),
                        "p_pass": count["p_pass"],
                        "low": count["interval"][0],
                        "high": count["interval"][1],
                        "expected_yeas": count["expected_yeas"],
                    }


def party_rule(ballots: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The earlier years' rate of backing, by whether the member and the sponsor are of the chamber's majority."""

    def with_roles(table: pl.DataFrame) -> pl.DataFrame:
        majority = pl.col("party").mode().sort().first().over("chamber", pl.col("date").dt.year())
        return table.with_columns(
            own=pl.col("party") == majority, sponsors=pl.col("sponsors_party").eq_missing(majority)
        )

    roles = ["own", "sponsors", "second_chamber"]
    known = with_roles(earlier)
    passes = known.group_by("rollcall_id", *roles[1:]).agg(passed=pl.col("backed").mean() > 0.5)
    return (
        with_roles(ballots)
        .join(known.group_by(roles).agg(chance=pl.col("backed").mean()), on=roles)
        .join(passes.group_by(roles[1:]).agg(p_pass=pl.col("passed").mean()), on=roles[1:])
        .with_columns(model=pl.lit("party rule"), expected_yeas=pl.col("chance").sum().over("rollcall_id"))
    )


def report(scored: pl.DataFrame) -> None:
    chance, backed = pl.col("chance").clip(1e-4, 1 - 1e-4), pl.col("backed")
    of_members = {
        "ballots": pl.len(),
        "log_loss": -pl.when(backed).then(chance).otherwise(1 - chance).log().mean(),
        "accuracy": ((chance > 0.5) == backed).mean(),
    }
    votes = scored.group_by("model", "rollcall_id").agg(
        pl.col("p_pass", "low", "high", "expected_yeas").first(), yeas=backed.sum(), passed=backed.mean() > 0.5
    )
    of_votes = {
        "votes": pl.len(),
        "tally_error": (pl.col("expected_yeas") - pl.col("yeas")).abs().mean(),
        "coverage": pl.col("yeas").is_between("low", "high").mean(),
        "brier": ((pl.col("p_pass") - pl.col("passed")) ** 2).mean(),
        "p_pass": pl.col("p_pass").mean(),
        "passed": pl.col("passed").mean(),
    }
    served = scored.filter(model="default")
    bands = served.with_columns(band=np.searchsorted(BANDS, served["chance"].to_numpy())).group_by("band")
    with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3, tbl_hide_column_data_types=True):
        print(scored.group_by("model").agg(**of_members).sort("model"))
        print(scored.group_by("second_chamber", "model").agg(**of_members).sort("second_chamber", "model"))
        print(votes.group_by("model").agg(**of_votes).sort("model"))
        print(bands.agg(pl.len(), pl.col("chance", "backed").mean()).sort("band"))


def main(folder: str, first_year: str, last_year: str, every: str = "1") -> None:
    workspace, year = Workspace(Path(folder)), pl.col("date").dt.year()
    everything = first_ballots(load_corpus(require(workspace, "ingest")))
    ballots = everything.filter(year.is_between(int(first_year), int(last_year)))
    ballots = ballots.filter(pl.col("rollcall_id").rle_id() % int(every) == 0)
    scored = ballots.join(pl.DataFrame(forecasts(workspace, ballots)), on=["rollcall_id", "member_id"])
    earlier = everything.filter(year < int(first_year))
    baseline = party_rule(scored.filter(model="default").select(ballots.columns), earlier)
    report(pl.concat([scored, baseline], how="diagonal"))


if __name__ == "__main__":
    main(*sys.argv[1:])
