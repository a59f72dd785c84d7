"""Describing the record, and where the forecast goes wrong."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rollcall_cli import options as opt
from rollcall_cli.analysis.export import write_table
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike
from rollcall_cli.api.results import Result
from rollcall_cli.errors import UsageError
from rollcall_cli.workspace.engine import require

if TYPE_CHECKING:
    import polars as pl


@dataclass(repr=False)
class Analyzed(Result):
    _tables: Callable[[], dict[str, pl.DataFrame]]

    def to_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(self.summary, default=str))  # its rows hold dates

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables in full, by the names that `output` gives their files."""
        return self._tables()


class Analyzing(Base):
    @command
    def analyze(
        self,
        *,
        compare: tuple[str, str] | None = None,
        top: opt.Count = 5,
        rank_by: Literal["yea-nay", "three-class"] = "yea-nay",
        start: str | int | dt.date | None = None,
        end: str | int | dt.date | None = None,
        select: opt.Selection | None = None,
        output: PathLike | None = None,
        graphml: PathLike | None = None,
    ) -> Analyzed:
        """Show party cohesion, who and what deviates, and whom the model predicts best and worst."""
        first, last = _day("--start", start, "01-01"), _day("--end", end, "12-31")
        if first and last and first > last:
            raise UsageError(f"--start {first} is after --end {last}.")
        if compare and len(compare) != 2:
            raise UsageError(f"--compare cannot be {compare!r}. Give two members.")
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
            require(self.workspace, "influence")

        from rollcall_cli.analysis.analyze import analyze_workspace

        three_class = rank_by == "three-class"
        analysis = analyze_workspace(
            self.workspace, start=first, end=last, select=select, three_class=three_class, reporter=self.reporter
        )
        if compare:
            summary, votes = analysis.compare(compare, top)
            result = Analyzed(summary, lambda: {"compare": votes})
        else:
            result = Analyzed(analysis.summary(top), analysis.tables)
        if output:
            for name, table in result.tables.items():
                write_table(table.lazy(), Path(output, f"{name}.csv"))
            self.reporter.note(f"Wrote {', '.join(f'{name}.csv' for name in result.tables)} to {output}")
        if graphml:
            from rollcall_cli.analysis.graphml import write_graphml

            result.summary["graphml"] = size = write_graphml(analysis, Path(graphml))
            self.reporter.note(f"Wrote {size['nodes']:,} members and {size['edges']:,} edges to {graphml}")
        return result


def _day(flag: str, given: str | int | dt.date | None, day_of_year: str) -> dt.date | None:
    if given is None:
        return None
    text = str(given)
    try:
        return dt.date.fromisoformat(f"{text}-{day_of_year}" if len(text) == 4 else text)
    except ValueError as error:
        raise UsageError(f"{flag} cannot be {text!r}. Write a year, or a day as YYYY-MM-DD.") from error
