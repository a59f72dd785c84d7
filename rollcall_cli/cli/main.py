"""The list of commands, the options before a command's name, and the one place where errors become exit statuses."""

import importlib
import os
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from rollcall_cli import __version__
from rollcall_cli.cli import render
from rollcall_cli.cli.config import ConfiguredCommand, read_defaults
from rollcall_cli.errors import RollcallError, own_errors
from rollcall_cli.workspace.locks import holding

# The headings of `rollcall --help`. Under each is a command's name, with the module of this package that has a function
# of that name, and the command's line in the list.
GROUPS = {
    "Count a vote before it is held": {
        "predict": ("predict", "Count the votes on a bill before they are cast."),
        "board": ("board", "Keep a whip count in your browser."),
        "upcoming": ("upcoming", "Count the votes on every bill of a schedule."),
        "track": ("track", "Score saved forecasts against the votes since held."),
    },
    "Get the records": {
        "demo": ("run", "Try it all on a tiny synthetic legislature."),
        "fetch": ("fetch", "Download the votes and bills of Congress or of a state."),
        "ingest": ("ingest", "Read votes, bills and members into a corpus."),
    },
    "Explore the records": {
        "bills": ("lookup", "Find bills by words, sponsor or subject."),
        "member": ("lookup", "Show a member's record."),
        "vote": ("lookup", "Show a roll call, and who broke with their party."),
        "analyze": ("analyze", "Show cohesion, deviation and surprises."),
        "ideal-points": ("ideal_points", "Place the members from left to right."),
        "network": ("network", "Show the blocs, and who votes with whom."),
        "report": ("report", "Write the results as one HTML page."),
        "topics": ("topics", "Discover the topics of bills or of any titled text."),
        "classify": ("classify", "Train or apply a document classifier."),
        "export": ("workspace", "Write a table as CSV, JSON or Parquet."),
    },
    "Test a model on past votes": {
        "run": ("run", "Run every stage that is missing or stale."),
        "backtest": ("backtest", "Train and forecast year after year."),
        "sweep": ("sweep", "Backtest a grid of options."),
        "compare": ("compare", "Set two runs side by side, with intervals."),
        "reproduce": ("reproduce", "Print the papers' tables beside ours."),
    },
    "Run or replace one stage": {
        "split": ("split", "Choose the training and test periods."),
        "influence": ("graphs", "Join the members who vote alike."),
        "embed-bills": ("graphs", "Find each bill's keywords and make a vector of them."),
        "similarity": ("graphs", "Join each bill to the training bills most like it."),
        "train": ("models", "Fit a vote model on the training period."),
        "rank": ("models", "Order the members by their preference for each test bill."),
        "ratio": ("models", "Predict each test roll call's shares of the vote."),
        "evaluate": ("evaluate", "Score the forecasts beside the baselines."),
    },
    "Look after the workspace": {
        "status": ("workspace", "Show each stage's artifact and whether it is fresh."),
        "keep": ("workspace", "Keep an artifact under a name, safe from `gc`."),
        "gc": ("workspace", "Delete old artifacts and idle caches."),
        "mend": ("workspace", "Make a damaged artifact again."),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}


@cache
def load_command(name: str) -> Any:
    """Import a command's function, and have Typer make a command of it."""
    module = importlib.import_module(f"rollcall_cli.cli.{COMMANDS[name][0]}")
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    function = getattr(module, name.replace("-", "_"))
    single.command(name, cls=ConfiguredCommand, short_help=COMMANDS[name][1])(function)
    return get_command(single)


class _Commands(TyperGroup):
    """Loads only the command that is called, because loading them all would double the time to start."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return load_command(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing and (near := get_close_matches(args[0], COMMANDS)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {' or '.join(map(repr, near))}?")
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, group in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), line) for name, (_, line) in group.items()])
        with formatter.section("Options"):
            formatter.write_dl([param.get_help_record(ctx) for param in self.get_params(ctx)])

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
    workspace: Annotated[
        Path | None,
        typer.Option(
            "--workspace",
            metavar="DIR",
            help="Where artifacts are kept (default: ROLLCALL_WORKSPACE, else ./rollcall-workspace).",
        ),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print no progress.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Forecast how each member of a legislature will vote. Start with `rollcall demo`."""
    # An option given before the command's name becomes the default of the same option after it.
    leading = {"workspace": workspace or os.environ.get("ROLLCALL_WORKSPACE"), "quiet": quiet}
    command = str(ctx.invoked_subcommand)
    defaults = read_defaults(command, COMMANDS, load_command)
    ctx.default_map = {command: defaults | {name: value for name, value in leading.items() if value}}
