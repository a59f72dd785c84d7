"""Changing some cells of a CSV file or an Excel workbook, and keeping everything else that is in it."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import islice
from typing import Any, Protocol

from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.files.archives import SourceFile
from rollcall_cli.files.encoding import decode
from rollcall_cli.files.headers import ROWS_SEARCHED, HeaderTest, find_header
from rollcall_cli.text.formulas import guard_formula

Value = str | float | None

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The parts of a workbook that openpyxl writes back, and those that hold nothing of the user's.
_KEPT_PARTS = re.compile(
    r"\[Content_Types\]\.xml|.*\.rels|.*/|docProps/.*|customXml/.*"
    r"|xl/((workbook|styles|sharedStrings|calcChain|comments\d*)\.xml|metadata|worksheets/[^/]*"
    r"|(theme|tables|comments|persons|printerSettings|externalLinks|pivotTables|pivotCache|drawings)/.*)"
)
_DRAWN = re.compile(rb"<(\w+:)?(twoCell|oneCell|absolute)Anchor")
_LOST_PARTS = {
    "chart": "a chart",
    "media": "a picture",
    "threadedComments": "threaded comments",
    "vba": "macros",
    "slicer": "a slicer",
    "ctrlProps": "a form control",
    "metadata": "a formula that spills over several cells",
}


class Page(Protocol):
    """A CSV file, or one worksheet. Rows and columns count from 0."""

    name: str  # Messages call it by this name.
    rows: list[list[str]]  # The cells are text, as they were when the file was read.

    def is_formula(self, row: int, column: int) -> bool: ...

    def write(self, row: int, column: int, value: Value) -> None:
        """Set a cell. Text stays text, whatever it begins with, and a number is a chance."""

    def saved(self) -> bytes:
        """Return the whole file."""


class CsvPage:
    """It is saved with the encoding, separator and line ends that it came with."""

    def __init__(self, data: bytes, name: str, is_header: HeaderTest) -> None:
        self.name = name
        utf8, guessed = decode(SourceFile(name, data)) if data else (b"", None)
        text = utf8.decode()
        self._mark: bytes | None
        self._mark, self._encoding = _encoding_of(data, text, guessed, name) if data else (None, "utf-8")
        self._line_end = next(iter(re.findall(r"\r\n?|\n", text)), "\n")
        self._separator = max(",\t;|", key=lambda one: find_header(_first_rows(text, one), is_header)[:2])
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self._separator, strict=True)
        try:
            self.rows = list(reader)
        except csv.Error as error:
            raise RollcallError(f"{name}, line {reader.line_num}: {error}. Check the quotes.") from None
        self._cells = [list(row) for row in self.rows]
        self._decimal_mark = "," if self._separator != "," and re.search(r"\b0,\d", text) else "."

    def is_formula(self, row: int, column: int) -> bool:
        return row < len(self.rows) and "".join(self.rows[row][column : column + 1]).startswith("=")

    def write(self, row: int, column: int, value: Value) -> None:
        if isinstance(value, float):
            text = f"{value:.3f}".replace(".", self._decimal_mark)
        else:
            text = guard_formula(value or "")
        width = len(self._cells[-1]) if self._cells else 0
        self._cells.extend([""] * width for _ in range(row + 1 - len(self._cells)))
        self._cells[row].extend([""] * (column + 1 - len(self._cells[row])))
        self._cells[row][column] = text

    def saved(self) -> bytes:
        text = "".join(self._line(row) + self._line_end for row in self._cells)
        # Excel reads the accents of a new file only if it begins with a byte order mark.
        mark = self._mark if self._mark is not None else b"" if text.isascii() else codecs.BOM_UTF8
        # All that was in the file can be encoded, so only a letter of a newcomer's name can be replaced.
        return mark + text.encode(self._encoding, errors="replace")

    def _line(self, row: list[str]) -> str:
        """The writer's own line end has both characters, so that it quotes a cell with either."""
        line = io.StringIO(newline="")
        csv.writer(line, delimiter=self._separator).writerow(row)
        return line.getvalue().removesuffix("\r\n")


def _first_rows(text: str, separator: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), ROWS_SEARCHED))


def _encoding_of(data: bytes, text: str, guessed: str | None, name: str) -> tuple[bytes, str]:
    """Return the byte order mark and the encoding that give these very bytes again."""
    for encoding in [guessed] if guessed else ["utf-8", "utf-16-le", "utf-16-be"]:
        if data.endswith(body := text.encode(encoding)):
            return data[: len(data) - len(body)], encoding
    raise RollcallError(f"{name} could not be written again in its own encoding. Save it as UTF-8.")


class WorkbookPage:
    def __init__(self, worksheet: Any, name: str, rows: list[list[str]]) -> None:
        self._worksheet, self.name, self.rows = worksheet, name, rows
        self._last_row = len(rows)

    def is_formula(self, row: int, column: int) -> bool:
        return bool(self._worksheet.cell(row + 1, column + 1).data_type == "f")

    def write(self, row: int, column: int, value: Value) -> None:
        from openpyxl.cell.cell import MergedCell

        cell = self._worksheet.cell(row + 1, column + 1)
        if isinstance(cell, MergedCell):
            raise RollcallError(f"{self.name}: cell {cell.coordinate} is merged with another. Unmerge them.")
        if row >= len(self.rows) > 1 and not cell.has_style:  # A new row looks like the one above it.
            above = self._worksheet.cell(row, column + 1)
            cell.font, cell.alignment, cell.number_format = copy(above.font), copy(above.alignment), above.number_format
        if isinstance(value, float):
            cell.value = round(value, 3)
            cell.number_format = "0%" if cell.number_format == "General" else cell.number_format
        elif value:
            cell.value = _CONTROL_CHARACTERS.sub("", value)
            cell.data_type = "s"
        else:
            cell.value = None
        self._last_row = max(self._last_row, row + 1)

    def saved(self) -> bytes:
        # A table or a filter that ended at the last row takes in the new ones.
        tables = [table for table in self._worksheet.tables.values() if not table.totalsRowCount]
        for area in [self._worksheet.auto_filter, *tables, *(table.autoFilter for table in tables)]:
            if area is not None and area.ref:
                area.ref = re.sub(rf"(?<=[A-Z$]){len(self.rows)}$", str(self._last_row), area.ref)
        self._worksheet.parent.save(data := io.BytesIO())
        return data.getvalue()


def new_workbook(title: str, widths: Sequence[int], choices: Mapping[int, Sequence[str]]) -> WorkbookPage:
    """Return an empty worksheet whose first row is a header. `choices` has the words to offer in a column."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    worksheet = Workbook().active
    worksheet.title, worksheet.freeze_panes = title, "A2"
    for column, width in enumerate(widths):
        letter = get_column_letter(column + 1)
        worksheet.column_dimensions[letter].width = width
        worksheet.cell(1, column + 1).font = Font(bold=True)
        if column in choices:
            listed = f'"{",".join(choices[column])}"'
            worksheet.add_data_validation(DataValidation("list", listed, sqref=f"{letter}2:{letter}2000"))
    return WorkbookPage(worksheet, title, [])


def workbook_pages(data: bytes, name: str, *, to_save: bool = True) -> list[WorkbookPage]:
    """Open each worksheet. With `to_save`, refuse a workbook that holds something which saving would lose."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(record=True) as caught:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_EDITED_BYTES:
                raise RollcallError(f"{name} is too large to edit. Keep the list in a workbook of its own.")
            warnings.simplefilter("always")
            lost = _part_that_would_be_lost(archive)
            workbook = load_workbook(io.BytesIO(data), rich_text=True)
            values = load_workbook(io.BytesIO(data), data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError, OSError) as error:
        raise RollcallError(f"{name} is not a readable workbook. Save it again as .xlsx, with no password.") from error
    extensions = (re.match("(.* extension) is not supported", str(warning.message)) for warning in caught)
    if to_save and (lost := lost or next((f"Excel's {found[1]}" for found in extensions if found), None)):
        raise RollcallError(
            f"{name} holds {lost}, which would be lost if rollcall saved it. Move that to another workbook, "
            "or give this one to --pin, which only reads it."
        )
    return [
        WorkbookPage(sheet, f"{name}, sheet {sheet.title}", _as_text(values[sheet.title], sheet))
        for sheet in workbook.worksheets
    ]


def _part_that_would_be_lost(archive: zipfile.ZipFile) -> str | None:
    for part in archive.namelist():
        if not _KEPT_PARTS.fullmatch(part):
            return next((thing for word, thing in _LOST_PARTS.items() if word in part), f"the part {part}")
    drawings = (part for part in archive.namelist() if re.fullmatch(r"xl/drawings/[^/]*\.xml", part))
    return "a shape or a text box" if any(_DRAWN.search(archive.read(part)) for part in drawings) else None


def _as_text(values: Any, formulas: Any) -> list[list[str]]:
    """Return each cell's value, down to the last row that has one. A formula never worked out stands as it is."""
    if values.max_row * values.max_column > limits.MAX_EDITED_CELLS:
        raise RollcallError(
            f"The worksheet {values.title} reaches to {values.dimensions.partition(':')[2]}, which is too large to "
            "edit. Delete its empty rows and columns, or move it to another workbook."
        )
    rows = [
        [
            str(value if value is not None else formula if formula is not None else "")
            for value, formula in zip(*pair, strict=True)
        ]
        for pair in zip(values.values, formulas.values, strict=True)
    ]
    while rows and not any(rows[-1]):
        rows.pop()
    return rows
