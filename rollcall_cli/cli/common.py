"""The first and last line of most commands: opening the `Project`, and printing its result."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rollcall_cli.cli import render
from rollcall_cli.errors import UsageError
from rollcall_cli.project import Project
from rollcall_cli.results import Result
from rollcall_cli.workspace.outputs import STDOUT

Summary = dict[str, Any]


def open_project(workspace: Path | None, quiet: bool) -> Project:
    return Project(workspace, reporter=render.QuietReporter() if quiet else render.ConsoleReporter())


def takes_stdout(*outputs: Path | None, json: bool) -> bool:
    """Whether one of a command's output files is `-`. That file is then all that the command prints."""
    if STDOUT in outputs and json:
        raise UsageError("An output named - goes to stdout, as --json and --csv do. Choose one of them.")
    return STDOUT in outputs


def emit(result: Result, show: Callable[[Summary], None], *, json: bool) -> None:
    """Print a result as one JSON object, or hand that object to `show` to be printed for a reader."""
    (render.print_json if json else show)(result.to_dict())
