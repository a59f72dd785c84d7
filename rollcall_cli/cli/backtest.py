"""`rollcall backtest`."""

from typing import Annotated

import typer

from rollcall_cli.cli import evaluate, graphs, modelling, render, split
from rollcall_cli.cli.common import (
    DeviceOption,
    JsonOption,
    PresetOption,
    SeedOption,
    Summary,
    WorkspaceOption,
    open_workspace,
)
from rollcall_cli.cli.plans import SetOption, make_plan
from rollcall_cli.cli.render import decimal, percent

FirstYearOption = Annotated[
    int | None,
    typer.Option(help="The first year to forecast (default: the first with enough years before it)."),
]
LastYearOption = Annotated[int | None, typer.Option(help="The last year to forecast (default: the last).")]
JobsOption = Annotated[int, typer.Option(min=1, help="Windows to run at once.")]
WindowsOption = Annotated[
    int | None, typer.Option(min=1, help="Run only so many of the years, evenly spaced (default: all).")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, whose workers see the workspace at the same path."),
]


def backtest(
    first_year: FirstYearOption = None,
    last_year: LastYearOption = None,
    windows: WindowsOption = None,
    model: modelling.ModelOption = None,
    preset: PresetOption = None,
    chamber: split.ChamberOption = None,
    train_years: split.TrainYearsOption = None,
    select: split.SelectOption = None,
    information: split.InformationOption = None,
    text: split.TextOption = None,
    n: graphs.NOption = None,
    k: graphs.KOption = None,
    vectors: graphs.VectorsOption = None,
    encoder: modelling.EncoderOption = None,
    without: modelling.WithoutOption = None,
    cut: evaluate.CutOption = None,
    settings: SetOption = None,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    predictions: evaluate.PredictionsOption = None,
    seed: SeedOption = None,
    device: DeviceOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
) -> None:
    """Train on the years before and forecast the next, for each year. Finished windows are kept and reused."""
    plan = make_plan(locals())

    from rollcall_cli.stages.backtest import run_backtest
    from rollcall_cli.stages.export import check_format, write_table

    if predictions:
        check_format(predictions)
    result = run_backtest(
        open_workspace(workspace),
        plan,
        first_year=first_year,
        last_year=last_year,
        windows=windows,
        jobs=jobs,
        scheduler=scheduler,
        reporter=render.ConsoleReporter(),
    )
    if predictions:
        write_table(result.predictions(), predictions)
        render.tell(f"Wrote {predictions}")
    (render.print_json if json else show)(result.summary())


def show(summary: Summary) -> None:
    render.say("{chamber}; {select}, {information}, {text} text.".format_map(summary["split"]))
    evaluate.show_caveats(summary)
    render.table(
        "By test year",
        ("Year", "Ballots", "Accuracy", *summary["baselines"], "Weighted F1", "Macro F1", "Log loss"),
        [
            (
                year,
                s["ballots"],
                *(percent(scores["accuracy"], 2) for scores in (s, *s["baselines"].values())),
                *(decimal(s[key], 4) for key in ("f1_weighted", "f1_macro", "log_loss")),
            )
            for year, s in summary["years"].items()
        ],
    )
    render.say(f"\nBeats the party rule in {summary['years_above_party_rule']} of {len(summary['years'])} years.")
    render.say("Below: the unweighted mean over years; the intervals pool all ballots.")
    evaluate.show_scores(summary)
    if summary["ece_pooled"] is not None:
        render.say(f"Calibration error of p_yea over all the years' ballots together: {summary['ece_pooled']:.4f}.")
