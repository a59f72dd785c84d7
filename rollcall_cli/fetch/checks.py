"""Is a download the whole of what was asked for? Servers send error pages with status 200."""

import csv
import os
import zipfile
import zlib
from collections import deque
from pathlib import Path
from typing import Any

import msgspec
from lxml import etree

from rollcall_cli.fetch.plan import Remote
from rollcall_cli.files import limits

_Records = list[dict[str, msgspec.Raw]]
# The start of a file's name leads to its shape, a key of its records, and what it should be.
_JSON: dict[str, tuple[Any, str, str]] = {
    "legislators/legislators": (_Records, "terms", "a list of legislators"),
    "legislators/committees": (_Records, "thomas_id", "a list of committees"),
    "legislators/committee-membership": (dict[str, _Records], "bioguide", "the committees' members"),
}
_PAGE = "the server sent a web page instead of data"


class NotDataError(Exception):
    """The answer is something else altogether, such as an error page."""


class DamagedFileError(Exception):
    """The answer is the right kind of file, but not all of it."""


def check_content(path: Path, remote: Remote) -> None:
    with path.open("rb") as file:
        head = file.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        raise NotDataError("the file is empty")
    if remote.name.endswith(".xml"):
        _check_schedule(path)
    elif head.startswith(b"<"):
        raise NotDataError(_PAGE)
    elif remote.name.endswith(".json"):
        _check_json(path, *next(rule for start, rule in _JSON.items() if remote.name.startswith(start)))
    elif remote.name.endswith(".csv"):
        _check_csv(path, remote.columns)
    elif head.startswith(b"PK"):
        _check_zip(path)
    else:
        raise NotDataError("the answer is not an archive")


def _check_schedule(path: Path) -> None:
    parser = etree.XMLPullParser(["start"], resolve_entities=False, no_network=True)
    try:
        parser.feed(path.read_bytes().lstrip())
        parser.close()
        whole = True
    except etree.XMLSyntaxError:
        whole = False
    if next((element.tag for _, element in parser.read_events()), None) != "floorschedule":
        raise NotDataError(_PAGE)
    if not whole:
        raise DamagedFileError("the schedule is cut off or damaged")


def _check_zip(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            allowed = max(path.stat().st_size * limits.MAX_PACKING_RATIO, limits.PACKING_EXEMPT_BYTES)
            if not archive.infolist():
                raise NotDataError("the archive is empty")
            if sum(entry.file_size for entry in archive.infolist()) > allowed:
                raise DamagedFileError(f"the archive unpacks to more than {limits.MAX_PACKING_RATIO} times its size")
            if archive.testzip():
                raise DamagedFileError("a file in the archive is damaged")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise DamagedFileError("the archive is cut off or damaged") from None


def _check_json(path: Path, shape: Any, key: str, what: str) -> None:
    try:
        found = msgspec.json.decode(path.read_bytes(), type=shape)
    except msgspec.ValidationError:
        found = []
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise DamagedFileError("the JSON is cut off or damaged") from None
    if isinstance(found, dict) and all(code.isupper() and not seats for code, seats in found.items()):
        return  # A new Congress has not filled its committees yet, and the old Congress's are gone.
    records = (record for group in found.values() for record in group) if isinstance(found, dict) else found
    if not any(key in record for record in records):
        raise NotDataError(f"the JSON is not {what}")


def _check_csv(path: Path, columns: tuple[str, ...]) -> None:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.reader(file, strict=True)
        try:
            header = next(rows)
            if missing := [name for name in columns if name not in header]:
                raise NotDataError(f"the table has no column {missing[0]}")
            last = deque(filter(None, rows), maxlen=1)
        except csv.Error:
            raise DamagedFileError("the table is cut off or damaged") from None
    if not last:
        raise NotDataError("the table has no rows")
    with path.open("rb") as raw:
        raw.seek(-1, os.SEEK_END)
        if raw.read() not in b"\r\n" or len(last[0]) != len(header):
            raise DamagedFileError("the table is cut off")
