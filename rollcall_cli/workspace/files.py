"""Writing files so that a crash leaves either the old content or the new."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Have a failed write name `path`: the system names no file, or one that the user never asked for."""
    try:
        yield
    except Exception as error:
        # Polars gives the system's error only as text, and under more than one type.
        quoted = re.search(r"\(os error (\d+)\)", str(error))
        number = int(quoted[1]) if quoted else error.errno if isinstance(error, OSError) else None
        if number is None:
            raise
        raise OSError(number, os.strerror(number), str(path)) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path beside `path`; what is written there takes its place if the block ends well."""
    with writing_to(path):
        if path.exists() and not path.is_file():
            yield path  # A pipe or a device must be written to, never replaced.
            return
        path = path.resolve()
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.partial")
        try:
            yield partial
            sync(partial)
            if path.exists():
                shutil.copymode(path, partial)
            partial.replace(path)
            sync(path.parent)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
