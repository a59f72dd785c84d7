"""`report`: gather one window's analyses and its backtest's scores, and write the page."""

from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.analysis.analyze import Analysis, analysis_of
from rollcall_cli.analysis.export import write_page
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.analyses.forecasts import rollcall_accuracy
from rollcall_cli.evaluation.analyses.space import Space, ideal_space, model_space
from rollcall_cli.evaluation.whip_scores import pooled
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.report.overview import Findings, report_page
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.stages.common.provenance import fresh
from rollcall_cli.stages.common.windows import Lineage, evaluations, latest_backtest, same_backtest
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

_LISTED = 10


def write_report(workspace: Workspace, path: Path, reporter: Reporter = SILENT) -> dict[str, Any]:
    candidates = list(evaluations(workspace, require(workspace, "ingest"), reporter))
    window = _choose_window(workspace, candidates, reporter)
    years = same_backtest(window, candidates)
    if len(years) < 2 and len(candidates) > 1:
        reporter.note("The workspace's other windows have other options, so only this test period is shown.")
    # A model that does not train on the graph has none in its lineage.
    current = workspace.has_current("evaluate") and "influence" not in window
    if current and (graph := fresh(workspace, "influence", reporter)):
        window = window | {"influence": graph}
    analysis = analysis_of(workspace, window, load_view(window["split"]), reporter=reporter)
    assert analysis.forecast is not None
    findings = Findings(
        scores=window["evaluate"].summary,
        years={year: lineage["evaluate"].summary for year, lineage in years.items()},
        whip=_whip(list(years.values()) or [window]),
        summary=analysis.summary(_LISTED),
        members=analysis.members,
        rollcalls=rollcall_accuracy(analysis.forecast),
        record=analysis.record,
        tested=analysis.forecast.record,
        space=_space(analysis).facing(analysis.ideal_points[0]),
        artifacts={stage: artifact.id for stage, artifact in window.items()},
        seed=window["train"].parameters["seed"] if "train" in window else None,
    )
    write_page(report_page(findings), path)
    return {
        "output": str(path),
        "artifact": window["evaluate"].id,
        "model": findings.scores["model"],
        "conditional": findings.scores["conditional"],
        "years": list(years),
        "synthetic": findings.summary["synthetic"],
    }


def _whip(windows: list[Lineage]) -> dict[str, Any] | None:
    """Pool the whip scores of all the windows, if they have any."""
    scored = [lineage["evaluate"] for lineage in windows]
    return pooled(pl.concat([one.table("whip") for one in scored])) if scored[0].summary["whip"] else None


def _choose_window(workspace: Workspace, candidates: list[Lineage], reporter: Reporter) -> Lineage:
    if workspace.has_current("evaluate"):
        return workspace.ancestors(require(workspace, "evaluate"))
    if not candidates:
        raise RollcallError(
            f"{workspace.root} has no forecast to report on. Run `rollcall run` or `rollcall backtest`."
        )
    reporter.note("No evaluation is current, so the page is of the latest backtest and its last year.")
    return latest_backtest(candidates)


def _space(analysis: Analysis) -> Space:
    view, trained = analysis.view, analysis.artifacts.get("train")
    arrays = trained.arrays("model") if trained else {}
    members, bills = arrays.get("member_vectors"), arrays.get("bill_vectors")
    if members is None or bills is None or len(members) != view.members.height or members.shape[1] < 2:
        return ideal_space(analysis.record.choices, len(view.test))
    return model_space(members, bills[view.test], view.seated[view.test].any(axis=0))
