"""Refuse a file that is too large by its size on disk, before anything reads or hashes it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rollcall_cli.files import limits


def refuse_oversize(paths: Sequence[Path], max_unpacked_gb: float = limits.DEFAULT_MAX_UNPACKED_GB) -> None:
    most = min(limits.MAX_FILE_BYTES, max_unpacked_gb * 1e9)
    if any(size > most for path in paths for size in _sizes(path)):
        from rollcall_cli.files.archives import Unpacker, list_files

        # A tar file may be larger than any file in it, so its first bytes decide.
        for file in list_files(paths):
            if file.stat().st_size > most:
                next(Unpacker(max_unpacked_gb).unpack(file), None)


def _sizes(path: Path) -> Iterator[int]:
    for file in (
        (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names) if path.is_dir() else [path]
    ):
        with suppress(OSError):  # The file's reader will say what is wrong with it.
            yield Path(file).stat().st_size
