"""Turn paths into a stream of files. Archives are opened in memory: no path inside one reaches the disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import IO, Any

from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.files.limits import DEFAULT_MAX_UNPACKED_GB
from rollcall_cli.workspace.hashes import files_in

_CHUNK = 1 << 22
_BUFFER = 1 << 18
_CLUTTER = re.compile(r"(?:^|/)(?:\.+[^./]|__MACOSX|~\$)")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_ZIP, _ZIP_END = b"PK\x03\x04", b"PK\x05\x06"
_PACKED = (*_DECOMPRESSORS, _ZIP)
_TAR_ENDINGS = (".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_ENDINGS = (".tar", ".tgz", ".gz", ".xz", ".bz2", ".zip")
_DAMAGE = (
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    lzma.LZMAError,
    zlib.error,
    tarfile.TarError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True, slots=True)
class SourceFile:
    name: str  # Messages show this name, which is the path continued inside any archive.
    data: bytes

    @property
    def path(self) -> PurePosixPath:
        """The name in lower case, without the ending of a compressor."""
        path = PurePosixPath(self.name.lower().replace("\\", "/"))
        return path.with_suffix("") if path.suffix in (".gz", ".xz", ".bz2") else path


def list_files(paths: Sequence[Path]) -> list[Path]:
    """Every file at or under the paths, once, in an order that does not depend on the file system."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise RollcallError(f"{path} does not exist. Check the path.")
        inside = files_in(path) if path.is_dir() else [path]
        for file in inside:
            if file == path or not _is_clutter(file.relative_to(path).as_posix()):
                found.setdefault(file.resolve(), file)
    return list(found.values())


def _is_clutter(name: str) -> bool:
    """Hidden files, and what macOS and Excel leave beside real ones."""
    return bool(_CLUTTER.search(name))


class Unpacker:
    """Yields the files inside files, and refuses to unpack more than the limits allow."""

    def __init__(self, max_unpacked_gb: float = DEFAULT_MAX_UNPACKED_GB) -> None:
        self._max_gb = max_unpacked_gb
        self.unpacked_bytes = 0
        self._left_in_file = 0

    def unpack(self, path: Path) -> Iterator[SourceFile]:
        try:
            with path.open("rb") as file:
                stream = file if file.seekable() else io.BytesIO(file.read(limits.MAX_FILE_BYTES + 1))
                size = stream.seek(0, io.SEEK_END)
                stream.seek(0)
                self._left_in_file = max(size * limits.MAX_PACKING_RATIO, limits.PACKING_EXEMPT_BYTES)
                yield from self._open(str(path), stream, 0)
        except (PermissionError, FileNotFoundError, IsADirectoryError) as error:
            raise RollcallError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        except _DAMAGE as error:
            raise RollcallError(f"{path} is cut off or damaged ({error}). Get the file again.") from error

    def _open(self, name: str, stream: IO[bytes], depth: int, decompressed: bool = False) -> Iterator[SourceFile]:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise RollcallError(
                f"{name}: archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep. Unpack them first."
            )
        head = stream.read(tarfile.BLOCKSIZE)
        stream.seek(0)
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                with io.BufferedReader(decompress(stream), _BUFFER) as inner:
                    yield from self._open(name, inner, depth + 1, decompressed=True)
                return
        if not decompressed and not _is_tar(head):
            size = stream.seek(0, io.SEEK_END)
            stream.seek(0)
            self._check(name, size)
        if head.startswith(_ZIP):
            yield from self._open_zip(name, self._read(name, stream), depth)
        elif _is_tar(head) or (name.lower().endswith(_TAR_ENDINGS) and not head.lstrip().startswith(b"<")):
            yield from self._open_tar(name, stream, depth)
        elif b"\0" in head and name.lower().endswith(_ENDINGS) and not (decompressed or head.startswith(_ZIP_END)):
            raise OSError("it does not start as an archive does")
        else:
            yield SourceFile(name, self._read(name, stream))

    def _open_tar(self, name: str, stream: IO[bytes], depth: int) -> Iterator[SourceFile]:
        def read(size: int) -> bytes:
            self._check(name, size)  # This comes before reading, since a header may claim any length for its long name.
            return stream.read(size)

        guarded: Any = SimpleNamespace(read=read, seek=stream.seek, tell=stream.tell)
        with tarfile.TarFile(fileobj=guarded, errors="replace") as archive:
            for entry in archive:
                inner = f"{name}/{entry.name}"
                self._spend(inner, entry.size + tarfile.BLOCKSIZE, entry.size)
                if entry.issparse():
                    raise RollcallError(f"{inner} is stored with holes, as no record is. Unpack it first.")
                if entry.isreg() and not _is_clutter(entry.name):
                    # The stream stands at the file's first byte. `extractfile` would add a third to the time.
                    if len(data := stream.read(entry.size)) < entry.size:
                        raise EOFError(f"{entry.name} ends early")
                    stream.read(-entry.size % tarfile.BLOCKSIZE)  # Seeking past the padding would take longer.
                    yield from self._member(inner, data, depth)
        # `tarfile` takes a damaged or missing header for the archive's end, which is made of zeros.
        # Reading on also makes a compressor check its checksum.
        stream.seek(archive.offset)
        rest = self._read(name, stream)
        if len(rest) < tarfile.BLOCKSIZE or rest.strip(b"\0"):
            raise tarfile.ReadError(f"the header at byte {archive.offset:,} cannot be read")

    def _open_zip(self, name: str, data: bytes, depth: int) -> Iterator[SourceFile]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
            # `zipfile` never compares the entries that it found with the count at the archive's end.
            count = data[data.rfind(_ZIP_END) + 10 :][:2]
            if int.from_bytes(count, "little") not in (len(entries) & 0xFFFF, 0xFFFF):
                raise zipfile.BadZipFile("its list of files is incomplete")
            if any(entry.filename in ("xl/workbook.xml", "content.xml") for entry in entries):
                for entry in entries:
                    self._spend(name, entry.file_size, entry.file_size)
                yield SourceFile(name, data)
                return
            for entry in entries:
                inner = f"{name}/{entry.filename}"
                self._spend(inner, entry.file_size, entry.file_size)
                try:
                    # Clutter is read too, in case damage to a name only made it look like clutter.
                    member = archive.read(entry)
                except RuntimeError as error:
                    raise RollcallError(f"Cannot unpack {inner}: {error}. Unpack it first.") from error
                if not entry.is_dir() and not _is_clutter(entry.filename):
                    yield from self._member(inner, member, depth)

    def _member(self, name: str, data: bytes, depth: int) -> Iterator[SourceFile]:
        if data.startswith(_PACKED) or _is_tar(data) or name.lower().endswith(_ENDINGS):
            yield from self._open(name, io.BytesIO(data), depth + 1)
        else:
            yield SourceFile(name, data)

    def _read(self, name: str, stream: IO[bytes]) -> bytes:
        buffer = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            self._spend(name, len(chunk), buffer.tell() + len(chunk))
            buffer.write(chunk)
        return buffer.getvalue()

    def _spend(self, name: str, size: int, file_size: int) -> None:
        self._check(name, size, file_size)
        self.unpacked_bytes += size
        self._left_in_file -= size

    def _check(self, name: str, size: int, file_size: int = 0) -> None:
        """Refuse to take `size` more bytes of a file, which would make `file_size` in all."""
        if max(size, file_size) > limits.MAX_FILE_BYTES:
            raise RollcallError(
                f"{name} is larger than {limits.MAX_FILE_BYTES >> 30} GB unpacked. Split it into several files."
            )
        if size > self._left_in_file:
            raise RollcallError(
                f"{name} unpacks to more than {limits.MAX_PACKING_RATIO} times its size, which real records "
                "never do. If you trust it, unpack it first."
            )
        check_total(self.unpacked_bytes + size, self._max_gb, name)


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def check_total(unpacked_bytes: int, max_gb: float, name: str) -> None:
    if unpacked_bytes > max_gb * 1e9:
        raise RollcallError(f"The input passes {max_gb:g} GB unpacked at {name}. Raise --max-unpacked-gb to read it.")
