"""`rollcall sweep`."""

from typing import Annotated

from typer import Argument

from rollcall_cli.cli import evaluate, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.typeset import Grid, check_format, print_grid

OTHER_SCORES = {"f1_weighted": "Weighted F1", "f1_macro": "Macro F1", "log_loss": "Log loss"}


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
    seeds: flags.Seeds = 1,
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
    output_format: flags.TableFormat = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Backtest every combination of some options. A stage that they do not change is built once."""
    check_format(output_format, others=json)
    project = open_project(workspace, quiet)
    result = project.sweep(
        axes, first_year=first_year, last_year=last_year, windows=windows, jobs=jobs, scheduler=scheduler,
        chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder,
        settings=settings, seed=seed, device=device, model=model, preset=preset, information=information, known=known,
        pins_are=pins_are, n=n, k=k, without=without, cut=cut, seeds=seeds,
    )  # fmt: skip
    if output_format:
        print_grid(_scores(result["points"]), output_format)
    else:
        emit(result, show, json=json)


def show(summary: Summary) -> None:
    points = summary["points"]
    show_conditions(points, summary["years"])
    render.table(*_scores(points))
    built = ", ".join(f"{count} {stage}" for stage, count in summary["built"].items() if count)
    render.say(f"\nArtifacts built: {built or 'none'}. The rest were reused.")
    render.say("The best of many rows is partly luck. Check it on years that you did not sweep.")


def _scores(points: list[Summary]) -> Grid:
    seeds = len(points[0]["seeds"]["runs"]) if "seeds" in points[0] else 1
    spread = {"sd": "SD", "min": "Lowest", "max": "Highest"} if seeds > 1 else {}
    return Grid(
        "Mean over the test years" + f" and {seeds} seeds, with the spread of accuracy between seeds" * (seeds > 1),
        (*points[0]["settings"], "Accuracy", *spread.values(), *points[0]["baselines"], *OTHER_SCORES.values()),
        [
            (
                *point["settings"].values(),
                percent(point["accuracy"], 2) + caveats(point),
                *(percent(point["seeds"]["spread"]["accuracy"][key], 2) for key in spread),
                *(percent(scores["accuracy"], 2) for scores in point["baselines"].values()),
                *(decimal(point[key], 4) for key in OTHER_SCORES),
            )
            for point in points
        ],
    )


def caveats(row: Summary) -> str:
    """Return the labels that must stay with a score wherever its table is pasted."""
    return " (oracle)" * bool(row["oracle"]) + told(row) + " (latest text)" * (row["split"]["text"] == "latest")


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
    found = {"swapped": swapped, "conditional": any(map(told, rows))}
    evaluate.show_caveats(found | {"split": {"text": "latest" if latest else "as-of"}})
