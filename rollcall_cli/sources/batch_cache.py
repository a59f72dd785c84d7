"""What was read from a batch of files, kept in the workspace's cache so that the next ingest need not parse them."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import msgspec

from rollcall_cli import __version__
from rollcall_cli.plugins import FORMATS, plugins
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect_tables import Waiting
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.records import Amendment, Mention, Person, RollCall
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.hashes import hash_file, hash_value


@dataclass
class Batch:
    collector: Collector
    waiting: Waiting
    unknown: list[str]  # These files are in no known format. Each comes with what it seems to be.
    unpacked_bytes: int


class _Records(msgspec.Struct):
    """The parts of a collector that are not tables."""

    people: list[Person]
    amendments: list[Amendment]
    committees: list[tuple[str, str, str]]
    committee_seats: list[tuple[str, int, str | None]]
    report: IngestReport
    rollcalls: list[RollCall]
    mentions: list[Mention]
    values: list[tuple[str, str]]


class CacheEntry:
    """One batch's entry. It depends on the files' names and content, the options and the readers' code."""

    def __init__(self, cache: Cache, files: list[Path], options: ReadOptions) -> None:
        self._cache, self._files, self._options = cache, files, options
        self._stamps = self._stamped()
        settings = [getattr(options, option.name) for option in fields(ReadOptions)]
        self._key = hash_value([_code(), settings, [(str(file), hash_file(file)) for file in files]])

    def get(self) -> Batch | None:
        if (entry := self._cache.get(self._key)) is None:
            return None
        try:
            kept = msgspec.msgpack.decode(entry.pop("records"), type=_Records)
        except msgspec.ValidationError:
            return None
        collector = Collector(self._options)
        collector.people, collector.amendments, collector.report = kept.people, kept.amendments, kept.report
        collector.committees, collector.committee_seats = kept.committees, kept.committee_seats
        collector.mentions = {mention: index for index, mention in enumerate(kept.mentions)}
        collector.values = {value: index for index, value in enumerate(kept.values)}
        collector.add_indexed(kept.rollcalls, *entry.pop("ballots"))
        batch = Batch(collector, Waiting(), entry.pop("unknown"), entry.pop("unpacked_bytes"))
        collector.packed_bills = [entry]  # all that is left of it
        return batch

    def put(self, batch: Batch) -> None:
        """Keep a batch, unless it has tables waiting, or a file changed between being hashed and being read."""
        if any(vars(batch.waiting).values()) or self._stamped() != self._stamps:
            return
        collector = batch.collector
        parts = {name: getattr(collector, name) for name in _Records.__struct_fields__}
        records = _Records(**parts)
        records.mentions, records.values = list(collector.mentions), list(collector.values)
        [bills] = collector.packed_bills
        entry = {"records": msgspec.msgpack.encode(records), "ballots": collector.ballots(), **bills}
        self._cache.put(self._key, entry | {"unknown": batch.unknown, "unpacked_bytes": batch.unpacked_bytes})

    def _stamped(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_ctime_ns) for status in map(Path.stat, self._files)]


@cache
def _code() -> str:
    package = Path(__file__).parents[1]
    ours = sorted(file for folder in ("sources", "files", "data") for file in (package / folder).rglob("*.py"))
    return hash_value([__version__, *map(hash_file, (*ours, *plugins(FORMATS).files))])
