"""The data behind the report's two maps of the members."""

import base64
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.evaluation.analyses.record import Record, enough_votes
from rollcall_cli.evaluation.analyses.space import Space
from rollcall_cli.graphs.influence import agreement_counts
from rollcall_cli.report.scales import Scale, padded_scale

_OFFERED = 150  # The page offers this many roll calls. Each adds a character for every member to its size.
_TOO_FEW = 255


def agreement_map(record: Record, members: pl.DataFrame) -> dict[str, Any]:
    """Order the members by party and then by ideal point, and pack each pair's figures into bytes."""
    ordered = members.sort(pl.col("ideal_point").mean().over("party"), "party", "ideal_point", nulls_last=True)
    choices = record.choices[:, ordered["column"].to_numpy()]
    pairs = np.tril_indices(ordered.height)
    same, shared = (counts[pairs] for counts in agreement_counts(choices, positions_only=True))
    same_class, served = (counts[pairs] for counts in agreement_counts(choices))
    fewest = enough_votes(len(choices))

    def percentages(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return np.where(whole >= fewest, np.rint(100 * part / np.maximum(whole, 1)), _TOO_FEW).astype(np.uint8)

    agreement = percentages(same, shared)
    known = agreement[agreement != _TOO_FEW]
    return {
        "members": [f"{member['name']} ({member['party']})" for member in ordered.iter_rows(named=True)],
        "parties": ordered.group_by("party", maintain_order=True).len().rows(),
        "agreement": _packed(agreement),
        "three_class": _packed(percentages(same_class, served)),
        "shared": _packed(np.minimum(shared, 2**16 - 1).astype("<u2")),
        "too_few": _TOO_FEW,
        "fewest": fewest,
        # Most votes are lopsided, so even opponents agree often, and a scale from zero would hide the pattern.
        "floor": min(int(np.quantile(known, 0.01)) // 10 * 10, 90) if len(known) else 0,
    }


def member_map(space: Space, tested: Record, members: pl.DataFrame) -> dict[str, Any]:
    """Place the members and the most divided roll calls, the closest vote first."""
    columns = members["column"].to_numpy()
    yeas, nays = ((tested.choices == choice).sum(axis=1) for choice in (YEA, NAY))
    rows = np.argsort(-np.minimum(yeas, nays), kind="stable")[:_OFFERED]
    points = space.members[columns]
    # A bill far outside would squeeze the members into a corner; drawn nearer, it still shows its direction.
    low, high = points.min(axis=0), points.max(axis=0)
    bills = np.clip(space.bills[rows], low - (high - low) / 4, high + (high - low) / 4)
    across, up = (padded_scale(values) for values in np.vstack([points, bills]).T)

    def place(point: np.ndarray) -> tuple[str, str]:
        return across.x(point[0]), up.y(point[1])

    party = members["party"].to_numpy()
    return {
        "explained": space.explained,
        "members": [
            {"name": member["name"], "party": member["party"], "at": place(point)}
            for member, point in zip(members.iter_rows(named=True), points, strict=True)
        ],
        "parties": [(name, place(np.median(points[party == name], axis=0))) for name in _large_parties(members)],
        "rollcalls": [
            {
                "label": "{rollcall_id}, {motion}: {title}".format_map(rollcall),
                "tally": f"{yeas[row]}–{nays[row]}",
                "at": place(bill),
                "cut": None if space.cuts is None else _cut_ends(space.cuts[row], across, up),
                "votes": "".join("yna-"[choice] for choice in tested.choices[row, columns]),
            }
            for row, bill, rollcall in zip(rows, bills, tested.rollcalls[rows].iter_rows(named=True), strict=True)
        ],
    }


def _large_parties(members: pl.DataFrame) -> list[str]:
    return members.filter(pl.len().over("party") >= pl.len() / 25)["party"].unique(maintain_order=True).to_list()


def _cut_ends(cut: np.ndarray, across: Scale, up: Scale) -> list[str] | None:
    """Return two points of the line ax + by + c = 0 that lie beyond the frame, which then clips it."""
    slope, length = cut[:2], float(np.hypot(*cut[:2]))
    if length < 1e-9:
        return None
    nearest, reach = -cut[2] * slope / length**2, across.high - across.low + up.high - up.low
    ends = (nearest + sign * reach * np.array([-slope[1], slope[0]]) / length for sign in (-1, 1))
    return [coordinate for x, y in ends for coordinate in (across.x(x), up.y(y))]


def _packed(values: np.ndarray) -> str:
    return base64.b64encode(values.tobytes()).decode()
