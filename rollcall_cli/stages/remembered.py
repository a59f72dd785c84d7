"""The one rule by which a stage, whether run alone or by `run`, comes by its options.

1. A stage keeps the options that it last ran with, unless the call gives others.
2. A preset forgets them, and so gives what it would give in a new workspace. The split has no preset and stays.
3. `ratio` and `evaluate` follow the preset of the model.
4. What brings in a file or a part of the outcome (`--from`, `--against`, `--known`, `--oracle`) is never kept by
   accident: see `_FOR_ONE_CALL`.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rollcall_cli.options import PAPER, Preset
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.plan import make_options, option_names
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.artifact import DamagedError
from rollcall_cli.workspace.engine import as_parameters
from rollcall_cli.workspace.references import pointers
from rollcall_cli.workspace.workspace import Workspace

# These hold for the call that gives them. `run` gives `source` and `oracle` again to a stage that it only refreshes.
_FOR_ONE_CALL = ("source", "oracle", "against", "known", "pins_are")
# Choosing the split's period in one way drops what an earlier split chose in another.
_DISPLACED = {
    "test_year": ("train_start", "test_start", "test_end"),
    "test_start": ("train_start", "test_year", "test_end"),
    "test_end": ("test_year",),
    "train_years": ("train_start",),
    "train_start": ("train_years",),
}


def stage_options(
    workspace: Workspace,
    stage: str,
    given: Mapping[str, Any],
    preset: Preset | None = None,
    reporter: Reporter = SILENT,
) -> Any:
    """Return the options to run a stage of the chain with, and say which were kept. None means "not given"."""
    given = {name: value for name, value in given.items() if value is not None}
    last = last_options(workspace, stage)
    if stage == "rank" and last.get("known") and "known" not in given:
        reporter.warn("The last forecasts were told --known, and these are not. Give it again to keep it.")
    kept = {name: value for name, value in last.items() if name not in _FOR_ONE_CALL}
    if stage == "split":
        kept = _period_kept(kept, given)
    elif preset or given.get("source"):
        kept = {}
    if given.get("source") and stage != "embed-bills":  # That stage makes word vectors whatever the table holds.
        preset = None
    elif not preset and stage in ("ratio", "evaluate"):
        preset = last_options(workspace, "train").get("preset")
        if preset != _preset_followed(workspace, stage):
            kept = {name: value for name, value in kept.items() if name not in PAPER[stage]}
    options = make_options(stage, kept | given, preset)

    fresh = as_parameters(make_options(stage, given, preset))
    if differing := [f"{name}={value}" for name, value in as_parameters(options).items() if value != fresh[name]]:
        reporter.note(f"{stage}: keeps {', '.join(differing)} from its last run")
    return options


def last_options(workspace: Workspace, stage: str) -> dict[str, Any]:
    """Return the options of a stage's current artifact. They can be read even when most of it is damaged."""
    version = pointers(workspace).get(stage)
    recipe = workspace.recipe(stage, version) if version else None
    stored = migrations.options(stage, recipe.parameters, option_names(stage)) if recipe else {}
    return {name: value for name, value in stored.items() if value is not None}


def _preset_followed(workspace: Workspace, stage: str) -> Preset | None:
    """Return the preset of the model from which the stage's current artifact was made."""
    with suppress(DamagedError):
        if (artifact := workspace.current(stage)) and (trained := workspace.ancestors(artifact).get("train")):
            return trained.parameters["preset"]
    return None


def _period_kept(kept: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    if "test_end" in given and "test_year" in kept:
        kept = kept | {"test_start": f"{kept['test_year']}-01-01"}
    displaced = {other for name in given for other in _DISPLACED.get(name, ())}
    return {name: value for name, value in kept.items() if name not in displaced}
