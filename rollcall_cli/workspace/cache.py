"""Work that is kept only to save time. An entry that is missing or damaged is made again, so all are safe to delete."""

import hashlib
import io
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from rollcall_cli.workspace.hashes import hash_value

ENTRY = re.compile(r"[0-9a-f]{32}")
_DIGEST_BYTES = 32


@dataclass(frozen=True)
class Cache:
    """One kind of entry: the files `<workspace>/cache/<kind>/<hash of the key>`.

    A key is any JSON value, and must hold all that decides the entry, a version of the code included.
    An entry maps names to polars frames, numpy arrays, bytes or JSON values. Reading one runs no code.
    """

    root: Path  # This is the workspace's folder.
    kind: str

    @property
    def folder(self) -> Path:
        return self.root / "cache" / self.kind

    def get(self, key: Any) -> dict[str, Any] | None:
        path = self.folder / hash_value(key)[:32]
        if (content := read_entry(path)) is None:
            return None
        with suppress(OSError):
            os.utime(path)  # This marks the entry as used, so that `trim` keeps it.
        try:
            parts = msgspec.msgpack.decode(content, type=dict[str, tuple[str, memoryview]])
            return {name: _decode(form, data) for name, (form, data) in parts.items()}
        except Exception:  # Other versions of the libraries wrote it, and their errors share no base class.
            return None

    def put(self, key: Any, entry: Mapping[str, Any]) -> None:
        """Keep an entry if that can be done: a full or read-only disk costs time, and stops nothing."""
        path = self.folder / hash_value(key)[:32]
        content = msgspec.msgpack.encode({name: _encode(value) for name, value in entry.items()})
        partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
        with suppress(OSError):
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                # The file is not synced, because whatever a power cut leaves of it fails the check.
                with partial.open("wb") as file:
                    file.writelines((_digest(path, content), content))
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def trim(self, keep: int) -> None:
        """Delete all but the entries that were used last."""
        with suppress(OSError):  # Another run may be trimming the same folder.
            for path in sorted(self.folder.glob("[!.]*"), key=lambda path: -path.stat().st_mtime_ns)[keep:]:
                path.unlink()


def read_entry(path: Path) -> memoryview | None:
    """Return an entry's content, or None unless it matches the hash that it begins with."""
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:_DIGEST_BYTES] == _digest(path, stored[_DIGEST_BYTES:]):
            return stored[_DIGEST_BYTES:]
    return None


def _digest(path: Path, content: bytes | memoryview) -> bytes:
    """The name is hashed too, so that one entry cannot stand in for another."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(content)
    return digest.digest()


def _encode(value: Any) -> tuple[str, bytes | memoryview]:
    library, buffer = type(value).__module__.partition(".")[0], io.BytesIO()
    if library == "polars":
        value.write_ipc(buffer, compression="lz4")
    elif library == "numpy":
        import numpy as np

        np.save(buffer, value, allow_pickle=False)
    else:
        return "plain", msgspec.msgpack.encode(value)
    return library, buffer.getbuffer()


def _decode(form: str, data: memoryview) -> Any:
    if form == "polars":
        import polars as pl

        return pl.read_ipc(io.BytesIO(data))
    if form == "numpy":
        import numpy as np

        return np.load(io.BytesIO(data), allow_pickle=False)
    return msgspec.msgpack.decode(data)
