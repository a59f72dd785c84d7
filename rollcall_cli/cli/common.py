"""The first and last line of most commands: opening the `Project`, and printing its result."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rollcall_cli.cli import render
from rollcall_cli.project import Project
from rollcall_cli.results import Result

Summary = dict[str, Any]


def open_project(workspace: Path | None, quiet: bool) -> Project:
    return Project(workspace, reporter=render.QuietReporter() if quiet else render.ConsoleReporter())


def emit(result: Result, show: Callable[[Summary], None], *, json: bool) -> None:
    """Print a result as one JSON object, or hand that object to `show` to be printed for a reader."""
    (render.print_json if json else show)(result.to_dict())
