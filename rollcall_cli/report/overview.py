"""The report: how well a model forecast a test period, and how the chamber votes."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

import polars as pl

from rollcall_cli.data.vocabulary import MOTIONS
from rollcall_cli.evaluation.analyses.record import Record
from rollcall_cli.evaluation.analyses.space import Space
from rollcall_cli.evaluation.labels import WHIP_SCORES, conditional_note
from rollcall_cli.report.maps import agreement_map, member_map
from rollcall_cli.report.page import party_colors, render_page
from rollcall_cli.report.scales import Scale, count_scale, share_scale

Scores = dict[str, Any]  # This is the summary of an `evaluate` artifact.


@dataclass(frozen=True)
class Findings:
    scores: Scores
    years: dict[int, Scores]
    whip: dict[str, Any] | None  # These scores are pooled over `years`.
    summary: dict[str, Any]  # This is what `analyze --json` prints.
    members: pl.DataFrame  # It has a row for each column of the records.
    rollcalls: pl.DataFrame
    record: Record  # It covers the training and test periods.
    tested: Record
    space: Space
    artifacts: dict[str, str]
    seed: int | None


def report_page(findings: Findings) -> str:
    scores = findings.scores
    members = findings.members.with_row_index("column").filter(pl.col("scored") > 0)
    return render_page(
        "report.html",
        scores=scores,
        whip=findings.whip,
        whip_scores=WHIP_SCORES,
        conditional=scores.get("conditional") and conditional_note(scores["told"]),
        summary=findings.summary,
        names=[scores["model"], *scores["baselines"]],
        headline=_accuracies(scores),
        by_year=_by_year(findings),
        motions=[(f"motion:{motion}", motion) for motion in MOTIONS],
        unit=Scale(0, 1, (0, 0.25, 0.5, 0.75, 1)),
        members=members.sort("accuracy_yea_nay", "member_id", nulls_last=True).to_dicts(),
        rollcalls=findings.rollcalls.to_dicts(),
        colors=party_colors(party["party"] for party in findings.summary["parties"]),
        agreement=agreement_map(findings.record, members),
        plane=member_map(findings.space, findings.tested, members),
        artifacts=findings.artifacts,
        seed=findings.seed,
    )


def _accuracies(scores: Scores) -> dict[str, list[float]]:
    """List the model's accuracy and then each baseline's, counted both ways."""
    positions = scores["slices"]["yea_nay"]
    return {
        "Yea and nay alone": [positions["accuracy"], *(positions["baselines"][name] for name in scores["baselines"])],
        "Three classes": [scores["accuracy"], *(rival["accuracy"] for rival in scores["baselines"].values())],
    }


def _by_year(findings: Findings) -> dict[str, Any]:
    windows = (
        findings.years if len(findings.years) > 1 else {int(findings.scores["split"]["test_end"][:4]): findings.scores}
    )
    years = {year: _accuracies(scores) for year, scores in windows.items()}
    bases = {basis: [year[basis] for year in years.values()] for basis in _accuracies(findings.scores)}
    return {
        "years": years,
        "means": {basis: [fmean(model) for model in zip(*rows, strict=True)] for basis, rows in bases.items()},
        "ahead": sum(s["accuracy"] > s["baselines"]["party-rule"]["accuracy"] for s in windows.values()),
        "across": count_scale(min(years), max(years)),
        "up": share_scale(value for rows in bases.values() for row in rows for value in row),
    }
