"""Deleting old versions, and what killed runs left behind."""

import shutil
from contextlib import ExitStack

from filelock import Timeout

from rollcall_cli.errors import RollcallError
from rollcall_cli.store.workspace import Workspace


def collect_garbage(workspace: Workspace, *, dry_run: bool) -> dict[str, int]:
    """Delete all but the current artifacts and their ancestors. Return the bytes of each that went."""
    with ExitStack() as locks:
        for path in sorted(workspace.root.glob("locks/*.*")):
            try:
                locks.enter_context(workspace.lock(*path.name.split(".", 1), wait=False))
            except Timeout:
                raise RollcallError(f"Another command is writing to {workspace.root}. Wait for it to end.") from None
        kept = set()
        pending = [workspace.current(pointer.name) for pointer in workspace.root.glob("current/[!.]*")]
        while pending:
            if (artifact := pending.pop()) and artifact.path not in kept:
                kept.add(artifact.path)
                pending += [workspace.open(name, link.id) for name, link in artifact.manifest.recipe.inputs.items()]
        removed = {}
        for path in sorted(set(workspace.root.glob("artifacts/*/*")) - kept):
            # Following a link could delete something outside the workspace.
            if not path.is_dir() or path.resolve().parents[2] != workspace.root.resolve():
                continue
            removed[f"{path.parent.name}/{path.name}"] = sum(file.lstat().st_size for file in path.iterdir())
            if not dry_run:
                shutil.rmtree(path)
    return removed
