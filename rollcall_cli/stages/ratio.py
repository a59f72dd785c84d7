"""`ratio`: predict each test roll call's shares of yea, nay and not voting."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.as_of import reveal
from rollcall_cli.data.view import View, class_shares
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.devices import check_device, warn_if_unused
from rollcall_cli.errors import UsageError
from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.protocol import Shares
from rollcall_cli.options import RatioOptions
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.forecast_inputs import forecast_inputs, trained_for
from rollcall_cli.stages.common.model_inputs import save_fit
from rollcall_cli.workspace.engine import Job


def build(job: Job[RatioOptions]) -> dict[str, Any]:
    inputs = forecast_inputs(job)
    view = inputs.view
    check_device(job.options.device)
    if job.options.source and job.options.oracle:
        raise UsageError("Give either --from or --oracle.")
    if job.options.source:
        result = _read(job.options.source, view)
    elif job.options.oracle:
        result = _true_shares(job, view)
    else:
        if job.options.variant == "cooccurrence" and inputs.similarity is not None:
            inputs = replace(inputs, similarity=_keyword_graph(job, view))
        model, fit = trained_for(job, inputs)
        result = model.ratio(inputs, fit, job.options, job.reporter)
    warn_if_unused(job.options.device, result.fit.environment["device"], job.reporter)
    agenda = view.agenda[view.test]
    table = agenda.select("rollcall_id").hstack(
        pl.DataFrame(dict(zip(CLASSES, result.shares.T, strict=True)) | result.tally)
    )
    job.out.table("shares", table)
    save_fit(job.out, result.fit)
    return (
        {"rollcalls": table.height, "mean": table.select(CLASSES).mean().row(0, named=True)}
        | {"examples": table.with_columns(agenda["text"].str.head(120)).tail(5).to_dicts()}
        | {"conditional": bool(inputs.known)}
        | result.fit.environment
        | result.fit.summary
    )


def _true_shares(job: Job[RatioOptions], view: View) -> Shares:
    """Read the test period's tallies. No model is handed them, and `evaluate` labels the result an oracle."""
    job.reporter.warn("--oracle reads the test period's true shares. What follows is a ceiling, not a forecast.")
    return Shares(class_shares(reveal(load_corpus(job.inputs["ingest"]), view)[view.test]))


def _keyword_graph(job: Job[RatioOptions], view: View) -> Edges:
    from rollcall_cli.graphs.cooccurrence import shared_keywords

    keywords = job.inputs["embed-bills"].table("bills")["keywords"].to_list()
    return shared_keywords(keywords, np.concatenate([view.training, view.test]), view.training, view.measure)


def _read(path: str, view: View) -> Shares:
    from rollcall_cli.stages.common.user_table import UserTable

    table = UserTable.read(path, ("rollcall_id", *CLASSES))
    row = table.test_rows(view)
    table.refuse_repeats("rollcall_id")
    table.refuse_lacking(view.agenda["rollcall_id"].gather(np.delete(view.test, row)))
    return Shares(table.distribution(CLASSES)[np.argsort(row)])
