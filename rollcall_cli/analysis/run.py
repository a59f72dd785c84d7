"""`analyze`: checking its options, and writing the files that it is asked for."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollcall_cli.analysis.export import write_table
from rollcall_cli.analysis.stretch import Stretch
from rollcall_cli.errors import UsageError
from rollcall_cli.files.frames import PathLike
from rollcall_cli.options import Selection
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.outputs import STDOUT, check_output
from rollcall_cli.workspace.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl


def run_analysis(
    workspace: Workspace,
    reporter: Reporter,
    *,
    compare: tuple[str, str] | None,
    top: int,
    rank_by: str,
    start: str | int | dt.date | None,
    end: str | int | dt.date | None,
    select: Selection | None,
    output: PathLike | None,
    graphml: PathLike | None,
) -> tuple[dict[str, Any], Callable[[], dict[str, pl.DataFrame]]]:
    """Return the summary, and a function that makes the full tables."""
    stretch = Stretch.of(start, end)
    first, last = stretch.start, stretch.end
    if compare and len(compare) != 2:
        raise UsageError(f"--compare cannot be {compare!r}. Give two members.")
    if output and Path(output) == STDOUT:
        raise UsageError("analyze writes many tables, so they cannot go to stdout. Give --output a folder.")
    if output and Path(output).is_file():
        raise UsageError(f"{output} is a file. Give --output a folder.")
    if graphml:
        if first or last or select:
            raise UsageError(
                "The influence graph is of the split's training period, so --graphml does not go with --start, "
                "--end or --select. Choose the period with `rollcall split`, then run `rollcall influence`."
            )
        if Path(graphml).is_dir():
            raise UsageError(f"{graphml} is a folder. Give --graphml a file.")
        check_output(Path(graphml))
        require(workspace, "influence")

    from rollcall_cli.analysis.analyze import analyze_workspace

    three_class = rank_by == "three-class"
    analysis = analyze_workspace(
        workspace, start=first, end=last, select=select, three_class=three_class, reporter=reporter
    )
    summary, votes = analysis.compare(compare, top) if compare else (analysis.summary(top), None)

    def tables() -> dict[str, pl.DataFrame]:
        return analysis.tables() if votes is None else {"compare": votes}

    if output:
        files = {f"{name}.csv": table for name, table in tables().items()}
        for name in files:  # One refusal leaves the whole folder as it was.
            check_output(Path(output, name))
        for name, table in files.items():
            write_table(table.lazy(), Path(output, name))
        reporter.note(f"Wrote {', '.join(files)} to {output}")
    if graphml:
        from rollcall_cli.analysis.graphml import write_graphml

        summary["graphml"] = size = write_graphml(analysis, Path(graphml))
        reporter.note(f"Wrote {size['nodes']:,} members and {size['edges']:,} edges to {graphml}")
    return summary, tables


def check_series_options(by: str | None, **given: object) -> None:
    """Refuse the options of `analyze` that only a series takes, or that a series does not take."""
    for name in ("compare", "select", "graphml") if by else ("chamber", "html"):
        if given[name] is not None:
            raise UsageError(
                f"--{name} does not go with --by, which counts every roll call of the whole chamber."
                if by
                else f"--{name} goes with --by year or --by term."
            )
