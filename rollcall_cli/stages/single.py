"""Running one stage with the options that a user gave it. A value of None means "not given"."""

from collections.abc import Mapping
from typing import Any

from rollcall_cli.files.frames import as_file
from rollcall_cli.models.catalog import entry, name_of
from rollcall_cli.options import Preset
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.chain import CurrentChain
from rollcall_cli.stages.plan import FILE_OPTIONS, Plan, make_options, portable
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.stages.remembered import stage_options
from rollcall_cli.stages.runner import run_stage
from rollcall_cli.stages.unused_options import warn_of_ignored
from rollcall_cli.workspace.engine import Outcome, require
from rollcall_cli.workspace.workspace import Workspace


def run_single(
    workspace: Workspace,
    reporter: Reporter,
    stage: str,
    *,
    force: bool = False,
    preset: Preset | None = None,
    own: object = None,
    **values: Any,
) -> Outcome:
    """Run a stage on the current artifacts. `values` holds fields of its settings class."""
    given = _given(workspace, values)
    if stage in CHAIN:
        options = stage_options(workspace, stage, given, preset, reporter)
    else:
        options = make_options(stage, given, preset)
    outcome = run_stage(workspace, stage, options, force=force, reporter=reporter, own=own)
    announce(outcome, reporter)
    return outcome


def run_train(
    workspace: Workspace, reporter: Reporter, model: object, *, force: bool, preset: Preset | None, **values: Any
) -> Outcome:
    """Run `train` with a model's name or a Python object, and warn of options that the model does not read."""
    own = None if isinstance(model, str) else model
    given = _given(workspace, values | {"model": model if own is None else name_of(own)})
    options = stage_options(workspace, "train", given, preset)
    warn_of_ignored(options, {"train": given}, reporter)
    if options.model == "forecaster":
        # The forecaster needs only a split from its user. It brings the stages between up to date itself.
        split = require(workspace, "split")
        chain = CurrentChain(workspace, Plan(), reporter, lambda outcome: announce(outcome, reporter))
        chain.outcomes["split"] = Outcome(split, reused=True)
        for stage in entry(options.model).trains_on:
            chain.get(stage)
    return run_single(workspace, reporter, "train", force=force, preset=preset, own=own, **given)


def run_ratio(
    workspace: Workspace, reporter: Reporter, *, force: bool, preset: Preset | None, **values: Any
) -> Outcome:
    """Run `ratio`, and warn of options that the trained model does not read."""
    given = _given(workspace, values)
    outcome = run_single(workspace, reporter, "ratio", force=force, preset=preset, **given)
    if trained := workspace.ancestors(outcome.artifact).get("train"):
        warn_of_ignored(make_options("train", {"model": trained.parameters["model"]}), {"ratio": given}, reporter)
    return outcome


def announce(outcome: Outcome, reporter: Reporter) -> None:
    what = "nothing changed, kept" if outcome.reused else "published"
    reporter.note(f"{outcome.artifact.stage}: {what} {outcome.artifact.id}")


def _given(workspace: Workspace, values: Mapping[str, Any]) -> dict[str, Any]:
    """Drop what was not given, and turn each table into a file with an absolute path."""
    given = {name: value for name, value in values.items() if value is not None}
    return portable(given | {name: as_file(workspace, given[name], name) for name in FILE_OPTIONS if name in given})
