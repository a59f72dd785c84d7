"""Where a forecast did well and badly: by member, by roll call and by ballot."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import yea_shares
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.evaluation.analyses.record import BASES, Record, share, tallies
from rollcall_cli.models.protocol import Ranking

DEVIANT_SHARE = 0.05
# Without this limit, one misjudged roll call would fill the list.
_SURPRISES_PER_ROLLCALL = 2


@dataclass(frozen=True)
class Forecast:
    """The test period's record, beside what the model and the baselines said of it."""

    record: Record
    model: Ranking
    baselines: Mapping[str, Ranking]

    @cached_property
    def scored(self) -> dict[str, np.ndarray]:
        return {basis: np.isin(self.record.choices, classes) for basis, classes in BASES.items()}

    def accuracies(self, axis: int) -> dict[str, pl.Series]:
        """By member (axis 0) or roll call (1): `accuracy`, `accuracy_yea_nay`, and each with `:BASELINE`."""
        return {name: share(hits.sum(axis=axis), scored.sum(axis=axis)) for name, hits, scored in self._hits}

    def pooled_accuracies(self, members: np.ndarray) -> dict[str, float | None]:
        totals = ((name, hits[:, members].sum(), scored[:, members].sum()) for name, hits, scored in self._hits)
        return {name: float(hits / scored) if scored else None for name, hits, scored in totals}

    @cached_property
    def _hits(self) -> list[tuple[str, np.ndarray, np.ndarray]]:
        rankings = {"": self.model} | {f":{name}": ranking for name, ranking in self.baselines.items()}
        return [
            (f"accuracy{basis}{name}", (ranking.predicted == self.record.choices) & scored, scored)
            for name, ranking in rankings.items()
            for basis, scored in self.scored.items()
        ]


def member_accuracy(forecast: Forecast) -> pl.DataFrame:
    scored = {f"scored{basis}": pl.Series(mask.sum(axis=0)) for basis, mask in forecast.scored.items()}
    return pl.DataFrame(scored | forecast.accuracies(axis=0))


def rollcall_accuracy(forecast: Forecast) -> pl.DataFrame:
    record = forecast.record
    predicted_yeas = ((forecast.model.predicted == YEA) & (record.choices >= 0)).sum(axis=1)
    return record.rollcalls.with_columns(
        **tallies(record.choices),
        predicted_yeas=pl.Series(predicted_yeas),
        defectors=pl.Series(record.deviations["_yea_nay"].against.sum(axis=1)),
        **forecast.accuracies(axis=1),
    )


def deviant_accuracy(forecast: Forecast, deviation_rank: pl.Series) -> dict[str, Any]:
    """Score the most deviant 5% of the test period's ranked members, the other members, and all."""
    seated = forecast.scored[""].sum(axis=0) > 0
    rank = deviation_rank.cast(pl.Float64).fill_null(np.inf).to_numpy()
    ranked = np.flatnonzero(seated & np.isfinite(rank))
    deviant = np.zeros_like(seated)
    deviant[ranked[np.argsort(rank[ranked], kind="stable")][: math.ceil(DEVIANT_SHARE * len(ranked))]] = True
    groups = {"most_deviant": deviant, "others": seated & ~deviant, "all": seated}
    return {name: {"members": int(mask.sum())} | forecast.pooled_accuracies(mask) for name, mask in groups.items()}


def surprises(forecast: Forecast) -> pl.DataFrame:
    """List the yeas and nays that the model missed, the least expected first.

    `p_cast` = P(the vote cast) / (p_yea + p_nay). Without probabilities, and on a tie, the ballot
    with the least company in the member's own party comes first.
    """
    record, chances = forecast.record, forecast.model.probabilities
    row, column = np.nonzero(forecast.scored["_yea_nay"] & (forecast.model.predicted != record.choices))
    choice, party = record.choices[row, column], record.party[row, column]
    party_yeas = yea_shares(record.choices, record.party, len(record.parties))[row, party]
    p_cast: pl.Expr | pl.Series = pl.lit(None, pl.Float64)
    if chances is not None:
        p_cast = share(chances[row, column, choice], chances[row, column, YEA] + chances[row, column, NAY])
    ballots = record.members[column].with_columns(
        party=pl.Series(record.parties).gather(party),
        choice=pl.Series(CLASSES).gather(choice),
        p_cast=p_cast,
        party_with=pl.Series(np.where(choice == YEA, party_yeas, 1 - party_yeas)),
        maybe_tactical=pl.Series(record.maybe_tactical[row, column]),
    )
    rollcalls = record.rollcalls.with_columns(**tallies(record.choices))[row]
    return (
        ballots.hstack(rollcalls)
        .sort("p_cast", "party_with", nulls_last=True, maintain_order=True)
        .filter(pl.int_range(pl.len()).over("rollcall_id") < _SURPRISES_PER_ROLLCALL)
    )
