"""Reading a whip count: subtotals, who to call, and the precedents."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.graphs.similarity import Edges

_SHOWN = 10
_SIMILAR = 5
_IN_DOUBT = 0.4  # how far from even odds a swing member may be
_DEFECTION = 0.1  # the least chance of defecting that is worth a call

_LEAN = pl.col("p_yea") / (pl.col("p_yea") + pl.col("p_nay"))


def member_table(
    seated: pl.DataFrame, probabilities: np.ndarray, newcomer: np.ndarray, pins: np.ndarray | None
) -> pl.DataFrame:
    chances = {f"p_{name}": probabilities[:, index].clip(0, 1) for index, name in enumerate(CLASSES)}
    pinned = np.zeros(seated.height, bool) if pins is None else pins >= 0
    return seated.select("member_id", "name", "party", "state").with_columns(
        **chances, newcomer=newcomer, pinned=pinned
    )


def party_totals(members: pl.DataFrame) -> list[dict[str, Any]]:
    totals = members.group_by("party").agg(
        seats=pl.len(), expected_yeas=pl.col("p_yea").sum(), expected_nays=pl.col("p_nay").sum()
    )
    return totals.sort("seats", "party", descending=[True, False]).to_dicts()


def swing_members(members: pl.DataFrame) -> list[dict[str, Any]]:
    """The unpinned members nearest to even odds, if they vote."""
    doubt = (_LEAN - 0.5).abs()
    return members.filter(~pl.col("pinned"), doubt < _IN_DOUBT).sort(doubt, "member_id").head(_SHOWN).to_dicts()


def likely_defectors(members: pl.DataFrame) -> list[dict[str, Any]]:
    """The members likeliest to vote against their party, in parties expected to take a side."""
    party_lean = pl.col("p_yea").sum().over("party") / (pl.col("p_yea") + pl.col("p_nay")).sum().over("party")
    against, typical = (
        pl.when(party_lean >= 0.5).then(nay).otherwise(yea)
        for nay, yea in ((pl.col("p_nay"), pl.col("p_yea")), (1 - party_lean, party_lean))
    )
    # When the whole party may swing, everyone has a fair chance of either vote; that is no defection.
    standing_out = members.with_columns(p_defect=against).filter(pl.col("p_defect") - typical >= _DEFECTION)
    return standing_out.sort("p_defect", "member_id", descending=[True, False]).head(_SHOWN).to_dicts()


def similar_bills(view: View, neighbours: Edges, results: pl.DataFrame) -> pl.DataFrame:
    """The nearest earlier measures, each by its last vote on the same motion, else on passing it."""
    rows = neighbours.target
    motion = view.agenda["motion"][-1]
    preference = (
        pl.when(pl.col("motion") == motion).then(2).otherwise(pl.col("motion").is_in(["passage", "suspension"]))
    )
    candidates = (
        view.agenda[rows]
        .select("rollcall_id", "bill_id", "date", "motion", title=pl.coalesce("short_title", "title", "subject"))
        .with_columns(
            row=rows,
            measure=view.measure[rows],
            similarity=neighbours.weight.astype(float),
            yeas=(view.choices[rows] == YEA).sum(axis=1),
            nays=(view.choices[rows] == NAY).sum(axis=1),
        )
    )
    comparable = candidates.filter(preference > 0)
    return (
        (comparable if comparable.height else candidates)
        .sort(preference, "row")
        .unique("measure", keep="last")
        .sort("similarity", "row", descending=True)
        .head(_SIMILAR)
        .join(results, on="rollcall_id", how="left", maintain_order="left")
        .with_columns(pl.col("date").cast(pl.String))
        .drop("measure")
    )


def votes_on(view: View, similar: pl.DataFrame, column: int) -> list[dict[str, Any]]:
    """How one member voted on the similar bills; None where they were not seated."""
    cast = [CLASSES[choice] if choice >= 0 else None for choice in view.choices[similar["row"].to_numpy(), column]]
    return similar.drop("row").with_columns(vote=pl.Series(cast, dtype=pl.String)).to_dicts()
