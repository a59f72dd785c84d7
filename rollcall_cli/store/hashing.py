"""Content hashes of values, files and folders."""

import hashlib
import json
from pathlib import Path
from typing import Any


def hash_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_path(path: Path) -> str:
    """Hash a file, or the names and contents of everything in a folder."""
    if not path.is_dir():
        return hash_file(path)
    files = sorted(file for file in path.rglob("*") if file.is_file())
    return hash_value({file.relative_to(path).as_posix(): hash_file(file) for file in files})
