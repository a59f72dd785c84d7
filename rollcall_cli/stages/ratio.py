"""`ratio`: predict each test roll call's shares of yea, nay and not voting."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.models.protocol import Shares
from rollcall_cli.options import RatioOptions
from rollcall_cli.stages.engine import Job
from rollcall_cli.stages.model_inputs import load_inputs, load_trained, save_fit


def build(job: Job[RatioOptions]) -> dict[str, Any]:
    inputs = load_inputs(job.inputs, live=True)
    view = inputs.view
    if job.options.source:
        result = _read(job.options.source, view)
    else:
        model, fit = load_trained(job.inputs["train"])
        result = model.ratio(inputs, fit, job.options, job.reporter)
    agenda = view.agenda[view.test]
    table = agenda.select("rollcall_id").hstack(
        pl.DataFrame(dict(zip(CLASSES, result.shares.T, strict=True)) | result.tally)
    )
    job.out.table("shares", table)
    save_fit(job.out, result.fit)
    return (
        {"rollcalls": table.height, "mean": table.select(CLASSES).mean().row(0, named=True)}
        | {"examples": table.with_columns(agenda["text"].str.head(120)).tail(5).to_dicts()}
        | result.fit.environment
        | result.fit.summary
    )


def _read(path: str, view: View) -> Shares:
    from rollcall_cli.stages.swapping import UserTable

    table = UserTable.read(path, ("rollcall_id", *CLASSES))
    row = table.test_rows(view)
    table.refuse_repeats("rollcall_id")
    table.refuse_lacking(view.agenda["rollcall_id"].gather(np.delete(view.test, row)))
    return Shares(table.distribution(CLASSES)[np.argsort(row)])
