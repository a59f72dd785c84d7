"""What is remembered of a download. It lives in a hidden folder, which `ingest` passes over."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rollcall_cli.workspace.files import sync, write_text
from rollcall_cli.workspace.hashes import hash_file

HIDDEN = ".fetch"


class Version(msgspec.Struct, frozen=True):
    """How a server names one state of a file."""

    url: str
    etag: str | None = None  # For LegiScan, this is its hash of the dataset.
    modified: str | None = None
    sha256: str | None = None  # It is set once the file is whole.

    @property
    def range_validator(self) -> str | None:
        """A weak ETag does not promise the same bytes, so it cannot join two halves of a file."""
        if self.etag:
            return None if self.etag.startswith("W/") else self.etag
        return self.modified


@dataclass(frozen=True)
class Slot:
    """One file's place in the folder: the finished copy, and the part that is on its way."""

    folder: Path
    name: str
    url: str

    @property
    def target(self) -> Path:
        return self.folder / self.name

    @property
    def partial(self) -> Path:
        return self._hidden("part")

    def kept(self) -> Version | None:
        """Return the finished copy's version, unless it has been lost or changed since."""
        version = self._read("json")
        return version if version and self.target.is_file() and hash_file(self.target) == version.sha256 else None

    def begun(self) -> Version | None:
        """Return the partial file's version, if the rest can be asked for."""
        version = self._read("part.json")
        started = self.partial.is_file() and self.partial.stat().st_size > 0
        return version if started and version and version.range_validator else None

    def begin(self, version: Version) -> None:
        # Old bytes go first, so that a crash cannot leave them under the new version's name.
        self.discard()
        self._write("part.json", version)

    def discard(self) -> None:
        self.partial.unlink(missing_ok=True)
        self._hidden("part.json").unlink(missing_ok=True)

    def finish(self, version: Version) -> None:
        sync(self.partial)
        self.target.parent.mkdir(parents=True, exist_ok=True)
        self.partial.replace(self.target)
        self._write("json", version)
        self.discard()

    def _hidden(self, ending: str) -> Path:
        return self.folder / HIDDEN / f"{self.name}.{ending}"

    def _read(self, ending: str) -> Version | None:
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            version = msgspec.json.decode(self._hidden(ending).read_bytes(), type=Version)
            return version if version.url == self.url else None
        return None

    def _write(self, ending: str, version: Version) -> None:
        write_text(self._hidden(ending), msgspec.json.encode(version).decode())
