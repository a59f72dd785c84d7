"""Content hashes of values, files and folders."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

INGESTED_LIST = "ingested-files.json"
# All that rollcall itself keeps in a workspace's folder. The user may keep other files there.
WORKSPACE_ENTRIES = (
    "workspace.json",
    INGESTED_LIST,
    "artifacts",
    "current",
    "kept",
    "ledger",
    "whip-board",
    "given",
    "locks",
    "cache",
)


def hash_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_path(path: Path) -> str:
    """Hash a file, or the names and contents of everything in a folder."""
    if not path.is_dir():
        return hash_file(path)
    return hash_value({file.relative_to(path).as_posix(): hash_file(file) for file in files_in(path)})


def files_in(folder: Path) -> list[Path]:
    """List the files under a folder, but not those of a workspace in it, which are results and not sources."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    roots = [file.parent for file in files if file.name == "workspace.json" and _is_our_marker(file)]
    own = {root / name for root in roots for name in WORKSPACE_ENTRIES}
    return [file for file in files if own.isdisjoint((file, *file.parents))] if own else files


def _is_our_marker(file: Path) -> bool:
    """Editors and build tools write a workspace.json too."""
    return re.fullmatch(rb'\s*\{\s*"format_version":\s*\d+\s*\}\s*', file.read_bytes()) is not None
