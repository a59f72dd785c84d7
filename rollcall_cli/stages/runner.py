"""Running a stage: find its inputs, reuse what the same recipe made before, or build and publish."""

import importlib
import platform
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import partial
from typing import Any

from rollcall_cli import __version__, plugins
from rollcall_cli.files.limits import DEFAULT_MAX_UNPACKED_GB
from rollcall_cli.files.sizes import refuse_oversize
from rollcall_cli.models.catalog import MODELS, OUTSIDE, entry
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.registry import STAGES, Lookup
from rollcall_cli.workspace.artifact import Artifact, Draft
from rollcall_cli.workspace.engine import Job, Outcome, as_parameters, require
from rollcall_cli.workspace.hashes import hash_path
from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.workspace import Workspace

_ROUNDING_MATTERS = ("embed-bills", "similarity", "train", "rank", "ratio")
_LIBRARIES = ("numpy", "polars", "sklearn", "xgboost", "torch", "torch_geometric", "sentence_transformers", "gensim")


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
    _warn_of_unused(options, reporter)
    files = stage.files(options)
    refuse_oversize(files, getattr(options, "max_unpacked_gb", DEFAULT_MAX_UNPACKED_GB))
    hashes, forecasts = [hash_path(path) for path in files], None
    if name == "train" and entry(options.model) is OUTSIDE:
        from rollcall_cli.stages.common.model_inputs import fit_outside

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


def _warn_of_unused(options: Any, reporter: Reporter) -> None:
    """Name the options that were given beside `--from`, and that a user's table leaves with nothing to do."""
    if getattr(options, "source", None):
        used, defaults = ("source", *options.USED_WITH_SOURCE), asdict(type(options)())
        unused = [name for name, value in asdict(options).items() if name not in used and value != defaults[name]]
        if unused:
            reporter.warn(f"Ignored, because the table comes from a file: {', '.join(unused)}.")


def _warn_of_plugins(stage: str, reporter: Reporter) -> None:
    if group := {"ingest": plugins.FORMATS, "train": plugins.MODELS}.get(stage):
        found = plugins.plugins(group)
        for failure in found.failures.values():
            reporter.warn(failure)
        for name in found.loaded.keys() & MODELS.keys():
            reporter.warn(f"The plug-in {name!r} is left out: a built-in model has that name.")


def run_stage(workspace: Workspace, name: str, options: Any, **how: Any) -> Outcome:
    """Run one stage on the current artifacts, and make its output current. `how` goes to `build`."""
    outcome = build(workspace, name, options, partial(require, workspace), **how)
    workspace.make_current(outcome.artifact)
    return outcome


def _one_thread() -> AbstractContextManager[Any]:
    """Matrix products split over threads round differently, so a worker's result would differ from a serial run's."""
    import scipy.linalg  # noqa: F401 (only a BLAS that is loaded can be limited, and scipy brings its own)
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def _versions() -> dict[str, str]:
    loaded = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    return {"rollcall": __version__, "python": platform.python_version()} | loaded
