"""`rollcall ingest`."""

from pathlib import Path
from typing import Annotated

import typer

from rollcall_cli.cli import render
from rollcall_cli.cli.common import (
    ForceOption,
    JsonOption,
    Summary,
    WorkspaceOption,
    absolute,
    execute,
    open_workspace,
)
from rollcall_cli.cli.split import make_default_split


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders and archives.")],
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Read votes, bills and members into a corpus, and make the default split."""
    values = {"paths": [absolute(path) for path in paths]}
    execute("ingest", values, show, workspace=workspace, json=json, force=force)
    make_default_split(open_workspace(workspace))


def show(summary: Summary) -> None:
    counts = ("rollcalls", "ballots", "members", "bills")
    render.table("Corpus", ("Roll calls", "Ballots", "Members", "Bills"), [[summary[key] for key in counts]])
