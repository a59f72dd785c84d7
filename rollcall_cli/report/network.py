"""The page of `network`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from rollcall_cli.report.charts import Frame, marks_for
from rollcall_cli.report.page import render_page
from rollcall_cli.report.scales import padded_scale
from rollcall_cli.report.sentence import full_name

_LAYOUT_ROUNDS = 100
_CLOSEST, _CLOSEST_ACROSS = 8, 3  # The page shows this many colleagues of a member who is searched for.
_LABELLED = 4  # The picture names this many of the members who bridge blocs.


def network_page(
    summary: dict[str, Any],
    members: pl.DataFrame,
    blocs: pl.DataFrame,
    colleagues: Sequence[pl.DataFrame],
    links: list[tuple[int, int]],
    chosen: int | None,
) -> str:
    """`colleagues` has each member's, closest first. `links` and `chosen` name members by their row."""
    places = _layout(members.height, links)
    frame = Frame(padded_scale(places[:, 0]), padded_scale(places[:, 1]), height=620, left=0, right=0, bottom=0)
    rows: list[dict[str, Any]] = [
        member | {"label": full_name(member), "x": frame.x(x), "y": frame.y(y), "closest": _closest(own)}
        for member, (x, y), own in zip(members.iter_rows(named=True), places, colleagues, strict=True)
    ]
    by_id = {row["member_id"]: row for row in rows}
    centres = {
        number: np.median([(by_id[member]["x"], by_id[member]["y"]) for member in own], axis=0).round(1).tolist()
        for number, own in blocs.select("bloc", "members").iter_rows()
    }
    bridges = [by_id[member["member_id"]] for member in summary["bridges"][:_LABELLED]]
    return render_page(
        "network.html",
        summary=summary,
        frame=frame,
        members=rows,
        blocs=blocs.to_dicts(),
        centres=centres,
        links="".join(f"M{rows[a]['x']} {rows[a]['y']}L{rows[b]['x']} {rows[b]['y']}" for a, b in links),
        labels=frame.labels((row["name"], row["x"], row["y"]) for row in bridges),
        bloc_marks=marks_for([*blocs["bloc"], None]),
        party_marks=marks_for(
            members["party"].value_counts().sort("count", "party", descending=[True, False])["party"]
        ),
        chosen=None if chosen is None else rows[chosen]["member_id"],
    )


def _closest(colleagues: pl.DataFrame) -> list[tuple[str, float | None, int]]:
    joined, across = colleagues.filter(pl.col("weight") > 0), colleagues.filter("across")
    shown = pl.concat([joined.head(_CLOSEST), across.head(_CLOSEST_ACROSS)]).unique("member_id", maintain_order=True)
    return shown.select("member_id", pl.col("agreement").round(3), "shared").rows()


def _layout(members: int, links: list[tuple[int, int]]) -> np.ndarray:
    """Place the members so that their distances match the number of links between them.

    This is stress majorization (Gansner, Koren and North 2004), started from classical scaling.
    """
    joined = np.zeros((members, members))
    joined[tuple(np.transpose(links))] = 1
    hops = shortest_path(joined, directed=False, unweighted=True)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    squares = hops**2 - (hops**2).mean(axis=0)
    values, axes = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    places = axes[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
    places += np.random.default_rng(0).normal(0, 0.1, places.shape)  # This parts members who have the same links.
    pull = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(pull.sum(axis=1)) - pull, hermitian=True)
    for _ in range(_LAYOUT_ROUNDS):
        push = pull * hops / np.maximum(cdist(places, places), np.finfo(float).eps)
        places = inverse @ (push.sum(axis=1, keepdims=True) * places - push @ places)
    return places
