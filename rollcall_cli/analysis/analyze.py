"""`analyze`: gather the record, the forecast and the bills' subjects into tables. It publishes nothing."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.scaling.estimate import quick_scores, usual_right
from rollcall_cli.analysis.subjects import bill_subjects
from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import DAY, floor_votes
from rollcall_cli.data.view import UNKNOWN_PARTY, View
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.evaluation.analyses import deviation, forecasts, pair
from rollcall_cli.evaluation.analyses.forecasts import Forecast
from rollcall_cli.evaluation.analyses.record import Record, enough_votes, record_of
from rollcall_cli.evaluation.ballot_scores import baseline_rankings
from rollcall_cli.graphs.influence import agreement, agreement_counts, influence
from rollcall_cli.options import InfluenceOptions, Selection
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.sources.linking.lookup import find_member
from rollcall_cli.stages.common.ballot_tables import ranking_of
from rollcall_cli.stages.common.corpus_and_view import load_corpus, load_view
from rollcall_cli.stages.common.provenance import fresh, is_sample
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace


@dataclass(frozen=True)
class Analysis:
    """The tables that describe a chamber's record. Each is worked out when it is first asked for."""

    artifacts: dict[str, Artifact]  # It holds ingest and split, and whichever later stages are fresh.
    view: View
    record: Record
    forecast: Forecast | None  # It is None when nothing is evaluated, or when the record is not the split's.
    subjects: pl.DataFrame
    # This key of BASES says which columns the members are ranked by.
    basis: str

    @cached_property
    def parties(self) -> pl.DataFrame:
        return deviation.party_cohesion(self.record)

    @cached_property
    def ideal_points(self) -> tuple[np.ndarray, np.ndarray]:
        """The members' positions in one dimension, and who was moved outwards for voting no from the far end."""
        right = self.record.parties.index(usual_right(self.record))
        return quick_scores(self.record, (self.record.party == right).any(axis=0))

    @cached_property
    def members(self) -> pl.DataFrame:
        """A row for each column of the record."""
        table = deviation.member_deviation(self.record).hstack(deviation.ideology(self.record, *self.ideal_points))
        if self.forecast is None:
            return table
        return table.with_columns(neighbors=self._neighbors()).hstack(forecasts.member_accuracy(self.forecast))

    @cached_property
    def bills(self) -> pl.DataFrame:
        bills = deviation.bill_deviation(self.record).join(self.subjects, "bill_id", "left", maintain_order="left")
        return self._most_deviant_first(bills.with_columns(pl.col("model_labelled").fill_null(False)))

    @cached_property
    def policy_areas(self) -> pl.DataFrame:
        return self._most_deviant_first(deviation.subject_deviation(self.record, self.bills, ["policy_area"]))

    @cached_property
    def topics(self) -> pl.DataFrame:
        found = self.bills.with_columns(model_labelled=True)
        return self._most_deviant_first(deviation.subject_deviation(self.record, found, ["topic", "label"]))

    def scope(self) -> dict[str, Any]:
        dates = self.record.rollcalls["date"]
        return {
            "chamber": self.view.period.chamber,
            "start": dates[0].isoformat(),
            "end": dates[-1].isoformat(),
            "select": self.view.period.select,
            "rollcalls": len(dates),
            "ballots": int((self.record.choices >= 0).sum()),
            "synthetic": is_sample(self.artifacts["ingest"]),
            "ranked_by": "yea-nay" if self.basis else "three-class",
            "fewest_ballots": enough_votes(len(dates)),
            "positive_party": None if (right := usual_right(self.record)) == UNKNOWN_PARTY else right,
        }

    def summary(self, top: int) -> dict[str, Any]:
        rank = f"deviation_rank{self.basis}"
        return self.scope() | {
            "parties": self.parties.to_dicts(),
            "deviant_members": self.members.drop_nulls(rank).sort(rank, maintain_order=True).head(top).to_dicts(),
            "deviant_bills": self.bills.head(top).to_dicts(),
            "policy_areas": self.policy_areas.to_dicts(),
            "bills_without_policy_area": self.bills["policy_area"].null_count(),
            "topics": self.topics.to_dicts(),
            "forecast": self._forecast_summary(self.forecast, top) if self.forecast else None,
        }

    def tables(self) -> dict[str, pl.DataFrame]:
        tables = {
            "parties": self.parties,
            "members": self.members.filter(pl.col("ballots") > 0),
            "bills": self.bills,
            "policy_areas": self.policy_areas,
            "topics": self.topics,
        }
        if self.forecast:
            tables["rollcalls"] = forecasts.rollcall_accuracy(self.forecast)
            tables["surprises"] = forecasts.surprises(self.forecast)
        return tables

    def compare(self, names: tuple[str, str], top: int) -> tuple[dict[str, Any], pl.DataFrame]:
        """Return the summary of two members, and every roll call that they shared."""
        served = (self.record.choices >= 0).sum(axis=0) > 0
        seated = self.record.members.with_row_index("column").filter(served).to_dicts()
        first, second = (seated[find_member(seated, name, among="member of this period")]["column"] for name in names)
        if first == second:
            raise UsageError(f"{names[0]!r} and {names[1]!r} are the same member. Give --compare two different ones.")
        votes = pair.shared_votes(self.record, first, second)
        opposed = votes.filter(pair.both_took_sides(), pl.col("choice_a") != pl.col("choice_b"))
        return self.scope() | {
            "members": self.members[[first, second]].to_dicts(),
            "agreement": pair.pair_agreement(votes),
            "opposed": opposed.tail(top).reverse().to_dicts(),
        }, votes

    def _forecast_summary(self, forecast: Forecast, top: int) -> dict[str, Any]:
        evaluated, accuracy = self.artifacts["evaluate"].summary, f"accuracy{self.basis}"
        ranked = self.members.filter(pl.col(f"scored{self.basis}") >= enough_votes(len(forecast.record.choices)))
        return {
            **{key: evaluated[key] for key in ("model", "split", "swapped")},
            "conditional": evaluated.get("conditional", False),
            "baselines": list(forecast.baselines),
            "groups": forecasts.deviant_accuracy(forecast, self.members[f"deviation_rank{self.basis}"]),
            "best": ranked.sort(accuracy, descending=True, maintain_order=True).head(top).to_dicts(),
            "worst": ranked.sort(accuracy, maintain_order=True).head(top).to_dicts(),
            "surprises": forecasts.surprises(forecast).head(top).to_dicts(),
        }

    def _neighbors(self) -> pl.Series:
        """Count each member's edges in the influence graph; the default graph's, if none has been made."""
        view = self.view
        if graph := self.artifacts.get("influence"):
            edges = graph.table("edges")
            ends = view.columns(pl.concat([edges["member_a"], edges["member_b"]]))
            return pl.Series(np.bincount(ends, minlength=view.members.height))
        score = agreement(*agreement_counts(view.choices[view.training]))
        return pl.Series((influence(score, InfluenceOptions.n, InfluenceOptions.k) > 0).sum(axis=1))

    def _most_deviant_first(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.sort(f"deviation{self.basis}", descending=True, nulls_last=True, maintain_order=True)


def analyze_workspace(
    workspace: Workspace,
    *,
    start: dt.date | None = None,
    end: dt.date | None = None,
    select: Selection | None = None,
    three_class: bool = False,
    reporter: Reporter = SILENT,
) -> Analysis:
    """Analyse the current split, or another stretch of the same chamber's record."""
    artifacts = {stage: require(workspace, stage) for stage in ("ingest", "split")}
    view = load_view(artifacts["split"])
    if start or end or select not in (None, view.period.select):
        reporter.note("These are not the split's roll calls, so the forecast is left out.")
        view = _other_view(load_corpus(artifacts["ingest"]), view, start, end, select)
    else:
        artifacts |= {
            stage: found for stage in ("influence", "evaluate") if (found := fresh(workspace, stage, reporter))
        }
        if "evaluate" not in artifacts:
            reporter.note("No forecast has been scored on this split. `rollcall run` adds the tables of accuracy.")
    return analysis_of(workspace, artifacts, view, three_class=three_class, reporter=reporter)


def analysis_of(
    workspace: Workspace, artifacts: dict[str, Artifact], view: View, *, three_class: bool = False, reporter: Reporter
) -> Analysis:
    corpus = load_corpus(artifacts["ingest"])
    choices = reveal(corpus, view)
    record = record_of(corpus, view, choices, np.concatenate([view.training, view.test]))
    forecast = None
    if evaluated := artifacts.get("evaluate"):
        model = ranking_of(view, evaluated.table("predictions"))
        forecast = Forecast(record_of(corpus, view, choices, view.test), model, baseline_rankings(view))
    subjects = bill_subjects(workspace, corpus, reporter)
    return Analysis(artifacts, view, record, forecast, subjects, "" if three_class else "_yea_nay")


def _other_view(
    corpus: Corpus, split: View, start: dt.date | None, end: dt.date | None, select: Selection | None
) -> View:
    """Return a view whose training period is the stretch asked for. An end not given is the split's."""
    period = split.period
    start, end = start or period.train_start, end or period.test_end or period.test_start - DAY
    dates = floor_votes(corpus, period.chamber)["date"]
    if not dates.is_between(start, end).any():
        raise RollcallError(
            f"The {period.chamber} has no roll call from {start} to {end}: they run from {dates[0]} to {dates[-1]}. "
            "Give --start and --end within them."
        )
    after = min(end, dates[-1]) + DAY
    return build_view(
        corpus, replace(period, train_start=start, test_start=after, test_end=None, select=select or period.select), 0
    )
