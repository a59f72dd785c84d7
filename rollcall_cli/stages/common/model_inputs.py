"""Handing a model the artifacts it asked for, and storing what it learned."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rollcall_cli import plugins
from rollcall_cli.data.view import positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.graphs.influence import relative_weights
from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.catalog import OWN
from rollcall_cli.models.protocol import Fit, Inputs, VoteModel, load_model
from rollcall_cli.options import TrainOptions
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.text.vectors import WordVectors
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.artifact import Artifact, Draft
from rollcall_cli.workspace.hashes import hash_value
from rollcall_cli.workspace.manifest import Link

_last_fit: dict[tuple[Path, Link], Fit] = {}


def load_inputs(artifacts: Mapping[str, Artifact], *, live: bool = False) -> Inputs:
    """Load the view and whichever graphs and vectors are among `artifacts`."""
    split = artifacts["split"]
    view = load_view(split)
    influence = ties = words = bill_vectors = purposes = similarity = None
    if "influence" in artifacts:
        pairs = migrations.influence_edges(artifacts["influence"])
        first, second = view.columns(pairs["member_a"]), view.columns(pairs["member_b"])
        influence, ties = np.zeros((2, view.members.height, view.members.height))
        influence[first, second] = influence[second, first] = pairs["weight"].to_numpy()
        ties[first, second] = ties[second, first] = pairs["beyond_party"].to_numpy()
        ties *= relative_weights(influence)
    if embedded := artifacts.get("embed-bills"):
        words = WordVectors(embedded.table("words")["word"].to_list(), embedded.arrays("words")["vectors"])
        bill_vectors = embedded.table("bills")["vector"].to_numpy()
        purposes = migrations.purpose_vectors(embedded)
    if "similarity" in artifacts:
        edges, ids = artifacts["similarity"].table("edges"), view.agenda["rollcall_id"]
        ends = (positions(edges[end], ids) for end in ("rollcall_id", "neighbor_id"))
        similarity = Edges(next(ends), next(ends), edges["weight"].to_numpy())
    revealed = split.arrays("live")["choices"] if live and split.has("live.npz") else None
    abstentions = split.table("live_abstentions") if live and split.has("live_abstentions.parquet") else None
    return Inputs(
        view, influence, words, bill_vectors, similarity, revealed, ties=ties, purpose_vectors=purposes,
        live_abstentions=abstentions,
    )  # fmt: skip


def fit_outside(
    own: object, artifacts: Mapping[str, Artifact], options: TrainOptions, reporter: Reporter
) -> tuple[Fit, str]:
    """Have an object or a plug-in forecast the test period. Return its forecasts and their hash."""
    from rollcall_cli.models.own import forecast_with

    model = own if options.model.endswith(OWN) else plugins.plugins(plugins.MODELS).loaded[options.model]
    if model is None:
        raise RollcallError(f"{options.model} came from Python. Pass it again there, or choose another with --model.")
    fit = forecast_with(model, load_inputs(artifacts), options, reporter)
    digests = {name: hashlib.sha256(np.asarray(array).tobytes()).hexdigest() for name, array in fit.arrays.items()}
    return fit, hash_value(digests)


def save_fit(out: Draft, fit: Fit) -> None:
    # The model for upcoming votes is written after every ingest, and read by every forecast.
    out.arrays("model", fit.arrays, packed=not any(name.startswith("memory.") for name in fit.arrays))
    out.json("model", fit.facts)
    out.environment |= fit.environment


def load_trained(train: Artifact) -> tuple[VoteModel, Fit]:
    """Open a trained model. The last one stays open, so `rank` and `ratio` in one process share work."""
    link = (train.path, train.link)
    if link not in _last_fit:
        _last_fit.clear()
        _last_fit[link] = Fit(train.arrays("model"), train.json("model"))
    return load_model(train.parameters["model"]), _last_fit[link]
