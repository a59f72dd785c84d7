"""The options of `ingest`."""

from dataclasses import dataclass

from rollcall_cli.sources.options import ReadOptions


@dataclass(frozen=True)
class IngestOptions(ReadOptions):
    paths: tuple[str, ...] = ()
    # The id of the corpus that `--add` builds on. It is not an input, or the result would always be stale.
    base: str | None = None
