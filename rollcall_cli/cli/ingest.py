"""`rollcall ingest`."""

from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rollcall_cli.cli import flags, questions, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import RARE
from rollcall_cli.sources.options import DEFAULT_MAX_UNPACKED_GB, DateOrder, ListOrder

_CONFLICTS_SHOWN = 15
_WORDINGS_SHOWN = 12
_COLUMNS_SHOWN = 20  # A longer run of columns that are read alike is shown by its first and last.
_OWN_TABLE = "For a table of your own"


def ingest(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders and archives.")],
    add: Annotated[bool, Option("--add", help="Add to the current corpus instead of replacing it.")] = False,
    chamber: Annotated[
        str | None,
        Option(
            "--chamber",
            metavar="NAME",
            help="The chamber of a plain table or matrix that names none.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    columns: Annotated[
        str | None,
        Option(
            "--columns",
            metavar="MAP",
            help="Which of your columns are ours: 'rollcall_id=session+number;member_id=mp;choice=ballot'.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    codes: Annotated[
        str | None,
        Option(
            "--codes",
            metavar="CODES",
            help="What your table's own words or codes mean: 'yea=1;nay=2;absent=0,on leave;out=5'.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    date_order: Annotated[
        DateOrder | None,
        Option("--date-order", help="How to read dates such as 01/02/2024.", rich_help_panel=_OWN_TABLE),
    ] = None,
    aliases: Annotated[
        Path | None,
        Option(
            "--aliases",
            metavar="FILE",
            help="A table of name and member_id, for ballots without ids.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    motions: Annotated[
        Path | None,
        Option(
            "--motions",
            metavar="FILE",
            help="A table of wording and motion, to correct how motions are read.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        Option(
            "--encoding",
            metavar="NAME",
            help="The encoding of text files that are not in UTF-8, such as cp1250.",
            rich_help_panel=_OWN_TABLE,
        ),
    ] = None,
    order: Annotated[
        ListOrder | None,
        Option("--order", help="How roll calls that have no dates are listed.", rich_help_panel=_OWN_TABLE),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show how each column and word would be read, and write nothing.")
    ] = False,
    max_unpacked_gb: Annotated[
        float | None,
        Option(
            "--max-unpacked-gb",
            metavar="NUMBER",
            help=f"Refuse more input than this (default: {DEFAULT_MAX_UNPACKED_GB:g}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Read votes, bills and members into a corpus, and make the default split.

    Formats are told from content: unitedstates/congress, BILLSTATUS, congress-legislators, Voteview,
    House and Senate XML, LegiScan, Open States, HowTheyVote, several parliaments' and councils' exports, a scorecard
    or other matrix of members by votes, or any table, JSON, Stata or R file that says who voted how on what.
    """
    project = open_project(workspace, quiet)
    read = partial(
        project.ingest, paths, add=add, chamber=chamber, date_order=date_order, aliases=aliases, motions=motions,
        encoding=encoding, max_unpacked_gb=max_unpacked_gb, force=force, dry_run=dry_run,
    )  # fmt: skip
    options: dict[str, Any] = {"columns": columns, "codes": codes, "order": order}
    result = read(**options) if json or not questions.can_ask() else questions.read_asking(read, options)
    emit(result, show_dry_run if dry_run else show, json=json)
    if not json and not dry_run and result.has_split:
        project.reporter.note(
            "Next: `rollcall predict` counts the votes on a bill; `rollcall run` trains and scores a model."
        )


def show(summary: Summary) -> None:
    counts = ("rollcalls", "ballots", "members", "bills")
    render.table("Corpus", ("Roll calls", "Ballots", "Members", "Bills"), [[summary[key] for key in counts]])
    render.table(
        "Chambers",
        ("Chamber", "Floor votes", "Committee votes", "From", "To", "Thresholds assumed"),
        [list(chamber.values()) for chamber in summary["chambers"]],
    )
    render.table("Read", ("Format", "Files"), summary["files"].items())
    render.table(
        "Linked",
        ("What", "Found", "Of", "Share"),
        [(what, n["found"], n["of"], render.percent(n["found"] / n["of"])) for what, n in summary["linked"].items()],
    )
    _show_wordings(summary)
    for title, key in (("Skipped", "skipped"), ("Kept, with a warning", "warnings")):
        rows = [(tally["count"], what, _examples(tally["examples"])) for what, tally in summary[key].items()]
        render.table(title, ("Count", "What", "Such as"), rows)
    conflicts = summary["conflicts"]
    shown = conflicts["listed"][:_CONFLICTS_SHOWN]
    render.table("Conflicts", ("Roll call", "About", "Kept", "Other"), [list(row.values()) for row in shown])
    if conflicts["count"] > len(shown):
        render.say(f"{conflicts['count']:,} in all; --json lists the first {len(conflicts['listed']):,}.")


def show_dry_run(summary: Summary) -> None:
    for table in summary["tables"]:
        more = f" and {len(table['files']) - 1:,} more" if len(table["files"]) > 1 else ""
        rows = []
        for ours, run in groupby(table["columns"], key=table["columns"].get):
            names = list(run)
            shown = names if len(names) <= _COLUMNS_SHOWN else [f"{names[0]} to {names[-1]} ({len(names):,} columns)"]
            rows.append((", ".join(shown), ours or "not read"))
        render.table(f"{_examples(table['files'][:1])}{more} ({table['layout']})", ("Column", "Read as"), rows)
    render.table("Ways to vote", ("Word", "Read as", "Ballots"), [list(word.values()) for word in summary["words"]])
    show(summary)
    render.say("Nothing was written.")


def _examples(examples: list[str]) -> str:
    return ", ".join(example.removeprefix(f"{Path.cwd()}/") for example in examples[:3])


def _show_wordings(summary: Summary) -> None:
    """Show how the source's commonest wordings of its motions were read."""
    wordings = summary["wordings"]
    rows = [(row["count"], row["wording"], row["motion"], row["yea"]) for row in wordings[:_WORDINGS_SHOWN]]
    render.table("Commonest wordings", ("Count", "Wording", "Read as", "A yea"), rows)
    if rows:
        render.say("--json lists more. To change a reading, give --motions a table of wording and motion.")
