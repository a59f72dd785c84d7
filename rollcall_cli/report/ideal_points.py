"""The page of `ideal-points`: the map, the intervals, a vote with its cutting line, and movement over time."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.evaluation.analyses.record import SMALLEST_PARTY, Record
from rollcall_cli.report.charts import Frame, marks_for, path_through, period_scale, ticked_scale
from rollcall_cli.report.page import render_page
from rollcall_cli.report.scales import Scale
from rollcall_cli.report.sentence import full_name

_OFFERED = 300  # The page offers this many roll calls. Each adds a character for every member to its size.
_NAMED_ROWS = 110  # Up to this many members, each interval has its name beside it.
_ROW_HEIGHT = 14
_LABELLED = 3  # The map names this many of the members who vote from the far end.
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # Its multiples spread evenly over any stretch of members.


def ideal_points_page(summary: dict[str, Any], members: pl.DataFrame, rollcalls: pl.DataFrame, record: Record) -> str:
    """Return the page. With `--by`, it shows the last period, and one figure of movement over all of them."""
    by = summary["by"]
    marks = marks_for(members["party"].value_counts().sort("count", "party", descending=[True, False])["party"])
    movement = _movement(members, by) if by and members[by].n_unique() > 1 else None
    period = members[by][-1] if by else None
    if by:
        members, rollcalls = (table.filter(pl.col(by) == period) for table in (members, rollcalls))
    # With one dimension, height only keeps the marks apart.
    height = pl.col("dim2") if "dim2" in members else pl.int_range(pl.len()) * _GOLDEN_RATIO % 1
    members = members.with_columns(height=height)
    plane = Frame(ticked_scale(members["dim1"]), ticked_scale(members["height"]))
    rows: list[dict[str, Any]] = [member | {"label": full_name(member)} for member in members.iter_rows(named=True)]
    marked = sorted((row for row in rows if row["far_end"]), key=lambda row: -abs(row["dim1_far_end"] - row["dim1"]))
    by_height = sorted(rows, key=lambda row: row["height"]) if "dim2" in members else rows
    labelled = {row["member_id"]: row for row in (*marked[:_LABELLED], rows[0], rows[-1], by_height[0], by_height[-1])}
    return render_page(
        "ideal_points.html",
        summary=summary,
        period=period,
        members=rows,
        marked=marked,
        marks=marks,
        parties=[party for party in marks if party in members["party"]],
        plane=plane,
        labels=plane.labels((row["name"], plane.x(row["dim1"]), plane.y(row["height"])) for row in labelled.values()),
        ladder=_ladder(members, rows, marked),
        votes=_votes(members, rollcalls, record, plane),
        movement=movement,
    )


def _ladder(members: pl.DataFrame, rows: list[dict[str, Any]], marked: list[dict[str, Any]]) -> dict[str, Any]:
    """Frame the intervals, one above another from left to right."""
    named = members.height <= _NAMED_ROWS
    frame = Frame(
        ticked_scale([*members["dim1_low"], *members["dim1_high"]]),
        Scale(-1, members.height),
        height=members.height * _ROW_HEIGHT + 90 if named else 720,
        left=230 if named else 20,
    )
    rank = {row["member_id"]: place for place, row in enumerate(rows)}
    wanted = [(row["name"], frame.x(row["dim1_far_end"]), frame.y(rank[row["member_id"]])) for row in marked]
    return {"frame": frame, "named": named, "labels": [] if named else frame.labels(wanted, outwards=True)}


def _votes(members: pl.DataFrame, rollcalls: pl.DataFrame, record: Record, plane: Frame) -> list[dict[str, Any]]:
    """Offer the votes on passage and then the others, the closest first."""
    margin = (pl.col("yeas") - pl.col("nays")).abs() / (pl.col("yeas") + pl.col("nays"))
    offered = rollcalls.sort(pl.col("motion").ne_missing("passage"), margin, maintain_order=True).head(_OFFERED)
    rows = {name: row for row, name in enumerate(record.rollcalls["rollcall_id"])}
    columns = {name: column for column, name in enumerate(record.members["member_id"])}
    choices = record.choices[
        np.ix_([rows[name] for name in offered["rollcall_id"]], [columns[name] for name in members["member_id"]])
    ]
    return [
        {
            "label": f"{vote['rollcall_id']}, {vote['date']}, {vote['motion']}: {vote['title'] or ''}"[:140],
            "tally": f"{vote['yeas']}–{vote['nays']}, with {vote['errors']} on the wrong side of the line",
            "cut": _cutting_line(vote, plane),
            "ballots": "".join("yn--"[choice] for choice in own),
        }
        for vote, own in zip(offered.iter_rows(named=True), choices, strict=True)
    ]


def _cutting_line(vote: dict[str, Any], plane: Frame) -> str:
    """Return a path along the points at which a yea and a nay are equally likely, from edge to edge of the frame."""
    intercept, first, second = vote["intercept"], vote["slope1"], vote.get("slope2", 0)
    across, up = plane.across, plane.up
    ends = [(-(intercept + second * y) / first, y) for y in (up.low, up.high) if first]
    ends += [(x, -(intercept + first * x) / second) for x in (across.low, across.high) if second]
    inside = [(x, y) for x, y in ends if across.low <= x <= across.high and up.low <= y <= up.high]
    return "M" + "L".join(f"{plane.x(x)} {plane.y(y)}" for x, y in inside) if inside else ""


def _movement(members: pl.DataFrame, by: str) -> dict[str, Any]:
    """Draw each party's median and each member's path, with the band of the member's intervals for when it is found."""
    periods = members[by].unique(maintain_order=True).to_list()
    frame = Frame(period_scale(periods, 13), ticked_scale(members["dim1"]), bottom=30)
    slots = members.with_columns(slot=pl.col(by).replace_strict(periods, range(len(periods)), return_dtype=pl.Int64))

    def path(table: pl.DataFrame) -> str:
        found = dict(table.select("slot", "dim1").rows())
        return path_through(frame, [found.get(slot) for slot in range(len(periods))])

    careers = []
    for career in slots.partition_by("member_id"):
        last = career.row(-1, named=True)
        bars = career.select("slot", "dim1_low", "dim1_high").rows()
        careers.append(
            {
                "member_id": last["member_id"],
                "label": full_name(last),
                "party": last["party"],
                "path": path(career),
                "intervals": "".join(f"M{frame.x(slot)} {frame.y(low)}V{frame.y(high)}" for slot, low, high in bars),
                "far_end": career.filter("far_end")[by].to_list(),
            }
        )
    medians = (
        slots.group_by("party", "slot").agg(pl.col("dim1").median(), pl.len()).filter(pl.col("len") >= SMALLEST_PARTY)
    )
    return {
        "frame": frame,
        "periods": periods,
        "careers": careers,
        "medians": {own["party"][0]: path(own) for own in medians.sort("party").partition_by("party")},
    }
