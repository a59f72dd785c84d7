"""`rollcall split`."""

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project


def split(
    test_year: flags.TestYear = None,
    train_years: flags.TrainYears = None,
    train_start: flags.TrainStart = None,
    test_start: flags.TestStart = None,
    test_end: flags.TestEnd = None,
    chamber: flags.Chamber = None,
    select: flags.Select = None,
    information: flags.Information = None,
    text: flags.TextVersion = None,
    seed: flags.Seed = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Choose the training and test periods, and with them what a model may know."""
    project = open_project(workspace, quiet)
    result = project.split(
        test_year=test_year, train_years=train_years, train_start=train_start, test_start=test_start, test_end=test_end,
        chamber=chamber, select=select, information=information, text=text, seed=seed, force=force,
    )  # fmt: skip
    emit(result, show, json=json)


def describe(summary: Summary) -> str:
    return (
        "{chamber}, trained from {train_start}, tested {test_start} to {test_end}; "
        "{select}, {information}, {text} text.".format_map(summary)
    )


def show(summary: Summary) -> None:
    render.say(describe(summary))
    render.table(
        "Roll calls",
        ("Part", "Held", "Selected", "Ballots selected"),
        [(role, p["rollcalls"], p["selected"], p["ballots"]) for role, p in summary["parts"].items()],
    )
    render.say(
        f"\n{summary['members']:,} members, of whom {summary['newcomers']:,} are newcomers. "
        f"{render.percent(summary['with_record'], 0)} of the selected roll calls have a bill record."
    )
