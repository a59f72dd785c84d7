"""Stata and R data files as ordinary tables. pandas and rdata parse them in Python, and run nothing that they hold."""

import datetime as dt
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import SourceFile

# Before Stata 13, a file starts with its version, its byte order and the number 1.
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00")
_R = re.compile(rb"(?P<several>RD[XA][23]\n)?(X\n\0\0\0[\x02\x03]|A\n[23]\n\d+\n)")
# pscl lets each `rollcall` object state its own codes. Our words for its four meanings follow.
_PSCL_CHOICES = {"yea": "yea", "nay": "nay", "missing": "not voting", "notInLegis": "not seated"}
# The columns that pscl's own `readKH` and sample data use.
_PSCL_MEMBERS = {"icpsrLegis": "member_id", "party": "party", "state": "state"}
_PSCL_VOTES = {"yeatotal": "yeas", "naytotal": "nays", "description": "subject"}
_PSCL_LABEL = r" \(\S+ [A-Z]{2,3}(-\d+)?\)$"  # R's readKH writes a name as "ALDER (D OR-1)".
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)


def is_stata_or_r(data: bytes) -> bool:
    return bool(_STATA.match(data) or _R.match(data))


def frames_in(file: SourceFile) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yield each table in the file with its name. Labelled numbers come as their labels."""
    is_stata = _STATA.match(file.data)
    try:
        with warnings.catch_warnings(action="ignore"):  # rdata warns of every class that it leaves as a plain list.
            objects = {"": _stata(file.data)} if is_stata else _r_objects(file.data)
            frames = {key: _as_frame(value) for key, value in objects.items()}
    except Exception as error:  # These libraries raise errors of any class for a damaged file.
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise RollcallError(
            f"{file.name} is not a readable {'Stata' if is_stata else 'R'} file ({reason}). Save it again, or as CSV."
        ) from error
    tables = {key: frame for key, frame in frames.items() if frame is not None}
    if not tables:
        raise RollcallError(f"{file.name} holds no data frame, matrix or rollcall object. Save one, or leave it out.")
    for key, frame in tables.items():
        yield (file.name if len(tables) == 1 else f"{file.name}, object {key}"), frame


def _stata(data: bytes) -> Any:
    import pandas as pd

    return pd.read_stata(io.BytesIO(data))


def _r_objects(data: bytes) -> dict[str, Any]:
    """An .rda file holds named objects, and an .rds file holds one, which may be a list of tables."""
    from rdata import conversion, parser

    classes = {**conversion.DEFAULT_CLASS_MAP, "Date": _r_dates, "POSIXct": _r_times, "haven_labelled": _r_labels}
    converter = conversion.SimpleConverter(constructor_dict=classes, default_encoding="utf_8")
    if not data.startswith(b"RD"):
        found = converter.convert(parser.parse_data(data, extension=".rds"))
        return found if isinstance(found, dict) and not _is_rollcall(found) else {"": found}
    # The objects are a linked list. A saved session also holds functions, which rdata cannot always convert.
    objects, link = {}, parser.parse_data(data, extension=".rda").object
    while link.tag is not None:
        name, (value, link) = converter.convert(link.tag), link.value
        if value.info.type.name in ("VEC", "INT", "REAL"):
            objects[name] = converter.convert(value)
    return objects


def _r_dates(days: Any, attributes: Mapping[str, Any]) -> np.ndarray:
    return np.array([None if day is None else str((_EPOCH + dt.timedelta(day)).date()) for day in _cells(days)])


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> np.ndarray:
    """R stores a moment in UTC. The day of a vote is the one in the column's own time zone."""
    from zoneinfo import ZoneInfo

    zone = ZoneInfo(str(attributes.get("tzone", [""])[0]) or "UTC")
    moments = (None if s is None else (_EPOCH + dt.timedelta(seconds=s)).astimezone(zone) for s in _cells(seconds))
    return np.array([moment and f"{moment:%Y-%m-%d %H:%M:%S}" for moment in moments])


def _r_labels(codes: Any, attributes: Mapping[str, Any]) -> np.ndarray:
    """A column that the haven package brought from Stata or SPSS."""
    labels = attributes["labels"]
    names = dict(zip(_cells(labels.values), _cells(labels.coords[labels.dims[0]].values), strict=True))
    return np.array([names.get(code, code) for code in _cells(codes)], dtype=object)


def _cells(values: Any) -> list[Any]:
    """Return an array's values with None for the missing ones, however the library marks them."""
    import pandas as pd

    series = pd.Series(values)
    return series.astype(object).where(series.notna(), None).tolist()


def _text(values: Any) -> pl.Series:
    """Both programs store whole numbers as floats, and ".0" would change an id or a code."""
    cells = (int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in _cells(values))
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _is_rollcall(value: Any) -> bool:
    return isinstance(value, dict) and {"votes", "codes"} <= value.keys()


def _as_frame(value: Any) -> pl.DataFrame | None:
    """Return None for an object that is no table, such as a function."""
    import pandas as pd

    if _is_rollcall(value):
        return _ballots(value)
    if hasattr(value, "to_pandas") and value.ndim == 2:  # This is a matrix with names on its rows or columns.
        value = value.to_pandas()
    if not isinstance(value, pd.DataFrame):
        return None
    columns = {str(name): _text(column) for name, column in value.items()}
    row_names = _text(value.index)
    if not row_names.str.contains(r"^\d+$").all():
        columns = {"name": row_names} | columns
    return pl.DataFrame(columns)


def _ballots(rollcall: dict[str, Any]) -> pl.DataFrame:
    """Turn pscl's matrix of members by roll calls, and its two side tables, into a row for each ballot."""
    matrix = rollcall["votes"]
    names, headings = (_text(matrix.coords[side].values) for side in matrix.dims)
    # Voteview's files give the President's positions a row, though he casts no vote.
    members = pl.DataFrame({"name": names.str.replace(_PSCL_LABEL, ""), "_president": names.str.ends_with(" USA)")})
    if (about := _as_frame(rollcall.get("legis.data"))) is not None:
        about = about.rename(lambda name: _PSCL_MEMBERS.get(name, name.lower()))
        members = members.hstack(about.select(name for name in _PSCL_MEMBERS.values() if name in about))
    if "member_id" not in members:
        members = members.with_columns(member_id=names)
    held = pl.DataFrame({"rollcall_id": headings})
    if (about := _as_frame(rollcall.get("vote.data"))) is not None:
        about = about.rename(lambda name: _PSCL_VOTES.get(name, name))
        # pscl's `session` is half of a Congress, within which bills keep their numbers. It is no term.
        held = held.hstack(about.drop("name", "rollcall_id", "session" if "yeas" in about else "", strict=False))

    codes = rollcall["codes"]
    meanings = {code: word for key, word in _PSCL_CHOICES.items() for code in _text(codes.get(key))}
    cells = _text(np.asarray(matrix).ravel(order="F"))
    # pscl counts NA as missing unless it is the code for not being in the legislature.
    choices = cells.replace({code: word for code, word in meanings.items() if code is not None})
    choices = choices.fill_null(meanings.get(None, _PSCL_CHOICES["missing"]))
    ballots = held.join(members, how="cross", maintain_order="left_right").with_columns(choice=choices)
    return ballots.filter(pl.col("choice") != _PSCL_CHOICES["notInLegis"], ~pl.col("_president")).drop("_president")
