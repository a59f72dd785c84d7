"""Read files in batches, in several processes when there is enough to read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect import Dispatcher, Unrecognised, Waiting
from rollcall_cli.sources.files import Unpacker
from rollcall_cli.sources.options import ReadOptions

# In rough unpacked bytes. Starting a process costs about as much as reading two batches.
BATCH_BYTES = 30_000_000
FEWEST_PARALLEL_BATCHES = 6
_MOST_PROCESSES = 4
_PACKING = {".xz": 60, ".bz2": 30, ".gz": 10, ".tgz": 10, ".zip": 10}


@dataclass
class Batch:
    collector: Collector
    waiting: Waiting
    unknown: list[str]  # files in no known format, each with what it seems to be
    unpacked_bytes: int


def group(files: list[Path]) -> list[list[Path]]:
    """Consecutive files, so that batches joined in order are the files read in order."""
    groups: list[list[Path]] = []
    size = BATCH_BYTES
    for file in files:
        if size >= BATCH_BYTES:
            groups.append([])
            size = 0
        groups[-1].append(file)
        size += file.stat().st_size * _PACKING.get(file.suffix.lower(), 1)
    return groups


def read_batches(groups: list[list[Path]], options: ReadOptions) -> Iterator[Batch]:
    if len(groups) < FEWEST_PARALLEL_BATCHES:
        return (read_batch(files, options) for files in groups)
    import joblib

    parallel = joblib.Parallel(min(joblib.cpu_count(), _MOST_PROCESSES), return_as="generator", batch_size=1)
    return parallel(joblib.delayed(read_batch)(files, options) for files in groups)


def read_batch(files: list[Path], options: ReadOptions) -> Batch:
    collector = Collector(options)
    dispatcher = Dispatcher(collector)
    unpacker = Unpacker(options.max_unpacked_gb)
    unknown = []
    with no_cycle_collection():
        for path in files:
            for file in unpacker.unpack(path):
                try:
                    dispatcher.read(file)
                except Unrecognised as what:
                    unknown.append(f"{file.name} ({what})")
        collector.pack_bills()
    return Batch(collector, dispatcher.waiting(), unknown, unpacker.unpacked_bytes)


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """Readers make millions of small objects and no cycles, so Python would scan them in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
