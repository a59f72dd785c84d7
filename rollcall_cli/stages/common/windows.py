"""Finding the windows that a backtest left in the workspace."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.workspace import Workspace

Lineage = dict[str, Artifact]

# These choose the test period, or leave the forecasts as they are. `known` counts by its content, not its path.
_IGNORED = ("test_year", "test_start", "test_end", "device", "against", "known")


def evaluations(workspace: Workspace, corpus: Artifact, reporter: Reporter) -> Iterator[Lineage]:
    """Yield the lineage of every `evaluate` artifact that was made from this corpus."""
    for version in workspace.versions("evaluate"):
        try:
            lineage = workspace.ancestors(workspace.open("evaluate", version))
        except DamagedError as error:
            reporter.warn(f"The window {version} is left out. {error}")
            continue
        if lineage["split"].manifest.recipe.inputs["ingest"] == corpus.link:
            yield lineage


def same_backtest(window: Lineage, candidates: list[Lineage]) -> dict[int, Lineage]:
    """Return by year the candidates that test one calendar year and otherwise have the window's options."""
    settings = _settings(window)
    # The window comes last, so that it stands for its own year.
    years = {year: other for other in (*candidates, window) if (year := _year(other)) and _settings(other) == settings}
    return dict(sorted(years.items()))


def latest_backtest(candidates: list[Lineage]) -> Lineage:
    """Return the last year of the backtest that was run last."""
    newest = max(candidates, key=lambda lineage: (lineage["evaluate"].path / "manifest.json").stat().st_mtime_ns)
    return next(reversed(same_backtest(newest, candidates).values()), newest)


def mark_as_latest(window: Artifact) -> None:
    """Have `latest_backtest` find this window's backtest, even if all of it was reused."""
    with suppress(OSError):  # A workspace that cannot be written to can still show its backtests.
        os.utime(window.path / "manifest.json")


def _year(lineage: Lineage) -> int | None:
    split = lineage["split"]
    start, end = split.summary["test_start"], split.summary["test_end"]
    # An end that was not asked for is the corpus's last day, which leaves the year as whole as it can be.
    whole = start.endswith("-01-01") and (end.endswith("-12-31") or not split.parameters["test_end"])
    return int(start[:4]) if whole and start[:4] == end[:4] else None


def _settings(lineage: Lineage) -> dict[str, Any]:
    settings = {}
    for stage, artifact in lineage.items():
        recipe = artifact.manifest.recipe
        options = {name: value for name, value in recipe.parameters.items() if name not in _IGNORED}
        if stage == "split":
            # Spelling out a default does not make another backtest.
            options |= {name: artifact.summary[name] for name in ("chamber", "select")}
        settings[stage] = (recipe.stage_version, options, [] if recipe.parameters.get("against") else recipe.files)
    return settings
