"""The model of one legislature's bills, as it could be learned by a given day.

The chance of becoming law is that of passing the first chamber times that of going on from there, so it is never
the greater of the two.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.status import LAW, OUT_OF_COMMITTEE, PASSED_ONE, STAGES, VETOED, status_of
from rollcall_cli.prospects import lessons
from rollcall_cli.prospects.features import TOPICS, with_features, with_progress
from rollcall_cli.prospects.learners import Chance
from rollcall_cli.prospects.timelines import MILESTONES, Timelines
from rollcall_cli.prospects.track_records import RECORDS
from rollcall_cli.prospects.wording import SCORES, Wording

# Raise this when the same records would give another model.
VERSION = 4

_STAGE = pl.col("stage")
_REPORTED, _PASSED, _VETOED = map(STAGES.index, (OUT_OF_COMMITTEE, PASSED_ONE, VETOED))
_UNMOVED = pl.col("day") == pl.col("introduced")
_BECOMES_LAW = pl.col("is_bill") & pl.col("chamber").is_not_null() & pl.col("fate_known")
# Each leg of a bill's way has its own Chance: the rows that it applies to, those of them that it learns from,
# and the milestone that it is the chance of.
LEGS = {
    "chamber_when_new": ((_STAGE < _REPORTED) & _UNMOVED, pl.lit(True), "chamber"),
    "chamber_from_committee": ((_STAGE < _REPORTED) & ~_UNMOVED, pl.lit(True), "chamber"),
    "chamber_from_floor": (_STAGE == _REPORTED, pl.lit(True), "chamber"),
    "law_if_passed": (_STAGE < _PASSED, _BECOMES_LAW, "law"),
    "law_once_passed": ((_STAGE >= _PASSED) & (_STAGE < _VETOED), _BECOMES_LAW, "law"),
}
_FEATURES = [*(name for names in TOPICS.values() for name in names), *SCORES]
_RISING = {*SCORES, *(name for names in RECORDS.values() for name in names if name.endswith(tuple(MILESTONES)))}
# A leg with fewer rows than this to learn from takes the usual rate.
_FEWEST_ROWS = 30
# Of a leg's rows whose bills failed, no more than about this many are used, each standing for those left out.
_MOST_FAILURES = 12_000
# A veto is seldom overridden, so vetoed bills start from this many that stayed vetoed.
_PRIOR_VETOES = 10


@dataclass(frozen=True)
class Model:
    wording: Wording
    legs: dict[str, Chance]
    # By measure_type, special, majority and stage, this counts the bills that got there and those that went on.
    usual: pl.DataFrame
    years: list[int]  # These are the first and last year in which a session that it learned from opened.

    @classmethod
    def fit(
        cls, finished: pl.DataFrame, bills: pl.DataFrame, timelines: Timelines, horizon: lessons.Horizon
    ) -> "Model":
        """Learn from the `finished` bills. Track records are drawn from all the legislature's `bills`."""
        at_horizon = with_progress(finished.with_columns(day=horizon.day), timelines)
        # A bill that still awaited a signature at the horizon has no known fate.
        is_waiting = pl.col("both").is_not_null() & status_of(pl.col("day")).is_in(STAGES[:_VETOED]) & pl.col("is_bill")
        finished = at_horizon.select(*finished.columns, furthest=_STAGE.fill_null(0), fate_known=~is_waiting)
        wording, scores = Wording.fit(finished)
        finished = finished.hstack(scores)
        days = pl.concat([lessons.draw_days(finished, horizon), lessons.as_drafts(finished, timelines)])
        rows = with_progress(days, timelines).filter(~pl.col("killed").fill_null(False))
        rows = _thinned(rows.with_columns(_STAGE.fill_null(0)).filter(pl.col("last_stage") > _STAGE))
        rows = with_features(rows, bills, timelines)
        legs = {}
        for name, (applies, learns, milestone) in LEGS.items():
            if (part := rows.filter(applies, learns)).height >= _FEWEST_ROWS:
                reached, weights = part[milestone].is_not_null().to_numpy(), part["weight"].to_numpy()
                legs[name] = Chance.fit(part, _FEATURES, _RISING, reached.astype(float), weights)
        return cls(wording, legs, _usual(finished), finished["year"].sort().gather([0, -1]).to_list())

    def predict(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add p_chamber and p_law to rows of pending bills' features, and the usual rates of bills like them."""
        rows = self._with_usual(rows.hstack(self.wording.scores(rows)))
        chances = {
            "chamber": rows["usual_chamber"].to_numpy().copy(),
            "law": (rows["usual_law"] / rows["usual_chamber"]).to_numpy().copy(),
        }
        for name, leg in self.legs.items():
            applies, _, milestone = LEGS[name]
            if (chosen := rows.select(applies).to_series()).any():
                chances[milestone][chosen.to_numpy()] = leg.predict(rows.filter(chosen))
        rows = rows.with_columns(p_chamber=chances["chamber"], p_law=chances["chamber"] * chances["law"])
        return rows.with_columns(pl.col("p_law", "usual_law") * pl.col("is_bill"))

    def contributions(self, row: pl.DataFrame) -> dict[str, float]:
        """Return each feature's part in the log odds of one predicted row's next step, if a leg applies to it."""
        next_leg = next((name for name, (applies, _, _) in LEGS.items() if row.select(applies).item()), None)
        return self.legs[next_leg].contributions(row).row(0, named=True) if next_leg in self.legs else {}

    def _with_usual(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Bills are alike in type, kind of session, sponsor's side and stage. Failing any such, in fewer of those."""
        found = []
        for keys in (["measure_type", "special", "majority"], ["measure_type", "special"], ["measure_type"], []):
            totals = self.usual.group_by(*keys, "stage").agg(pl.col("bills", "chamber", "law").sum())
            alike = rows.select(*keys, "stage").join(totals, on=[*keys, "stage"], how="left", maintain_order="left")
            found.append(alike.with_columns(by_side=pl.when(pl.col("bills").is_not_null()).then("majority" in keys)))
        bills, chamber, law, by_side = (
            pl.coalesce(*(alike[name] for alike in found), 0) for name in ("bills", "chamber", "law", "by_side")
        )
        usual_chamber = pl.when(_STAGE >= _PASSED).then(1.0).otherwise((chamber + 0.5) / (bills + 1))
        going_on = (law + 0.5) / (chamber + 1 + _PRIOR_VETOES * (_STAGE == _VETOED))
        return rows.with_columns(
            usual_bills=bills, usual_chamber=usual_chamber, usual_law=usual_chamber * going_on, by_side=by_side > 0
        )

    def to_entry(self) -> dict[str, Any]:
        """Return the model as named tables, bytes and numbers."""
        entry = {"phrases": self.wording.phrases, "usual": self.usual, "years": self.years}
        for name, leg in self.legs.items():
            entry |= {f"{name}.{part}": getattr(leg, part) for part in ("level", "regression", "trees")}
        return entry

    @classmethod
    def from_entry(cls, entry: dict[str, Any]) -> "Model":
        legs = {
            name: Chance(*(entry[f"{name}.{part}"] for part in ("level", "regression", "trees")))
            for name in LEGS
            if f"{name}.level" in entry
        }
        return cls(Wording(entry["phrases"]), legs, entry["usual"], entry["years"])


def _thinned(rows: pl.DataFrame) -> pl.DataFrame:
    """Where thousands of bills go nowhere, a sample of them teaches as much in less time."""
    stalled = pl.col("chamber").is_null() & (_STAGE < _REPORTED)
    kept = pl.when(stalled).then((_MOST_FAILURES / stalled.sum().over(_UNMOVED)).clip(upper_bound=1)).otherwise(1.0)
    lot = pl.Series(np.random.default_rng(2).random(rows.height))
    return rows.with_columns(kept=kept, weight=pl.col("weight") / kept).filter(pl.col("kept") > lot)


def _usual(finished: pl.DataFrame) -> pl.DataFrame:
    furthest = pl.col("furthest")
    return pl.concat(
        finished.filter(furthest == stage if stage == _VETOED else furthest >= stage, "fate_known")
        .group_by("measure_type", "special", "majority", maintain_order=True)
        .agg(
            stage=pl.lit(stage, pl.Int8),
            bills=pl.len(),
            chamber=pl.col("chamber").count(),
            law=(furthest == STAGES.index(LAW)).sum(),
        )
        for stage in range(_VETOED + 1)
    )
