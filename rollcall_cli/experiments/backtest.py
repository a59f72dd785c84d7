"""Rolling windows: the chain once for each test year."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from rollcall_cli.data.periods import choose_chamber, floor_votes
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.evaluation import ballot_scores
from rollcall_cli.evaluation.labels import WHIP_SCORES
from rollcall_cli.evaluation.metrics import pooled_calibration_error
from rollcall_cli.evaluation.whip_scores import pooled
from rollcall_cli.experiments.parallel import Workers
from rollcall_cli.experiments.seeds import spread
from rollcall_cli.experiments.sweep import run_sweep
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.forecast_inputs import check_can_be_told
from rollcall_cli.stages.common.known_table import KnownTable
from rollcall_cli.stages.common.windows import mark_as_latest
from rollcall_cli.stages.plan import Plan
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.outputs import input_files
from rollcall_cli.workspace.workspace import Workspace


def summarize(windows: Mapping[int, Artifact]) -> dict[str, Any]:
    """Average the years' scores of ballots, as the papers do, and pool their roll calls for the whip scores."""
    years = [window.summary for window in windows.values()]
    totals = pl.concat([window.table("rollcalls") for window in windows.values()])
    first = years[0]
    return {
        **{key: first[key] for key in ("model", "cut", "swapped", "oracle", "conditional")},
        "told": first["told"] and {key: sum(year["told"][key] for year in years) for key in first["told"]},
        "split": {key: first["split"][key] for key in ("chamber", "select", "information", "text")},
        **{key: sum(year[key] for year in years) for key in ("rollcalls", "ballots")},
        **ballot_scores.mean_over_years(years, (*ballot_scores.HEADLINE, *ballot_scores.tally_scores(totals))),
        "whip": pooled(pl.concat([window.table("whip") for window in windows.values()])),
        "baselines": {
            name: ballot_scores.mean_over_years([year["baselines"][name] for year in years], ballot_scores.HEADLINE)
            for name in first["baselines"]
        },
        "ece_pooled": pooled_calibration_error([entry for year in years for entry in year.get("calibration", [])]),
        "differences": ballot_scores.differences(totals),
        "years_above_party_rule": sum(y["accuracy"] > y["baselines"]["party-rule"]["accuracy"] for y in years),
        "years": {str(year): window.summary for year, window in windows.items()},
    }


def score_table(windows: Mapping[int, Artifact]) -> pl.DataFrame:
    """Return a row for each test year and model. `log_loss` is over three classes, `log_loss_yea_nay` over two."""
    rows = []
    for year, window in windows.items():
        summary, whip = window.summary, window.summary["whip"]
        for name, counted in [(None, whip), *whip["baselines"].items()]:
            scores = summary["baselines"].get(name, {}) if name else summary
            rows.append(
                {"year": year, "model": name or summary["model"], "baseline": bool(name)}
                | {"conditional": summary["conditional"], "rollcalls": summary["rollcalls"]}
                | {key: scores.get(key) for key in ("accuracy", "f1_weighted", "f1_macro", "log_loss", "brier", "ece")}
                | {"log_loss_yea_nay" if key == "log_loss" else key: counted[key] for key in WHIP_SCORES}
            )
    return pl.DataFrame(rows, infer_schema_length=None)


def run_backtest(
    workspace: Workspace,
    plan: Plan,
    *,
    first_year: int | None,
    last_year: int | None,
    windows: int | None = None,
    seeds: int = 1,
    jobs: int = 1,
    scheduler: str | None = None,
    reporter: Reporter = SILENT,
) -> tuple[dict[str, Any], dict[int, Artifact]]:
    """Return the summary and each test year's `evaluate` artifact. Further seeds add only `seeds` to the summary."""
    workers, corpus = Workers(jobs, scheduler), require(workspace, "ingest")
    years = choose_years(corpus, plan, first_year, last_year, reporter, windows)
    if known := plan.options("rank").known:  # Refuse now what `rank` would refuse only after the training.
        check_can_be_told(plan.options("train").model)
        KnownTable.read(input_files(known)[0], load_corpus(corpus)).check_years(years)
    by_seed = run_sweep(workspace, corpus, {"": plan}, years, seeds=seeds, workers=workers, reporter=reporter).by_seed[
        ""
    ]
    by_year = by_seed[0]
    mark_as_latest(by_year[years[0]])
    return summarize(by_year) | ({"seeds": spread(plan, by_seed)} if seeds > 1 else {}), by_year


def choose_years(
    corpus: Artifact, plan: Plan, first: int | None, last: int | None, reporter: Reporter, windows: int | None = None
) -> list[int]:
    """Return the test years, checking them all before any is run. `windows` thins them to so many, evenly spaced."""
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
    years = [y for y in held if first <= y <= last and any(y - options.train_years <= past < y for past in held)]
    if not years:
        raise RollcallError(f"No year from {first} to {last} has both roll calls and training years. Choose others.")
    if skipped := sorted(set(range(first, last + 1)) - set(years)):
        reporter.warn(f"Left out, for lack of roll calls to test or train on: {', '.join(map(str, skipped))}.")
    if windows is None or windows >= len(years):
        return years
    return (
        [years[round(step * (len(years) - 1) / (windows - 1))] for step in range(windows)]
        if windows > 1
        else years[-1:]
    )
