"""Writing tables for other programs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollcall_cli.analysis.stretch import Stretch
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.frames import PathLike
from rollcall_cli.progress import Reporter
from rollcall_cli.text.formulas import FORMULA_START, guard_formula
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.outputs import STDOUT, check_output, output_file

if TYPE_CHECKING:
    import polars as pl

_CORPUS = (
    "members", "aliases", "terms", "committees", "bills", "titles", "summaries", "cosponsors", "actions",
    "amendments", "rollcalls", "ballots",
)  # fmt: skip
# Each table's name leads to its stage and its file. A table named for a stage is one that `--from` takes back.
TABLES = {name: ("ingest", name) for name in _CORPUS} | {
    "matrix": ("ingest", "ballots"),
    "split": ("split", "agenda"),
    "influence": ("influence", "edges"),
    "embed-bills": ("embed-bills", "bills"),
    "similarity": ("similarity", "edges"),
    "rank": ("rank", "ranking"),
    "ratio": ("ratio", "shares"),
    "evaluate": ("evaluate", "rollcalls"),
    "predictions": ("evaluate", "predictions"),
    "tallies": ("evaluate", "tallies"),
    "topics": ("topics", "assignments"),
    "classify": ("classify", "predictions"),
}
_EVERYTHING = Stretch()
FORMATS = (".csv", ".json", ".jsonl", ".parquet")


def stage_of(name: str) -> str:
    if name not in TABLES:
        raise UsageError(f"There is no table {name!r}. Choose from: {', '.join(TABLES)}.")
    return TABLES[name][0]


def scan_table(name: str, artifacts: Sequence[Artifact], stretch: Stretch = _EVERYTHING) -> pl.LazyFrame:
    """Return the tables of these artifacts, one after another."""
    import polars as pl

    if name == "matrix":
        from rollcall_cli.analysis.matrix import vote_matrix
        from rollcall_cli.stages.common.corpus_and_view import load_corpus

        return vote_matrix(load_corpus(artifacts[-1]), stretch).lazy()
    if stretch != _EVERYTHING:
        raise UsageError("--start, --end, --term and --chamber go only with the table `matrix`.")
    stage, file = TABLES[name]
    if not all(artifact.has(f"{file}.parquet") for artifact in artifacts):
        raise RollcallError(f"This {stage} artifact was made without the table {name}. Run `rollcall {stage}` again.")
    table = pl.concat([artifact.scan(file) for artifact in artifacts], how="diagonal_relaxed")
    if isinstance(vector := table.collect_schema().get("vector"), pl.Array):
        dimensions = (pl.col("vector").arr.get(index).alias(f"v{index}") for index in range(vector.size))
        table = table.with_columns(dimensions).drop("vector")
    return table


def export_table(name: str, path: Path, artifacts: Sequence[Artifact], stretch: Stretch) -> int:
    import polars as pl

    write_table(table := scan_table(name, artifacts, stretch), path)
    return table.select(pl.len()).collect().item()


def artifacts_with_table(name: str, wanted: str, lineages: list[dict[str, Artifact]]) -> list[Artifact]:
    """Return the artifacts that hold a table, in order of test period, among the lineages of a kept name or an id."""
    stage = stage_of(name)
    lineages = sorted(lineages, key=lambda found: found["split"].summary["test_start"] if "split" in found else "")
    chosen = {lineage[stage].id: lineage[stage] for lineage in lineages if stage in lineage}
    if not chosen:
        raise RollcallError(f"{wanted} has no {stage} artifact, which is where the table {name} is.")
    return list(chosen.values())


def score_files(predictions: PathLike | None, tallies: PathLike | None) -> dict[str, Path]:
    """Return the files to write by table, refusing a wrong one before the work is done."""
    paths = {name: Path(path) for name, path in (("predictions", predictions), ("tallies", tallies)) if path}
    for path in paths.values():
        check_format(path)
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise UsageError("--predictions and --tallies name the same file. Give each its own.")
    return paths


def write_scores(
    files: Mapping[str, Path], windows: Collection[Artifact], summary: Mapping[str, Any], reporter: Reporter
) -> None:
    """Write the files of `score_files` from one or more `evaluate` artifacts."""
    for path in files.values():
        check_output(path)  # By now the command has read its inputs, and one refusal should leave both files alone.
    if "tallies" in files and summary["interval_coverage"] is None:
        reporter.warn(
            f"{summary['model']} gives no interval or chance of passing, so low, high and p_pass are "
            "empty. --model forecaster gives them."
        )
    for name, path in files.items():
        write_table(scan_table(name, list(windows)), path)
        reporter.note(f"Wrote {path}" + " (conditional on --known)" * summary["conditional"])


def check_page(path: Path, flag: str) -> None:
    """Refuse before the work is done, and before a slip of the hand replaces a data file with a page."""
    if path.is_dir() or (path.suffix.lower() not in (".html", ".htm") and not _is_stream(path)):
        raise UsageError(f"Cannot write a page to {path}. Give {flag} a file ending in .html.")
    check_output(path)


def check_format(path: Path) -> str:
    if path.is_dir() or (path.suffix.lower() not in FORMATS and not _is_stream(path)):
        raise UsageError(f"Cannot tell what to write to {path}. Name a file ending in {', '.join(FORMATS)}.")
    check_output(path)
    return path.suffix.lower()


def _is_stream(path: Path) -> bool:
    """A stream needs no ending to its name. A table goes to one as CSV."""
    return path == STDOUT or path.is_char_device() or path.is_fifo()


def write_page(page: str, path: Path) -> None:
    with output_file(path) as partial:
        partial.write_text(page, encoding="utf-8")


def write_table(table: pl.LazyFrame, path: Path) -> None:
    suffix = check_format(path)
    with output_file(path) as partial, partial.open("wb") as file:
        if suffix == ".parquet":
            table.sink_parquet(file)
        elif suffix == ".json":
            table.collect().write_json(file)
        elif suffix == ".jsonl":
            table.sink_ndjson(file)
        else:
            for_csv(table).sink_csv(file)


def for_csv(table: pl.LazyFrame) -> pl.LazyFrame:
    """Flatten lists, and put an apostrophe before text that a spreadsheet would run as a formula."""
    import polars as pl
    import polars.selectors as cs

    flat = table.with_columns(cs.list().list.join("; "), cs.categorical().cast(pl.String))
    flat = flat.with_columns(cs.string().str.replace(f"^({FORMULA_START})", "'${1}"))
    return flat.rename(guard_formula)
