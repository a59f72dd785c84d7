"""The one reader of tables that people make: CSV, Excel, JSON, JSON Lines and Parquet, packed or not."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from rollcall_cli.errors import MissingColumnsError, RollcallError
from rollcall_cli.files.archives import SourceFile, Unpacker
from rollcall_cli.files.delimited import delimited_grid
from rollcall_cli.files.encoding import decode
from rollcall_cli.files.headers import LINE, ROWS_SEARCHED, Grid, HeaderTest, find_header
from rollcall_cli.files.stata_and_r import frames_in, is_stata_or_r

Renames = Callable[[set[str]], dict[str, str]]
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(rb'\s*(\[\s*[{\]]|\{\s*")')


def read_table(
    path: Path, *, required: Sequence[str] = (), renames: Renames = lambda _: {}, encoding: str | None = None
) -> pl.DataFrame:
    """Read a table as trimmed text, with null for an empty cell.

    Columns are named in lower snake case, and `_line` gives each row's place in the file.
    Of a workbook's sheets, the first with the required columns is read. `renames` gives our names for its own.
    """

    def fits(names: set[str]) -> bool:
        return {*names, *renames(names).values()}.issuperset(required)

    found: list[str] | None = None
    for file in Unpacker().unpack(path):
        for _, table in tables_in(file, lambda names: bool(required) and fits(names), encoding):
            if fits(set(table.columns)):
                return table.rename(renames(set(table.columns)))
            found = found or [column for column in table.columns if column != LINE]
    if not found:
        raise RollcallError(f"{path} is empty. It should be a table with a header row.")
    missing = [column for column in required if column not in found]
    raise MissingColumnsError(
        f"{path} has no column {' or '.join(missing)}; it has {', '.join(found[:20])[:300]}. "
        f"Give it a header row with {', '.join(required)}.",
        missing,
    )


def is_binary_table(file: SourceFile) -> bool:
    return file.data.startswith((_PARQUET, *_WORKBOOKS)) or is_stata_or_r(file.data)


def tables_in(
    file: SourceFile, is_header: HeaderTest, encoding: str | None = None
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each table in a file, with its name."""
    return ((grid.name, grid.table()) for grid in grids_in(file, is_header, encoding))


def grids_in(
    file: SourceFile, is_header: HeaderTest, encoding: str | None = None, *, decoded: bool = False
) -> Iterator[Grid]:
    """`decoded` says that text is UTF-8 already."""
    if file.data.startswith(_PARQUET):
        yield _parquet(file)
    elif file.data.startswith(_WORKBOOKS):
        yield from _sheets(file, is_header)
    elif is_stata_or_r(file.data):
        yield from (_frame(frame, name) for name, frame in frames_in(file))
    elif _JSON.match(data := file.data if decoded else decode(file, encoding)[0]):
        yield _records(data, file.name)
    elif grid := delimited_grid(data, file.name, is_header):
        yield grid


def frame_as_table(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """A frame as `read_table` would give it from a file."""
    return _frame(frame, name).table()


def _frame(frame: pl.DataFrame, name: str) -> Grid:
    table = frame.select(_as_text(frame[column]) for column in frame.columns if column != LINE)
    return Grid(name, [table.columns], 0, True, lambda _: _numbered(table))


def _numbered(table: pl.DataFrame) -> pl.DataFrame:
    cells = table.rename({name: str(i) for i, name in enumerate(table.columns)})
    return cells.with_row_index(LINE, 1)


def _parquet(file: SourceFile) -> Grid:
    try:
        return _frame(pl.read_parquet(io.BytesIO(file.data)), file.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise RollcallError(f"{file.name} is not a readable Parquet table ({reason}). Write it again.") from error


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.String)).list.join("; ")
    if isinstance(column.dtype, pl.Struct):
        return column.struct.json_encode()
    text = column.cast(pl.String)
    # pandas stores whole numbers as floats once one is missing, which would change an id.
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def _sheets(file: SourceFile, is_header: HeaderTest) -> Iterator[Grid]:
    import fastexcel

    try:
        workbook = fastexcel.read_excel(file.data)
        sheets = {
            name: workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in workbook.sheet_names
        }
    except fastexcel.FastExcelError as error:
        reason = str(error).partition("\n")[0]
        raise RollcallError(f"{file.name} is not a readable workbook ({reason}). Save it again.") from error
    for sheet, cells in sheets.items():
        if not cells.is_empty():
            name = file.name if len(sheets) == 1 else f"{file.name}, sheet {sheet}"
            top = cells.head(ROWS_SEARCHED).rows()
            recognised, _, index = find_header(top, is_header)
            yield Grid(name, top, index, recognised, partial(_below, _numbered(cells)))


def _below(cells: pl.DataFrame, row: int) -> pl.DataFrame:
    return cells.slice(row + 1)


def _records(data: bytes, name: str) -> Grid:
    """A JSON array of objects, whose rows are numbered from 1, or one object a line."""
    place = ""
    records: dict[int, dict[str, Any]] = {}
    try:
        if array := data if data.lstrip().startswith(b"[") else wrapped_array(data):
            records = dict(enumerate(msgspec.json.decode(array, type=list[dict[str, Any]]), 1))
        else:
            decoder = msgspec.json.Decoder(dict[str, Any])
            for number, line in enumerate(data.splitlines(), 1):
                place = f", line {number}"
                if line.strip():
                    records[number] = decoder.decode(line)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise RollcallError(
            f"{name}{place}: {error}. It should be a JSON array of objects, or one object on each line."
        ) from error
    records = {number: _flat(record) for number, record in records.items()}
    keys = list(dict.fromkeys(key for record in records.values() for key in record if key != LINE))
    columns = [
        pl.Series(str(i), [_cell(r.get(key)) for r in records.values()], pl.String) for i, key in enumerate(keys)
    ]
    return Grid(name, [keys], 0, True, lambda _: pl.DataFrame([pl.Series(LINE, list(records), pl.Int64), *columns]))


def wrapped_array(data: bytes) -> bytes | None:
    """The records of an answer from a web service, such as {"meta": {...}, "data": [{...}]} or {"votes": [{...}]}."""
    try:
        parts = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
    except msgspec.MsgspecError:
        return None
    keys = parts if len(parts) == 1 else ("data", "results", "records", "rows", "items", "value")
    arrays = (bytes(parts[key]) for key in keys if key in parts)
    return next((array for array in arrays if re.match(rb"\[\s*\{", array)), None)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """An object within a record gives a column for each of its keys: poll_id, poll_label."""
    inner = {f"{key}_{k}": v for key, value in record.items() if isinstance(value, dict) for k, v in value.items()}
    return inner | {key: value for key, value in record.items() if not isinstance(value, dict)} if inner else record


def _cell(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str | int) for item in value):
        return "; ".join(map(str, value))
    return msgspec.json.encode(value).decode().removesuffix(".0")
