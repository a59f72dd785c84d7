"""How `ingest` read a source's wordings of its motions."""

from rollcall_cli.cli import render
from rollcall_cli.cli.common import Summary

_SHOWN = 12


def show_wordings(summary: Summary) -> None:
    """Show the commonest wordings."""
    wordings = summary["wordings"]
    rows = [(row["count"], row["wording"], row["motion"], row["yea"]) for row in wordings[:_SHOWN]]
    render.table("Commonest wordings", ("Count", "Wording", "Read as", "A yea"), rows)
    if rows:
        render.say("--json lists more. To change a reading, give --motions a table of wording and motion.")
