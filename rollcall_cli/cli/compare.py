"""`rollcall compare`."""

from typing import Annotated

from typer import Argument, Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.typeset import Grid, check_format, print_grid

# Each score's label, what it is multiplied by, and its number of decimals.
SCORES = {
    "accuracy": ("Accuracy, %", 100, 2),
    "f1_weighted": ("Weighted F1", 1, 4),
    "f1_macro": ("Macro F1", 1, 4),
    "log_loss": ("Log loss", 1, 4),
    "brier": ("Brier score", 1, 4),
    "tally_error": ("Tally error", 1, 2),
}
_CAVEATS = {
    "oracle": "was told each vote's true shares, so its figures are not a forecast's",
    "conditional": "was told part of the outcome, so its figures are conditional",
    "latest_text": "read each bill's latest text, which may have been written after the vote",
    "unchecked": "comes from your own table, which rollcall cannot check for leaks",
}


def compare(
    a: Annotated[
        str, Argument(metavar="A", help="A kept name, an artifact's id, `evaluate`, `backtest` or a predictions file.")
    ],
    b: Annotated[str, Argument(metavar="B", help="The run to measure it against, named in the same way.")],
    top: Annotated[int, Option("--top", metavar="N", help="How many members and votes to list (default: 5).")] = 5,
    output_format: flags.TableFormat = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Compare two runs on the ballots that both forecast: their options, their scores, and where they part."""
    check_format(output_format, others=json)
    result = open_project(workspace, quiet).compare(a, b, top=top)
    if output_format:
        print_grid(_scores(result.summary), output_format)
    else:
        emit(result, show, json=json)


def show(summary: Summary) -> None:
    for side in ("a", "b"):
        run = summary[side]
        render.say(f"{side.upper()}: {run['name']}" + (f" ({run['model']})" if run["model"] else ""))
        for flag, caveat in _CAVEATS.items():
            if run[flag]:
                render.say(f"{side.upper()} {caveat}.", "yellow")
    if summary["options"] == {}:
        render.say("No option differs.")
    options = [(name, _written(of["a"]), _written(of["b"])) for name, of in (summary["options"] or {}).items()]
    render.table("Options that differ", ("Option", "A", "B"), options)
    render.table(*_scores(summary))
    render.say(f"\nThey forecast {summary['ballots_changed']:,} ballots differently.")

    counts, headings = ("ballots", "right_a", "right_b", "net"), ("Ballots", "A right", "B right", "A less B")
    render.table(
        "The members who account for most of the difference",
        ("Member", "Party", *headings),
        [(row["name"], row["party"], *(row[key] for key in counts)) for row in summary["members"]],
    )
    render.table(
        "The votes that account for most of it",
        ("Roll call", "Date", "Bill", "Motion", *headings),
        [[row[key] for key in ("rollcall_id", "date", "bill_id", "motion", *counts)] for row in summary["rollcalls"]],
    )


def _scores(summary: Summary) -> Grid:
    rows = []
    for name, found in summary["differences"].items():
        label, scale, digits = SCORES[name]
        values = (found[key] for key in ("a", "b", "mean", "low", "high"))
        rows.append((label, *(decimal(value and scale * value, digits) for value in values)))
    for name, accuracy in summary["baselines"].items():
        rows.append((f"Accuracy of {name}, %", *[percent(accuracy, 2).removesuffix("%")] * 2, "", "", ""))
    title = "On {ballots:,} ballots of {rollcalls:,} roll calls, with 95% intervals".format_map(summary["shared"])
    return Grid(title, ("Score", _heading(summary["a"]), _heading(summary["b"]), "Difference", "Low", "High"), rows)


def _heading(run: Summary) -> str:
    """A caveat is part of the heading, so that it goes wherever the table is pasted."""
    labels = [flag.replace("_", " ") for flag in ("oracle", "conditional", "latest_text") if run[flag]]
    return run["name"] + "".join(f" ({label})" for label in labels)


def _written(value: object) -> str:
    if value is None or value in ([], ()):
        return "none"
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
