"""`rollcall backtest`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import evaluate, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.render import decimal, percent


def backtest(
    first_year: flags.FirstYear = None,
    last_year: flags.LastYear = None,
    windows: flags.Windows = None,
    jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
    predictions: flags.Predictions = None,
    tallies: flags.Tallies = None,
    fates: Annotated[
        Path | None,
        Option(
            "--fates",
            metavar="FILE",
            help="Forecast how far each bill gets, instead of the votes, and write bill_id, p_chamber and p_law here.",
        ),
    ] = None,
    chamber: flags.Chamber = None,
    train_years: flags.TrainYears = None,
    select: flags.Select = None,
    text: flags.TextVersion = None,
    vectors: flags.Vectors = None,
    encoder: flags.Encoder = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    model: flags.Model = None,
    preset: flags.Preset = None,
    information: flags.Information = None,
    known: flags.Known = None,
    pins_are: flags.KnownPinsAre = None,
    n: flags.AgreementFloor = None,
    k: flags.AgreementPower = None,
    without: flags.Without = None,
    cut: flags.Cut = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Train on the years before and forecast the next, for each year. Finished windows are kept and reused."""
    piped = takes_stdout(predictions, tallies, fates, json=json)
    project = open_project(workspace, quiet)
    result = project.backtest(
        first_year=first_year, last_year=last_year, windows=windows, jobs=jobs, scheduler=scheduler, fates=fates,
        predictions=predictions, tallies=tallies, chamber=chamber, train_years=train_years, select=select, text=text,
        vectors=vectors, encoder=encoder, settings=settings, seed=seed, device=device, model=model, preset=preset,
        information=information, known=known, pins_are=pins_are, n=n, k=k, without=without, cut=cut,
    )  # fmt: skip
    if not piped:
        emit(result, _show_fates if fates else show, json=json)


def _show_fates(summary: Summary) -> None:
    render.say(f"Forecast {summary['bills']:,} measures of {', '.join(summary['terms'])}.")
    for question, title in (("chamber", "Passing the chamber it began in"), ("law", "Becoming law")):
        render.table(
            title,
            ("Session", "As of", "Bills", "Did", "Forecast", "AUC", "Skill", "Baseline AUC", "Baseline skill"),
            [
                (
                    *(row[key] for key in ("term", "point", "bills")),
                    *(percent(row[key]) for key in ("rate", "mean")),
                    *(decimal(row[key]) for key in ("auc", "skill", "baseline_auc", "baseline_skill")),
                )
                for row in summary["scores"]
                if row["question"] == question
            ],
        )
    if summary["scores"]:
        render.say("\nThe baseline is the usual rate for a bill of that type, stage and sponsor's side.")
        render.say("Resolutions and special sessions are in the file, and are not scored.")


def show(summary: Summary) -> None:
    render.say("{chamber}; {select}, {information}, {text} text.".format_map(summary["split"]))
    evaluate.show_caveats(summary)
    render.table(
        "By test year" + " (conditional)" * summary["conditional"],
        ("Year", "Ballots", "Accuracy", *summary["baselines"], "Weighted F1", "Macro F1", "Log loss", "Tally error"),
        [
            (
                year,
                s["ballots"],
                *(percent(scores["accuracy"], 2) for scores in (s, *s["baselines"].values())),
                *(decimal(s[key], 4) for key in ("f1_weighted", "f1_macro", "log_loss")),
                decimal(s["whip"]["tally_error"], 1),
            )
            for year, s in summary["years"].items()
        ],
    )
    render.say(f"\nBeats the party rule in {summary['years_above_party_rule']} of {len(summary['years'])} years.")
    render.say("Below: the unweighted mean over years; the intervals and the whip scores pool all roll calls.")
    evaluate.show_scores(summary)
    if summary["ece_pooled"] is not None:
        render.say(f"Calibration error of p_yea over all the years' ballots together: {summary['ece_pooled']:.4f}.")
