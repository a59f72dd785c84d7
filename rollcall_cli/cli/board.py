"""`rollcall board`."""

import sys
from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import RARE


def board(
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the board's address.")] = False,
    port: Annotated[
        int | None,
        Option("--port", metavar="N", help="The port to listen on (default: any free one).", rich_help_panel=RARE),
    ] = None,
    train_years: flags.TrainYears = None,
    settings: flags.Settings = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Open a whip board in your browser: watch bills, enter what you hear, and see the count move."""
    project = open_project(workspace, quiet)
    with project.board(no_browser=no_browser, port=port, train_years=train_years, settings=settings) as running:
        emit(running, _show, json=json)
        sys.stdout.flush()
        running.wait()


def _show(summary: Summary) -> None:
    render.say(f"The board is at {summary['url']}")
    render.say("Anyone on this machine who has that link can use it. Entries are saved as you go. Ctrl-C stops it.")
