"""Keeping `gc` and every other command out of each other's way.

A lock on each artifact is not enough: between two stages, or between publishing and moving the pointer, a command
depends on artifacts that nothing current names. So it holds a shared lock on the workspace until it ends.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

# For each workspace in use, the descriptor of its lock file.
_held: ContextVar[dict[Path, int] | None] = ContextVar("held", default=None)


@contextmanager
def holding() -> Iterator[None]:
    """Keep the locks taken inside until the outermost such block ends."""
    if _held.get() is not None:
        yield
        return
    held: dict[Path, int] = {}
    token = _held.set(held)
    try:
        yield
    finally:
        _held.reset(token)
        for descriptor in held.values():
            os.close(descriptor)


def share(root: Path) -> None:
    """Mark a workspace as in use, waiting for a `gc` that has begun. Does nothing outside `holding`."""
    held = _held.get()
    if sys.platform == "win32" or held is None or root.resolve() in held:
        return
    import fcntl

    with suppress(OSError):  # The workspace may not exist yet, or may be read-only.
        path = root / "locks" / "workspace"
        # Another user's file can still be locked; only network file systems need it open for writing.
        mode = os.O_RDONLY if path.exists() and not os.access(path, os.W_OK) else os.O_RDWR | os.O_CREAT
        descriptor = held[root.resolve()] = os.open(path, mode, 0o666)
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def take_alone(root: Path) -> bool:
    """Keep other commands out, and say whether that can be done here. Raises BlockingIOError if one is in."""
    share(root)
    descriptor = (_held.get() or {}).get(root.resolve())
    if sys.platform == "win32" or descriptor is None:
        return False
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    return True
