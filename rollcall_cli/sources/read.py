"""Read any mix of sources into one corpus."""

from collections.abc import Sequence
from pathlib import Path

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import list_files
from rollcall_cli.files.cells import require_values
from rollcall_cli.files.tables import read_table
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.sources.assemble import assemble
from rollcall_cli.sources.batches import group, no_cycle_collection, read_batches
from rollcall_cli.sources.checks import checked
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.detect import table_formats
from rollcall_cli.sources.detect_tables import NO_ROWS, Waiting
from rollcall_cli.sources.earlier import add_earlier
from rollcall_cli.sources.motion_table import read_motions
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.workspace.cache import Cache

_REMEDY = "`rollcall ingest --help` lists the formats."


def read_sources(
    paths: Sequence[Path],
    *,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    base: Corpus | None = None,
    reporter: Reporter = SILENT,
    cache: Cache | None = None,
) -> tuple[Corpus, IngestReport]:
    """Read files, folders and archives, on top of `base` if one is given."""
    named = _read_aliases(Path(options.aliases), options.encoding) if options.aliases else {}
    collector = Collector(options)
    collector.aliases = named
    with no_cycle_collection():
        if base is not None:
            add_earlier(base, collector)
        _read_files(paths, collector, reporter, cache)
        read_motions(collector)
        return checked(assemble(collector, named), collector), collector.report


def _read_files(paths: Sequence[Path], collector: Collector, reporter: Reporter, cache: Cache | None) -> None:
    options, report = collector.options, collector.report
    aliases = options.aliases and Path(options.aliases).resolve()
    groups = group([path for path in list_files(paths) if not aliases or path.resolve() != aliases])
    waiting = Waiting()
    unknown: list[str] = []
    for batch in read_batches(groups, options, reporter, cache):
        collector.extend(batch.collector)
        waiting.extend(batch.waiting)
        unknown += batch.unknown
    waiting.read(collector, table_formats())
    if not report.files:
        found = f": {'; '.join(unknown[:3])}" if unknown else f" in {', '.join(map(str, paths))}"
        raise RollcallError(f"Found nothing in a known format{found}. {_REMEDY}")
    report.skip("files in no known format", *unknown)
    # Notes and licences are expected beside the data. A table or page that was not read is not.
    if missed := [entry for entry in unknown if "(a table" in entry or "(a web page" in entry]:
        more = f" and {len(missed) - 1} more" if len(missed) > 1 else ""
        reporter.warn(f"Not read, being in no known format: {missed[0]}{more}.")
    bills = len(collector.bills) + sum(batch["bills"].height for batch in collector.packed_bills)
    if (empty := report.skipped.get(NO_ROWS)) and not (collector.rollcalls or bills or collector.amendments):
        raise RollcallError(f"{empty.examples[0]} has a header and no rows. Get the file again, or fill it in.")


def _read_aliases(path: Path, encoding: str | None) -> dict[str, str]:
    table = read_table(path, required=("name", "member_id"), encoding=encoding)
    require_values(table, ["name", "member_id"], path)
    return dict(table.select("name", "member_id").rows())
