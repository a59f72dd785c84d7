"""Deleting old versions, and what killed runs left behind."""

import re
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from rollcall_cli.errors import RollcallError
from rollcall_cli.store.artifact import DamagedError
from rollcall_cli.store.files import remove
from rollcall_cli.store.sharing import holding, take_alone
from rollcall_cli.store.workspace import ID, Workspace

# Only what rollcall itself names: --workspace may have been aimed at a folder with an `artifacts` of its own.
_OURS = re.compile(rf"{ID.pattern}|\.{ID.pattern}\.(partial|outgoing|deleted)")
_LOCKS = "locks/*." + "[0-9a-f]" * 12
_LITTER = (_LOCKS, "current/.*.partial", ".workspace.json.*.partial")


def collect_garbage(workspace: Workspace, *, dry_run: bool) -> dict[str, int]:
    """Delete all but the current artifacts and their ancestors. Return the bytes of each that went."""
    if not workspace.exists():
        return {}
    with holding():
        alone = not dry_run and _keep_others_out(workspace)
        root = workspace.root.resolve()
        kept: dict[Path, int] = {}
        for pointer in workspace.root.glob("current/[!.]*"):
            # A damaged one is an error: what it was made from could not be told from garbage.
            if artifact := workspace.current(pointer.name):
                _depth(workspace, artifact.path, kept)
        garbage = [
            path
            for path in sorted(set(workspace.root.glob("artifacts/*/*")) - kept.keys())
            # Following a link could delete something outside the workspace.
            if _OURS.fullmatch(path.name)
            and path.is_dir()
            and path.resolve() == root / path.relative_to(workspace.root)
        ]
        removed = {f"{path.parent.name}/{path.name}": _size(path) for path in garbage}
        if not dry_run:
            # The last stages first, and each hidden before it is emptied: a kill leaves whole lineages.
            depths = dict(kept)
            for path in sorted(garbage, key=lambda path: -_depth(workspace, path, depths)):
                _delete(path)
            for pattern in _LITTER if alone else ():
                for path in workspace.root.glob(pattern):
                    path.unlink()
    return removed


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


def _depth(workspace: Workspace, path: Path, known: dict[Path, int]) -> int:
    """Return the length of an artifact's longest line of ancestors, and enter it and them in `known`."""
    if path not in known:
        known[path] = 0
        with suppress(DamagedError):
            inputs = workspace.open(path.parent.name, path.name).manifest.recipe.inputs.items()
            depths = (_depth(workspace, workspace.folder(stage) / link.id, known) for stage, link in inputs)
            known[path] = max(depths, default=-1) + 1
    return known[path]


def _size(folder: Path) -> int:
    return sum(file.lstat().st_size for file in folder.iterdir())


def _delete(path: Path) -> None:
    if ID.fullmatch(path.name) and path.exists():
        hidden = path.with_name(f".{path.name}.deleted")
        remove(hidden)
        with suppress(OSError):  # a full disk may have no room even for a name
            path = path.rename(hidden)
    remove(path)
