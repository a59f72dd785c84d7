"""Deleting old versions, idle caches, and what killed runs left behind. The ledger is never looked at."""

import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout

from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace.cache import ENTRY, read_entry
from rollcall_cli.workspace.files import remove
from rollcall_cli.workspace.hashes import INGESTED_LIST
from rollcall_cli.workspace.locks import holding, take_alone
from rollcall_cli.workspace.migrations import OLD_CACHE_ENTRY
from rollcall_cli.workspace.references import depth, needs, readable
from rollcall_cli.workspace.workspace import ID, Workspace

IDLE_DAYS = 30
_STOPPED = "left by a command that was stopped"
# Only names that rollcall makes are matched, as --workspace may name a folder with an `artifacts` of its own.
_LEFT_BEHIND = re.compile(rf"\.{ID.pattern}\.(partial|outgoing|deleted)")
_LOCKS = "locks/*." + "[0-9a-f]" * 12
_LITTER = (_LOCKS, ".workspace.json.*.partial", f".{INGESTED_LIST}.*.partial", "kept/.*.deleted")
_LITTER_IN = ("current", "kept", "cache/*", "given/*")


@dataclass(frozen=True)
class Piece:
    path: Path
    size: int
    why: str | None  # This is None for an artifact that is whole and merely not needed.


def collect_garbage(
    workspace: Workspace,
    *,
    dry_run: bool,
    spared: Collection[str] = (),
    caches: bool = False,
    before: Callable[[list[Piece]], object] | None = None,
) -> dict[str, int]:
    """Delete what `needs` has no claim on, and return the bytes of each artifact that went.

    `caches` takes entries that are still in use too. `before` is shown all that is to go, while it is still there.
    """
    if not workspace.exists():
        return {}
    with holding():
        alone = not dry_run and _keep_others_out(workspace)
        needed = needs(workspace, spared)
        artifacts = {f"{p.path.parent.name}/{p.path.name}": p for p in _artifacts(workspace, needed)}
        others = [*_given(workspace, needed), *_cached(workspace, everything=caches)]
        if before:
            before([*artifacts.values(), *others])
        if not dry_run:
            # The last stages go first, and each is hidden before it is emptied, so a kill leaves whole lineages.
            depths: dict[str, int] = {}
            for key in sorted(artifacts, key=lambda key: -depth(workspace, key, depths)):
                _delete(artifacts[key].path)
            for piece in others:
                remove(piece.path)
            for pattern in (*_LITTER, *(f"{folder}/.*.partial" for folder in _LITTER_IN)) if alone else ():
                for path in _inside(workspace, pattern):
                    remove(path)
    return {key: piece.size for key, piece in artifacts.items()}


def _artifacts(workspace: Workspace, needed: Collection[str]) -> Iterator[Piece]:
    for path in _inside(workspace, "artifacts/*/*"):
        key = f"{path.parent.name}/{path.name}"
        if _LEFT_BEHIND.fullmatch(path.name) and path.is_dir():
            yield Piece(path, size_of(path), _STOPPED)
        elif ID.fullmatch(path.name) and path.is_dir() and key not in needed:
            yield Piece(path, size_of(path), None if readable(workspace, key) else "damaged, and not in use")


def _given(workspace: Workspace, needed: Collection[str]) -> Iterator[Piece]:
    """Frames that were passed from Python have no other copy, so they stay while a recipe names them, or may."""
    artifacts = [readable(workspace, key) for key in needed]
    named = repr([artifact.parameters for artifact in artifacts if artifact])
    for path in _inside(workspace, "given/*") if all(artifacts) else ():
        if ID.fullmatch(path.name) and path.name not in named:
            yield Piece(path, size_of(path), "a table given from Python, which no artifact uses any more")


def _cached(workspace: Workspace, *, everything: bool) -> Iterator[Piece]:
    for path in _inside(workspace, "cache/*/*"):
        if not path.is_file() or not (ENTRY.fullmatch(path.name) or OLD_CACHE_ENTRY.fullmatch(path.name)):
            continue
        if OLD_CACHE_ENTRY.fullmatch(path.name):
            why = "a cache of an earlier release"
        elif everything:
            why = "a cache, which only saves time"
        elif time.time() - path.stat().st_mtime > IDLE_DAYS * 86_400:
            why = f"a cache, not used for {IDLE_DAYS} days"
        elif read_entry(path) is None:
            why = "a damaged cache"
        else:
            continue
        yield Piece(path, size_of(path), why)


def _inside(workspace: Workspace, pattern: str) -> list[Path]:
    """Return the matching paths, except those behind a link, which may lead out of the workspace."""
    root = workspace.root.resolve()
    return [p for p in sorted(workspace.root.glob(pattern)) if p.resolve() == root / p.relative_to(workspace.root)]


def _keep_others_out(workspace: Workspace) -> bool:
    """Return False where the system has no shared locks, so that only a stage now being written can be seen."""
    (workspace.root / "locks").mkdir(exist_ok=True)
    try:
        if take_alone(workspace.root):
            return True
        for path in workspace.root.glob(_LOCKS):
            with workspace.lock(path.stem, path.suffix[1:], wait=False):
                pass
    except (BlockingIOError, Timeout):
        raise RollcallError(f"Another command is using {workspace.root}. Run this again when it has ended.") from None
    return False


def size_of(path: Path) -> int:
    total = 0
    for file in (path, *path.rglob("*")):
        with suppress(FileNotFoundError):  # A dry run does not keep other commands out, so files may vanish.
            total += 0 if file.is_dir() else file.lstat().st_size
    return total


def _delete(path: Path) -> None:
    if ID.fullmatch(path.name) and path.exists():
        hidden = path.with_name(f".{path.name}.deleted")
        remove(hidden)
        with suppress(OSError):  # A full disk may have no room even for a new name.
            path = path.rename(hidden)
    remove(path)
