"""Ideal points as tables, with the fit as the field reports it."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.floor import last_party
from rollcall_cli.analysis.scaling.estimate import Counted, Placement
from rollcall_cli.analysis.scaling.model import yea_chances
from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.evaluation.analyses.record import Record

_LEAST_CHANCE = 1e-9  # This keeps the logarithm finite.


def period_tables(record: Record, counted: Counted, placed: Placement) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a row for each member, from left to right, and a row for each roll call."""
    choices = counted.choices[np.ix_(placed.rows, placed.members)]
    cast, yea = choices >= 0, choices == YEA
    chances = yea_chances(placed.lines.astype(np.float32), placed.points.astype(np.float32))
    wrong = cast & ((chances > 0.5) != yea)
    log_chance = np.log(np.maximum(np.where(yea, chances, 1 - chances), _LEAST_CHANCE)) * cast

    coordinates: dict[str, np.ndarray] = {}
    for number, (point, reach) in enumerate(zip(placed.points.T, placed.reach.T, strict=True), 1):
        coordinates |= {f"dim{number}": point, f"dim{number}_low": point - reach, f"dim{number}_high": point + reach}
    party = pl.Series(record.parties).gather(last_party(record.party[np.ix_(placed.rows, placed.members)]))
    members = record.members[placed.members].with_columns(
        party=party,
        **coordinates,
        far_end=~np.isnan(placed.far_end),
        dim1_far_end=pl.Series(placed.far_end).fill_nan(None),
        votes=cast.sum(axis=0),
        errors=wrong.sum(axis=0),
    )

    intercept, slopes = placed.lines[:, 0], placed.lines[:, 1:]
    line = {"intercept": intercept} | {f"slope{number}": slope for number, slope in enumerate(slopes.T, 1)}
    line["midpoint"] = pl.Series(-intercept / np.where(slopes[:, 0] == 0, np.nan, slopes[:, 0])).fill_nan(None)
    if slopes.shape[1] > 1:
        line["angle"] = (np.degrees(np.arctan2(slopes[:, 1], slopes[:, 0])) + 90) % 180
    rollcalls = record.rollcalls[placed.rows].select(
        "rollcall_id",
        "date",
        "bill_id",
        "motion",
        "title",
        yeas=yea.sum(axis=1),
        nays=(cast & ~yea).sum(axis=1),
        **line,
        errors=wrong.sum(axis=1),
        log_likelihood=log_chance.sum(axis=1, dtype=np.float64),
    )
    return members.sort("dim1", maintain_order=True), rollcalls


def fit_statistics(rollcalls: pl.DataFrame) -> dict[str, Any]:
    """Score the model on the ballots that it was fitted to, beside the guess that everyone votes with the winners.

    APRE = (minority ballots - errors) / minority ballots, and GMP = exp(log likelihood / ballots).
    """
    ballots, minority = (pl.col("yeas") + pl.col("nays")).sum(), pl.min_horizontal("yeas", "nays").sum()
    errors = pl.col("errors").sum()
    return rollcalls.select(
        ballots=ballots,
        correct=1 - errors / ballots,
        majority_correct=1 - minority / ballots,
        apre=1 - errors / minority,
        gmp=(pl.col("log_likelihood").sum() / ballots).exp(),
    ).row(0, named=True)
