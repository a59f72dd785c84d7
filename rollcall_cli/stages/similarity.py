"""`similarity`: join each bill to the training bills most like it."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.graphs.similarity import Edges, centered, nearest
from rollcall_cli.options import SimilarityOptions
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.stages.common.upcoming_inputs import carried_table
from rollcall_cli.workspace.engine import Job


def build(job: Job[SimilarityOptions]) -> dict[str, Any]:
    view, options = load_view(job.inputs["split"]), job.options
    if options.source:
        carried = carried_table(options.source, job.workspace, "similarity")
        edges = _read(options.source, view) if carried is None else _within(carried, view)
    else:
        vectors = job.inputs["embed-bills"].table("bills")["vector"].to_numpy()
        settled = view.training[view.training < view.settled]
        if options.center:
            vectors = centered(vectors, settled)
        # The complete graph grows with the square of its nodes, so it keeps to the selected roll calls.
        rows = np.arange(view.agenda.height) if options.neighbors else np.concatenate([view.training, view.test])
        edges = nearest(vectors, rows, settled, options.neighbors, view.measure)
    ids = view.agenda["rollcall_id"]
    table = {
        "rollcall_id": ids.gather(edges.source),
        "neighbor_id": ids.gather(edges.target),
        "weight": edges.weight,
    }
    job.out.table("edges", pl.DataFrame(table))

    def describe(row: int) -> dict[str, str]:
        return {
            "rollcall_id": ids[row],
            "bill_id": view.agenda["bill_id"][row],
            "text": view.agenda["text"][row][:120],
        }

    examples = [
        describe(int(row))
        | {
            "neighbors": [
                describe(int(edges.target[edge])) | {"weight": float(edges.weight[edge])}
                for edge in np.flatnonzero(edges.source == row)[:3]
            ]
        }
        for row in np.intersect1d(view.test, edges.source)[-3:]
    ]
    return {"rollcalls": len(np.unique(edges.source)), "edges": len(edges.source), "examples": examples}


def _within(table: pl.DataFrame, view: View) -> Edges:
    """Keep the edges of another split's table whose two ends are both in this one."""
    source, target = (positions(table[end], view.agenda["rollcall_id"]) for end in ("rollcall_id", "neighbor_id"))
    kept = (source >= 0) & (target >= 0)
    return Edges(source[kept], target[kept], table["weight"].to_numpy()[kept])


def _read(path: str, view: View) -> Edges:
    from rollcall_cli.stages.common.user_table import UserTable

    ends = ("rollcall_id", "neighbor_id")
    table = UserTable.read(path, (*ends, "weight"))
    ids = view.agenda["rollcall_id"]
    source = table.places("rollcall_id", ids, "a roll call of the split")
    target = table.places("neighbor_id", ids[: view.n_train], "a roll call of the training period")
    table.refuse(source == target, ends, "joins a roll call to itself. Remove the row; training adds self-loops")
    table.refuse_repeats(*ends)
    weight = table.numbers("weight", low=0).astype(np.float32)
    order = np.lexsort((target, -weight, source))
    return Edges(source[order], target[order], weight[order])
