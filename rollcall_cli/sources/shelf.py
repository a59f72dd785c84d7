"""What was read from a batch of files, kept in the workspace's cache so that the next ingest need not parse them."""

from collections import Counter
from dataclasses import fields
from functools import cache
from pathlib import Path

import msgspec

from rollcall_cli import __version__
from rollcall_cli.plugins import FORMATS, plugins
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.records import Amendment, Mention, Person, RollCall
from rollcall_cli.sources.report import IngestReport, Tally
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.hashing import hash_file, hash_value


class _Records(msgspec.Struct):
    people: list[Person]
    amendments: list[Amendment]
    rollcalls: list[RollCall]
    committees: list[tuple[str, str, str]]
    committee_seats: list[tuple[str, int, str | None]]
    mentions: list[Mention]
    values: list[tuple[str, str]]
    files: dict[str, int]
    skipped: dict[str, Tally]
    warnings: dict[str, Tally]
    unknown: list[str]
    unpacked_bytes: int


class Shelf:
    """One batch's entry. It depends on the files' names and content, the options and the readers' code."""

    def __init__(self, cache: Cache, files: list[Path], options: ReadOptions) -> None:
        self._cache, self._files, self._options = cache, files, options
        self._stamps = self._stamped()
        told = [getattr(options, option.name) for option in fields(ReadOptions)]
        self._key = hash_value([_code(), told, [(str(file), hash_file(file)) for file in files]])

    def get(self) -> tuple[Collector, list[str], int] | None:
        """The collector, the files in no known format and the bytes unpacked."""
        if (entry := self._cache.get(self._key)) is None:
            return None
        try:
            kept = msgspec.msgpack.decode(entry.pop("records"), type=_Records)
        except msgspec.ValidationError:
            return None
        collector = Collector(self._options)
        collector.add_indexed(kept.rollcalls, *entry.pop("ballots"))
        collector.people, collector.amendments = kept.people, kept.amendments
        collector.committees, collector.committee_seats = kept.committees, kept.committee_seats
        collector.mentions = {mention: index for index, mention in enumerate(kept.mentions)}
        collector.values = {value: index for index, value in enumerate(kept.values)}
        collector.report = IngestReport(Counter(kept.files), skipped=kept.skipped, warnings=kept.warnings)
        collector.packed_bills = [entry]
        return collector, kept.unknown, kept.unpacked_bytes

    def put(self, collector: Collector, unknown: list[str], unpacked_bytes: int) -> None:
        """The collector's bills must be packed, once."""
        if self._stamped() != self._stamps:  # what was read is not what was hashed
            return
        c, report = collector, collector.report
        listed = (c.people, c.amendments, c.rollcalls, c.committees, c.committee_seats, [*c.mentions], [*c.values])
        records = _Records(*listed, dict(report.files), report.skipped, report.warnings, unknown, unpacked_bytes)
        [bills] = collector.packed_bills
        self._cache.put(self._key, {"records": msgspec.msgpack.encode(records), "ballots": c.ballots(), **bills})

    def _stamped(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_ctime_ns) for status in map(Path.stat, self._files)]


@cache
def _code() -> str:
    package = Path(__file__).parents[1]
    ours = sorted(file for folder in ("sources", "files", "data") for file in (package / folder).rglob("*.py"))
    return hash_value([__version__, *map(hash_file, (*ours, *plugins(FORMATS).files))])
