"""Training for votes not yet held. A day's new votes need no new fit, and a forecast no second look at history."""

import datetime as dt
import hashlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import polars as pl
import xgboost

from rollcall_cli import __version__
from rollcall_cli.data.view import View
from rollcall_cli.forecaster.evidence import Features, under
from rollcall_cli.forecaster.forecast import forecast
from rollcall_cli.forecaster.model import DESIGN, Forecaster
from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.protocol import Fit, Inputs
from rollcall_cli.options import TrainOptions
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.cache import Cache

_KEPT_FITS = 8


def fit_for_upcoming(inputs: Inputs, options: TrainOptions, made_with: Any, cache: Cache, reporter: Reporter) -> Fit:
    """The model is fitted on the view's settled votes, and its memory holds every vote.

    `made_with` describes how the earlier stages were run, so that a fit is reused only for the same ones.
    """
    view = inputs.view
    if options.graph_model or view.settled == view.n_train:
        fit = Forecaster().fit(inputs, options, reporter)
    else:
        earlier = _settled(inputs)
        key = [_fingerprint(earlier.view), made_with, asdict(options), DESIGN, __version__]
        key += [xgboost.__version__, np.__version__]
        if (kept := cache.get(key)) is None:
            fit = Forecaster().fit(earlier, options, reporter)
            cache.put(
                key, {"about": [fit.facts, fit.summary]} | {name: np.asarray(a) for name, a in fit.arrays.items()}
            )
            cache.trim(_KEPT_FITS)
        else:
            facts, summary = kept.pop("about")
            fit = Fit(kept, facts, summary)
    memory: Features = {}
    forecast(_rehearsal(inputs), fit, memory).unscheduled.read_earlier_bills()
    fit.arrays |= under("memory", memory)
    return fit


def _settled(inputs: Inputs) -> Inputs:
    """Leave out the current quarter. The earlier stages fitted nothing on it, so their outputs only need cutting."""
    view, edges = inputs.view, inputs.similarity
    assert inputs.ties is not None and edges is not None
    sat, kept = view.seated[: view.settled].any(axis=0), np.maximum(edges.source, edges.target) < view.settled
    return replace(
        _with_vectors_of(inputs, np.arange(view.settled)),
        view=_before(view, view.settled_before),
        ties=inputs.ties[np.ix_(sat, sat)],
        similarity=Edges(edges.source[kept], edges.target[kept], edges.weight[kept]),
    )


def _with_vectors_of(inputs: Inputs, rows: np.ndarray) -> Inputs:
    assert inputs.bill_vectors is not None and inputs.purpose_vectors is not None
    return replace(inputs, bill_vectors=inputs.bill_vectors[rows], purpose_vectors=inputs.purpose_vectors[rows])


def _before(view: View, day: dt.date) -> View:
    rows = slice(int((view.agenda["date"] < day).sum()))
    sat = view.seated[rows].sum(axis=0) > 0
    members = view.members.filter(pl.Series(sat))
    among = pl.col("member_id").is_in(members["member_id"].to_list())
    return replace(
        view,
        period=replace(view.period, test_start=day),
        agenda=view.agenda[rows].with_columns(role=pl.lit("train")),
        members=members,
        parties=view.parties[: view.party[rows].max() + 1],
        governing=view.governing[rows],
        signatures=view.signatures.filter(among, pl.col("date") < day),
        bills=view.bills.filter(pl.col("introduced") < day),
        backing=view.backing.clear(),  # Nothing is fitted on this table.
        other_chambers=view.other_chambers.filter(pl.col("date") < day),
        careers=view.careers.filter(among),
        abstentions=view.abstentions.join(view.agenda[rows], on="rollcall_id", how="semi", maintain_order="left"),
        **{name: getattr(view, name)[rows, sat] for name in ("party", "side", "cosponsored", "choices")},
    )


def _fingerprint(view: View) -> str:
    digest = hashlib.sha256(repr((view.period, view.parties, view.choices.shape, pl.__version__)).encode())
    of_members = (view.members, view.signatures, view.careers, view.abstentions)
    for table in (view.agenda, view.bills, view.other_chambers, *of_members):
        digest.update(table.hash_rows().to_numpy().tobytes())
    for matrix in (view.party, view.side, view.governing, view.cosponsored, view.choices):
        digest.update(matrix.tobytes())
    return digest.hexdigest()


def _rehearsal(inputs: Inputs) -> Inputs:
    """Add a vote of each family to the view. Forecasting them fills the memory."""
    view, motions = inputs.view, pl.Series(["amendment", "passage", "procedural"])
    rows = np.append(np.arange(view.n_train), [view.n_train - 1] * len(motions))
    added = view.agenda[rows[view.n_train :]].with_columns(
        motion=motions, purpose=pl.lit(None, pl.String), date=pl.lit(view.period.test_start), role=pl.lit("test")
    )
    matrices = {name: getattr(view, name)[rows] for name in ("party", "side", "governing", "cosponsored")}
    view = replace(view, agenda=pl.concat([view.agenda, added]), **matrices)
    return replace(_with_vectors_of(inputs, rows), view=view)
