"""`rank`: order the seated members by their preference for each test bill."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View
from rollcall_cli.models.cuts import places
from rollcall_cli.models.protocol import Ranking
from rollcall_cli.options import RankOptions
from rollcall_cli.stages.common.ballot_tables import ballot_table
from rollcall_cli.stages.common.forecast_inputs import forecast_inputs, trained_for
from rollcall_cli.workspace.engine import Job


def build(job: Job[RankOptions]) -> dict[str, Any]:
    inputs = forecast_inputs(job)
    view = inputs.view
    if job.options.source:
        ranking = _read(job.options.source, view)
    else:
        model, fit = trained_for(job, inputs)
        ranking = model.rank(inputs, fit)
    preference = ranking.preference.astype(np.float64 if job.options.source else np.float32)
    rank = places(preference, view.seated[view.test]).astype(np.int32) + 1
    table = ballot_table(view, ranking, preference=preference, rank=rank)
    job.out.table("ranking", table)
    if known := inputs.known:  # `evaluate` must know who was told, even when the user's file has gone.
        job.out.arrays("known", {"positions": known.positions, "pins": known.pins, "absent": known.absent})

    row = int(view.test[-1])
    parties = pl.Series(view.parties).gather(view.party[row][view.seated[row]])
    last = (
        table.tail(len(parties))
        .with_columns(view.members["name"].filter(view.seated[row]), party=parties)
        .sort("rank")
        .select("rank", "member_id", "name", "party", "preference")
    )
    return {
        "rollcalls": len(view.test),
        "ballots": table.height,
        "conditional": bool(known),
        "example": {
            "rollcall_id": view.agenda["rollcall_id"][row],
            "text": view.agenda["text"][row][:120],
            "members": (last if last.height <= 8 else pl.concat([last.head(4), last.tail(4)])).to_dicts(),
        },
    }


def _read(path: str, view: View) -> Ranking:
    from rollcall_cli.stages.common.user_table import UserTable

    table = UserTable.read(path, ("rollcall_id", "member_id", "preference"))
    return table.ranking(view, preference=table.numbers("preference"))
