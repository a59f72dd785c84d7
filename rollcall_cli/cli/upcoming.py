"""`rollcall upcoming`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rollcall_cli.cli import flags, render, whip
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.help import RARE
from rollcall_cli.report.sentence import chamber_name


def upcoming(
    week: Annotated[
        str | None,
        Option("--week", metavar="YYYY-MM-DD", help="Any day of the week (default: this week, or the coming one)."),
    ] = None,
    schedule: Annotated[
        Path | None,
        Option(
            "--schedule",
            metavar="FILE",
            help="A saved floor schedule of the House, or a table with columns bill and motion.",
        ),
    ] = None,
    date: Annotated[
        str | None,
        Option(
            "--date", metavar="YYYY-MM-DD", help="Use nothing from this day on (default: Monday, or today in midweek)."
        ),
    ] = None,
    chamber: flags.Chamber = None,
    assume: Annotated[
        Literal["scheduled", "as-it-stands"] | None,
        Option(
            "--assume",
            help="That the leaders chose to hold the votes, or that they are forced (default: scheduled).",
            rich_help_panel=RARE,
        ),
    ] = None,
    no_board: flags.NoBoard = False,
    roster: flags.Roster = None,
    top: Annotated[int, Option("--top", metavar="N", help="How many members to call, in each party.")] = 10,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="Also write the week as one page.")] = None,
    save: flags.Save = False,
    train_years: flags.TrainYears = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Forecast every item on the week's floor schedule, closest vote first. Downloads the House's if it has no copy."""
    piped = takes_stdout(html, json=json)
    project = open_project(workspace, quiet)
    result = project.upcoming(
        week=week, schedule=schedule, date=date, chamber=chamber, assume=assume, roster=roster, top=top, html=html,
        save=save, train_years=train_years, settings=settings, seed=seed, device=device, no_board=no_board,
    )  # fmt: skip
    if not piped:
        emit(result, _show, json=json)


def _show(week: Summary) -> None:
    when = f"The week of {week['week']}" if week["week"] else "Coming up"
    updated = f" as updated on {week['updated'][:10]}" if week["updated"] else ""
    render.say(f"{when} in the {chamber_name(week['chamber'])}, from {week['schedule']}{updated}", "bold")
    if week["forecasts"]:
        whip.show_many(week["forecasts"], week["notes"])
    else:
        render.say("No item could be forecast.")
    left_out = [*week["unmatched"], *(item | {"reason": "It was pulled."} for item in week["pulled"])]
    render.table(
        "Not forecast",
        ("Item", "Title", "Why"),
        [(item["item"], render.shorten(item["title"], 40), item["reason"]) for item in left_out],
    )
