"""Many plans over the same windows. Plans that agree up to a stage share its artifact."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from rollcall_cli.errors import UsageError
from rollcall_cli.evaluation.ballot_scores import mean_over_years
from rollcall_cli.experiments.parallel import SERIAL, Workers, run_plans
from rollcall_cli.experiments.seeds import with_later_seed
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.plan import Plan, as_list, checked, parse_setting
from rollcall_cli.stages.unused_options import ignored, say_ignored
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.workspace import Workspace

_SET_BY_THE_WINDOW = ("test_year", "train_start", "test_start", "test_end", "open_ended")


@dataclass(frozen=True)
class Sweep:
    by_seed: dict[str, list[dict[int, Artifact]]]  # by label, seed and test year, the `evaluate` artifact
    built: Counter[str]  # This counts the new artifacts of each stage.

    @property
    def windows(self) -> dict[str, dict[int, Artifact]]:
        """Those of each plan's own seed."""
        return {label: seeds[0] for label, seeds in self.by_seed.items()}


def grid_points(axes: Sequence[str] | Mapping[str, Sequence[Any]]) -> list[dict[str, str]]:
    """Return every combination of axes written as `stage.option=value,value`; the last varies fastest."""
    values: dict[str, list[str]] = {}
    if isinstance(axes, Mapping):
        axes = [f"{key}={','.join(map(_written, as_list(tried)))}" for key, tried in axes.items()]
    if not axes:
        raise UsageError("There is nothing to sweep. Give an option and its values, such as influence.n=50,60,70.")
    for axis in as_list(axes):
        stage, name, text = parse_setting(axis)
        key = f"{stage}.{name}"
        if key in values:
            raise UsageError(f"{key} is given twice. List its values once, with commas between them.")
        if stage == "split" and name in _SET_BY_THE_WINDOW:
            raise UsageError(f"{key} cannot be swept. Choose the years with --first-year and --last-year.")
        if not text:
            raise UsageError(f"{key} has no values. Write {key}=VALUE,VALUE.")
        values[key] = list(dict.fromkeys(value.strip() for value in text.split(",")))
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _written(value: Any) -> str:
    return "+".join(value) if isinstance(value, list | tuple) else str(value)


def grid_plans(base: Plan, points: Sequence[Mapping[str, str]], reporter: Reporter) -> dict[str, Plan]:
    """Return each point's plan, checked before any is run, and warn of options that a model ignores."""
    for axis in points[0]:
        stage, name, _ = parse_setting(f"{axis}=")
        # --seed and --device go to several stages, so they still mean something beside an axis on one.
        if name in base.values.get(stage, ()) and name not in ("seed", "device"):
            reporter.warn(f"{axis} is being swept, so the single value given for it is not used.")
    written = [[f"{key}={value}" for key, value in point.items()] for point in points]
    plans = {" ".join(own): checked(base.set_all(own)) for own in written}
    # An option matters if any point with that model reads it.
    unused: dict[str, list[str]] = {}
    for plan in plans.values():
        train = plan.options("train")
        names = ignored(train, plan.values)
        unused[train.model] = [name for name in unused.get(train.model, names) if name in names]
    for model, names in unused.items():
        say_ignored(model, names, reporter)
    return plans


def run_sweep(
    workspace: Workspace,
    corpus: Artifact,
    plans: Mapping[str, Plan],
    years: Sequence[int],
    *,
    seeds: int = 1,
    workers: Workers = SERIAL,
    reporter: Reporter = SILENT,
) -> Sweep:
    # Year by year, so that an interrupted run leaves whole windows that can be compared.
    runs = list(product(years, plans, range(seeds)))
    windows = [with_later_seed(plans[label], step).set("split", test_year=year) for year, label, step in runs]
    found: dict[tuple[int, str, int], Artifact] = {}
    built: dict[tuple[str, str], None] = {}
    for result in run_plans(workspace, corpus, windows, workers, reporter):
        year, label, _ = run = runs[result.index]
        found[run] = result.artifact
        lineage = workspace.ancestors(result.artifact)
        built |= dict.fromkeys((stage, lineage[stage].id) for stage in result.built)
        name = f"{year}, {label}" if label else str(year)
        if seeds > 1:
            name += f", seed {windows[result.index].options('train').seed}"
        scores = result.artifact.summary
        kind = "conditional accuracy" if scores.get("conditional") else "accuracy"
        reporter.note(f"{name}: {kind} {scores['accuracy']:.2%} ({len(found)} of {len(runs)})")
    by_label = {label: [{year: found[year, label, step] for year in years} for step in range(seeds)] for label in plans}
    return Sweep(by_label, Counter(stage for stage, _ in built))


def idle_axes(points: Sequence[Mapping[str, str]], windows: Sequence[Mapping[int, Artifact]]) -> list[str]:
    """Return the axes along which, whatever the others are set to, every window's forecasts are the same."""
    forecasts = [tuple(window.link.digest for window in years.values()) for years in windows]
    idle = []
    for axis in points[0]:
        others = [tuple(value for key, value in point.items() if key != axis) for point in points]
        if len(set(zip(others, forecasts, strict=True))) == len(set(others)) < len(points):
            idle.append(axis)
    return idle


def mean_scores(windows: Mapping[int, Artifact]) -> dict[str, Any]:
    """Return the unweighted means over windows, the baselines' beside them, and each year's accuracy."""
    return mean_of_summaries({year: window.summary for year, window in windows.items()})


def mean_of_summaries(summaries: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
    years = list(summaries.values())
    means = partial(mean_over_years, keys=("accuracy", "f1_weighted", "f1_macro", "log_loss", "shares_mse"))
    return {
        **{key: years[0].get(key) for key in ("model", "oracle", "conditional", "swapped")},
        "split": {key: years[0]["split"][key] for key in ("chamber", "select", "information", "text")},
        **means(years),
        "baselines": {name: means([year["baselines"][name] for year in years]) for name in years[0]["baselines"]},
        "years": {str(year): summary["accuracy"] for year, summary in summaries.items()},
    }
