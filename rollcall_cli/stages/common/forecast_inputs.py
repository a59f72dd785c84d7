"""What `rank` and `ratio` hand a trained model, which alone may include part of the outcome."""

from dataclasses import replace
from typing import Any

from rollcall_cli.errors import UsageError
from rollcall_cli.models.catalog import MODELS
from rollcall_cli.models.protocol import Fit, Inputs, VoteModel, load_model
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.model_inputs import load_inputs, load_trained
from rollcall_cli.workspace.engine import Job


def forecast_inputs(job: Job[Any]) -> Inputs:
    inputs = replace(load_inputs(job.inputs, live=True), reporter=job.reporter)
    if not job.options.known:
        if job.options.pins_are != "inferred":
            job.reporter.warn("--pins-are had no effect: there is no --known.")
        return inputs
    from rollcall_cli.stages.common.known_table import KnownTable

    if job.options.source or getattr(job.options, "oracle", False):
        raise UsageError("--known is told to a model, so it does not go with --from or --oracle.")
    table = KnownTable.read(job.options.known, load_corpus(job.inputs["ingest"]))
    return replace(inputs, known=table.of(inputs.view, job.options.pins_are))


def trained_for(job: Job[Any], inputs: Inputs) -> tuple[VoteModel, Fit]:
    """Open the model. Work done under `--known` is shared only with a stage that is told the same."""
    model, fit = load_trained(job.inputs["train"])
    told = None
    if known := inputs.known:
        check_can_be_told(job.inputs["train"].parameters["model"])
        told = (
            known.pins_are,
            hash(tuple(m.tobytes() for m in (known.positions, known.pins, known.absent, known.leaning))),
        )
    if fit.scratch.get("told") != told:
        fit.scratch.clear()
        fit.scratch["told"] = told
    return model, fit


def check_can_be_told(name: str) -> None:
    if not (name in MODELS and getattr(load_model(name), "takes_known", False)):
        raise UsageError(f"{name} cannot be told positions or ballots. Use --model forecaster, or leave out --known.")
