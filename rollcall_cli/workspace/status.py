"""The state of each stage in a workspace."""

from typing import Any

from rollcall_cli.stages.registry import STAGES
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import as_parameters, stale_because
from rollcall_cli.workspace.workspace import Workspace


def stage_states(workspace: Workspace) -> dict[str, dict[str, Any]]:
    return {name: _state(workspace, name) for name in STAGES}


def _state(workspace: Workspace, name: str) -> dict[str, Any]:
    state: dict[str, Any] = {"state": "missing", "reason": None, "artifact": None}
    state |= {"versions": len(workspace.versions(name)), "inputs": {}, "parameters": {}, "changed": {}}
    try:
        artifact = workspace.current(name)
        if artifact is None:
            return state
        artifact.verify()
    except DamagedError as error:
        return state | {"state": "damaged", "reason": str(error)}
    cause = stale_because(workspace, artifact)
    return state | {
        "state": "stale" if cause else "fresh",
        "reason": cause,
        "artifact": artifact.id,
        "inputs": {stage: link.id for stage, link in artifact.manifest.recipe.inputs.items()},
        "parameters": artifact.parameters,
        "changed": changed_options(artifact),
    }


def changed_options(artifact: Artifact) -> dict[str, Any]:
    defaults = as_parameters(STAGES[artifact.stage].options()) if artifact.stage in STAGES else {}
    return {key: value for key, value in artifact.parameters.items() if value not in (None, defaults.get(key))}
