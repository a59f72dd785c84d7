"""Backtests of many settings at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from rollcall_cli import options as opt
from rollcall_cli.api.arguments import ChainArguments, PaperArguments
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike
from rollcall_cli.api.results import Result
from rollcall_cli.errors import UsageError
from rollcall_cli.models.catalog import name_of
from rollcall_cli.stages.plan import checked, listed, name_or_path
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.workspace.engine import require

if TYPE_CHECKING:
    import polars as pl


@dataclass(repr=False)
class Swept(Result):
    @property
    def scores(self) -> pl.DataFrame:
        """A row for each combination: its settings, its mean scores, and each baseline's accuracy."""
        return _scores([(point["settings"], point) for point in self["points"]])


@dataclass(repr=False)
class Reproduced(Result):
    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Each table, with the published figures beside ours."""
        import polars as pl

        def labels(row: dict[str, Any]) -> dict[str, Any]:
            return {"label": row["label"]} | {f"published_{key}": value for key, value in row["published"].items()}

        return {
            name: pl.DataFrame(table["bands"]) if "bands" in table else _scores([(labels(r), r) for r in table["rows"]])
            for name, table in self["tables"].items()
        }


def _scores(rows: list[tuple[dict[str, Any], dict[str, Any]]]) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(
        labels
        | {key: row[key] for key in ("model", "accuracy", "f1_weighted", "f1_macro", "log_loss", "shares_mse")}
        | {name: scores["accuracy"] for name, scores in row["baselines"].items()}
        for labels, row in rows
    )


class Experimenting(Base):
    @command
    def sweep(
        self,
        axes: Sequence[str] | Mapping[str, Sequence[Any]],
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        **shared: Unpack[ChainArguments],
    ) -> Swept:
        """Backtest every combination of some options. A stage that they do not change is built once.

        `axes` may be a dict, such as {"influence.n": [50, 60, 70]} or {"train.model": [Mine(1), Mine(2)]}.
        """
        base = self._plan(shared, warn=False)

        from rollcall_cli.experiments.backtest import choose_years
        from rollcall_cli.experiments.parallel import Workers
        from rollcall_cli.experiments.sweep import grid_plans, grid_points, idle_axes, mean_scores, run_sweep

        own: dict[str, object] = {}
        if isinstance(axes, Mapping) and "train.model" in axes:
            models = enumerate(listed(axes["train.model"]), 1)
            own = {model if isinstance(model, str) else f"{place}. {name_of(model)}": model for place, model in models}
            axes = {**axes, "train.model": list(own)}
        workers, points = Workers(jobs, scheduler), grid_points(axes)
        plans = grid_plans(base, points, self.reporter)
        plans = {key: replace(plan, own=own.get(plan.options("train").model, plan.own)) for key, plan in plans.items()}
        corpus = require(self.workspace, "ingest")
        years = choose_years(corpus, next(iter(plans.values())), first_year, last_year, self.reporter, windows)
        result = run_sweep(self.workspace, corpus, plans, years, workers=workers, reporter=self.reporter)
        idle = idle_axes(points, list(result.windows.values()))
        for axis in idle:
            self.reporter.warn(f"{axis} changed no forecast. The model ignores it, or these values come to the same.")
        scored = zip(points, result.windows.values(), strict=True)
        return Swept(
            {
                "years": years,
                "points": [{"settings": point} | mean_scores(found) for point, found in scored],
                "built": {stage: result.built[stage] for stage in CHAIN},
                "idle_axes": idle,
            }
        )

    @command
    def reproduce(
        self,
        tables: Sequence[str] | None = None,
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        bert: PathLike | None = None,
        widths: Sequence[str] | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        each: Callable[[Result], None] | None = None,
        **shared: Unpack[PaperArguments],
    ) -> Reproduced:
        """Run the two vote papers' tables with their settings, and set their figures beside ours. Resumes if stopped.

        `each` is called with each table as it ends.
        """
        from rollcall_cli.evaluation import published

        base = self._plan({**shared, "preset": "paper"}, warn=False)
        names = list(dict.fromkeys(listed(tables) or published.NAMES))
        if unknown := [name for name in names if name not in published.NAMES]:
            raise UsageError(f"There is no table {unknown[0]!r}. Give any of: {', '.join(published.NAMES)}.")

        from rollcall_cli.experiments.backtest import choose_years
        from rollcall_cli.experiments.parallel import Workers
        from rollcall_cli.experiments.reproduce import agreement_table, departures, row_plans, run_table

        bert = name_or_path(bert or (opt.LEARNED if base.options("train").encoder == opt.LEARNED else opt.BERT))
        workers, sources = Workers(jobs, scheduler), [name_or_path(str(source)) for source in listed(widths)]
        planned = {name: row_plans(name, base, bert=bert, widths=sources) for name in names if name != "agreement"}
        for _, plans in planned.values():
            for plan in plans.values():
                checked(plan)  # a bad --width should not wait for the tables before it
        workspace, reporter = self.workspace, self.reporter
        corpus = require(workspace, "ingest")
        years = choose_years(corpus, base, first_year, last_year, reporter, windows)
        found = {}
        for name in names:
            if name == "agreement":
                found[name] = agreement_table(corpus, base.options("split"), years[-1])
            else:
                found[name] = run_table(
                    workspace,
                    corpus,
                    *planned[name],
                    years,
                    by_width=name == "width",
                    workers=workers,
                    reporter=reporter,
                )
            if each:
                each(Result(found[name]))
        changed = departures(base) | ({"bert": bert} if "comparison" in names and bert != opt.BERT else {})
        return Reproduced({"years": years, "departures": changed, "tables": found})
