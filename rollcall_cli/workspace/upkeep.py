"""`status`, `keep`, `gc` and `mend`. Each function returns the summary that its command prints."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace import kept
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.garbage import Piece, collect_garbage, size_of
from rollcall_cli.workspace.inventory import RESULTS, describe, find_keys, is_reserved, spared, taken
from rollcall_cli.workspace.references import needs, pointers, readable
from rollcall_cli.workspace.status import stage_states
from rollcall_cli.workspace.verify import Checked, check_workspace, remake
from rollcall_cli.workspace.workspace import Workspace


def status(workspace: Workspace) -> dict[str, Any]:
    return {"workspace": str(workspace.root), "stages": stage_states(workspace), "kept": _kept_names(workspace)}


def verify(workspace: Workspace, damaged_forecasts: Collection[Path]) -> dict[str, Any]:
    """Check every file, and list each damaged one with the command that mends it."""
    files = list(check_workspace(workspace))
    note = "A saved forecast cannot be made again. Restore it from a backup, or set it aside with the command."
    for path in sorted(workspace.root.glob("ledger/[!.]*.json")):
        if path in damaged_forecasts:
            set_aside = shlex.join(["mv", str(path), f"{path}.damaged"])
            files.append(Checked("ledger", path, "has changed since it was saved", set_aside, note))
        else:
            files.append(Checked("ledger", path))
    faults = [
        vars(file) | {"path": str(file.path), "mend": workspace.named_in(file.mend)}
        for file in files
        if file.fault and file.mend
    ]
    return {"checked": dict(Counter(file.kind for file in files)), "faults": faults}


def keep(
    workspace: Workspace,
    reporter: Reporter,
    artifacts: Sequence[str],
    *,
    name: str | None,
    drop: str | None,
    restore: str | None,
) -> dict[str, Any]:
    if bool(artifacts) + (drop is not None) + (restore is not None) > 1 or (name is not None and not artifacts):
        raise UsageError("Give artifacts to keep, with a --name if you like, or --drop, or --restore.")
    if name and is_reserved(name):
        raise UsageError(f"--name cannot be {name!r}, which would be read as a stage or an id. Choose another.")
    restored: list[str] = []
    if artifacts:
        found = [artifact for wanted in artifacts for artifact in _find(workspace, reporter, wanted)]
        name = f"{found[-1].stage}-{found[-1].id}" if name is None else name
        kept.keep(workspace, name, found)
        _warn_of_damage(workspace, reporter, found)
    elif drop is not None:
        kept.drop(workspace, drop)
    elif restore is not None:
        restored = _restore(workspace, reporter, restore)
    names = _kept_names(workspace)
    options = {key: describe(workspace, key) for keys in names.values() for key in keys}
    return {"name": name, "dropped": drop, "restored": restored, "kept": names, "options": options}


def gc(workspace: Workspace, reporter: Reporter, *, dry_run: bool, displaced: bool, caches: bool) -> dict[str, Any]:
    results = () if displaced else RESULTS
    summary: dict[str, Any] = {"taken": [], "spared": [], "damaged": [], "cache_bytes": 0}

    def account(pieces: list[Piece]) -> None:
        needed, cache = needs(workspace, results), workspace.root / "cache"
        summary["taken"], summary["spared"] = taken(workspace, pieces), list(spared(workspace, needed))
        summary["damaged"] = [key for key in needed if not readable(workspace, key)]
        summary["cache_bytes"] = size_of(cache) - sum(p.size for p in pieces if p.path.is_relative_to(cache))

    if not workspace.exists():
        reporter.warn(f"{workspace.root} is not a workspace. Name one with --workspace.")
    removed = collect_garbage(workspace, dry_run=dry_run, spared=results, caches=caches, before=account)
    for key in summary["damaged"]:
        reporter.warn(f"{key} is damaged and in use, so it stays. `rollcall status --verify` says what to do.")
    freed = sum(row["bytes"] for row in summary["taken"])
    return {"dry_run": dry_run, "removed": list(removed), "bytes": freed} | summary


def mend(workspace: Workspace, reporter: Reporter, wanted: str) -> dict[str, Any]:
    keys = find_keys(workspace, wanted, reporter)
    outcomes = {key: remake(workspace, key, reporter) for key in keys}
    mended = [key for key in keys if not outcomes[key].reused]
    return {"mended": mended, "whole": [key for key in keys if key not in mended]}


def lineages(workspace: Workspace, reporter: Reporter, wanted: str) -> list[dict[str, Artifact]]:
    """Return, for each artifact that a stage, an id or a kept name stands for, it and its ancestors by stage."""
    return [workspace.ancestors(artifact) for artifact in _find(workspace, reporter, wanted)]


def _find(workspace: Workspace, reporter: Reporter, wanted: str) -> list[Artifact]:
    return [workspace.open(*key.split("/")) for key in find_keys(workspace, wanted, reporter)]


def _kept_names(workspace: Workspace) -> dict[str, list[str]]:
    return {name: entry.artifacts for name, entry in kept.kept_names(workspace).items()}


def _restore(workspace: Workspace, reporter: Reporter, wanted: str) -> list[str]:
    """Make artifacts and their inputs current, and return those that were not."""
    chosen = {found.key: found for lineage in lineages(workspace, reporter, wanted) for found in lineage.values()}
    if len({artifact.stage for artifact in chosen.values()}) < len(chosen):
        raise RollcallError(
            f"{wanted} holds several versions of a stage, and only one can be current. "
            "Give --restore one of the ids that `rollcall keep` lists."
        )
    before = pointers(workspace)
    changed = [artifact for artifact in chosen.values() if before.get(artifact.stage) != artifact.id]
    for artifact in changed:
        workspace.make_current(artifact)
        if artifact.stage == "ingest" and (corpus := before.get("ingest")):
            reporter.warn(f"The corpus is now an earlier one. `rollcall keep --restore {corpus}` goes back.")
    _warn_of_damage(workspace, reporter, chosen.values())
    return [artifact.key for artifact in changed]


def _warn_of_damage(workspace: Workspace, reporter: Reporter, artifacts: Iterable[Artifact]) -> None:
    for artifact in artifacts:
        try:
            artifact.verify()
        except DamagedError:
            remedy = workspace.named_in(f"rollcall mend {artifact.key}")
            reporter.warn(f"{artifact.key} is damaged. `{remedy}` makes it again.")
