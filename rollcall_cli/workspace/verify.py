"""Checking every hash of a workspace, and making a damaged artifact again from its recipe."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.registry import CHAIN, STAGES
from rollcall_cli.stages.runner import build
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.cache import ENTRY, read_entry
from rollcall_cli.workspace.engine import Outcome, as_parameters, stale_because
from rollcall_cli.workspace.files import write_text
from rollcall_cli.workspace.hashes import hash_file, hash_path
from rollcall_cli.workspace.inventory import RESULTS
from rollcall_cli.workspace.manifest import SPARE, Link, Recipe
from rollcall_cli.workspace.references import Need, depth, inputs_of, needs, pointers, readable
from rollcall_cli.workspace.workspace import ID, Workspace

_CHANGED = "does not match its recorded hash"


@dataclass(frozen=True)
class Checked:
    kind: str
    path: Path
    fault: str | None = None
    mend: str | None = None  # This is the command that mends the fault.
    note: str | None = None  # This is what the user should know before running that command.


def check_workspace(workspace: Workspace) -> Iterator[Checked]:
    """Yield every file but the ledger's. An artifact comes after those it was made from, as it must be mended."""
    for stage, version in pointers(workspace).items():
        if version is None:
            remedy = _point_again(workspace, stage) or _point_at_latest(workspace, stage) or _run_again(stage)
            yield Checked("artifacts", workspace.root / "current" / stage, "names no artifact", *remedy)
    needed, depths = needs(workspace, RESULTS), dict[str, int]()
    keys = {f"{stage}/{version}" for stage in STAGES for version in workspace.versions(stage)} | needed.keys()
    order = {stage: place for place, stage in enumerate(STAGES)}
    for key in sorted(keys, key=lambda k: (order.get(k.partition("/")[0], 0), depth(workspace, k, depths), k)):
        files = _files(workspace, key)
        advice = _remedy(workspace, key, needed.get(key), files) if any(files.values()) else ()
        for path, fault in files.items():
            yield Checked("artifacts", path, fault, *(advice if fault else ()))
    for path in sorted(workspace.root.glob("given/*/[!.]*")):
        if ID.fullmatch(path.parent.name) and not hash_file(path).startswith(path.parent.name):
            note = "It was a frame given from Python. Pass it again, and it is written anew."
            yield Checked("given", path, _CHANGED, f"rm {shlex.quote(str(path))}", note)
        else:
            yield Checked("given", path)
    for path in sorted(workspace.root.glob("cache/*/*")):
        if ENTRY.fullmatch(path.name):
            # Another command may have trimmed the cache since it was listed.
            whole = read_entry(path) is not None or not path.exists()
            note = "No result is affected: a damaged entry is never used."
            yield Checked("cache", path, *(() if whole else (_CHANGED, f"rm {shlex.quote(str(path))}", note)))


def _files(workspace: Workspace, key: str) -> dict[Path, str | None]:
    """Return the fault, if any, of each of an artifact's files."""
    try:
        artifact = workspace.open(*key.split("/"))
    except DamagedError as error:
        return {error.path: error.fault}
    faults: dict[Path, str | None] = {artifact.path / "manifest.json": None}
    for name in artifact.manifest.outputs:
        try:
            faults[artifact.file(name)] = None
        except DamagedError as error:
            faults[error.path] = error.fault
    if (spare := artifact.path / SPARE).exists():
        faults[spare] = None if workspace.spare_recipe(artifact.stage, artifact.id) else _CHANGED
    return faults


def _remedy(workspace: Workspace, key: str, need: Need | None, files: dict[Path, str | None]) -> tuple[str, str | None]:
    if [path.name for path, fault in files.items() if fault] == [SPARE]:
        return f"rollcall mend {key}", "No result is affected: it is only a second copy of the recipe."
    if need is None:
        return "rollcall gc", "Nothing uses it. `rollcall gc --dry-run` says what else would go."
    try:
        _recipe(workspace, key)
    except RollcallError as error:
        stage, _, version = key.partition("/")
        astray = pointers(workspace).get(stage) == version and version not in workspace.versions(stage)
        return (astray and _point_again(workspace, stage)) or _without_recipe(workspace, key, need, str(error))
    return f"rollcall mend {key}", None


def _point_again(workspace: Workspace, stage: str) -> tuple[str, str] | None:
    """Return the command that makes current the version that later stages were made from, if there is just one."""
    current = [f"{later}/{version}" for later, version in pointers(workspace).items() if version]
    used = {earlier for key in current for earlier in inputs_of(workspace, key)} & set(_fitting(workspace, stage))
    return (f"rollcall keep --restore {min(used)}", "Later stages were made from this one.") if len(used) == 1 else None


def _point_at_latest(workspace: Workspace, stage: str) -> tuple[str, str] | None:
    made = {key: (workspace.root / "artifacts" / key).stat().st_mtime_ns for key in _fitting(workspace, stage)}
    if not made:
        return None
    return (
        f"rollcall keep --restore {max(made, key=made.__getitem__)}",
        "This is the last one made from current inputs.",
    )


def _fitting(workspace: Workspace, stage: str) -> Iterator[str]:
    """Yield the versions of a stage that would be fresh if they were current."""
    for version in workspace.versions(stage):
        if (artifact := readable(workspace, f"{stage}/{version}")) and not stale_because(workspace, artifact):
            yield artifact.key


def _without_recipe(workspace: Workspace, key: str, need: Need, cause: str) -> tuple[str, str]:
    stage = need.of.partition("/")[0]
    if need.kind == "current":
        command, note = _run_again(stage)
        if need.of != key:
            command, note = "rollcall run" if stage in CHAIN else command, f"The current {stage} was made from it."
        return command, f"{cause} {note} If a new artifact takes its place, `rollcall gc` then deletes this one."
    last_resort = f"{cause} Restore it from a backup if you have one. The command gives it up."
    if need.kind == "named":
        return f"rollcall keep --drop {need.of} && rollcall gc", last_resort
    if need.kind == "unsure":
        return _run_again(stage)
    return f"rm -r {shlex.quote(str(workspace.root / 'artifacts' / need.of))} && rollcall gc", last_resort


def _run_again(stage: str) -> tuple[str, str]:
    return f"rollcall {stage}" + " PATH..." * (stage == "ingest"), "Give it the options that it had."


def _recipe(workspace: Workspace, key: str) -> tuple[Recipe, Any]:
    """Return an artifact's recipe and options, or say why they would not make the same artifact today."""
    recipe = workspace.recipe(*key.split("/"))
    if recipe is None or recipe.stage not in STAGES:
        raise RollcallError("Its recipe is lost.")
    stage = STAGES[recipe.stage]
    options: Any = None
    with suppress(msgspec.ValidationError):
        given = {name: value for name, value in recipe.parameters.items() if value is not None}
        options = msgspec.convert(given, stage.options, strict=False)
    if options is None or stage.version != recipe.stage_version or as_parameters(options) != recipe.parameters:
        raise RollcallError("Another release made it.")
    files = None
    with suppress(RollcallError):
        files = [hash_path(path) for path in stage.files(options)]
    if files != recipe.files:
        raise RollcallError("The files that it read have changed, or are not here.")
    inputs: dict[str, Link | None] = {f"{name}/{link.id}": link for name, link in recipe.inputs.items()}
    if base := recipe.parameters.get("base"):
        inputs[f"ingest/{base}"] = None
    for earlier, link in inputs.items():
        found = readable(workspace, earlier)
        if not (link in (None, found.link) if found else _can_remake(workspace, earlier)):
            raise RollcallError(f"What it was made from, {earlier}, is damaged, changed or gone.")
    return recipe, options


def _can_remake(workspace: Workspace, key: str) -> bool:
    with suppress(RollcallError):
        return bool(_recipe(workspace, key))
    return False


def remake(workspace: Workspace, key: str, reporter: Reporter) -> Outcome:
    """Make an artifact again under the same id, unless it is whole. What is current stays so."""
    if (artifact := readable(workspace, key)) and workspace.find(artifact.manifest.recipe):
        if (artifact.path / SPARE).exists() and not workspace.spare_recipe(artifact.stage, artifact.id):
            write_text(artifact.path / SPARE, msgspec.json.encode(artifact.manifest.recipe).decode())
            return Outcome(artifact, reused=False)
        return Outcome(artifact, reused=True)
    try:
        recipe, options = _recipe(workspace, key)
    except RollcallError as error:
        raise RollcallError(
            f"{key} cannot be made again. {error} `rollcall status --verify` says what to do."
        ) from None
    if base := recipe.parameters.get("base"):
        remake(workspace, f"ingest/{base}", reporter)
    lineage: dict[str, Artifact] = {}
    for earlier in sorted(_ancestors(workspace, key), key=lambda other: list(STAGES).index(other.partition("/")[0])):
        lineage[earlier.partition("/")[0]] = remake(workspace, earlier, reporter).artifact
    if any(lineage[stage].link != link for stage, link in recipe.inputs.items()):
        raise RollcallError(
            f"{key} cannot be made again: what it was made from came out differently this time. "
            "`rollcall status --verify` says what to do."
        )
    return build(workspace, recipe.stage, options, lineage.__getitem__, reporter=reporter)


def _ancestors(workspace: Workspace, key: str) -> set[str]:
    return {other for earlier in inputs_of(workspace, key) for other in (earlier, *_ancestors(workspace, earlier))}
