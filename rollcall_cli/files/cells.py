"""Dates and numbers from a table's text. What could mean two things is refused, never guessed."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.headers import LINE

T = TypeVar("T")
FILE = "_file"  # Where tables are joined, this column names each row's file.

# How R, pandas and databases write a missing value.
MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "#N/A")
SPREADSHEET_ERRORS = ("#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!")
_NO_DATE = "0000-00-00"  # MySQL writes a missing date like this, and so LegiScan does too.
_TIME = re.compile(r"(?:T|[ ,]+(?:at )?)\d{1,2}:\d\d(?!:\d\d \w* ?\d{4}$).*")
_WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DATE_IN_TEXT = re.compile(
    r"(?<![\d.])(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d? [^\W\d]{3,9}\.? \d{4}|[^\W\d]{3,9}\.? \d\d?, \d{4})(?!\d)"
)
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_WHOLE = re.compile(r"-?\d{1,15}\.0+|-?\d(\.\d{1,15})?[eE]\+(0\d|1[0-4])")
_YEARS_AHEAD = 10  # A date without its century may lie at most this many years ahead.
_GROUPED = {".": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+"), ",": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")}


def refuse(table: pl.DataFrame, column: str, value: str | None, path: Path | str, problem: str) -> NoReturn:
    """Raise an error that names the first line where the column has this value."""
    row = table.filter(table[column].eq_missing(value)).row(0, named=True)
    shown = "is empty" if value is None else f"is {value[:60]!r}"
    raise RollcallError(f"{row.get(FILE, path)}, line {row[LINE]}: {column} {shown}. {problem}")


def require_values(table: pl.DataFrame, columns: list[str], path: Path | str) -> None:
    for column in columns:
        if table[column].null_count():
            refuse(table, column, None, path, "Fill it in or remove the row, and check that the file is whole.")


def as_whole(text: str) -> str:
    """12 for the 12.0 or 1.2E+01 that a program made of it. Other text stays as it is."""
    return str(int(float(text))) if _WHOLE.fullmatch(text) and float(text).is_integer() else text


def convert(
    table: pl.DataFrame, column: str, path: Path | str, parse: Callable[[str], T], kind: type[pl.DataType]
) -> pl.Series:
    """Parse each distinct value once. `parse` raises ValueError with the remedy."""
    values = table[column].drop_nulls().unique(maintain_order=True)
    parsed = []
    for value in values:
        try:
            parsed.append(parse(unicodedata.normalize("NFKC", value)))
        except ValueError as error:
            refuse(table, column, value, path, str(error))
    if not parsed:
        return table[column].cast(kind)
    return table[column].replace_strict(values, pl.Series(parsed, dtype=kind), default=None, return_dtype=kind)


def parse_dates(
    table: pl.DataFrame, column: str, path: Path | str, order: str | None = None, *, option: str = ""
) -> pl.Series:
    """The dates as written, without any time. They are of records, so 1/15/48 is not in the future.

    `order` (dmy or mdy) settles a column of dates like 01/02/2024; `option` is the flag that sets it, if any.
    """
    year_last = [m for text in table[column].drop_nulls().unique() if (m := _YEAR_LAST.fullmatch(_day_part(text)))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in year_last)
    month_first = any(int(match[3]) > 12 for match in year_last)
    if order is None and day_first != month_first:
        order = "dmy" if day_first else "mdy"
    return convert(table, column, path, lambda text: _date(text, order, option, 0), pl.Date)


def date_of(text: str | None) -> dt.date:
    """One date that must be there. Raises ValueError."""
    try:
        day = _date(text or "", None, "", _YEARS_AHEAD)
    except ValueError:
        day = None
    if day is None:
        raise ValueError(f"the date {text!r} cannot be read")
    return day


def is_date(text: str | None) -> bool:
    """Whether it is a date in either order of day and month."""
    for order in ("dmy", "mdy"):
        with suppress(ValueError):
            return _date(text or "", order, "", 0) is not None
    return False


def dates_in(texts: Iterable[str | None]) -> list[str]:
    """The distinct dates within some texts, as they are written."""
    found = (match[0] for text in texts for match in _DATE_IN_TEXT.finditer(text or ""))
    return list(dict.fromkeys(filter(is_date, found)))


def _day_part(text: str) -> str:
    return _WEEKDAY.sub("", _TIME.sub("", " ".join(text.split())))


def _date(text: str, order: str | None, option: str, years_ahead: int) -> dt.date | None:
    if text in MISSING or text.startswith(_NO_DATE):
        return None
    text = _day_part(text)
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in match.groups() if part)
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if order is None and day != month:
            flag = f", or give {option} dmy or mdy" if option else ""
            raise ValueError(f"The day and month could be either way round. Write dates as 2024-01-31{flag}.")
        if order == "mdy":
            day, month = month, day
    elif _SERIAL.fullmatch(text):
        raise ValueError("That may be a spreadsheet's count of days. Format the cells as dates, such as 2024-01-31.")
    else:
        year, month, day = _in_words(text)
    if not re.search(r"\d{4}", text):
        today = dt.date.today()
        year = 2000 + year % 100
        year -= 100 * ((year - years_ahead, month, day) > (today.year, today.month, today.day))
    try:
        return dt.date(year, month, day)
    except ValueError:
        raise ValueError("That is not a date. Write dates as 2024-01-31.") from None


def _in_words(text: str) -> tuple[int, int, int]:
    """Year, month and day of "March 14th, 2024"; zeros unless it names the month and gives the rest."""
    from dateutil.parser import parse

    if len(text) < 40 and re.search(r"[A-Za-z]{3}", text):
        with suppress(ValueError, OverflowError):
            # What the text leaves out comes from the default, and so differs between the two.
            one, other = (parse(text, default=dt.datetime(2000 + n, n, n), ignoretz=True) for n in (1, 3))
            if one == other:
                return one.year, one.month, one.day
    return 0, 0, 0


def parse_numbers(table: pl.DataFrame, column: str, path: Path | str) -> pl.Series:
    """Finite floats. The decimal mark is a point, unless the column shows that it is a comma."""
    plain = table[column].cast(pl.Float64, strict=False)
    if plain.null_count() == table[column].null_count() and plain.is_finite().all():
        return plain
    marks = {_decimal_mark(text) for text in table[column].drop_nulls().unique()} - {None}
    return convert(table, column, path, lambda text: _number(text, marks), pl.Float64)


def _decimal_mark(text: str) -> str | None:
    """The decimal mark that this one value proves, if any. 1,234 proves neither."""
    marks = re.findall(r"[.,]", text)
    if not marks:
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return "." if marks[0] == "," else ","
    return None if _GROUPED[marks[-1]].fullmatch(text) else str(marks[-1])


def _number(text: str, marks: set[str | None]) -> float | None:
    if text in MISSING:
        return None
    text = text.replace("\u2212", "-")
    if "," in text and len(marks) != 1:
        raise ValueError("Its comma could mark decimals or thousands. Write numbers as 1234.5.")
    decimal, thousands = (",", ".") if marks == {","} else (".", ",")
    whole, point, rest = text.partition(decimal)
    whole = whole.replace(" ", thousands)
    if _GROUPED[thousands].fullmatch(whole):
        whole = whole.replace(thousands, "")
    match = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?) ?(%?)", whole + (point and ".") + rest)
    if match is None:
        raise ValueError("That is not a number. Write numbers as 1234.5.")
    return float(match[1]) / (100 if match[2] else 1)
