"""`rollcall report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout


def report(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE.html", help="The page to write, or - for stdout.")
    ] = Path("rollcall-report.html"),
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Write one HTML page on the forecast and the chamber. It works offline."""
    piped = takes_stdout(output, json=json)
    project = open_project(workspace, quiet)
    result = project.report(output=output)
    if not piped:
        emit(result, _show, json=json)


def _show(summary: Summary) -> None:
    render.say(f"Wrote {summary['output']}")
