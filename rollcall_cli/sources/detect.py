"""Tell a file's format from its content, and hand it to the reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.encoding import as_utf8
from rollcall_cli.sources.files import SourceFile
from rollcall_cli.sources.formats import (
    billstatus,
    clerk,
    congress_bills,
    congress_votes,
    howtheyvote,
    legiscan,
    legiscan_json,
    legislators,
    matrix,
    matrix_by_vote,
    openstates,
    plain,
    senate,
    voteview,
    voteview_ord,
)
from rollcall_cli.sources.formats.table import TableSet
from rollcall_cli.sources.headers import LINE, column_name
from rollcall_cli.sources.markup import Element, parse_xml
from rollcall_cli.sources.tables import is_binary_table, tables_in
from rollcall_cli.sources.totals import without_totals

# The plain layout has the fewest columns to go by, so it is tried last.
TABLE_FORMATS = (
    legislators.FORMAT,
    voteview.FORMAT,
    voteview_ord.FORMAT,
    legiscan.FORMAT,
    howtheyvote.FORMAT,
    openstates.FORMAT,
    plain.FORMAT,
)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".xlsx", ".parquet")
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\S)")
_HTML = re.compile(rb"<(!doctype\s+)?html", re.IGNORECASE)
_YAML_ROSTER = re.compile(rb"^ *- +(id|name|bio|terms):", re.MULTILINE)
_MOST_CLAUSES = 4  # a line of prose has commas too
_WIDE_TEXT = (b"\xff\xfe", b"\xfe\xff")


class Unrecognised(Exception):
    """A file in no known format. The message says what it seems to be."""


@dataclass
class Waiting:
    """Tables refer to each other, so they are read only when all have been found."""

    tables: list[tuple[str, str, str, pl.DataFrame]] = field(default_factory=list)  # format, kind, file name
    matrices: list[tuple[str, pl.DataFrame]] = field(default_factory=list)

    def extend(self, other: "Waiting") -> None:
        self.tables += other.tables
        self.matrices += other.matrices

    def read(self, collector: Collector) -> None:
        sets = {known.name: TableSet(collector.options.date_order) for known in TABLE_FORMATS}
        for found, kind, name, table in self.tables:
            sets[found].add(kind, name, table)
        matrix.add_to(sets[plain.NAME], self.matrices)
        matrix_by_vote.add_to(sets[plain.NAME], collector)
        for known in TABLE_FORMATS:
            known.read(sets[known.name], collector)


class Dispatcher:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._votes = congress_votes.VoteReader(collector)
        self._bills = congress_bills.BillReader(collector)
        self._legiscan = legiscan_json.JsonReader()
        self._xml: dict[str, tuple[str, Callable[[Element], None]]] = {
            "billStatus": (billstatus.FORMAT, billstatus.BillStatusReader(collector).read),
            "rollcall-vote": (clerk.FORMAT, lambda root: clerk.read(root, collector)),
            "roll_call_vote": (senate.FORMAT, lambda root: senate.read(root, collector)),
        }
        self._waiting = Waiting()

    def read(self, file: SourceFile) -> None:
        """Read one file, or raise `Unrecognised`. Tables are only put aside."""
        try:
            self._collector.report.files[self._read(file)] += 1
        except RecursionError:
            raise RollcallError(f"{file.name} is nested too deeply to be a real record. Leave it out.") from None
        except (ValueError, msgspec.MsgspecError) as error:
            reason = str(error)[:300].rstrip(".")
            raise RollcallError(f"{file.name}: {reason}. Get the file again, mend it or leave it out.") from error

    def waiting(self) -> Waiting:
        """The tables found, once every file has been read."""
        self._waiting.tables += [(legiscan.NAME, *table) for table in self._legiscan.tables()]
        return self._waiting

    def _read(self, file: SourceFile) -> str:
        if is_binary_table(file):
            return self._read_tables(file)
        start = _START.match(file.data)
        if start is None:
            if file.path.suffix in (*_TABLE_SUFFIXES, ".xml", ".yaml", ".ord"):
                raise ValueError("the file is empty")
            raise Unrecognised("an empty file")
        if start[1] == b"<":
            return self._read_xml(file)
        if start[1] == b"{" and start.end() == 1 and (found := self._read_congress_json(file.data)):
            return found
        if (
            b"\0" in file.data[:1024]
            and not file.data.startswith(_WIDE_TEXT)
            and file.path.suffix not in _TABLE_SUFFIXES
        ):
            raise Unrecognised("not text")
        data = as_utf8(file)
        first = data[:1024].lstrip()[:1]
        if first == b"<":
            return self._read_xml(file)
        if first in (b"{", b"[") and (found := self._read_json(file, data)):
            return found
        if first not in (b"{", b"[") and file.path.suffix in (".json", ".jsonl"):
            raise ValueError("it does not start as JSON does, with { or [")
        if _YAML_ROSTER.search(data[:4096]) and b"bioguide:" in data:
            legislators.read_yaml(data, self._collector)
            return legislators.NAME
        if voteview_ord.looks_like(data):
            table = voteview_ord.as_table(file.name, data)
            self._waiting.tables.append((voteview_ord.NAME, "members", file.name, table))
            return voteview_ord.NAME
        return self._read_tables(SourceFile(file.name, data))

    def _read_xml(self, file: SourceFile) -> str:
        if _HTML.search(file.data, 0, 200):
            raise Unrecognised("a web page, perhaps saved in place of a missing record")
        root = parse_xml(file)
        if root.tag not in self._xml:
            raise Unrecognised("GovTrack's copy of a vote" if root.tag == "roll" else f"XML with the root <{root.tag}>")
        found, read = self._xml[root.tag]
        read(root)
        return found

    def _read_congress_json(self, data: bytes) -> str | None:
        """The commonest files, decoded once and without a look at their keys first."""
        try:
            if b'"bill_type"' in data[:4096] or b'"vote_id"' not in data:
                self._bills.read(data)
                return congress_bills.FORMAT
            self._votes.read(data)
        except (msgspec.MsgspecError, UnicodeDecodeError):
            return None
        return congress_votes.FORMAT

    def _read_json(self, file: SourceFile, data: bytes) -> str | None:
        """Read JSON by its keys; None for what may be a table."""
        if data.lstrip().startswith(b"["):
            if b'"bioguide"' in data[:4096] or (b'"terms"' in data[:4096] and b'"bioguide"' in data):
                legislators.read_json(data, self._collector)
                return legislators.NAME
            return None
        try:
            keys = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        except msgspec.DecodeError as error:
            if "trailing characters" in str(error):  # JSON Lines
                return None
            raise
        if {"vote_id", "votes"} <= keys.keys():
            self._votes.read(data)
            return congress_votes.FORMAT
        if {"bill_id", "bill_type"} <= keys.keys():
            self._bills.read(data)
            return congress_bills.FORMAT
        if "amendment_id" in keys:
            raise Unrecognised("an amendment's record")
        if any(bytes(keys.get(wrapper, b""))[:1] == b"{" for wrapper in legiscan_json.WRAPPERS) and len(keys) <= 2:
            self._legiscan.read(file.name, data)
            return legiscan.NAME
        if _is_known_header({column_name(key) for key in keys}) and data.strip().count(b"\n") == 0:
            return None
        raise Unrecognised(f"JSON with the keys {', '.join(list(keys)[:8])[:200]}")

    def _read_tables(self, file: SourceFile) -> str:
        # Notes and licences sit beside the data, and need not parse as tables.
        may_be_matrix = file.path.suffix in (".csv", ".tsv", ".tab") or self._collector.options.codes
        formats, unknown = [], {}
        for name, table in tables_in(file, _is_known_header, strict=not may_be_matrix):
            if found := self._add_table(name, without_totals(name, table, self._collector.report)):
                formats.append(found)
            else:
                unknown[name] = [column for column in table.columns if column != LINE]
        if formats:
            self._collector.report.skip("sheets in no known layout", *unknown)
            return formats[0]
        columns = next(iter(unknown.values()), [])
        if len(columns) > _MOST_CLAUSES or file.path.suffix in _TABLE_SUFFIXES:
            raise Unrecognised(f"a table with the columns {', '.join(columns[:12])[:200]}")
        raise Unrecognised("text")

    def _add_table(self, name: str, table: pl.DataFrame) -> str | None:
        for known in TABLE_FORMATS:
            kind = known.kind_of(table.columns)
            # A matrix also starts with an id and a name.
            if kind and known is plain.FORMAT and kind in ("members", "rosters") and self._add_matrix(name, table):
                return matrix.FORMAT
            if kind:
                if table.is_empty():
                    self._collector.report.skip("tables with a header and no rows", name)
                self._waiting.tables.append((known.name, kind, name, table.rename(known.renames(table.columns))))
                return known.name
        if matrix_by_vote.is_one(table, self._collector):
            self._waiting.tables.append((plain.NAME, matrix_by_vote.KIND, name, table))
            return matrix.FORMAT
        return matrix.FORMAT if self._add_matrix(name, table) else None

    def _add_matrix(self, name: str, table: pl.DataFrame) -> bool:
        ballots = matrix.as_ballots(name, table, self._collector) if table.width > 2 and table.height else None
        if ballots is not None:
            self._waiting.matrices.append((name, ballots))
        return ballots is not None


def _is_known_header(names: set[str]) -> bool:
    return any(known.kind_of(list(names)) for known in TABLE_FORMATS)
