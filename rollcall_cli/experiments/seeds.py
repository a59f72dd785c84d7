"""`--seeds`: the same run from several seeds, and how far its scores spread."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from rollcall_cli.evaluation.ballot_scores import mean_over_years
from rollcall_cli.stages.plan import Plan, checked
from rollcall_cli.workspace.artifact import Artifact

_SEEDED = ("embed-bills", "train", "ratio")  # The stages that --seed reaches.
_SCORES = ("accuracy", "f1_weighted", "f1_macro", "log_loss", "shares_mse")


def with_later_seed(plan: Plan, step: int) -> Plan:
    """Return the plan as `--seed` would make it with a seed that is `step` higher."""
    for stage in _SEEDED if step else ():
        plan = checked(plan.set(stage, seed=plan.options(stage).seed + step))
    return plan


def spread(plan: Plan, by_seed: Sequence[Mapping[int, Artifact]]) -> dict[str, Any]:
    """Return each of two or more seeds' means over the years, and each score's mean, deviation and range over them."""
    runs: list[dict[str, Any]] = [
        {"seed": plan.options("train").seed + step} | mean_over_years([w.summary for w in windows.values()], _SCORES)
        for step, windows in enumerate(by_seed)
    ]
    scores = {name: [run[name] for run in runs if run[name] is not None] for name in _SCORES}
    return {
        "runs": runs,
        "spread": {
            name: {"mean": fmean(values), "sd": stdev(values), "min": min(values), "max": max(values)}
            for name, values in scores.items()
            if len(values) > 1
        },
    }
