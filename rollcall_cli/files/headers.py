"""Find the header among a table's first rows, and tidy the table under it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits

LINE = "_line"
ROWS_SEARCHED = 30
HeaderTest = Callable[[set[str]], bool]
Row = Sequence[str | None]
_UNTIDY = r"^$|^[ ']| $|[^ -~]"
_RULER = re.compile(r":?-{2,}:?|:-:")  # This matches the line under the header of a Markdown table.
# Terminal escapes, control characters, and marks that are unseen or turn text around.
_UNPRINTABLE = r"\x1b\[[0-?]*[ -/]*[@-~]|[\p{Cc}\u200b\ufeff\u202a-\u202e\u2066-\u2069&&[^\t\n\r]]"
# The apostrophe that keeps a spreadsheet from running text as a formula. Our own CSV files have it.
_FORMULA_GUARD = r"^'(\s*[=+\-@]|[\t\n])"


@dataclass(frozen=True)
class Grid:
    """A table's cells, before it is settled which row is the header."""

    name: str
    top: Sequence[Row]  # These are the first rows.
    header_at: int  # This is the likeliest of them to be the header.
    recognised: bool  # This says whether that row passed the caller's test.
    # It returns LINE and the cells of the rows under one of `top`, or of all rows for -1.
    below: Callable[[int], pl.DataFrame]

    @property
    def header(self) -> Row:
        return self.top[self.header_at]

    def table(self, *, repeats: bool = False) -> pl.DataFrame:
        """`repeats` allows two columns of one name."""
        if not repeats:
            refuse_repeats(self.header, self.name)
        return tidy(self.below(self.header_at), self.header, self.name)

    def without_header(self) -> "Grid":
        """The same cells under an empty header, for a table whose first row is a record."""
        rows = self.below(-1).slice(self.header_at)
        return Grid(self.name, [[None] * (rows.width - 1)], 0, False, lambda _: rows)


def column_name(cell: str | None) -> str:
    """ "Member ID", "member-id" and "memberId" are all member_id."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", unicodedata.normalize("NFKC", cell or ""))
    return re.sub(r"[\W_]+", "_", text).strip("_").lower()


def printable(cell: str | None) -> str | None:
    """A cell from the header or above it, on one line and as safe to print as those below."""
    return " ".join(pl.Series([cell or ""]).str.replace_all(_UNPRINTABLE, "")[0].split()) or None


def names_in(row: Row) -> set[str]:
    return {column_name(cell) for cell in row if cell and len(cell) < 200} - {""}


def find_header(rows: Sequence[Row], is_header: HeaderTest) -> tuple[bool, int, int]:
    """Whether a row passed the test, the header's width, and its index.

    Failing the test, the header is the first row that is about as full as the rows usually are.
    """
    for index, row in enumerate(rows):
        if (names := names_in(row)) and is_header(names):
            return True, len(names), index
    widths = [sum(1 for cell in row if cell and cell.strip()) for row in rows]
    usual = max(Counter(filter(None, widths)).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    index = next((i for i, width in enumerate(widths) if width and width >= usual - (usual > 3)), 0)
    return False, min(usual, widths[index]) if widths else 0, index


def _written_names(header: Row) -> list[str]:
    """Beside "Vote", "Vote #" is vote_number."""
    uses = Counter(names := [column_name(cell) for cell in header])
    return [
        column_name(cell.replace("#", " number ")) if cell and name and uses[name] > 1 else name
        for cell, name in zip(header, names, strict=True)
    ]


def column_names(header: Row) -> list[str]:
    """A name for each cell. One that comes again is numbered: score, score_2."""
    names: dict[str, None] = {}
    for place, written in enumerate(_written_names(header), 1):
        name = written or f"column_{place}"
        names[next(n for n in chain([name], (f"{name}_{i}" for i in count(2))) if n not in names)] = None
    return list(names)


def refuse_repeats(header: Row, name: str) -> None:
    for repeated, uses in Counter(_written_names(header)).items():
        if repeated and uses > 1:
            raise RollcallError(f"{name} has two columns named {repeated}. Rename or remove one.")


def tidy(body: pl.DataFrame, header: Row, name: str) -> pl.DataFrame:
    """Name the columns of `body`, which has LINE and then one for each cell of `header`."""
    columns, names = body.columns[1:], column_names(header)
    if not columns:
        return body
    cells = (body[old].cast(pl.String).alias(new) for old, new in zip(columns, names, strict=True))
    lines = body[LINE].cast(pl.Int64)
    table = pl.DataFrame([*(_cleaned(column, lines, name) for column in cells), lines])
    no_record = pl.all_horizontal(pl.col(names).is_null())
    if len(names) > 1:
        first = pl.col(names[0]).str
        is_comment = (first.starts_with("#") | first.starts_with("```")) & pl.all_horizontal(
            pl.col(names[1:]).is_null()
        )
        # Files joined end to end repeat their header.
        is_header = pl.all_horizontal(
            pl.col(n).eq_missing((cell or "").strip() or None) for n, cell in zip(names, header, strict=True)
        )
        no_record = no_record | is_comment.fill_null(False) | is_header
    if table.height and all(_RULER.fullmatch(cell) for cell in table.row(0)[:-1] if cell):
        table = table.slice(1)
    unnamed = [n for n, cell in zip(names, header, strict=True) if not column_name(cell)]
    # The first column clears nearly every table.
    starts = table[names[0]].unique()
    if (starts.str.contains("^[#`]").fill_null(True) | starts.eq_missing((header[0] or "").strip())).any():
        table = table.filter(~no_record)
    return table.drop(n for n in unnamed if table[n].null_count() == table.height)


def _cleaned(cells: pl.Series, lines: pl.Series, name: str) -> pl.Series:
    """Trimmed and safe to print, with null for nothing. Only the distinct values are looked at."""
    distinct = cells.unique().drop_nulls()
    for text in distinct.filter(distinct.str.len_chars() > limits.MAX_FIELD_CHARACTERS):
        raise RollcallError(
            f"{name}, line {lines.filter(cells == text)[0]}: {cells.name} is longer than "
            f"{limits.MAX_FIELD_CHARACTERS:,} characters. Shorten it, or look for a quote that is never closed."
        )
    if not distinct.str.contains(_UNTIDY).any():
        return cells
    # macOS writes accents as separate characters, and text copied from the web has no-break spaces.
    clean = distinct.str.normalize("NFC").str.replace_all("[\xa0\x0b\x0c\x85]", " ").str.replace_all(_UNPRINTABLE, "")
    clean = (
        clean.str.replace_all(r"\r\n?", "\n").str.replace(_FORMULA_GUARD, "${1}").str.strip_chars().replace("", None)
    )
    changed = clean.ne_missing(distinct)
    return cells.replace(distinct.filter(changed), clean.filter(changed)) if changed.any() else cells
