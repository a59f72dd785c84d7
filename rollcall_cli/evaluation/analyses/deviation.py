"""Cohesion and deviation, by party, member, bill and subject (Yang et al., IJCAI 2020)."""

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.evaluation.analyses.record import BASES, Record, enough_votes, share
from rollcall_cli.evaluation.slices import is_contested


def party_cohesion(record: Record) -> pl.DataFrame:
    """Cohesion is the share of a party that makes its most common choice, as a mean over roll calls."""
    size = len(record.parties)
    table = pl.DataFrame(
        {
            "party": record.parties,
            "members": [(record.party == index).any(axis=0).sum() for index in range(size)],
            "ballots": group_counts(record.party, size).sum(axis=0),
        }
    )
    for basis, ballot in record.deviations.items():
        mean = share(np.nansum(ballot.cohesion, axis=0), np.isfinite(ballot.cohesion).sum(axis=0))
        table = table.with_columns(mean.alias(f"cohesion{basis}"))
    return table[record.party_order]


def member_deviation(record: Record) -> pl.DataFrame:
    """A member's deviation is the share of their ballots against their party. Rank 1 deviates most."""
    ballots = (record.choices >= 0).sum(axis=0)
    table = record.members.with_columns(
        ballots=pl.Series(ballots), not_voting=share((record.choices == NOT_VOTING).sum(axis=0), ballots)
    )
    for basis, ballot in record.deviations.items():
        counted = ballot.counted.sum(axis=0)
        deviation = share(ballot.against.sum(axis=0), counted)
        ranked = pl.when(pl.Series(counted >= enough_votes(len(record.choices)))).then(deviation)
        table = table.with_columns(
            deviation.alias(f"deviation{basis}"), ranked.rank("min", descending=True).alias(f"deviation_rank{basis}")
        )
    return table.with_columns(maybe_tactical=pl.Series(record.maybe_tactical.sum(axis=0)))


def ideology(record: Record, positions: np.ndarray, far_end: np.ndarray) -> pl.DataFrame:
    """Rank the members by their ideal points, from the negative end."""
    votes = np.isin(record.choices, (YEA, NAY)).sum(axis=0)
    point = pl.when(pl.Series(votes >= enough_votes(len(record.choices)))).then(pl.Series(positions))
    return pl.select(ideal_point=point, ideology_rank=point.rank("min"), far_end=pl.Series(far_end))


def bill_deviation(record: Record) -> pl.DataFrame:
    """A bill's deviation is the share of members who deviated, over all its roll calls."""
    counts = {}
    for basis, ballot in record.deviations.items():
        counts[f"against{basis}"] = pl.Series(ballot.against.sum(axis=1))
        counts[f"counted{basis}"] = pl.Series(ballot.counted.sum(axis=1))
    return (
        record.rollcalls.with_columns(**counts)
        .drop_nulls("bill_id")
        .group_by("bill_id", maintain_order=True)
        .agg(
            pl.col("title", "date").last(),
            pl.len().alias("rollcalls"),
            *(_pooled(f"against{basis}", f"counted{basis}").alias(f"deviation{basis}") for basis in BASES),
        )
    )


def subject_deviation(record: Record, bills: pl.DataFrame, subject: list[str]) -> pl.DataFrame:
    """Group `bills` by the columns of a policy area or a topic. Its deviation is the mean over its bills."""
    labelled = bills.drop_nulls(subject[0])
    means = labelled.group_by(subject, maintain_order=True).agg(
        pl.len().alias("bills"),
        pl.col("model_labelled").sum(),
        *(pl.col(f"deviation{basis}").mean() for basis in BASES),
    )
    cohesion = {
        f"cohesion{basis}:{record.parties[index]}": pl.Series(ballot.cohesion[:, index]).fill_nan(None)
        for basis, ballot in record.deviations.items()
        for index in record.party_order
        if np.isfinite(ballot.cohesion[:, index]).any()
    }
    votes = (
        record.rollcalls.select("bill_id", contested=pl.Series(is_contested(record.choices)), **cohesion)
        .join(labelled.select("bill_id", subject[0]), on="bill_id")
        .group_by(subject[0])
        .agg(pl.len().alias("rollcalls"), pl.exclude("bill_id").mean())
    )
    return means.join(votes, on=subject[0], maintain_order="left")


def _pooled(part: str, whole: str) -> pl.Expr:
    return (pl.col(part).sum() / pl.col(whole).sum()).fill_nan(None)
