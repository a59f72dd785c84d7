"""`analyze --by`: party unity, cohesion, polarization and attendance in each year or term."""

from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from rollcall_cli.analysis.floor import describe, last_party, left_off_the_roll, periods_of, read_record
from rollcall_cli.analysis.lookup import ranks
from rollcall_cli.analysis.scaling.estimate import count_ballots, scores_by_period
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.evaluation.analyses.record import NO_PARTY, SMALLEST_PARTY, Record
from rollcall_cli.options import LOPSIDED, MIN_VOTES

_VOTED = pl.col("yeas") + pl.col("nays")


def series(corpus: Corpus, rollcalls: pl.DataFrame, by: str) -> tuple[dict[str, Any], dict[str, pl.DataFrame]]:
    """Return what is covered, a table with a row for each period, and one with a row for each party in each."""
    periods, record = periods_of(rollcalls, by), read_record(corpus, rollcalls)
    with threadpool_limits(1):
        scores = scores_by_period(record, count_ballots(record.choices, list(periods.values()), LOPSIDED, MIN_VOTES))
    unlisted = left_off_the_roll(record).sum(axis=1)
    chamber_rows, party_tables = [], []
    for (name, rows), points in zip(periods.items(), scores, strict=True):
        tallies = ranks.party_tallies(ranks.ballots_at(corpus, rollcalls[rows])).cast({"party": pl.String})
        organised = tallies.filter(
            ~pl.col("party").str.to_lowercase().is_in(NO_PARTY), pl.col("seats") >= SMALLEST_PARTY
        )
        by_size = (
            organised.group_by("party").agg(pl.col("seats").sum()).sort("seats", "party", descending=[True, False])
        )
        largest = by_size["party"].head(2).to_list() if by_size.height > 1 else []
        pair = _side_by_side(organised, largest)
        unity_votes = pair.filter(pl.col("line") != pl.col("line_right"))
        seats, absent = tallies.select("seats", "absent").sum().row(0)
        chamber_rows.append(
            {
                by: name,
                "rollcalls": len(rows),
                "largest_parties": largest,
                "unity_votes": unity_votes.height / len(rows) if largest else None,
                "party_difference": (pair["yea_share"] - pair["yea_share_right"]).abs().mean(),
                "polarization": _distance(record, rows, points, largest),
                "attendance": (seats - absent) / (seats + int(unlisted[rows].sum())),
            }
        )
        party_tables.append(_party_scores(organised, unity_votes).select(pl.lit(name).alias(by), pl.all()))
    shares = dict.fromkeys(("unity_votes", "party_difference", "polarization"), pl.Float64())
    tables = {
        "series": pl.DataFrame(chamber_rows, schema_overrides=shares | {"largest_parties": pl.List(pl.String)}),
        "party_series": pl.concat(party_tables),
    }
    return describe(rollcalls) | {"by": by, "rollcalls": rollcalls.height}, tables


def _side_by_side(tallies: pl.DataFrame, parties: list[str]) -> pl.DataFrame:
    """Return a row for each roll call at which both parties voted, with each one's line and its share of yeas."""
    voted = tallies.filter(_VOTED > 0).select("rollcall_id", "party", "line", yea_share=pl.col("yeas") / _VOTED)
    first, second = (voted.filter(pl.col("party").is_in(one)) for one in (parties[:1], parties[1:]))
    return first.join(second, on="rollcall_id").sort(pl.col("rollcall_id").cast(pl.String))


def _party_scores(tallies: pl.DataFrame, unity_votes: pl.DataFrame) -> pl.DataFrame:
    """Unity is the share of a party's yeas and nays that went with its majority, on the unity votes.

    Rice's cohesion is |yeas - nays| / (yeas + nays), as a mean over all roll calls.
    """
    counts = pl.col("rollcall_id").is_in(unity_votes["rollcall_id"].implode()) & pl.col("line").is_not_null()
    with_majority = pl.max_horizontal("yeas", "nays")
    return (
        tallies.sort(pl.col("rollcall_id").cast(pl.String))
        .group_by("party")
        .agg(
            seats=pl.col("seats").median().round().cast(pl.Int64),
            unity=with_majority.filter(counts).sum() / _VOTED.filter(counts).sum(),
            rice_cohesion=(2 * with_majority / _VOTED - 1).filter(_VOTED > 0).mean(),
        )
        .fill_nan(None)
        .sort("seats", "party", descending=[True, False])
    )


def _distance(record: Record, rows: np.ndarray, points: np.ndarray, parties: list[str]) -> float | None:
    """Polarization is the distance between the mean ideal points of the two largest parties."""
    party = last_party(record.party[rows])
    groups = [points[(party == record.parties.index(name)) & ~np.isnan(points)] for name in parties]
    return float(abs(groups[0].mean() - groups[1].mean())) if groups and all(map(len, groups)) else None
