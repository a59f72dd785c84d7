"""Carrying the outputs of `influence`, `embed-bills` and `similarity` over to votes that have not been held."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.graphs.similarity import centered, nearest
from rollcall_cli.models.protocol import Inputs
from rollcall_cli.stages.plan import Plan, make_options
from rollcall_cli.stages.remembered import last_options
from rollcall_cli.stages.unused_options import stages_read
from rollcall_cli.text.keywords import Embedder
from rollcall_cli.text.vectors import WordVectors
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import as_parameters, require
from rollcall_cli.workspace.workspace import Workspace

# The stages that lead to a whip count, each with the table that `--from` replaces.
TABLES = {"influence": "edges", "embed-bills": "bills", "similarity": "edges"}


def with_current_options(plan: Plan, workspace: Workspace) -> tuple[Plan, list[str]]:
    """Give the model's stages the options that they last ran with. Return the plan, and a note on each unusual one."""
    notes, read = [], stages_read(plan.options("train"))
    for stage, table in TABLES.items():
        if stage not in read:
            continue
        last, asked = last_options(workspace, stage), plan.values.get(stage, {})
        seed = {"seed": asked["seed"]} if "seed" in asked else {}
        if (source := last.pop("source", None)) and asked == seed:
            # The stored table is read, as the user's file was checked against other years and may be gone.
            last["source"] = str((require(workspace, stage).path / f"{table}.parquet").absolute())
            notes.append(f"This count uses your own `{stage}` table, from {Path(source).name}.")
        plan = plan.set(stage, **(last | dict(asked)))
        used, usual = as_parameters(plan.options(stage)), as_parameters(make_options(stage, seed))
        if unusual := [f"{name}={value}" for name, value in used.items() if value != usual[name] and name != "source"]:
            notes.append(f"This count uses `{stage}` with {', '.join(unusual)}, which is not the default.")
    return plan, notes


def carried_table(source: str, workspace: Workspace, stage: str) -> pl.DataFrame | None:
    """Return the table at `source` if it is an artifact's of this stage, as `with_current_options` names them."""
    return pl.read_parquet(source) if Path(source).is_relative_to(workspace.folder(stage).absolute()) else None


def vectors_by_id(table: pl.DataFrame, agenda: pl.DataFrame) -> np.ndarray:
    """Give each roll call its own vector in an `embed-bills` table, or else its bill's latest, or else zeros."""
    table = table.filter(np.asarray(table["vector"].to_numpy().any(axis=1)))
    bills = table.with_row_index().drop_nulls("bill_id").unique("bill_id", keep="last", maintain_order=True)
    by_bill = np.append(bills["index"].to_numpy().astype(int), -1)[positions(agenda["bill_id"], bills["bill_id"])]
    row = positions(agenda["rollcall_id"], table["rollcall_id"])
    vectors = np.pad(table["vector"].to_numpy(), ((0, 1), (0, 0)))
    return vectors[np.where(row >= 0, row, by_bill)]


def upcoming_inputs(view: View, artifacts: Mapping[str, Artifact]) -> Inputs:
    """Embed the view's votes not yet held and find their neighbours, as the stages would have."""
    embedded, drafts = artifacts["embed-bills"], view.agenda[view.n_train :]
    options: Mapping[str, Any] = embedded.parameters
    words, bills = embedded.table("words"), embedded.table("bills")
    vectors = WordVectors(words["word"].to_list(), embedded.arrays("words")["vectors"])
    embedder = Embedder(vectors, words["idf"].to_numpy() if options["tfidf"] else None, options["keywords"])
    added = embedder.embed(drafts["text"])
    if options["source"]:
        swapped = pl.read_parquet(options["source"]) if Path(options["source"]).exists() else bills
        added = vectors_by_id(swapped, drafts)
    bill_vectors = np.vstack([bills["vector"].to_numpy(), added])
    purposes = np.vstack([embedded.arrays("purposes")["vectors"], embedder.embed(drafts["purpose"])])

    options, edges = artifacts["similarity"].parameters, None
    if not options["source"]:
        placed = centered(bill_vectors, np.arange(view.settled)) if options["center"] else bill_vectors
        edges = nearest(placed, view.test, np.arange(view.settled), options["neighbors"], view.measure)
    return Inputs(view, bill_vectors=bill_vectors, purpose_vectors=purposes, similarity=edges)


def fallbacks(inputs: Inputs, artifacts: Mapping[str, Artifact], row: int) -> list[str]:
    """Say what is done about a vote that a user's own table does not cover."""
    lacking = {
        "embed-bills": inputs.bill_vectors is not None and not inputs.bill_vectors[row].any(),
        "similarity": inputs.similarity is None,
    }
    return [
        f"Your `{stage}` table does not have this vote, so it is compared with earlier ones by shared words instead."
        for stage, lacks in lacking.items()
        if lacks and artifacts[stage].parameters["source"]
    ]
