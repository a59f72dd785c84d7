"""What the methods of `Project` return."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, KeysView
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from rollcall_cli.analysis.export import TABLES, scan_table
from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import Outcome

if TYPE_CHECKING:
    import polars as pl

    from rollcall_cli.board.server import Server


@dataclass(repr=False)
class Result:
    """What a command found. Each key of its `--json` object is an attribute; subclasses add tables as frames."""

    summary: dict[str, Any]
    warnings: list[str] = field(default_factory=list, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """Return the object that the command prints under `--json`."""
        return dict(self.summary)

    def keys(self) -> KeysView[str]:
        return self.to_dict().keys()

    def __contains__(self, key: str) -> bool:
        return key in self.to_dict()

    __iter__ = None  # Without this, Python would try to loop with result[0], result[1] and so on.

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __getattr__(self, name: str) -> Any:
        summary = vars(self).get("summary", {})  # The attribute does not exist yet while `copy` builds the object.
        if name not in summary:
            raise AttributeError(f"{type(self).__name__} has no {name!r}. It has: {', '.join(summary)}.")
        return summary[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary]

    def __repr__(self) -> str:
        facts = [f"{key}={value!r}" for key, value in self.summary.items() if isinstance(value, str | int | float)]
        return f"{type(self).__name__}({', '.join(facts + [f'warnings={self.warnings!r}'] * bool(self.warnings))})"


@dataclass(repr=False)
class StageResult(Result):
    """A stage's summary and its artifact. `reused` says that nothing had changed, so nothing was computed."""

    artifact: Artifact
    reused: bool

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(outcome.artifact.summary, outcome.artifact, outcome.reused)

    @property
    def table(self) -> pl.DataFrame:
        """The stage's output, as `export` writes it under the stage's name."""
        stage = self.artifact.stage
        return scan_table(stage if stage in TABLES else "rollcalls", [self.artifact]).collect()

    def to_dict(self) -> dict[str, Any]:
        return self.summary | {"stage": self.artifact.stage, "artifact": self.artifact.id, "reused": self.reused}


@dataclass(repr=False)
class IngestResult(StageResult):
    """The account of an ingest. `has_split` says whether the dates allowed the default split."""

    has_split: bool = False

    @property
    def remarks(self) -> pl.DataFrame:
        """What was skipped, and what was kept with a warning: kind, count, what and examples."""
        import polars as pl

        kinds = {"skipped": "skipped", "warnings": "warning"}
        rows = [(kinds[key], n["count"], what, n["examples"]) for key in kinds for what, n in self[key].items()]
        schema = {"kind": pl.String(), "count": pl.Int64(), "what": pl.String(), "examples": pl.List(pl.String)}
        return pl.DataFrame(rows, schema, orient="row")


@dataclass(repr=False)
class Trained(StageResult):
    @property
    def table(self) -> pl.DataFrame:
        """A network's loss by epoch, or the features that the forecaster leans on. Empty for other models."""
        import polars as pl

        return pl.DataFrame(self.summary.get("losses") or self.summary.get("importance"))


class Scored:
    """The tables of one or more `evaluate` artifacts."""

    windows: dict[int, Artifact]  # The keys are test years.

    def scan(self, name: str) -> pl.LazyFrame:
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
        return self.scan("predictions").collect()

    @cached_property
    def tallies(self) -> pl.DataFrame:
        """A row for each roll call: `expected_yeas`, the 90% interval from `low` to `high`, and `p_pass`."""
        return self.scan("tallies").collect()


@dataclass(repr=False)
class Evaluation(StageResult, Scored):
    def __post_init__(self) -> None:
        self.windows = {int(self.summary["split"]["test_end"][:4]): self.artifact}


@dataclass(repr=False)
class Backtest(Result, Scored):
    windows: dict[int, Artifact]


@dataclass(repr=False)
class FateBacktest(Result):
    """`fates` has each bill's `p_chamber` and `p_law` as of its day of introduction."""

    fates: pl.DataFrame

    @property
    def scores(self) -> pl.DataFrame:
        """A row for each session, point in a bill's life and question, beside the baseline of the usual rate."""
        return _frame(self.summary["scores"], "term point question bills rate mean auc skill")


@dataclass(repr=False)
class Swept(Result):
    @property
    def scores(self) -> pl.DataFrame:
        """A row for each combination: its settings, its mean scores, and each baseline's accuracy."""
        return _scores([(point["settings"], point) for point in self["points"]])


@dataclass(repr=False)
class Comparison(Result):
    """`members` and `rollcalls` have every row, whatever `top` is. `contribution` is its part of the accuracy gap."""

    members: pl.DataFrame
    rollcalls: pl.DataFrame

    @property
    def scores(self) -> pl.DataFrame:
        """A row for each score: `a`, `b`, and their difference as `mean`, with a 95% interval: `low` to `high`."""
        import polars as pl

        return pl.DataFrame({"score": name} | found for name, found in self["differences"].items())


@dataclass(repr=False)
class Reproduced(Result):
    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Each table, with the published figures beside ours."""
        import polars as pl

        def labels(row: dict[str, Any]) -> dict[str, Any]:
            ours = {key: row[key] for key in ("label", "sees_future") if key in row}
            return ours | {f"published_{key}": value for key, value in row["published"].items()}

        def frame(table: dict[str, Any]) -> pl.DataFrame:
            if "readings" in table:
                members = {"member": table["members"], "published": table["published"]}
                return pl.DataFrame([members | each for each in table["readings"]]).explode(*members, "neighbors")
            if "bands" in table:
                return pl.DataFrame(table["bands"])
            return _scores([(labels(row), row) for row in table["rows"]])

        return {name: frame(table) for name, table in self["tables"].items()}


def _scores(rows: list[tuple[dict[str, Any], dict[str, Any]]]) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(
        labels
        | {key: row[key] for key in ("model", "accuracy", "f1_weighted", "f1_macro", "log_loss", "shares_mse")}
        | ({"accuracy_sd": row["seeds"]["spread"]["accuracy"]["sd"]} if "seeds" in row else {})
        | {name: scores["accuracy"] for name, scores in row["baselines"].items()}
        for labels, row in rows
    )


@dataclass(repr=False)
class Analyzed(Result):
    _tables: Callable[[], dict[str, pl.DataFrame]]

    def to_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(self.summary, default=str))  # Its rows hold dates.

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables in full, by the names that `output` gives their files."""
        return self._tables()


@dataclass(repr=False)
class Study(Result):
    """A study of a chamber. Each table is an attribute, as a frame. A notebook shows the page."""

    tables: dict[str, pl.DataFrame]
    page: Callable[[], str]

    def to_dict(self) -> dict[str, Any]:
        rows = {name: table.to_dicts() for name, table in self.tables.items()}
        return json.loads(json.dumps(self.summary | rows, default=str))  # Its rows hold dates.

    def __getattr__(self, name: str) -> Any:
        tables = vars(self).get("tables", {})
        return tables[name] if name in tables else super().__getattr__(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def _repr_html_(self) -> str:
        return _in_iframe(self.page(), "Study of a chamber")


@dataclass(repr=False)
class BillSearch(Result):
    """`bills` has every match, best first, whatever `top` is."""

    bills: pl.DataFrame


@dataclass(repr=False)
class MemberRecord(Result):
    """`votes` has each of the member's floor votes; given two members, each that both sat for."""

    votes: pl.DataFrame


@dataclass(repr=False)
class VoteRecord(Result):
    """`ballots` has a row for each member on the roll."""

    ballots: pl.DataFrame


@dataclass(repr=False)
class Fetched(Result):
    """What became of each file. `folder` is what `ingest` takes."""

    @property
    def files(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.summary["files"], schema_overrides={"reason": pl.String, "bytes": pl.Int64})


class FetchError(RollcallError):
    """Some files could not be had. `result` tells of them all."""

    def __init__(self, message: str, result: Fetched) -> None:
        super().__init__(message)
        self.result = result


_ABOUT = ("bill_id", "title", "motion")
_FORECAST = "bill_id title motion p_pass expected_yeas votes_needed"
_PROSPECTS = "status p_chamber p_law"
_MEMBER = "bill_id member_id name party state"
_SCORES = "tally_error brier member_brier baseline_tally_error baseline_brier baseline_member_brier"


def _frame(rows: list[dict[str, Any]], columns: str = "") -> pl.DataFrame:
    """The `columns` are there even when no row has them, so that a script also runs in a quiet week."""
    import polars as pl

    frame = pl.DataFrame(rows, infer_schema_length=None)
    return frame.hstack([pl.Series(name, [None] * len(rows)) for name in columns.split() if name not in frame])


def _in_iframe(page: str, title: str = "Whip count") -> str:
    """A page has styles and scripts of its own, which must not reach the notebook's."""
    style = "width:100%;height:44rem;border:0"
    return f'<iframe title="{title}" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@dataclass(repr=False)
class WhipCount(Result):
    """One vote's forecast. A notebook shows it as its page."""

    @property
    def p_pass(self) -> float:
        return self.summary["p_pass"]

    @property
    def expected_yeas(self) -> float:
        return self.summary["expected_yeas"]

    @property
    def interval(self) -> list[int]:
        """The lowest and highest number of yeas in the 90% interval."""
        return self.summary["interval"]

    @cached_property
    def members(self) -> pl.DataFrame:
        return _frame(self.summary["members"])

    @cached_property
    def parties(self) -> pl.DataFrame:
        return _frame(self.summary["parties"])

    def page(self) -> str:
        from rollcall_cli.report.whip import whip_page

        return whip_page(self.summary)

    def _repr_html_(self) -> str:
        return _in_iframe(self.page())

    def __str__(self) -> str:
        return self.summary["headline"]


@dataclass(repr=False)
class WhipCounts(Result):
    """The forecasts of a table of many votes."""

    @cached_property
    def counts(self) -> list[WhipCount]:
        return [WhipCount(count) for count in self.summary["forecasts"]]

    @cached_property
    def forecasts(self) -> pl.DataFrame:
        """A row for each vote."""
        keys = [*_FORECAST.split(), *_PROSPECTS.split()]
        rows = [{k: c[k] for k in keys} | {"low": c.interval[0], "high": c.interval[1]} for c in self.counts]
        return _frame(rows, f"{_FORECAST} {_PROSPECTS} low high")

    @cached_property
    def members(self) -> pl.DataFrame:
        """A row for each member on each vote."""
        rows = [row | {key: count[key] for key in _ABOUT} for count in self.counts for row in count["members"]]
        return _frame(rows, f"{_MEMBER} title motion p_yea p_nay p_not_voting")


@dataclass(repr=False)
class Week(WhipCounts):
    """A schedule's forecasts, closest vote first. A notebook shows it as its page."""

    @cached_property
    def unmatched(self) -> pl.DataFrame:
        return _frame(self.summary["unmatched"], "item title reason")

    def page(self) -> str:
        from rollcall_cli.report.week import week_page

        return week_page(self.summary)

    def _repr_html_(self) -> str:
        return _in_iframe(self.page())


@dataclass(repr=False)
class TrackRecord(Result):
    """The ledger's entries beside their results, and the scores of each kind of entry."""

    @cached_property
    def entries(self) -> pl.DataFrame:
        nested = ("result", "surprises", "positions", "fate")
        rows = self.summary["entries"]
        rows = [{key: row[key] for key in row if key not in nested} | (row["result"] or {}) for row in rows]
        result = "rollcall_id date passed yeas nays covered"
        return _frame(rows, f"id saved_at {_FORECAST} status reason backcast conditional {result} {_SCORES}")

    @cached_property
    def fates(self) -> pl.DataFrame:
        """A row for each entry's chance of passing its chamber and of becoming law, with what `happened`."""
        rows = [{"id": r["id"], "bill_id": r["bill_id"]} | one for r in self.summary["entries"] for one in r["fate"]]
        return _frame(rows, "id bill_id question chance usual happened backcast brier baseline_brier")

    @cached_property
    def surprises(self) -> pl.DataFrame:
        rows = self.summary["entries"]
        rows = [{"id": r["id"], "bill_id": r["bill_id"]} | one for r in rows for one in r.get("surprises", ())]
        return _frame(rows, f"id {_MEMBER} vote p_vote")

    @cached_property
    def scores(self) -> pl.DataFrame:
        return _frame(self.summary["scores"], f"kind conditional entries votes coverage {_SCORES}")


@dataclass(repr=False)
class RunningBoard(Result):
    """A whip board that is being served at `url`. In a `with` block, it stops when the block ends."""

    server: Server

    def wait(self) -> None:
        self.server.wait()

    def stop(self) -> None:
        self.server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
