"""CSV and its kin, with any usual separator and with title rows above the header."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.files.headers import LINE, ROWS_SEARCHED, Grid, HeaderTest, find_header

_SEPARATORS = ",\t;|"
_HEAD_BYTES = 1 << 20
# Smaller files go through the csv module, which forgives more of what people type.
_LARGE_BYTES = 1 << 20
# After this many rows, none of them short, a short last row with no line break is a cut and not a habit.
_REGULAR_ROWS = 10

csv.field_size_limit(limits.MAX_FIELD_CHARACTERS)


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    header_end: int  # This is the header's last line, or 0 if there is no header.


def delimited_grid(data: bytes, name: str, is_header: HeaderTest) -> Grid | None:
    """The cells under the separator that makes the most sense of the first rows; None for an empty file."""
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    tried = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [(row, reader.line_num) for row in islice(reader, ROWS_SEARCHED)]
        tried.append((*find_header([row for row, _ in rows], is_header), separator, rows))
    recognised, width, index, separator, rows = max(tried, key=lambda found: found[:2])

    def below(at: int) -> pl.DataFrame:
        layout = (
            Layout(separator, len(rows[at][0]), rows[at][1]) if at >= 0 else Layout(separator, len(rows[index][0]), 0)
        )
        body = _read(data, layout, name)
        if body.height > _REGULAR_ROWS and body.width > 2 and data[-1:] not in b'\r\n"' and _ends_mid_word(body[:, -1]):
            raise _cut_off(name, body[LINE][-1])
        return body

    return Grid(name, [row for row, _ in rows], index, recognised, below) if width else None


def _read(data: bytes, layout: Layout, name: str) -> pl.DataFrame:
    if len(data) > _LARGE_BYTES and layout.header_end and (body := _read_large(data, layout)) is not None:
        return body
    schema = {LINE: pl.Int64} | {str(i): pl.String for i in range(layout.width)}
    rows = _rows(data, layout, name)
    batches = [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, 100_000)):
        batches.append(pl.DataFrame(list(zip(*batch, strict=True)), schema, orient="col"))
    return pl.concat(batches)


def _rows(data: bytes, layout: Layout, name: str) -> Iterator[list[object]]:
    """Each row under the header, led by the line it starts on."""
    width = layout.width
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    # Spaces after a closing quote are common, so the reader is lenient and the end is checked by hand.
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True)
    start, rows = 1, 0
    # This keeps the first two short rows, with their first and last lines.
    short_lines: list[tuple[int, int, list[str]]] = []
    try:
        for row in reader:
            if lines.exhausted:
                raise csv.Error("a quote is never closed")
            if start > layout.header_end:
                if len(row) > width and any(cell.strip() for cell in row[width:]) and row[0][:1] != "#":
                    raise csv.Error(f"{len(row)} cells under a header of {width}")
                rows += 1
                if row and len(row) < width and not short_lines[1:]:
                    short_lines.append((start, reader.line_num, row))
                yield [start, *row[:width], *[None] * (width - len(row))]
            start = reader.line_num + 1
    except csv.Error as error:
        raise RollcallError(
            f"{name}, line {start}: {error}. Check the quotes, and quote any cell that holds {layout.separator!r}."
        ) from error
    if rows > _REGULAR_ROWS and len(short_lines) == 1 and not data.endswith((b"\n", b"\r")):
        [(first, last, row)] = short_lines
        is_footnote = len(row) == 1 and not row[0].isalnum()
        if last == reader.line_num and not is_footnote:
            raise _cut_off(name, first)


def _ends_mid_word(cells: pl.Series) -> bool:
    """Whether the last cell is like no other, but is how a common one begins, as Lab is for Labour."""
    last = cells[-1] or ""
    if not last[-1:].isalpha() or (cells == last).sum() > 1:
        return False
    rests = cells.filter(cells.str.starts_with(last)).str.strip_prefix(last)
    return rests.filter(rests.str.contains(r"^\p{L}")).is_duplicated().any()


def _cut_off(name: str, line: int) -> RollcallError:
    return RollcallError(
        f"{name}, line {line}: the file ends in the middle of a row. Get it again, or add a line break if it is whole."
    )


class _Lines:
    """Lines that know when they have run out, which inside a row means an open quote."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text = text
        self.exhausted = False

    def __iter__(self) -> Iterator[str]:
        yield from self._text
        self.exhausted = True


def _may_be_cut(data: bytes, layout: Layout) -> bool:
    last = data[data.rfind(b"\n") + 1 :][:_HEAD_BYTES].decode(errors="ignore").splitlines()[-1:]
    return any(len(row) < layout.width for row in csv.reader(last, delimiter=layout.separator))


def _read_large(data: bytes, layout: Layout) -> pl.DataFrame | None:
    """The rows of a regular file, quickly; None where the csv module must look closer."""
    quoted = b'"' in data
    if quoted and (data.count(b'"') % 2 or f'{layout.separator} "'.encode() in data[: 1 << 12]):
        return None
    try:
        body = pl.read_csv(
            data,
            has_header=False,
            separator=layout.separator,
            skip_lines=layout.header_end - 1,
            infer_schema=False,
        )
    except pl.exceptions.PolarsError:
        return None
    if body.width != layout.width or _may_be_cut(data, layout):
        return None
    line = pl.int_range(pl.len(), dtype=pl.Int64) + layout.header_end
    if quoted and data.count(b"\n") >= body.height + layout.header_end - (not data.endswith(b"\n")):
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cast(pl.Int64)
        line = line + breaks.cum_sum() - breaks
    return body.select(line.alias(LINE), pl.all()).slice(1)
