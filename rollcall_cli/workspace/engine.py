"""What a stage is handed and returns, and whether its artifact is still fresh."""

from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.artifact import Artifact, DamagedError, Draft
from rollcall_cli.workspace.workspace import Workspace

Options = TypeVar("Options")


@dataclass(frozen=True)
class Job(Generic[Options]):
    """What a stage's `build` is handed. It writes to `out` and returns the summary to print."""

    options: Options
    inputs: dict[str, Artifact]  # These are the stage's inputs and all their ancestors, by stage.
    out: Draft
    reporter: Reporter
    workspace: Workspace
    forecasts: Any = None  # `train` gets here the `Fit` of a model from outside the package.


@dataclass(frozen=True)
class Outcome:
    artifact: Artifact
    reused: bool


def as_parameters(options: Any) -> dict[str, Any]:
    """Return every option, defaults included, as JSON would give it back.

    Where a user's table stands in for a stage, the options that had no part in it are null.
    """
    parameters = msgspec.json.decode(msgspec.json.encode(asdict(options)))
    if parameters.get("source"):
        used = ("source", *options.USED_WITH_SOURCE)
        return {name: value if name in used else None for name, value in parameters.items()}
    return parameters


def require(workspace: Workspace, stage: str) -> Artifact:
    """Return a stage's current artifact, refusing one that is missing or stale."""
    artifact = workspace.current(stage)
    if artifact is None:
        if workspace.current("ingest") is None and stage not in ("topics", "classify"):
            raise RollcallError(
                f"{workspace.root} has no corpus. Run `rollcall ingest PATH...` first, or name another --workspace."
            )
        shortcut = ", or `rollcall run` for the whole chain" if stage not in ("ingest", "topics", "classify") else ""
        raise RollcallError(f"{workspace.root} has no {stage} artifact. Run `rollcall {stage}` first{shortcut}.")
    if cause := stale_because(workspace, artifact):
        raise RollcallError(
            f"The {stage} artifact is stale: {cause}. "
            f"Run `rollcall {stage}` again, or `rollcall run` to redo all that is stale."
        )
    return artifact


def stale_because(workspace: Workspace, artifact: Artifact) -> str | None:
    """Say what changed since the artifact was made, or None if its whole lineage is current."""
    for stage, link in artifact.manifest.recipe.inputs.items():
        try:
            current = workspace.current(stage)
        except DamagedError:
            return f"{stage} is damaged"
        if current is None or current.link != link:
            return f"{stage} has changed"
        if cause := stale_because(workspace, current):
            return cause
    return None
