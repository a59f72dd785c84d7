"""Where the workspace is. Apart from `common`, so that `--help` need not import the stages."""

import os
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated

import typer

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="DIR",
        help="Where artifacts are kept (default: ROLLCALL_WORKSPACE, else ./rollcall-workspace).",
    ),
]

# `--workspace` is accepted before the command's name too.
leading_workspace: ContextVar[Path | None] = ContextVar("leading_workspace", default=None)


def named_workspace(path: Path | None) -> Path | None:
    named = path or leading_workspace.get() or os.environ.get("ROLLCALL_WORKSPACE")
    return Path(named) if named else None
