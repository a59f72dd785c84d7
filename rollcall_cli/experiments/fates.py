"""`backtest --fates`: forecasting how far every bill of past sessions would get, and scoring that."""

import datetime as dt
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.analysis.export import check_format, write_table
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.evaluation.fate_scores import score_chances
from rollcall_cli.progress import Reporter
from rollcall_cli.prospects.forecast import NO_HISTORIES, Prospects
from rollcall_cli.stages.common.prospects import load_prospects
from rollcall_cli.workspace.outputs import check_output
from rollcall_cli.workspace.workspace import Workspace

# The points in a bill's life at which it is forecast, each with its day. The first is the one that is written.
_POINTS = {
    "introduction": pl.col("introduced"),
    "30 days later": pl.col("introduced") + dt.timedelta(days=30),
    "out of committee": pl.col("reported"),
    "passed one chamber": pl.col("chamber"),
}


def run_fates(
    workspace: Workspace, path: Path, first_year: int | None, last_year: int | None, reporter: Reporter
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Write each bill's forecast as of the end of its day of introduction. Return the scores and that table."""
    check_format(path)
    check_output(path)
    prospects = load_prospects(workspace, reporter)
    bills = _choose_bills(prospects, first_year, last_year)
    fates = prospects.of_bills(bills.select("bill_id", day="introduced"))
    refused = fates.filter(pl.col("no_prospects").is_not_null())
    if refused.height == fates.filter(pl.col("pending").fill_null(True)).height > 0:
        raise RollcallError(f"No bill has prospects: {refused['no_prospects'].mode().sort()[0]}.")
    for reason, count in refused["no_prospects"].value_counts().sort("no_prospects").rows():
        reporter.warn(f"The chances of {count:,} of the measures are left empty, because {reason}.")
    scores = []
    for (term,), session in bills.filter("is_bill", ~pl.col("special")).group_by("term", maintain_order=True):
        if prospects.is_whole(term):
            scores += [{"term": term} | row for row in _score_session(prospects, session, fates)]
        else:
            reporter.warn(f"The session {term} is not scored, because its record stops before its end.")
    table = fates.select("bill_id", "p_chamber", "p_law", "as_of", "usual_chamber", "usual_law")
    table = pl.concat([table, _undated(prospects, bills, table, reporter)], how="diagonal")
    write_table(table.lazy(), path)
    reporter.note(f"Wrote {path}")
    return {"bills": table.height, "terms": bills["term"].unique().sort().to_list(), "scores": scores}, table


def _choose_bills(prospects: Prospects, first: int | None, last: int | None) -> pl.DataFrame:
    if first is not None and last is not None and first > last:
        raise UsageError(f"--first-year {first} is after --last-year {last}.")
    if prospects.timelines.steps.is_empty() or prospects.timelines.bills.is_empty():
        raise RollcallError(f"No bill has prospects: {NO_HISTORIES}.")
    years = prospects.timelines.bills.filter(~pl.col("special"))["year"].unique().sort().to_list() or [0]
    last = max(years[-1], first or 0) if last is None else last
    first = min(years[min(1, len(years) - 1)], last) if first is None else first
    bills = prospects.timelines.bills.filter(pl.col("year").is_between(first, last))
    if bills.is_empty():
        raise RollcallError(
            f"No session began from {first} to {last}. Give --first-year and --last-year from among: "
            f"{', '.join(map(str, years))}."
        )
    return bills


def _undated(prospects: Prospects, bills: pl.DataFrame, fates: pl.DataFrame, reporter: Reporter) -> pl.DataFrame:
    """A bill with no day of introduction has no day to be forecast on, so it gets the usual rate for its type."""
    kind = ("term", "measure_type")
    listed = prospects.corpus.bills.filter(pl.col("introduced").is_null()).select("bill_id", *kind).collect()
    usual = fates.join(bills, on="bill_id").group_by(kind).agg(pl.col("usual_chamber", "usual_law").mean())
    undated = listed.join(usual, on=kind).drop(kind).sort("bill_id")
    if undated.height:
        reporter.warn(f"Bills with no day of introduction, which are given the usual rates: {undated.height:,}.")
    return undated.with_columns(p_chamber="usual_chamber", p_law="usual_law")


def _score_session(prospects: Prospects, bills: pl.DataFrame, at_introduction: pl.DataFrame) -> list[dict[str, Any]]:
    """After its introduction, a bill is scored only on a question that is still open."""
    rows = []
    for point, day in _POINTS.items():
        if point == "introduction":
            fates = at_introduction.join(bills, on="bill_id")
            questions = {"chamber": fates, "law": fates}
        else:
            fates = prospects.of_bills(bills.select("bill_id", day=day).drop_nulls()).filter("pending")
            fates = fates.join(bills, on="bill_id")
            questions = {"chamber": fates.filter(pl.col("p_chamber") < 1), "law": fates}
        for name, asked in questions.items():
            asked = asked.drop_nulls(f"p_{name}")
            happened = asked[name].is_not_null().to_numpy()
            # A bill that was settled on its first day has no usual rate, and the baseline is told of it too.
            usual = asked[f"usual_{name}"].fill_null(asked[f"p_{name}"]).to_numpy()
            if happened.any() and not happened.all():
                scores = score_chances(asked[f"p_{name}"].to_numpy(), happened)
                baseline = {f"baseline_{key}": score_chances(usual, happened)[key] for key in ("auc", "skill")}
                rows.append({"point": point, "question": name, "bills": asked.height} | scores | baseline)
    return rows
