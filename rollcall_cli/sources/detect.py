"""Tell a file's format from its content, and hand it to the reader."""

import re
from collections.abc import Callable

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import SourceFile
from rollcall_cli.files.encoding import decode
from rollcall_cli.files.headers import column_name
from rollcall_cli.files.markup import Element, parse_xml
from rollcall_cli.files.tables import is_binary_table, wrapped_array
from rollcall_cli.plugins import FORMATS, plugins
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect_tables import TABLE_SUFFIXES, TableSorter, Unrecognised, Waiting
from rollcall_cli.sources.formats import (
    billstatus,
    clerk,
    committees,
    congress_amendments,
    congress_bills,
    congress_votes,
    howtheyvote,
    legiscan,
    legiscan_json,
    legislators,
    nested_json,
    openstates,
    openstates_json,
    senate,
    voteview,
    voteview_ord,
)
from rollcall_cli.sources.formats.table import TableFormat

TABLE_FORMATS = (
    legislators.FORMAT,
    voteview.FORMAT,
    voteview_ord.FORMAT,
    legiscan.FORMAT,
    howtheyvote.FORMAT,
    openstates.FORMAT,
)
SCHEDULE = "floor-schedule"
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\S)")
_HTML = re.compile(rb"<(!doctype\s+)?html", re.IGNORECASE)
_YAML_ROSTER = re.compile(rb"^ *- +(id|name|bio|terms|type|party|bioguide):", re.MULTILINE)
_ROSTER_KEY = re.compile(rb'\b(bioguide|thomas_id|terms)"?\s*:')
_ACCENTED = re.compile(rb"\b[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*|[\x80-\xff]+")
_WIDE_TEXT = (b"\xff\xfe", b"\xfe\xff")


def table_formats() -> tuple[TableFormat, ...]:
    """Ours, and those of installed plug-ins."""
    return (*TABLE_FORMATS, *plugins(FORMATS).loaded.values())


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
            # `fetch` puts these among the records, for `upcoming` to read.
            "floorschedule": (SCHEDULE, lambda root: None),
        }
        self._tables = TableSorter(collector, table_formats())

    def read(self, file: SourceFile) -> None:
        """Read one file, or raise `Unrecognised`. Tables are only put aside."""
        try:
            if (found := self._read(file)) != SCHEDULE:
                self._collector.report.files[found] += 1
        except RecursionError:
            raise RollcallError(f"{file.name} is nested too deeply to be a real record. Leave it out.") from None
        except (ValueError, msgspec.MsgspecError) as error:
            reason = str(error)[:300].rstrip(".")
            raise RollcallError(f"{file.name}: {reason}. Get the file again, mend it or leave it out.") from error

    def waiting(self) -> Waiting:
        """The tables found, once every file has been read."""
        self._tables.waiting.tables += [(legiscan.NAME, *table) for table in self._legiscan.tables()]
        return self._tables.waiting

    def _read(self, file: SourceFile) -> str:
        if is_binary_table(file):
            return self._tables.read(file)
        start = _START.match(file.data)
        if start is None:
            if file.path.suffix in (*TABLE_SUFFIXES, ".xml", ".yaml", ".ord"):
                raise ValueError("the file is empty")
            raise Unrecognised("an empty file")
        if committees.is_empty_membership(file.name, file.data):
            return committees.NO_MEMBERS
        if start[1] == b"<":
            return self._read_xml(file)
        if start[1] == b"{" and start.end() == 1 and (found := self._read_congress_json(file.data)):
            return found
        if (
            b"\0" in file.data[:1024]
            and not file.data.startswith(_WIDE_TEXT)
            and file.path.suffix not in TABLE_SUFFIXES
        ):
            raise Unrecognised("not text")
        data, guessed = decode(file, self._collector.options.encoding)
        if guessed:
            accented = ", ".join(dict.fromkeys(word.decode() for word in _ACCENTED.findall(data)[:3]))
            what = f"files read as {guessed} (if these words look wrong, give --encoding)"
            self._collector.report.warn(what, f"{accented} in {file.name}")
        first = data[:1024].lstrip()[:1]
        if first == b"<":
            return self._read_xml(file)
        if first in (b"{", b"[") and (found := self._read_json(file, data)):
            return found
        if first not in (b"{", b"[") and file.path.suffix in (".json", ".jsonl"):
            raise ValueError("it does not start as JSON does, with { or [")
        if _YAML_ROSTER.search(data[:4096]) and _ROSTER_KEY.search(data):
            if found := legislators.read_records(legislators.load_yaml(data), self._collector):
                return found
            raise Unrecognised("YAML that lists neither legislators' terms nor committees")
        if voteview_ord.looks_like(data):
            table = voteview_ord.as_table(file.name, data)
            self._tables.waiting.tables.append((voteview_ord.NAME, "members", file.name, table))
            return voteview_ord.NAME
        return self._tables.read(SourceFile(file.name, data), decoded=True)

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
        if re.fullmatch(rb"\s*\[\s*\]\s*", data):
            raise Unrecognised("an empty list")
        if data.lstrip().startswith(b"["):
            is_roster = _ROSTER_KEY.search(data, 0, 8192)
            found = legislators.read_records(msgspec.json.decode(data), self._collector) if is_roster else None
            return found or self._read_nested(file, data)
        try:
            keys = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        except msgspec.DecodeError as error:
            if "trailing characters" in str(error):  # The file is JSON Lines, and msgspec has no error class for that.
                return self._read_nested(file, data)
            raise
        # A user's own JSON may have keys such as `roll_call` and `vote_id` too, but no publisher below has these lists.
        if nested_json.AYES_OR_NOES.search(data) and (found := self._read_nested(file, data)):
            return found
        if {"vote_id", "votes"} <= keys.keys() and not keys.keys().isdisjoint(("congress", "requires")):
            self._votes.read(data)
            return congress_votes.FORMAT
        if {"bill_id", "bill_type"} <= keys.keys():
            self._bills.read(data)
            return congress_bills.FORMAT
        if "amendment_id" in keys:
            congress_amendments.read(data, self._collector)
            return congress_amendments.FORMAT
        if any(bytes(keys.get(wrapper, b""))[:1] == b"{" for wrapper in legiscan_json.WRAPPERS) and len(keys) <= 2:
            self._legiscan.read(file.name, data)
            return legiscan.NAME
        if _ROSTER_KEY.search(data) and (found := legislators.read_records(msgspec.json.decode(data), self._collector)):
            return found
        if found := self._read_nested(file, data):
            return found
        if self._tables.is_known_header({column_name(key) for key in keys}) and data.strip().count(b"\n") == 0:
            return None
        if wrapped_array(data):
            return None
        raise Unrecognised(f"JSON with the keys {', '.join(list(keys)[:8])[:200]}")

    def _read_nested(self, file: SourceFile, data: bytes) -> str | None:
        document = nested_json.decode(data)
        if records := list(nested_json.published(document)):
            bills = [record for found, record in records if found == openstates.NAME]
            for kind, table in openstates_json.as_tables(bills).items():
                self._tables.waiting.tables.append((openstates.NAME, kind, file.name, table))
            for found, record in records:
                if found in nested_json.READERS:
                    nested_json.READERS[found](record, self._collector)
            return records[0][0]
        ballots = nested_json.as_records(document, file.name, self._collector.report)
        return self._tables.read(SourceFile(file.name, msgspec.json.encode(ballots)), decoded=True) if ballots else None
