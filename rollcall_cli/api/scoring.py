"""Scoring forecasts against the votes that were cast."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from rollcall_cli import options as opt
from rollcall_cli.analysis.export import check_format, write_table
from rollcall_cli.api.arguments import ChainArguments
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike, Table
from rollcall_cli.api.results import Result, StageResult
from rollcall_cli.errors import UsageError
from rollcall_cli.workspace.artifact import Artifact

if TYPE_CHECKING:
    import polars as pl


class _Scored:
    """The tables of one or more `evaluate` artifacts."""

    windows: dict[int, Artifact]  # each test year's

    def _scan(self, name: str) -> pl.LazyFrame:
        import polars as pl

        return pl.concat([window.scan(name) for window in self.windows.values()])

    @cached_property
    def scores(self) -> pl.DataFrame:
        """A row for each test year and model, the baselines among them."""
        from rollcall_cli.experiments.backtest import score_table

        return score_table(self.windows)

    @cached_property
    def predictions(self) -> pl.DataFrame:
        """A row for each ballot."""
        return self._scan("predictions").collect()

    @cached_property
    def tallies(self) -> pl.DataFrame:
        """A row for each roll call: `expected_yeas`, the 90% interval from `low` to `high`, and `p_pass`."""
        return self._scan("tallies").collect()


@dataclass(repr=False)
class Evaluation(StageResult, _Scored):
    def __post_init__(self) -> None:
        self.windows = {int(self.summary["split"]["test_end"][:4]): self.artifact}


@dataclass(repr=False)
class Backtest(Result, _Scored):
    windows: dict[int, Artifact]


class Scoring(Base):
    @command
    def evaluate(
        self,
        *,
        predictions: PathLike | None = None,
        tallies: PathLike | None = None,
        cut: opt.Cut | None = None,
        preset: opt.Preset | None = None,
        source: Table | None = None,
        against: Table | None = None,
        force: bool = False,
    ) -> Evaluation:
        """Score the forecasts of the test period beside the baselines. Follows the preset of `train`."""
        outputs = _outputs(predictions, tallies)
        values = {"cut": cut, "source": source, "against": against}
        result = self._stage("evaluate", values, Evaluation, force=force, preset=preset or self._trained_preset())
        self._write(result, outputs)
        return result

    @command
    def backtest(
        self,
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        predictions: PathLike | None = None,
        tallies: PathLike | None = None,
        **shared: Unpack[ChainArguments],
    ) -> Backtest:
        """Train on the years before and forecast the next, for each year. Finished windows are kept and reused."""
        plan = self._plan(shared)
        outputs = _outputs(predictions, tallies)
        if (shared.get("known") is not None or tallies) and "model" not in plan.values.get("train", ()):
            self.reporter.note("No model is named, so this uses the forecaster: --known and --tallies are for it.")
            plan = plan.set("train", model="forecaster")

        from rollcall_cli.experiments.backtest import run_backtest, summarize

        span = {"first_year": first_year, "last_year": last_year, "windows": windows}
        done = run_backtest(self.workspace, plan, **span, jobs=jobs, scheduler=scheduler, reporter=self.reporter)
        result = Backtest(summarize(done), done)
        self._write(result, outputs)
        return result

    @command
    def report(self, *, output: PathLike = "rollcall-report.html") -> Result:
        """Write one HTML page on the forecast and the chamber. It works offline."""
        check_page(path := Path(output), "--output")

        from rollcall_cli.analysis.report import write_report

        return Result(write_report(self.workspace, path, self.reporter))

    def _write(self, result: Evaluation | Backtest, outputs: Mapping[str, Path]) -> None:
        if "tallies" in outputs and result.summary["interval_coverage"] is None:
            self.reporter.warn(
                f"{result.summary['model']} gives no interval or chance of passing, so low, high and p_pass are "
                "empty. --model forecaster gives them."
            )
        for name, path in outputs.items():
            write_table(result._scan(name), path)
            self.reporter.note(f"Wrote {path}" + " (conditional on --known)" * result.summary["conditional"])


def _outputs(predictions: PathLike | None, tallies: PathLike | None) -> dict[str, Path]:
    """Return the files to write by table, refusing a wrong one before the work is done."""
    given: dict[str, Any] = {"predictions": predictions, "tallies": tallies}
    paths = {name: Path(path) for name, path in given.items() if path}
    for path in paths.values():
        check_format(path)
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise UsageError("--predictions and --tallies name the same file. Give each its own.")
    return paths


def check_page(path: Path, flag: str) -> None:
    """Refuse before the work is done, and before a slip of the hand replaces a data file with a page."""
    is_stream = path.is_char_device() or path.is_fifo()
    if path.is_dir() or (path.suffix.lower() not in (".html", ".htm") and not is_stream):
        raise UsageError(f"Cannot write a page to {path}. Give {flag} a file ending in .html.")
