"""Running a stage: find its inputs, reuse what the same recipe made before, or build and publish."""

import importlib
import platform
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import msgspec

from rollcall_cli import __version__, plugins
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.limits import DEFAULT_MAX_UNPACKED_GB
from rollcall_cli.files.sizes import refuse_oversize
from rollcall_cli.models.catalog import MODELS, OUTSIDE, entry
from rollcall_cli.pipeline.registry import CHAIN, STAGES, Lookup
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.workspace.artifact import Artifact, DamagedError, Draft
from rollcall_cli.workspace.hashing import hash_path
from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.workspace import Workspace

Options = TypeVar("Options")

_ROUNDING_MATTERS = ("embed-bills", "similarity", "train", "rank", "ratio")
_LIBRARIES = ("numpy", "polars", "sklearn", "xgboost", "torch", "torch_geometric", "sentence_transformers", "gensim")


@dataclass(frozen=True)
class Job(Generic[Options]):
    """What a stage's `build` is handed. It writes to `out` and returns the summary to print."""

    options: Options
    inputs: dict[str, Artifact]  # the stage's inputs and all their ancestors, by stage
    out: Draft
    reporter: Reporter
    workspace: Workspace
    forecasts: Any = None  # for `train`: the `Fit` of a model from outside the package


@dataclass(frozen=True)
class Outcome:
    artifact: Artifact
    reused: bool


def build(
    workspace: Workspace,
    name: str,
    options: Any,
    lookup: Lookup,
    *,
    force: bool = False,
    reporter: Reporter = SILENT,
    own: object = None,
) -> Outcome:
    """Return the artifact for these options and the inputs that `lookup` gives. Moves no pointer."""
    stage = STAGES[name]
    inputs = {need: lookup(need) for need in stage.needs(options, lookup)}
    _warn_of_plugins(name, reporter)
    files = stage.files(options)
    refuse_oversize(files, getattr(options, "max_unpacked_gb", DEFAULT_MAX_UNPACKED_GB))
    hashes, forecasts = [hash_path(path) for path in files], None
    if name == "train" and entry(options.model) is OUTSIDE:
        from rollcall_cli.pipeline.model_inputs import fit_outside

        forecasts, digest = fit_outside(own, inputs, options, reporter)
        hashes.append(digest)
    recipe = Recipe(
        name, stage.version, as_parameters(options), {need: artifact.link for need, artifact in inputs.items()}, hashes
    )
    if not force and (found := workspace.find(recipe)):
        return Outcome(found, reused=True)

    def write(draft: Draft) -> dict[str, Any]:
        lineage: dict[str, Artifact] = {}
        for artifact in inputs.values():
            lineage |= workspace.ancestors(artifact)
        job = Job(options, lineage | inputs, draft, reporter, workspace, forecasts)
        with _one_thread() if name in _ROUNDING_MATTERS else nullcontext():
            summary = importlib.import_module(stage.module).build(job)
        draft.environment["versions"] = _versions()
        return summary

    return Outcome(workspace.publish(recipe, write, replace=force), reused=False)


def _warn_of_plugins(stage: str, reporter: Reporter) -> None:
    if group := {"ingest": plugins.FORMATS, "train": plugins.MODELS}.get(stage):
        found = plugins.plugins(group)
        for failure in found.failures.values():
            reporter.warn(failure)
        for name in found.loaded.keys() & MODELS.keys():
            reporter.warn(f"The plug-in {name!r} is left out: a built-in model has that name.")


def as_parameters(options: Any) -> dict[str, Any]:
    """Return every option, defaults included, as JSON would give it back."""
    return msgspec.json.decode(msgspec.json.encode(asdict(options)))


def run_stage(workspace: Workspace, name: str, options: Any, **how: Any) -> Outcome:
    """Run one stage on the current artifacts, and make its output current. `how` goes to `build`."""
    outcome = build(workspace, name, options, partial(require, workspace), **how)
    workspace.make_current(outcome.artifact)
    return outcome


def require(workspace: Workspace, stage: str) -> Artifact:
    """Return a stage's current artifact, refusing one that is missing or stale."""
    artifact = workspace.current(stage)
    if artifact is None:
        if workspace.current("ingest") is None and stage not in ("topics", "classify"):
            raise RollcallError(
                f"{workspace.root} has no corpus. Run `rollcall ingest PATH...` first, or name another --workspace."
            )
        shortcut = ", or `rollcall run` for the whole chain" if stage in CHAIN else ""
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


def _one_thread() -> AbstractContextManager[Any]:
    """Matrix products split over threads round differently, so a worker's result would differ from a serial run's."""
    import scipy.linalg  # noqa: F401 (only a BLAS that is loaded can be limited, and scipy brings its own)
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def _versions() -> dict[str, str]:
    loaded = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    return {"rollcall": __version__, "python": platform.python_version()} | loaded
