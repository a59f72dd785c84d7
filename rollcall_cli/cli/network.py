"""`rollcall network`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.studies import show_scope
from rollcall_cli.report.sentence import full_name, plural

_MUCH_TURNOVER = 0.2  # the share of pairs of members who never served together


def network(
    member: Annotated[
        str | None, Option("--member", metavar="NAME", help="Show this member's neighbours, by id or name.")
    ] = None,
    top: Annotated[int, Option("--top", metavar="N", help="Rows in each list.")] = 10,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="Also draw the graph here.")] = None,
    output: flags.Tables = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Show the blocs of the influence graph and who bridges them, or one member's neighbours in it."""
    piped = takes_stdout(html, json=json)
    project = open_project(workspace, quiet)
    result = project.network(member=member, top=top, html=html, output=output)
    if not piped:
        emit(result, partial(_show, top=top), json=json)


def _show(summary: Summary, top: int) -> None:
    each = ", the last on each measure" if summary["select"] == "last-per-measure" else ""
    show_scope(summary, f"{summary['rollcalls']:,} roll calls{each}")
    if summary["swapped"]:
        render.say("The edges are those of your own graph. The shares of agreement are from the votes.")
    render.say(summary["caution"])
    if "member" in summary:
        _show_member(summary, top)
    else:
        _show_blocs(summary)


def _show_blocs(summary: Summary) -> None:
    render.table(
        f"Blocs, by the Louvain method (modularity {decimal(summary['modularity'], 2)})",
        ("Bloc", "Camp", "Members", "Parties", "Agreement", "Typical members"),
        [
            (
                *(bloc["bloc"], bloc["camp"], bloc["size"], bloc["parties"]),
                *(percent(bloc["agreement_yea_nay"]), "; ".join(bloc["typical"])),
            )
            for bloc in summary["blocs"]
        ],
    )
    if summary["isolated"]:
        render.say(f"In no bloc, for want of any edge: {plural(summary['isolated'], 'member')}.")
    if summary["never_served_together"] > _MUCH_TURNOVER:
        render.say(
            f"{summary['never_served_together']:.0%} of the pairs of members never served together, so blocs also sort "
            "members by when they served. For factions, choose one term with `rollcall split`."
        )
    render.table(
        "Most central: the heaviest edges, on average",
        ("Member", "Bloc", "Centrality", "Neighbours"),
        [(full_name(m), m["bloc"], decimal(m["centrality"]), m["neighbors"]) for m in summary["central"]],
    )
    render.table(
        "Bridges: the most weight in other camps",
        ("Member", "Bloc", "In other camps", "Neighbours"),
        [(full_name(m), m["bloc"], percent(m["bridging"]), m["neighbors"]) for m in summary["bridges"]],
    )


def _show_member(summary: Summary, top: int) -> None:
    member, neighbors = summary["member"], summary["neighbors"]
    across = sum(neighbor["across"] for neighbor in neighbors)
    render.say()
    render.say(
        f"{full_name(member)} has {plural(len(neighbors), 'neighbour')}, {across:,} of them in other parties"
        + (f", and is in bloc {member['bloc']}." if member["bloc"] else ".")
    )
    for title, rows in (("Closest neighbours", neighbors[:top]), ("Closest across the aisle", summary["across"])):
        render.table(
            title,
            ("Member", "Agreement", "Shared votes", "On yeas and nays", "Joined"),
            [
                (
                    full_name(m),
                    percent(m["agreement"]),
                    m["shared"],
                    percent(m["agreement_yea_nay"]),
                    "yes" if m["weight"] else "no",
                )
                for m in rows
            ],
        )
