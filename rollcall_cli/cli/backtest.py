"""`rollcall backtest`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import evaluate, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.sweep import OTHER_SCORES, caveats
from rollcall_cli.cli.typeset import Grid, check_format, print_grid
from rollcall_cli.errors import UsageError


def backtest(
    first_year: flags.FirstYear = None,
    last_year: flags.LastYear = None,
    windows: flags.Windows = None,
    seeds: flags.Seeds = 1,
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
    output_format: flags.TableFormat = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Train on the years before and forecast the next, for each year. Finished windows are kept and reused."""
    piped = takes_stdout(predictions, tallies, fates, json=json)
    check_format(output_format, others=json or piped)
    if output_format and fates:
        raise UsageError("--format is for the scores of votes, not of --fates. Give --json for those.")
    project = open_project(workspace, quiet)
    result = project.backtest(
        first_year=first_year, last_year=last_year, windows=windows, jobs=jobs, scheduler=scheduler, fates=fates,
        predictions=predictions, tallies=tallies, chamber=chamber, train_years=train_years, select=select, text=text,
        vectors=vectors, encoder=encoder, settings=settings, seed=seed, device=device, model=model, preset=preset,
        information=information, known=known, pins_are=pins_are, n=n, k=k, without=without, cut=cut, seeds=seeds,
    )  # fmt: skip
    if output_format:
        print_grid(_scores(result.summary), output_format)
    elif not piped:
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
    columns, years = _columns(summary), [_row(year, scores) for year, scores in summary["years"].items()]
    render.table("By test year" + " (conditional)" * summary["conditional"], columns, years)
    render.say(f"\nBeats the party rule in {summary['years_above_party_rule']} of {len(summary['years'])} years.")
    render.say("Below: the unweighted mean over years; the intervals and the whip scores pool all roll calls.")
    evaluate.show_scores(summary)
    if summary["ece_pooled"] is not None:
        render.say(f"Calibration error of p_yea over all the years' ballots together: {summary['ece_pooled']:.4f}.")
    if "seeds" in summary:
        render.table(*_by_seed(summary))
        render.say(f"\nThe figures before this table are those of seed {summary['seeds']['runs'][0]['seed']}.")


def _columns(summary: Summary) -> tuple[str, ...]:
    return ("Year", "Ballots", "Accuracy", *summary["baselines"], *OTHER_SCORES.values(), "Tally error")


def _row(label: str, scores: Summary) -> tuple[object, ...]:
    return (
        label,
        scores["ballots"],
        *(percent(each["accuracy"], 2) for each in (scores, *scores["baselines"].values())),
        *(decimal(scores[key], 4) for key in OTHER_SCORES),
        decimal(scores["whip"]["tally_error"], 1),
    )


def _scores(summary: Summary) -> Grid:
    """Return the one table that --format prints: that of the seeds if there are several, else that of the years."""
    if "seeds" in summary:
        return _by_seed(summary)
    columns = [name + caveats(summary) * (name == "Accuracy") for name in _columns(summary)]
    rows = [_row(label, scores) for label, scores in (*summary["years"].items(), ("All", summary))]
    return Grid(f"{summary['model']} by test year", columns, rows)


def _by_seed(summary: Summary) -> Grid:
    seeds, baselines = summary["seeds"], [percent(each["accuracy"], 2) for each in summary["baselines"].values()]
    rows = {str(run["seed"]): run for run in seeds["runs"]}
    for key, label in (("mean", "Mean"), ("sd", "SD")):
        rows[label] = {name: found[key] for name, found in seeds["spread"].items()}
    return Grid(
        f"{summary['model']} by seed: the mean over the test years",
        ("Seed", "Accuracy" + caveats(summary), *summary["baselines"], *OTHER_SCORES.values()),
        [
            (
                label,
                percent(scores["accuracy"], 2),
                *("" if label == "SD" else accuracy for accuracy in baselines),
                *(decimal(scores.get(key), 4) for key in OTHER_SCORES),
            )
            for label, scores in rows.items()
        ],
    )
