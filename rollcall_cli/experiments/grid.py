"""`sweep`: a backtest of every combination of some options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from rollcall_cli.experiments.backtest import choose_years
from rollcall_cli.experiments.parallel import Workers
from rollcall_cli.experiments.seeds import spread
from rollcall_cli.experiments.sweep import grid_plans, grid_points, idle_axes, mean_scores, run_sweep
from rollcall_cli.models.catalog import name_of
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.plan import Plan, as_list
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace


def sweep_grid(
    workspace: Workspace,
    reporter: Reporter,
    base: Plan,
    axes: Sequence[str] | Mapping[str, Sequence[Any]],
    *,
    first_year: int | None,
    last_year: int | None,
    windows: int | None,
    seeds: int,
    workers: Workers,
) -> dict[str, Any]:
    """Return each combination's mean scores over the test years, and over the seeds."""
    # A model passed as a Python object is given a name, so that the grid can hold it like any other value.
    own: dict[str, object] = {}
    if isinstance(axes, Mapping) and "train.model" in axes:
        models = enumerate(as_list(axes["train.model"]), 1)
        own = {model if isinstance(model, str) else f"{place}. {name_of(model)}": model for place, model in models}
        axes = {**axes, "train.model": list(own)}
    points = grid_points(axes)
    plans = grid_plans(base, points, reporter)
    plans = {key: replace(plan, own=own.get(plan.options("train").model, plan.own)) for key, plan in plans.items()}
    corpus = require(workspace, "ingest")
    years = choose_years(corpus, next(iter(plans.values())), first_year, last_year, reporter, windows)
    result = run_sweep(workspace, corpus, plans, years, seeds=seeds, workers=workers, reporter=reporter)
    idle = idle_axes(points, list(result.windows.values()))
    for axis in idle:
        reporter.warn(f"{axis} changed no forecast. The model ignores it, or these values come to the same.")
    scored = zip(points, plans.values(), result.by_seed.values(), strict=True)
    return {
        "years": years,
        "points": [{"settings": point} | _scores(plan, by_seed) for point, plan, by_seed in scored],
        "built": {stage: result.built[stage] for stage in CHAIN},
        "idle_axes": idle,
    }


def _scores(plan: Plan, by_seed: Sequence[Mapping[int, Artifact]]) -> dict[str, Any]:
    scores = mean_scores(by_seed[0])
    if len(by_seed) == 1:
        return scores
    seeds = spread(plan, by_seed)
    means = {name: found["mean"] for name, found in seeds["spread"].items()}
    years = {str(year): fmean(windows[year].summary["accuracy"] for windows in by_seed) for year in by_seed[0]}
    return scores | means | {"years": years, "seeds": seeds}
