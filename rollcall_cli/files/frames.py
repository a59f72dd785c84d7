"""Taking a frame or a dict where a command takes a file."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from rollcall_cli.errors import UsageError
from rollcall_cli.workspace.files import replacing
from rollcall_cli.workspace.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl


class Frame(Protocol):
    """A polars or pandas frame."""

    @property
    def columns(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = PathLike | Frame | Mapping[Any, Any] | Sequence[Mapping[str, Any]] | Sequence[str]


def path_of(table: Any) -> Path | None:
    """Return the path that a table was given as, or None if it was given as a frame, a dict or not at all."""
    return Path(table).expanduser() if isinstance(table, str | os.PathLike) else None


def as_file(workspace: Workspace, table: Table | None, name: str, pairs: tuple[str, str] | None = None) -> Path | None:
    """Return a path as it is, and save a frame or a dict as `name`.parquet. See `as_frame` for `pairs`.

    A stage's recipe names its files and `run` reads them again, so the file stays in the workspace, in a folder named
    for its content.
    """
    if table is None or path_of(table):
        return path_of(table)
    content = _as_parquet(as_frame(table, name, pairs), name)
    path = workspace.root.absolute() / "given" / hashlib.sha256(content).hexdigest()[:12] / f"{name}.parquet"
    if not path.is_file() or path.read_bytes() != content:
        with replacing(path) as partial:
            partial.write_bytes(content)
    return path


def as_frame(value: Any, name: str, pairs: tuple[str, str] | None = None) -> pl.DataFrame:
    """Read a frame, a dict of columns or a list of rows.

    `pairs` names the two columns of a dict of single values. A list of single values is the first of them.
    """
    import polars as pl

    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        return value.lazy().collect()
    if hasattr(value, "reset_index"):
        # It goes by way of lists, as polars' own conversion needs pyarrow.
        table = value.reset_index(drop=not any(value.index.names))
        value = table.astype(object).where(table.notna(), None).to_dict("list")
    elif pairs and isinstance(value, Mapping) and all(_is_single(cell) for cell in value.values()):
        value = {pairs[0]: list(value), pairs[1]: list(value.values())}
    elif pairs and isinstance(value, list | tuple) and all(_is_single(cell) for cell in value):
        value = {pairs[0]: list(value)}
    try:
        if isinstance(value, Mapping):
            return pl.DataFrame({str(column): cells for column, cells in value.items()}, strict=False)
        if isinstance(value, Sequence) and all(isinstance(row, Mapping) for row in value):
            return pl.DataFrame(value, strict=False, infer_schema_length=None)
    except (pl.exceptions.PolarsError, TypeError, ValueError) as error:
        raise UsageError(f"Cannot make a table of {name}: {str(error).splitlines()[0]}") from error
    raise UsageError(f"Give {name} a path, a polars or pandas frame, or a dict, not {type(value).__name__}.")


def _is_single(cell: Any) -> bool:
    return isinstance(cell, str) or not hasattr(cell, "__len__")


def _as_parquet(frame: pl.DataFrame, name: str) -> bytes:
    import polars as pl

    if odd := [column for column, kind in frame.schema.items() if kind == pl.Object]:
        raise UsageError(f"The column {odd[0]} of {name} holds Python objects. Give it text, numbers or dates.")
    buffer = io.BytesIO()
    frame.rechunk().write_parquet(buffer)
    return buffer.getvalue()
