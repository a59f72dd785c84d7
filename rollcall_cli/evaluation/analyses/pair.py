"""Two members side by side."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.evaluation.analyses.record import Record, tallies
from rollcall_cli.evaluation.slices import is_contested


def shared_votes(record: Record, first: int, second: int) -> pl.DataFrame:
    """List the roll calls held while both served, with the choice of each."""
    both = record.choices[:, [first, second]]
    choice_a, choice_b = (pl.Series(CLASSES).gather(np.maximum(column, 0)) for column in both.T)
    return record.rollcalls.with_columns(
        **tallies(record.choices),
        contested=pl.Series(is_contested(record.choices)),
        choice_a=choice_a,
        choice_b=choice_b,
    ).filter(both.min(axis=1) >= 0)


def pair_agreement(votes: pl.DataFrame) -> dict[str, dict[str, Any]]:
    positions = votes.filter(both_took_sides())
    groups = {"yea_nay": positions, "contested": positions.filter("contested"), "three_class": votes}
    counts = {name: (rows.height, int((rows["choice_a"] == rows["choice_b"]).sum())) for name, rows in groups.items()}
    return {
        name: {
            "shared": shared,
            "same": same,
            "different": shared - same,
            "agreement": same / shared if shared else None,
        }
        for name, (shared, same) in counts.items()
    }


def both_took_sides() -> pl.Expr:
    return pl.all_horizontal(pl.col("choice_a", "choice_b").is_in([CLASSES[YEA], CLASSES[NAY]]))
