"""The page of `analyze --by`."""

from typing import Any

import polars as pl

from rollcall_cli.report.charts import COLORS, SHAPES, Frame, Mark, marks_for, path_through, period_scale, ticked_scale
from rollcall_cli.report.page import render_page
from rollcall_cli.report.scales import share_scale

_MOST_PARTIES = 7  # A chart can hold this many parties. The table has them all.
_WHOLE_CHAMBER = Mark(COLORS[6], SHAPES[0])


def series_page(summary: dict[str, Any], chamber: pl.DataFrame, parties: pl.DataFrame) -> str:
    by = summary["by"]
    periods = chamber[by].to_list()
    by_size = parties.group_by("party").agg(pl.col("seats").sum()).sort("seats", "party", descending=[True, False])
    marks = marks_for(by_size["party"].head(_MOST_PARTIES))

    def chart(column: str) -> dict[str, Any] | None:
        lines: list[tuple[str, Mark, list[float | None]]]
        if column in chamber:
            lines = [("", _WHOLE_CHAMBER, chamber[column].to_list())]
        else:
            found = {(period, party): value for period, party, value in parties.select(by, "party", column).rows()}
            lines = [(party, mark, [found.get((period, party)) for period in periods]) for party, mark in marks.items()]
        known = [value for *_, values in lines for value in values if value is not None]
        if not known:
            return None
        up = ticked_scale(known) if column == "polarization" else share_scale(known)
        frame = Frame(period_scale(periods, 7), up, width=520, height=320, left=48, bottom=30)
        return {"frame": frame, "lines": [(*line, path_through(frame, line[2])) for line in lines]}

    columns = ("unity_votes", "unity", "rice_cohesion", "polarization", "party_difference", "attendance")
    return render_page(
        "series.html",
        summary=summary,
        periods=periods,
        marks=marks,
        charts={column: chart(column) for column in columns},
        chamber=chamber.to_dicts(),
        parties=parties.to_dicts(),
    )
