"""`influence`: the graph of members who vote alike."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View
from rollcall_cli.graphs.influence import (
    agreement,
    agreement_bands,
    agreement_counts,
    beyond_party,
    influence,
)
from rollcall_cli.options import InfluenceOptions
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.stages.common.upcoming_inputs import carried_table
from rollcall_cli.workspace.engine import Job

_SHOWN = 8
# The closest pairs are chosen among those with this share of the longest overlap. A brief one can agree by chance.
_LEAST_OVERLAP = 0.25


def build(job: Job[InfluenceOptions]) -> dict[str, Any]:
    view, options = load_view(job.inputs["split"]), job.options
    choices = view.choices[view.training[view.training < view.settled]]
    same, shared = agreement_counts(choices)
    score = agreement(same, shared)
    if options.source:
        carried = carried_table(options.source, job.workspace, "influence")
        weight, beyond = _read(options.source, view) if carried is None else _within(carried, view)
    else:
        weight = influence(score, options.n, options.k)
        beyond = beyond_party(view.choices[: view.settled], view.party[: view.settled])
    first, second = np.nonzero(np.triu(weight, 1))
    same_position, both_voted = agreement_counts(choices, positions_only=True)
    edges = pl.DataFrame(
        {
            "member_a": view.members["member_id"].gather(first),
            "member_b": view.members["member_id"].gather(second),
            "weight": weight[first, second],
            "beyond_party": beyond[first, second].astype(float),
            "agreement": score[first, second],
            "shared": shared[first, second].astype(np.int32),
            "agreement_yea_nay": (100 * same_position.astype(float) / np.maximum(both_voted, 1))[first, second],
        }
    )
    job.out.table("edges", edges)
    if edges.is_empty() and view.period.test_end:
        job.reporter.warn("The graph has no edges. Lower --n, or train on more roll calls.")

    label = view.members["name"] + " (" + pl.Series(view.parties).gather(view.usual_party) + ")"
    pairs = (
        edges.with_columns(
            name_a=label.gather(first),
            name_b=label.gather(second),
            across=view.usual_party[first] != view.usual_party[second],
        )
        .filter(pl.col("shared") >= _LEAST_OVERLAP * shared.max())
        .sort("agreement", "shared", descending=True, maintain_order=True)
    )
    return {
        "rollcalls": len(choices),
        "members": int(view.veteran.sum()),
        "edges": edges.height,
        "isolated": int((view.veteran & ~weight.any(axis=1)).sum()),
        "bands": agreement_bands(score, shared),
        "closest": pairs.drop("across").head(_SHOWN).to_dicts(),
        "closest_across": pairs.filter("across").drop("across").head(_SHOWN // 2).to_dicts(),
    }


def _within(table: pl.DataFrame, view: View) -> tuple[np.ndarray, np.ndarray]:
    """Keep the pairs of another split's table who both sat in this one."""
    first, second = view.columns(table["member_a"]), view.columns(table["member_b"])
    kept, matrices = (first >= 0) & (second >= 0), np.zeros((2, view.members.height, view.members.height))
    for matrix, column in zip(matrices, ("weight", "beyond_party"), strict=True):
        matrix[first[kept], second[kept]] = table[column].to_numpy()[kept] if column in table else 1
    return matrices[0] + matrices[0].T, matrices[1] + matrices[1].T


def _read(path: str, view: View) -> tuple[np.ndarray, np.ndarray]:
    from rollcall_cli.stages.common.user_table import UserTable

    ends = ("member_a", "member_b")
    table = UserTable.read(path, (*ends, "weight"))
    first, second = (table.places(end, view.members["member_id"], "a member of the split") for end in ends)
    table.refuse(first == second, ends, "joins a member to themself. Remove the row; training adds self-loops")
    table.refuse_repeats(*ends)
    given = table.numbers("weight", low=0)
    weight = np.zeros((view.members.height,) * 2)
    weight[first, second] = weight[second, first] = given
    table.refuse(weight[first, second] != given, ends, "has another weight in the other direction. Keep one row")
    beyond = np.ones_like(weight)
    if "beyond_party" in table.rows:
        beyond[first, second] = beyond[second, first] = table.numbers("beyond_party", low=-1, high=1)
    return weight, beyond
