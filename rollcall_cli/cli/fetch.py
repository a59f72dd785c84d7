"""`rollcall fetch`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import RARE
from rollcall_cli.fetch.plan import ADDRESSES, DEFAULT_RETRIES, DEFAULT_TIMEOUT, KEY_VARIABLE, Chamber
from rollcall_cli.results import FetchError


def fetch(
    congress: Annotated[
        str | None,
        Option(
            "--congress", metavar="RANGE", help="Such as 118 or 117-119 (default: the sitting one and the two before)."
        ),
    ] = None,
    chamber: Annotated[
        Chamber | None, Option("--chamber", case_sensitive=False, help="One chamber (default: both).")
    ] = None,
    week: Annotated[
        str | None,
        Option(
            "--week", metavar="DATE", help="Get the House's floor schedule for this week (default: this and the next)."
        ),
    ] = None,
    state: Annotated[
        str | None,
        Option(
            "--state", metavar="CODE", help=f"Get a state, such as MI, from LegiScan. Put your key in {KEY_VARIABLE}."
        ),
    ] = None,
    years: Annotated[
        str | None,
        Option("--years", metavar="RANGE", help="The state's years, such as 2019-2022 (default: the last six)."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to fill.")] = Path(
        "rollcall-data"
    ),
    bills: Annotated[
        bool, Option("--bills/--no-bills", help="Also get the bills' records, which are most of the download.")
    ] = True,
    timeout: Annotated[
        float,
        Option(
            "--timeout", metavar="SECONDS", help="Seconds of silence before a try is given up.", rich_help_panel=RARE
        ),
    ] = DEFAULT_TIMEOUT,
    retries: Annotated[
        int, Option("--retries", metavar="N", help="Further tries for each file, up to 100.", rich_help_panel=RARE)
    ] = DEFAULT_RETRIES,
    voteview_url: Annotated[
        str | None,
        Option(
            "--voteview-url",
            metavar="URL",
            help=f"A mirror's base address (default: ROLLCALL_VOTEVIEW_URL, else {ADDRESSES['voteview']}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    govinfo_url: Annotated[
        str | None,
        Option(
            "--govinfo-url",
            metavar="URL",
            help=f"A mirror's base address (default: ROLLCALL_GOVINFO_URL, else {ADDRESSES['govinfo']}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    legislators_url: Annotated[
        str | None,
        Option(
            "--legislators-url",
            metavar="URL",
            help=f"A mirror's base address (default: ROLLCALL_LEGISLATORS_URL, else {ADDRESSES['legislators']}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    schedule_url: Annotated[
        str | None,
        Option(
            "--schedule-url",
            metavar="URL",
            help=f"A mirror's base address (default: ROLLCALL_SCHEDULE_URL, else {ADDRESSES['schedule']}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    legiscan_url: Annotated[
        str | None,
        Option(
            "--legiscan-url",
            metavar="URL",
            help=f"A mirror's base address (default: ROLLCALL_LEGISCAN_URL, else {ADDRESSES['legiscan']}).",
            rich_help_panel=RARE,
        ),
    ] = None,
    force: Annotated[bool, Option("--force", help="Download even what has not changed.", rich_help_panel=RARE)] = False,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Download the votes, bills and members of the US Congress, or of a state, into a folder for `ingest`."""
    project = open_project(None, quiet)
    try:
        result = project.fetch(
            congress=congress, chamber=chamber, week=week, state=state, years=years, output=output, bills=bills,
            timeout=timeout, retries=retries, voteview_url=voteview_url, govinfo_url=govinfo_url,
            legislators_url=legislators_url, schedule_url=schedule_url, legiscan_url=legiscan_url, force=force,
        )  # fmt: skip
    except FetchError as error:
        emit(error.result, show, json=json)
        raise
    emit(result, show, json=json)


def show(summary: Summary) -> None:
    from rollcall_cli.fetch.folder import STATES

    rows = []
    for publisher in dict.fromkeys(file["publisher"] for file in summary["files"]):
        files = [file for file in summary["files"] if file["publisher"] == publisher]
        counts = (sum(file["state"] == state for file in files) for state in STATES)
        rows.append((publisher, *counts, f"{sum(file['bytes'] or 0 for file in files) / 1e6:,.1f}"))
    render.table(summary["folder"], ("Publisher", *map(str.capitalize, STATES), "MB on disk"), rows)
    if not summary["failed"]:
        render.say(f"\nNext: rollcall ingest {shlex.quote(summary['folder'])}")
