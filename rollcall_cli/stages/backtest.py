"""Rolling windows: the chain once for each test year."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import polars as pl
from joblib import Parallel, delayed

from rollcall_cli.data.periods import choose_chamber, floor_votes
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.evaluation import scoring
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.chain import Chain
from rollcall_cli.stages.engine import require
from rollcall_cli.stages.loading import load_corpus
from rollcall_cli.stages.settings import Plan
from rollcall_cli.store.artifact import Artifact
from rollcall_cli.store.workspace import Workspace


@dataclass(frozen=True)
class Backtest:
    windows: dict[int, Artifact]  # each test year's `evaluate` artifact

    def predictions(self) -> pl.LazyFrame:
        return pl.concat([window.scan("predictions") for window in self.windows.values()])

    def summary(self) -> dict[str, Any]:
        years = [window.summary for window in self.windows.values()]
        totals = pl.concat([window.table("rollcalls") for window in self.windows.values()])
        first = years[0]
        return {
            **{key: first[key] for key in ("model", "cut", "swapped")},
            "oracle": first.get("oracle", False),
            "split": {key: first["split"][key] for key in ("chamber", "select", "information", "text")},
            **{key: sum(year[key] for year in years) for key in ("rollcalls", "ballots")},
            **_means(years, (*scoring.HEADLINE, *scoring.tally_scores(totals))),
            "baselines": {
                name: _means([year["baselines"][name] for year in years], scoring.HEADLINE)
                for name in first["baselines"]
            },
            "differences": scoring.differences(totals),
            "years_above_party_rule": sum(
                y["accuracy"] > y["baselines"]["party-rule"]["accuracy"] for y in years
            ),
            "years": {str(year): window.summary for year, window in self.windows.items()},
        }


def _means(scores: Sequence[dict[str, Any]], keys: Sequence[str]) -> dict[str, float | None]:
    known = {key: [entry[key] for entry in scores if entry[key] is not None] for key in keys}
    return {key: fmean(values) if values else None for key, values in known.items()}


def run_backtest(
    workspace: Workspace,
    plan: Plan,
    *,
    first_year: int | None,
    last_year: int | None,
    jobs: int = 1,
    reporter: Reporter = SILENT,
) -> Backtest:
    corpus = require(workspace, "ingest")
    years = choose_years(corpus, plan, first_year, last_year, reporter)
    plans = [plan.set("split", test_year=year) for year in years]
    windows = {}
    for year, window in zip(
        years, run_plans(workspace, corpus, plans, jobs=jobs, reporter=reporter), strict=True
    ):
        windows[year] = window
        reporter.note(f"{year}: accuracy {window.summary['accuracy']:.2%} ({len(windows)} of {len(years)})")
    return Backtest(windows)


def choose_years(
    corpus: Artifact, plan: Plan, first: int | None, last: int | None, reporter: Reporter
) -> list[int]:
    """Return the test years, checking them all before any is run."""
    if first is not None and last is not None and first > last:
        raise UsageError(f"--first-year {first} is after --last-year {last}.")
    options, tables = plan.options("split"), load_corpus(corpus)
    chamber = choose_chamber(tables, options.chamber)
    held = floor_votes(tables, chamber)["date"].dt.year().unique().sort().to_list()
    last = held[-1] if last is None else last
    first = min(held[0] + options.train_years, last) if first is None else first
    if not held[0] < first <= last <= held[-1]:
        raise RollcallError(
            f"Cannot test {first} to {last}: the {chamber} has roll calls from {held[0]} to {held[-1]}, and a "
            "test year needs a year before it. Change --first-year or --last-year, or use `rollcall split` with dates."
        )
    years = [
        y for y in held if first <= y <= last and any(y - options.train_years <= past < y for past in held)
    ]
    if not years:
        raise RollcallError(
            f"No year from {first} to {last} has both roll calls and training years. Choose others."
        )
    if skipped := sorted(set(range(first, last + 1)) - set(years)):
        reporter.warn(
            f"Left out, for lack of roll calls to test or train on: {', '.join(map(str, skipped))}."
        )
    return years


class _Warnings(Reporter):
    """Keeps a worker's warnings, to be shown once by the parent."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)


def evaluate_plan(workspace: Workspace, corpus: Artifact, plan: Plan) -> tuple[Artifact, list[str]]:
    warnings = _Warnings()
    return Chain(workspace, corpus, plan, warnings).get("evaluate"), warnings.messages


def run_plans(
    workspace: Workspace, corpus: Artifact, plans: Sequence[Plan], *, jobs: int, reporter: Reporter
) -> Iterator[Artifact]:
    """Yield each plan's `evaluate` artifact, in order. Every stage is published as it ends, so a rerun resumes."""
    reporter.note(f"Running {len(plans)} windows, {min(jobs, len(plans))} at a time…")
    said: set[str] = set()
    parallel = Parallel(n_jobs=min(jobs, len(plans)), return_as="generator", batch_size=1)
    for window, warnings in parallel(delayed(evaluate_plan)(workspace, corpus, plan) for plan in plans):
        for message in warnings:
            if message not in said:
                said.add(message)
                reporter.warn(message)
        yield window
