"""`rollcall sweep`."""

from typing import Annotated

from typer import Argument

from rollcall_cli.cli import evaluate, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.render import decimal, percent


def sweep(
    axes: Annotated[
        list[str],
        Argument(
            metavar="STAGE.OPTION=VALUE,VALUE...",
            help="The values to try, such as influence.n=50,60,70. Give several to try every combination.",
        ),
    ],
    first_year: flags.FirstYear = None,
    last_year: flags.LastYear = None,
    windows: flags.Windows = None,
    jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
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
    """Backtest every combination of some options. A stage that they do not change is built once."""
    project = open_project(workspace, quiet)
    result = project.sweep(
        axes, first_year=first_year, last_year=last_year, windows=windows, jobs=jobs, scheduler=scheduler,
        chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder,
        settings=settings, seed=seed, device=device, model=model, preset=preset, information=information, known=known,
        pins_are=pins_are, n=n, k=k, without=without, cut=cut,
    )  # fmt: skip
    emit(result, show, json=json)


def show(summary: Summary) -> None:
    points = summary["points"]
    show_conditions(points, summary["years"])
    render.table(
        "Mean over the test years",
        (*points[0]["settings"], "Accuracy", *points[0]["baselines"], "Weighted F1", "Macro F1", "Log loss"),
        [
            (
                *point["settings"].values(),
                percent(point["accuracy"], 2) + " (oracle)" * bool(point["oracle"]) + told(point),
                *(percent(scores["accuracy"], 2) for scores in point["baselines"].values()),
                *(decimal(point[key], 4) for key in ("f1_weighted", "f1_macro", "log_loss")),
            )
            for point in points
        ],
    )
    built = ", ".join(f"{count} {stage}" for stage, count in summary["built"].items() if count)
    render.say(f"\nArtifacts built: {built or 'none'}. The rest were reused.")
    render.say("The best of many rows is partly luck. Check it on years that you did not sweep.")


def told(row: Summary) -> str:
    return " (conditional)" * bool(row["conditional"])


def show_conditions(rows: list[Summary], years: list[int]) -> None:
    """Say what the rows were scored on, with every caveat that holds for any of them."""
    splits = {"{chamber}; {select}, {information}, {text} text".format_map(row["split"]): None for row in rows}
    every = len(years) > 2 and years == list(range(years[0], years[-1] + 1))
    listed = f"{years[0]} to {years[-1]}" if every else ", ".join(map(str, years))
    render.say(f"{' or '.join(splits)}. Test years: {listed}.")
    latest = any(row["split"]["text"] == "latest" for row in rows)
    swapped = sorted({stage for row in rows for stage in row["swapped"]})
    caveats = {"swapped": swapped, "conditional": any(map(told, rows))}
    evaluate.show_caveats(caveats | {"split": {"text": "latest" if latest else "as-of"}})
