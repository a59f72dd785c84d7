"""`rollcall predict`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rollcall_cli.cli import flags, render, whip
from rollcall_cli.cli.common import Summary, open_project, takes_stdout
from rollcall_cli.cli.help import RARE
from rollcall_cli.data.vocabulary import MOTIONS
from rollcall_cli.errors import UsageError

_VOTE = "What is voted on"
_KNOWLEDGE = "What you know"
_CAMPAIGN = "What to do next"


def predict(
    bill: Annotated[
        str | None,
        Option(
            "--bill",
            metavar="ID",
            help='A bill of the corpus: an id such as hr1-115, or "H.R. 1".',
            rich_help_panel=_VOTE,
        ),
    ] = None,
    title: Annotated[
        str | None, Option("--title", metavar="TEXT", help="The title of a draft.", rich_help_panel=_VOTE)
    ] = None,
    text_file: Annotated[
        Path | None,
        Option("--text-file", metavar="FILE", help="The text or summary of a draft.", rich_help_panel=_VOTE),
    ] = None,
    sponsor: Annotated[
        str | None, Option("--sponsor", metavar="MEMBER", help="The sponsor, by id or name.", rich_help_panel=_VOTE)
    ] = None,
    cosponsor: Annotated[
        list[str] | None,
        Option("--cosponsor", metavar="MEMBER", help="A cosponsor, by id or name. Repeatable.", rich_help_panel=_VOTE),
    ] = None,
    file: Annotated[
        Path | None,
        Option("--file", metavar="FILE", help="A table of many bills or drafts, one a row.", rich_help_panel=_VOTE),
    ] = None,
    motion: Annotated[
        str | None,
        Option(
            "--motion", metavar="NAME", help=f"One of {', '.join(MOTIONS)} (default: passage).", rich_help_panel=_VOTE
        ),
    ] = None,
    mover: Annotated[
        str | None,
        Option(
            "--mover",
            metavar="MEMBER",
            help="The author of the amendment or motion, by id or name.",
            rich_help_panel=_VOTE,
        ),
    ] = None,
    committee: Annotated[
        str | None,
        Option(
            "--committee",
            metavar="NAME",
            help="Count only this committee. In a state, its members are read from its earlier votes.",
            rich_help_panel=RARE,
        ),
    ] = None,
    threshold: Annotated[
        str | None,
        Option(
            "--threshold",
            metavar="FRACTION",
            help="The fraction needed, such as 2/3 (default: the motion's usual one).",
            rich_help_panel=RARE,
        ),
    ] = None,
    base: Annotated[
        Literal["voting", "present", "seats"] | None,
        Option(
            "--base", help="What the threshold is a fraction of (default: the motion's usual).", rich_help_panel=RARE
        ),
    ] = None,
    date: Annotated[
        str | None,
        Option(
            "--date",
            metavar="YYYY-MM-DD",
            help="The day of the vote. Nothing from that day on is used.",
            rich_help_panel=_VOTE,
        ),
    ] = None,
    assume: Annotated[
        Literal["scheduled", "as-it-stands"] | None,
        Option(
            "--assume",
            help="That the leaders chose to hold the vote, or that they have not (default: as it stands, unless a "
            "fetched schedule or the bill's record shows that they have).",
            rich_help_panel=RARE,
        ),
    ] = None,
    idea_of: Annotated[
        str | None,
        Option("--idea-of", metavar="PARTY", help="Whose idea the bill is (default: judged by its words and signers)."),
    ] = None,
    yes_means: Annotated[
        str | None,
        Option(
            "--yes-means",
            metavar="TEXT",
            help="What a yes stands for, as a parliament words it. A member named there is taken to have moved it.",
            rich_help_panel=RARE,
        ),
    ] = None,
    no_means: Annotated[
        str | None,
        Option(
            "--no-means",
            metavar="TEXT",
            help='The same for a no: "Antrag der Minderheit Schwander".',
            rich_help_panel=RARE,
        ),
    ] = None,
    government: Annotated[
        list[str] | None,
        Option(
            "--government",
            metavar="PARTY",
            help="A party of the governing coalition (default: inferred from recent votes). Repeatable.",
            rich_help_panel=RARE,
        ),
    ] = None,
    position: Annotated[
        list[str] | None,
        Option(
            "--position",
            metavar="PARTY=WAY",
            help="How most of a party will vote: yea, nay or split. Repeatable.",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    pin: Annotated[
        Path | None,
        Option(
            "--pin",
            metavar="FILE",
            help="Members' positions: columns member and position (yea, lean nay, absent, 0.7...).",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    codes: Annotated[
        str | None,
        Option(
            "--codes",
            metavar="TEXT",
            help="What the ratings or words in --pin mean: 'yea=1;lean yea=2;undecided=3;lean nay=4;nay=5'.",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    turnout: Annotated[
        Literal["usual", "full"] | None,
        Option(
            "--turnout",
            help="With full, everyone votes who is not pinned as absent (default: usual).",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    pins_are: Annotated[
        Literal["inferred", "fair", "public"] | None,
        Option(
            "--pins-are",
            help="Only if you know: the list is a fair sample, or its members should move nobody else (public). "
            "By default this is inferred from who is on it.",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    no_board: flags.NoBoard = False,
    sheet: Annotated[
        Path | None,
        Option(
            "--sheet",
            metavar="FILE",
            help="A .csv or .xlsx whip sheet to keep. Its positions are counted, and its chances refreshed.",
            rich_help_panel=_KNOWLEDGE,
        ),
    ] = None,
    goal: Annotated[
        Literal["pass", "defeat"] | None,
        Option("--goal", help="List whom to win, in order, to cross even odds.", rich_help_panel=_CAMPAIGN),
    ] = None,
    suggest_cosponsors: Annotated[
        bool, Option("--suggest-cosponsors", help="List whom to ask to cosponsor.", rich_help_panel=_CAMPAIGN)
    ] = False,
    since: Annotated[
        str | None,
        Option(
            "--since",
            metavar="YYYY-MM-DD",
            help="Say what has changed since this day, and why.",
            rich_help_panel=_CAMPAIGN,
        ),
    ] = None,
    chamber: flags.Chamber = None,
    roster: flags.Roster = None,
    member: Annotated[str | None, Option("--member", metavar="MEMBER", help="Explain this member's forecast.")] = None,
    top: Annotated[int, Option("--top", metavar="N", help="How many members to call, in each party.")] = 10,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="Also write the whip count as a page.")] = None,
    save: flags.Save = False,
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="NAME",
            help="Count with any model that `train` takes. Its range comes from its past errors (default: forecaster).",
            rich_help_panel=RARE,
        ),
    ] = None,
    train_years: flags.TrainYears = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    everyone: Annotated[bool, Option("--all", help="Also list every member, and similar bills.")] = False,
    output_format: Annotated[
        Literal["table", "csv", "json"],
        Option("--format", help="What to print; --csv and --json are short for two of these.", rich_help_panel=RARE),
    ] = "table",
    csv: Annotated[bool, Option("--csv", help="Print a row for each member as CSV.")] = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Count the votes on a bill before they are cast. Trains the forecaster first if it has to."""
    chosen = _chosen_format(output_format, json=json, csv=csv)
    piped = takes_stdout(html, json=chosen != "table")
    project = open_project(workspace, quiet)
    result = project.predict(
        bill=bill, title=title, text_file=text_file, sponsor=sponsor, cosponsor=cosponsor, file=file, motion=motion,
        mover=mover, chamber=chamber, committee=committee, threshold=threshold, base=base, date=date, assume=assume,
        idea_of=idea_of, yes_means=yes_means, no_means=no_means, government=government,
        position=position, pin=pin, pins_are=pins_are, turnout=turnout, roster=roster, member=member, top=top,
        codes=codes, html=html, save=save, model=model, train_years=train_years, settings=settings, seed=seed,
        device=device, no_board=no_board, sheet=sheet, goal=goal, since=since, suggest_cosponsors=suggest_cosponsors,
    )  # fmt: skip
    if piped:
        return
    summary = result.to_dict()
    counts = summary["forecasts"] if file else [summary]
    if chosen == "json":
        render.print_json(summary)
    elif chosen == "csv":
        _print_csv(counts)
    elif file:
        whip.show_many(counts)
    else:
        whip.show(summary, everyone=everyone)


def _chosen_format(named: str, *, json: bool, csv: bool) -> str:
    """--json and --csv win over --format, whose value may be a default from rollcall.toml."""
    if json and csv:
        raise UsageError("Choose one of --json and --csv.")
    return "json" if json else "csv" if csv else named


def _print_csv(counts: list[Summary]) -> None:
    from rollcall_cli.analysis.export import for_csv
    from rollcall_cli.results import WhipCounts

    members = WhipCounts({"forecasts": counts}).members
    sys.stdout.write(for_csv(members.lazy()).collect().write_csv(float_precision=6))
    for note in whip.notes(counts):
        render.tell(note)
