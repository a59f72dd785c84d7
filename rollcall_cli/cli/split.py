"""`rollcall split`."""

from contextlib import suppress
from typing import Annotated

import typer

from rollcall_cli import options as opt
from rollcall_cli.cli import render
from rollcall_cli.cli.common import ForceOption, JsonOption, SeedOption, Summary, WorkspaceOption, execute
from rollcall_cli.errors import RollcallError
from rollcall_cli.stages.engine import require, run_stage
from rollcall_cli.store.workspace import Workspace

ChamberOption = Annotated[str | None, typer.Option(help="The chamber (default: the one with the most seats).")]
TrainYearsOption = Annotated[int | None, typer.Option(help="Years to train on (default: 4).")]
TestYearOption = Annotated[int | None, typer.Option(help="The year to forecast (default: the last).")]
TestStartOption = Annotated[
    str | None, typer.Option(metavar="YYYY-MM-DD", help="First day of the test period, instead of a year.")
]
SelectOption = Annotated[
    opt.Selection | None,
    typer.Option(help="Which roll calls are scored (default: last-per-measure in the US House, else all)."),
]
InformationOption = Annotated[
    opt.Information | None,
    typer.Option(help="`live` also lets a forecast know test roll calls of earlier days (default: frozen)."),
]
TextOption = Annotated[
    opt.TextVersion | None,
    typer.Option(help="`latest` reads text written after the vote, as the papers did (default: as-of)."),
]


def split(
    test_year: TestYearOption = None,
    train_years: TrainYearsOption = None,
    train_start: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="First day to train on.")] = None,
    test_start: TestStartOption = None,
    test_end: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Last day to forecast.")] = None,
    chamber: ChamberOption = None,
    select: SelectOption = None,
    information: InformationOption = None,
    text: TextOption = None,
    seed: SeedOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Choose the training and test periods, and with them what a model may know."""
    execute("split", locals(), show, workspace=workspace, json=json, force=force)


def make_default_split(workspace: Workspace) -> None:
    """Split a new corpus where its dates allow; a split that is still fresh is kept."""
    with suppress(RollcallError):
        require(workspace, "split")
        return
    try:
        summary = run_stage(workspace, "split", opt.SplitOptions()).artifact.summary
    except RollcallError as error:
        render.ConsoleReporter().warn(f"No default split was made. {error}")
    else:
        render.tell(f"split: {describe(summary)} Change it with `rollcall split`.")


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
