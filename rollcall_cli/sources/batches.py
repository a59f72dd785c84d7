"""Read files in batches: from the cache where it has them, and in several processes when there is enough to read."""

import gc
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path

from rollcall_cli.files.archives import Unpacker, check_total
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.sources.batch_cache import Batch, CacheEntry
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect import Dispatcher
from rollcall_cli.sources.detect_tables import Unrecognised
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.workspace.cache import Cache

# These sizes are rough counts of unpacked bytes. Starting processes costs about as much as reading four batches.
BATCH_BYTES = 15_000_000
FEWEST_PARALLEL_BYTES = 180_000_000
FEWEST_CACHED_BYTES = 1_000_000
_MOST_PROCESSES = 4
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The cache has this much room for the files of an earlier ingest, which `--add` does not name again.
_SPARE_ENTRIES = 100
_PACKING = {".xz": 60, ".bz2": 30, ".gz": 10, ".tgz": 10, ".zip": 10}


def group(files: list[Path]) -> list[list[Path]]:
    """Put consecutive files together, so that joining the batches in order equals reading the files in order.

    Each file's own name and size decide whether a batch ends with it, so a new file leaves the other batches alone.
    """
    groups: list[list[Path]] = [[]]
    for file in files:
        share = _rough_size(file) / BATCH_BYTES
        if share > 1 / 4:
            groups += [[file], []]
            continue
        groups[-1].append(file)
        if zlib.crc32(bytes(file)) < share * 2**32:
            groups.append([])
    return [files for files in groups if files]


def _rough_size(*files: Path) -> int:
    return sum(file.stat().st_size * _PACKING.get(file.suffix.lower(), 1) for file in files)


def _is_table(file: Path) -> bool:
    """Tables are parsed about as fast as a cache is read."""
    return not {".csv", ".tsv", ".tab", ".xlsx", ".parquet"}.isdisjoint(file.suffixes)


def read_batches(
    groups: list[list[Path]], options: ReadOptions, reporter: Reporter = SILENT, cache: Cache | None = None
) -> list[Batch]:
    """Return a batch for each group, in their order."""
    sizes = [_rough_size(*files) for files in groups]
    entries = {
        place: CacheEntry(cache, files, options)
        for place, files in enumerate(groups)
        if cache and sizes[place] >= FEWEST_CACHED_BYTES and not any(map(_is_table, files))
    }
    with ThreadPoolExecutor(2) as pool:
        found = zip(entries, pool.map(CacheEntry.get, entries.values()), strict=True)
        batches = {place: batch for place, batch in found if batch}
    # The largest go first, so that no process is left alone with one at the end.
    unread = sorted(set(range(len(groups))) - batches.keys(), key=lambda place: (-sizes[place], place))
    in_parallel = len(unread) > 1 and sum(sizes[place] for place in unread) >= FEWEST_PARALLEL_BYTES
    unread = unread if in_parallel else sorted(unread)
    with _mapping(in_parallel) as mapped:
        results = mapped(read_batch, [groups[place] for place in unread], repeat(options), map(entries.get, unread))
        read = zip(reporter.track(results, "Reading", len(unread)), unread, strict=True)
        unpacked_bytes = 0
        for batch, place in chain([(batch, place) for place, batch in batches.items()], read):
            unpacked_bytes += batch.unpacked_bytes
            check_total(unpacked_bytes, options.max_unpacked_gb, str(groups[place][-1]))
            batches[place] = batch
    if cache and entries:
        cache.trim(len(entries) + _SPARE_ENTRIES)
    return [batches[place] for place in sorted(batches)]


@contextmanager
def _mapping(in_parallel: bool) -> Iterator[Callable[..., Iterator[Batch]]]:
    """Yield a function like `map`. Its processes end with the block, which frees their memory for what follows."""
    if not in_parallel:
        yield map
        return
    from joblib.externals import loky

    pool = loky.ProcessPoolExecutor(min(loky.cpu_count(), _MOST_PROCESSES), env=_ONE_THREAD)
    try:
        yield pool.map
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def read_batch(files: list[Path], options: ReadOptions, entry: CacheEntry | None = None) -> Batch:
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
    batch = Batch(collector, dispatcher.waiting(), unknown, unpacker.unpacked_bytes)
    if entry:
        entry.put(batch)
    return batch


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
