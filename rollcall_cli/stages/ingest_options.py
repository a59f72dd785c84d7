"""The options of `ingest`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IngestOptions:
    paths: tuple[str, ...] = ()
