"""Read any mix of sources into one corpus."""

from collections.abc import Sequence
from pathlib import Path

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.sources.assemble import assemble
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect import Dispatcher
from rollcall_cli.sources.files import Unpacker, list_files
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.report import IngestReport


def read_sources(
    paths: Sequence[Path],
    *,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    base: Corpus | None = None,
    reporter: Reporter = SILENT,
) -> tuple[Corpus, IngestReport]:
    """Read files, folders and archives, on top of `base` if one is given."""
    collector = Collector(options)
    dispatcher = Dispatcher(collector)
    unpacker = Unpacker(options.max_unpacked_gb)
    files = list_files(paths)
    for path in reporter.track(files, "Reading", len(files)):
        for file in unpacker.unpack(path):
            dispatcher.read(file)
    return assemble(collector, {}), collector.report
