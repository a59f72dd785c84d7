"""Writing the files that a user asks for, and never over a file that was read.

`calls.command` runs every command inside `protecting_inputs`. The command passes each file that it reads through
`input_files`, and each that it writes through `output_file`.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.files import replacing, write_text
from rollcall_cli.workspace.hashes import INGESTED_LIST, WORKSPACE_ENTRIES, files_in
from rollcall_cli.workspace.workspace import Workspace

STDOUT = Path("-")  # As an output, this name stands for the standard output.


@dataclass(frozen=True)
class _Command:
    root: Path  # This is the folder of the command's workspace.
    inputs: set[Path] = field(default_factory=set)


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


class _Ingested(msgspec.Struct):
    """Every file that an ingest has read. The list is kept beside the artifacts, so that it outlasts `gc`."""

    workspace: str  # This is where the workspace was when the list was written.
    files: list[str]


@contextmanager
def protecting_inputs(root: Path) -> Iterator[None]:
    """Have `output_file` protect what is read inside this block, and the sources of the workspace at `root`."""
    token = _command.set(_Command(root))
    try:
        yield
    finally:
        _command.reset(token)


def input_files(*names: str | os.PathLike[str] | None) -> list[Path]:
    """Return the paths that a command is about to read, and refuse one that does not exist. None is left out."""
    paths = [Path(name) for name in names if name is not None]
    for path in paths:
        if not path.exists():
            raise RollcallError(f"{path} does not exist. Check the path.")
    if command := _command.get():
        command.inputs.update(path.absolute() for path in paths)
    return paths


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to. What is written there takes the place of `path` if the block ends well."""
    if path != STDOUT:
        check_output(path)
        with replacing(path) as partial:
            yield partial
        return
    with tempfile.TemporaryDirectory() as folder:
        yield (partial := Path(folder, "output"))
        with partial.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)
        sys.stdout.buffer.flush()


@contextmanager
def updated_file(path: Path) -> Iterator[Path]:
    """As `output_file`, for a file that the command read in order to write it back with all that it held.

    What `ingest` read and the workspace's own files are refused as ever.
    """
    command = _command.get()
    with protecting_inputs(command.root) if command else nullcontext():
        check_output(path)
    with replacing(path) as partial:
        yield partial


def check_output(path: Path) -> None:
    """Refuse to replace a file that was read. Call it before long work too, so that the refusal comes at once."""
    # Resolving first matters for a path such as new/../votes.csv, which names a file although `new` does not exist.
    target, command = Path(os.path.realpath(path)), _command.get()
    if command is None or path == STDOUT or not target.is_file():
        return
    root = command.root.resolve()
    if any(target.is_relative_to(root / entry) for entry in WORKSPACE_ENTRIES):
        reason = "it is one of the workspace's own files"
    elif _is_among(target, _files_of(command.inputs)):
        reason = "this command reads it"
    elif _is_among(target, ingested_files(Workspace(root))):
        reason = "`ingest` read it"
    else:
        return
    raise RollcallError(f"{path} was not written, because {reason}. Give the output another name or folder.")


def record_ingested(workspace: Workspace, paths: Iterable[Path], earlier: set[Path]) -> None:
    """List the files under `paths` as sources, beside the `earlier` ones that `ingested_files` gave."""
    files = sorted(map(str, earlier.union(_files_of(paths))))
    # The text is escaped to ASCII, because a file's name need not be valid UTF-8.
    text = json.dumps({"workspace": str(workspace.root.resolve()), "files": files}, indent=0)
    record = workspace.root / INGESTED_LIST
    if not record.is_file() or record.read_bytes() != text.encode():
        write_text(record, text)


def ingested_files(workspace: Workspace) -> set[Path]:
    """Return every file that an ingest into this workspace has read."""
    try:
        record = msgspec.convert(json.loads((workspace.root / INGESTED_LIST).read_bytes()), _Ingested)
    except (OSError, ValueError, msgspec.ValidationError):
        return migrations.ingested_files(workspace)
    files, root = {Path(name) for name in record.files}, workspace.root.resolve()
    if record.workspace != str(root):
        # The sources may have been moved or copied together with the workspace.
        with suppress(ValueError):  # Windows has no relative path from one drive to another.
            files |= {(root / os.path.relpath(file, record.workspace)).resolve() for file in files}
    return files


def _files_of(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each file, and each file in each folder, with links followed."""
    for path in map(Path.resolve, paths):
        for file in files_in(path) if path.is_dir() else [path]:
            yield file.resolve() if file.is_symlink() else file


def _is_among(target: Path, files: Iterable[Path]) -> bool:
    """Compare the files themselves and not their names, which catches hard links and another letter case."""
    identity = target.stat()
    for file in files:
        with suppress(OSError):  # A source that has since been deleted needs no protection.
            if os.path.samestat(identity, file.stat()):
                return True
    return False
