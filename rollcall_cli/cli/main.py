"""The `rollcall` command, and the one place where errors become exit statuses."""

import errno
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rollcall_cli import __version__
from rollcall_cli.cli import (
    analyze,
    backtest,
    classify,
    evaluate,
    fetch,
    graphs,
    ingest,
    modelling,
    predict,
    render,
    report,
    reproduce,
    run,
    split,
    sweep,
    topics,
    workspace,
)
from rollcall_cli.cli.common import WorkspaceOption, leading_workspace
from rollcall_cli.errors import RollcallError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except RollcallError as error:
            render.tell(f"Error: {error}", "red")
            raise typer.Exit(error.exit_code) from None
        except BrokenPipeError:
            raise  # typer ends quietly when a reader such as `head` has had enough
        except OSError as error:
            remedy = "Free some space" if error.errno == errno.ENOSPC else "Check the path and its permissions"
            place = f"{error.filename}: " if error.filename else ""
            render.tell(f"Error: {place}{error.strerror or error}. {remedy}, then run this again.", "red")
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        render.say(f"rollcall {__version__}")
        raise typer.Exit


@app.callback()
def root(
    workspace: WorkspaceOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Forecast how each member of a legislature will vote. Start with `rollcall demo`."""
    leading_workspace.set(workspace)


for command in (
    run.demo,
    fetch.fetch,
    ingest.ingest,
    predict.predict,
    split.split,
    graphs.influence,
    graphs.embed_bills,
    graphs.similarity,
    modelling.train,
    modelling.rank,
    modelling.ratio,
    evaluate.evaluate,
    run.run,
    backtest.backtest,
    sweep.sweep,
    reproduce.reproduce,
    topics.topics,
    classify.classify,
    analyze.analyze,
    report.report,
    workspace.status,
    workspace.export,
    workspace.gc,
):
    app.command()(command)


def main() -> None:
    app(prog_name="rollcall")
