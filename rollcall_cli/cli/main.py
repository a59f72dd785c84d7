"""The `rollcall` command, and the one place where errors become exit statuses."""

import atexit
import gc
import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rollcall_cli import __version__
from rollcall_cli.cli import render
from rollcall_cli.cli.location import WorkspaceOption, leading_workspace
from rollcall_cli.cli.parsing import PlainParsing
from rollcall_cli.cli.usage import make_command
from rollcall_cli.errors import RollcallError, own_errors
from rollcall_cli.models.boosting import wrappers_wanted
from rollcall_cli.workspace.locks import holding

# name: (module of this package, line in the list of commands)
COMMANDS = {
    "demo": ("run", "Run the whole chain on a tiny synthetic legislature."),
    "fetch": ("fetch", "Download the US Congress's votes, bills and members."),
    "ingest": ("ingest", "Read votes, bills and members into a corpus."),
    "predict": ("predict", "Count the votes on a bill before they are cast."),
    "upcoming": ("upcoming", "Count the votes on every bill of a schedule."),
    "track": ("track", "Score saved forecasts against the votes since held."),
    "bills": ("lookup", "Find bills by words, sponsor or subject."),
    "member": ("lookup", "Show a member's record."),
    "vote": ("lookup", "Show a roll call, and who broke with their party."),
    "split": ("split", "Choose the training and test periods."),
    "influence": ("graphs", "Join the members who vote alike."),
    "embed-bills": ("graphs", "Find each bill's keywords and make a vector of them."),
    "similarity": ("graphs", "Join each bill to the training bills most like it."),
    "train": ("modelling", "Fit a vote model on the training period."),
    "rank": ("modelling", "Order the members by their preference for each test bill."),
    "ratio": ("modelling", "Predict each test roll call's shares of the vote."),
    "evaluate": ("evaluate", "Score the forecasts beside the baselines."),
    "run": ("run", "Run every stage that is missing or stale."),
    "backtest": ("backtest", "Train and forecast year after year."),
    "sweep": ("sweep", "Backtest a grid of options."),
    "reproduce": ("reproduce", "Print the papers' tables beside ours."),
    "analyze": ("analyze", "Show cohesion, deviation and surprises."),
    "report": ("report", "Write the results as one HTML page."),
    "topics": ("topics", "Discover the topics of bills or of any titled text."),
    "classify": ("classify", "Train or apply a document classifier."),
    "status": ("workspace", "Show each stage's artifact and whether it is fresh."),
    "export": ("workspace", "Write a table as CSV, JSON or Parquet."),
    "keep": ("workspace", "Keep an artifact under a name, safe from `gc`."),
    "gc": ("workspace", "Delete old artifacts and idle caches."),
    "mend": ("workspace", "Make a damaged artifact again."),
}


class _Commands(PlainParsing, TyperGroup):
    """Imports and builds only the command that is called: doing so for all would triple the start-up time."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # typer draws its suggestions from these names
            return None
        module = importlib.import_module(f"rollcall_cli.cli.{COMMANDS[cmd_name][0]}")
        return make_command(cmd_name, getattr(module, cmd_name.replace("-", "_")))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])

    def invoke(self, ctx: Any) -> Any:
        try:
            with own_errors(), holding():
                return super().invoke(ctx)
        except RollcallError as error:
            render.tell(f"Error: {error}", "red")
            raise typer.Exit(error.exit_code) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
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
    ctx: typer.Context,
    workspace: WorkspaceOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Forecast how each member of a legislature will vote. Start with `rollcall demo`."""
    leading_workspace.set(workspace)
    if not gc.isenabled():  # the command is loaded by now
        gc.freeze()
        gc.enable()
        gc.set_threshold(50_000)
        wrappers_wanted.set(ctx.invoked_subcommand not in ("predict", "upcoming"))


def main() -> None:
    # Looking for cycles among the libraries' objects, while they load and again at exit, is a tenth of a short run.
    gc.disable()
    atexit.register(gc.freeze)
    app(prog_name="rollcall")
