"""`train`: fit a vote model on the training period."""

from typing import Any

from rollcall_cli.devices import check_device, warn_if_unused
from rollcall_cli.models.catalog import entry
from rollcall_cli.models.protocol import load_model
from rollcall_cli.options import PAPER, TrainOptions
from rollcall_cli.stages.common.model_inputs import load_inputs, save_fit
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.engine import Job


def build(job: Job[TrainOptions]) -> dict[str, Any]:
    options, inputs = job.options, load_inputs(job.inputs)
    view = inputs.view
    check_device(options.device)
    if view.period.information == "live" and not entry(options.model).live:
        job.reporter.warn(f"{options.model} does not learn during the test period: its forecasts are the frozen ones.")
    embedded = job.inputs.get("embed-bills")
    if options.preset == "paper" and embedded and embedded.parameters["vectors"] != PAPER["embed-bills"]["vectors"]:
        job.reporter.warn(
            f"The word vectors are {embedded.parameters['vectors']}, not the paper's. "
            "`rollcall run --preset paper` gives every stage the paper's settings."
        )
    if options.model == "forecaster" and view.period.test_end is None:
        from rollcall_cli.forecaster.upcoming import fit_for_upcoming

        recipes = [job.inputs[stage].manifest.recipe for stage in entry(options.model).trains_on]
        made_with = [[recipe.stage_version, recipe.parameters, list(recipe.files)] for recipe in recipes]
        fit = fit_for_upcoming(inputs, options, made_with, Cache(job.workspace.root, "fits"), job.reporter)
    else:
        fit = job.forecasts or load_model(options.model).fit(inputs, options, job.reporter)
    warn_if_unused(options.device, fit.environment["device"], job.reporter)
    save_fit(job.out, fit)
    # These tables give the id of each row of the model's member and bill matrices.
    job.out.table("members", view.members.select("member_id"))
    job.out.table("rollcalls", view.agenda.select("rollcall_id"))
    return {"model": options.model, "preset": options.preset} | fit.environment | fit.summary
