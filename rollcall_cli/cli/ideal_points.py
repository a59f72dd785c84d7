"""`rollcall ideal-points`."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

from typer import Option

from rollcall_cli import options as opt
from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.help import RARE
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.studies import show_scope, sparkline
from rollcall_cli.report.sentence import full_name, plural


def ideal_points(
    start: flags.Start = None,
    end: flags.End = None,
    term: flags.Term = None,
    chamber: flags.Chamber = None,
    by: Annotated[
        opt.By | None, Option("--by", help="Place the members anew in each year or term, all on one scale.")
    ] = None,
    issue: Annotated[
        str | None, Option("--issue", metavar="NAME", help="Use only the votes on one policy area or topic.")
    ] = None,
    right: Annotated[
        str | None,
        Option(
            "--right",
            metavar="NAME",
            help="A party or a member to put on the positive side (default: Republicans, else the largest party).",
        ),
    ] = None,
    top: Annotated[int, Option("--top", metavar="N", min=1, help="Rows in each printed list.")] = 5,
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Also draw the map, the intervals and the votes here.")
    ] = None,
    output: flags.Tables = None,
    dimensions: Annotated[int, Option("--dimensions", metavar="N", help="1 or 2.", rich_help_panel=RARE)] = 2,
    lopsided: Annotated[
        float,
        Option(
            "--lopsided",
            metavar="SHARE",
            help="Leave out a roll call whose losing side had no more than this share.",
            rich_help_panel=RARE,
        ),
    ] = opt.LOPSIDED,
    min_votes: Annotated[
        int, Option("--min-votes", metavar="N", help="Leave out a member with fewer votes.", rich_help_panel=RARE)
    ] = opt.MIN_VOTES,
    seed: flags.Seed = None,
    device: Annotated[
        str | None,
        Option(
            "--device",
            metavar="auto|cpu|cuda|cuda:N|mps",
            help="Where the model trains (default: auto, a GPU if there is one and there are millions of ballots).",
            rich_help_panel=RARE,
        ),
    ] = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Place the members from left to right by their votes, with 90% intervals and each roll call's cutting line."""
    piped = takes_stdout(html, json=json)
    project = open_project(workspace, quiet)
    result = project.ideal_points(
        start=start, end=end, term=term, chamber=chamber, by=by, issue=issue, right=right, dimensions=dimensions,
        lopsided=lopsided, min_votes=min_votes, html=html, output=output, seed=seed, device=device,
    )  # fmt: skip
    if not piped:
        emit(result, partial(_show, top=top), json=json)


def _show(summary: Summary, top: int) -> None:
    members, by, fit, left_out = (summary[key] for key in ("members", "by", "fit", "left_out"))
    people = len({member["member_id"] for member in members})
    issue = f" on {summary['issue']}" if summary["issue"] else ""
    show_scope(summary, f"{people:,} members, {len(summary['rollcalls']):,} roll calls{issue}")
    render.say(
        f"Left out: {plural(left_out['rollcalls'], 'roll call')} with a losing side of {percent(summary['lopsided'])} "
        f"or less, and {plural(left_out['members'], f'member-{by}' if by else 'member')} with fewer than "
        f"{summary['min_votes']} votes."
    )
    if left_out["periods"]:
        render.say(f"Those include all of {', '.join(map(str, left_out['periods']))}, with too few votes to scale.")
    render.say(
        f"Fit: {percent(fit['correct'])} of ballots classified correctly ({percent(fit['majority_correct'])} by siding "
        f"everyone with the winners); APRE {decimal(fit['apre'])}; GMP {decimal(fit['gmp'])}."
    )
    side = f"{summary['right']} is on the positive side" if summary["right"] else "The sign is arbitrary"
    render.say(f"{side}; --right changes that. Trained on {summary['device']}.")
    if by:
        _show_movement(members, by, top)
        members = [member for member in members if member[by] == members[-1][by]]
    when = f" in {members[-1][by]}" if by else ""
    _show_parties(members, when)
    _show_members(f"At the negative end{when}", members[:top])
    _show_members(f"At the positive end{when}", members[::-1][:top])
    marked = [member for member in members if member["far_end"]]
    marked.sort(key=lambda member: -abs(member["dim1_far_end"] - member["dim1"]))
    render.table(
        f"May not be moderates{when}: they vote no from the far end, which the model reads as a step to the centre",
        ("Member", "Dim 1", "By their wing's votes"),
        [(full_name(member), decimal(member["dim1"], 2), decimal(member["dim1_far_end"], 2)) for member in marked],
    )


def _show_members(title: str, members: list[Summary]) -> None:
    second = ["dim2"] * ("dim2" in members[0])
    render.table(
        title,
        ("Member", "Dim 1", "90% from", "to", *["Dim 2"] * len(second), "Votes"),
        [
            (_marked(m), *(decimal(m[key], 2) for key in ("dim1", "dim1_low", "dim1_high", *second)), m["votes"])
            for m in members
        ],
    )


def _show_parties(members: list[Summary], when: str) -> None:
    points = defaultdict(list)
    for member in members:
        points[member["party"]].append(member["dim1"])
    render.table(
        f"Parties on the first dimension{when}",
        ("Party", "Members", "Lowest", "Median", "Highest"),
        [
            (party, len(own), *(decimal(figure(own), 2) for figure in (min, median, max)))
            for party, own in sorted(points.items(), key=lambda item: median(item[1]))
        ],
    )


def _show_movement(members: list[Summary], by: str, top: int) -> None:
    careers = defaultdict(list)
    for member in members:
        careers[member["member_id"]].append(member)

    def sure_move(career: list[Summary]) -> float:
        """Return the gap between the first interval and the last, which is negative where they overlap."""
        first, last = career[0], career[-1]
        return max(last["dim1_low"] - first["dim1_high"], first["dim1_low"] - last["dim1_high"])

    movers = sorted((career for career in careers.values() if sure_move(career) > 0), key=sure_move, reverse=True)
    render.table(
        "Who moved most, beyond their intervals",
        ("Member", "From", "Dim 1", "Path", "To", "Dim 1"),
        [
            (
                full_name(own[-1]) + " (far end)" * any(period["far_end"] for period in own),
                *(str(own[0][by]), decimal(own[0]["dim1"], 2), sparkline([period["dim1"] for period in own])),
                *(str(own[-1][by]), decimal(own[-1]["dim1"], 2)),
            )
            for own in movers[:top]
        ],
    )


def _marked(member: Summary) -> str:
    return full_name(member) + " (far end)" * member["far_end"]
