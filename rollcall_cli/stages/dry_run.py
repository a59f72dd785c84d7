"""Saying what `run` would do, and what is out of date, without building anything."""

from dataclasses import dataclass
from typing import Any, cast

from rollcall_cli.errors import RollcallError
from rollcall_cli.models.catalog import OUTSIDE, entry
from rollcall_cli.stages.chain import RunChoices
from rollcall_cli.stages.plan import Plan, make_options
from rollcall_cli.stages.registry import CHAIN, STAGES
from rollcall_cli.stages.remembered import last_options
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import as_parameters, require
from rollcall_cli.workspace.hashes import hash_path
from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.references import pointers
from rollcall_cli.workspace.workspace import Workspace


@dataclass(frozen=True)
class _Step:
    """What would become of one stage. `artifact` is the existing one that would serve, or None if it must be built."""

    parameters: dict[str, Any]
    artifact: Artifact | None
    reason: str | None = None


def describe_run(workspace: Workspace, plan: Plan, ingest_values: dict[str, Any] | None) -> dict[str, Any]:
    """Return, for each stage that `run` would visit, its action (build, restore or keep) and the reason."""
    choices, steps = RunChoices(workspace, plan), {}
    if ingest_values is None:
        steps["ingest"] = _Step({}, require(workspace, "ingest"))
    else:
        steps["ingest"] = _step(workspace, "ingest", make_options("ingest", ingest_values), {})

    def visit(stage: str) -> _Step:
        if stage not in steps:
            if choices.keeps_users_own(stage) and (own := _still_fresh(workspace, stage, visit("split"))):
                steps[stage] = _Step(own.parameters, own)
            else:
                options = choices.options(stage)
                # To name its inputs, a stage reads only the `parameters` of an earlier one, and a step has those.
                needs = STAGES[stage].needs(options, lambda earlier: cast(Artifact, visit(earlier)))
                steps[stage] = _step(workspace, stage, options, {need: visit(need) for need in needs})
        return steps[stage]

    for stage in choices.wanted():
        visit(stage)
    current, stages = pointers(workspace), {}
    for stage in filter(steps.__contains__, ("ingest", *CHAIN)):
        artifact, reason = steps[stage].artifact, steps[stage].reason
        if artifact is None:
            stages[stage] = {"action": "build", "reason": reason}
        elif artifact.id == current.get(stage):
            stages[stage] = {"action": "keep", "reason": "nothing changed"}
        else:
            stages[stage] = {"action": "restore", "reason": f"the earlier version {artifact.id} fits"}
    return {"dry_run": True, "stages": stages}


def out_of_date(workspace: Workspace, states: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Return why each stage that has been run is stale or damaged. Unlike `status`, this reads its files again."""
    if all(state["state"] == "missing" for state in states.values()):
        require(workspace, "ingest")  # A mistyped folder must not pass the check, so this refuses it.
    found = {}
    for stage, state in states.items():
        if state["state"] in ("stale", "damaged"):
            found[stage] = state["reason"]
        elif state["state"] == "fresh" and _files_changed(workspace, stage):
            found[stage] = "a file that it read has changed"
    return found


def _step(workspace: Workspace, stage: str, options: Any, inputs: dict[str, _Step]) -> _Step:
    parameters = as_parameters(options)
    last = as_parameters(make_options(stage, last_options(workspace, stage)))
    hashes = [hash_path(path) for path in STAGES[stage].files(options)]
    links = {need: step.artifact.link for need, step in inputs.items() if step.artifact}
    is_outside = stage == "train" and entry(options.model) is OUTSIDE
    recipe = Recipe(stage, STAGES[stage].version, parameters, links, hashes)
    if len(links) == len(inputs) and not is_outside and (found := workspace.find(recipe)):
        return _Step(parameters, found)

    if not workspace.has_current(stage):
        reason = "it has not been run"
    elif changed := [name for name, value in parameters.items() if value != last[name]]:
        reason = f"new options: {', '.join(changed)}"
    elif new := [need for need in inputs if need not in links]:
        reason = f"{' and '.join(new)} would change"
    elif is_outside:
        reason = "a plug-in or a model of your own is always fitted again"
    elif _files_changed(workspace, stage):
        reason = "a file that it read has changed"
    else:
        reason = "it is stale, damaged or from an earlier release"
    return _Step(parameters, None, reason)


def _still_fresh(workspace: Workspace, stage: str, split: _Step) -> Artifact | None:
    """Return a stage's current artifact if it is whole and was made on the split that `run` would use."""
    try:
        artifact = workspace.current(stage)
        if artifact and split.artifact and artifact.manifest.recipe.inputs.get("split") == split.artifact.link:
            artifact.verify()
            return artifact
    except RollcallError:
        pass
    return None


def _files_changed(workspace: Workspace, stage: str) -> bool:
    """Whether the files that a stage's current artifact was made from hold something else now."""
    try:
        artifact = workspace.current(stage)
        files = STAGES[stage].files(make_options(stage, last_options(workspace, stage)))
    except RollcallError:
        return False  # A source that has been moved or deleted leaves the artifact as good as it was.
    hashes = artifact.manifest.recipe.files if artifact else ()
    return any(hash_path(file) != earlier for file, earlier in zip(files, hashes, strict=False))
