"""`rollcall bills`, `member` and `vote`."""

from typing import Annotated

from typer import Argument, Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.whip import notes, outcome
from rollcall_cli.options import BillOrder
from rollcall_cli.report.prospects import odds, prospect_lines
from rollcall_cli.report.sentence import chamber_name, day, plural, rule, seat


def bills(
    query: Annotated[
        list[str] | None, Argument(metavar="[QUERY]...", help='Words, a name, or a number such as "H.R. 1".')
    ] = None,
    sponsor: Annotated[
        str | None, Option("--sponsor", metavar="MEMBER", help="Only this sponsor's, by id or name.")
    ] = None,
    term: flags.Term = None,
    status: Annotated[
        list[str] | None,
        Option(
            "--status",
            metavar="NAME",
            help="Only bills that are introduced, out-of-committee, passed-one-chamber, passed-both, vetoed, law or "
            "dead, or else pending: any that may still move. Repeatable.",
        ),
    ] = None,
    sort: Annotated[
        BillOrder, Option("--sort", help="`prospects` puts first the pending bills that are likeliest to become law.")
    ] = "relevance",
    date: Annotated[
        str | None,
        Option("--date", metavar="YYYY-MM-DD", help="As things stood at the end of this day (default: the latest)."),
    ] = None,
    top: Annotated[int, Option("--top", metavar="N", help="Rows to list.")] = 10,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Find bills, each with its status and prospects. The ids are those that `predict --bill` takes."""
    project = open_project(workspace, quiet)
    result = project.bills(query, sponsor=sponsor, term=term, status=status, sort=sort, date=date, top=top)
    emit(result, _show_bills, json=json)


def member(
    name: Annotated[str, Argument(metavar="NAME", help='An id or a name, such as "Smith (NJ)".')],
    other: Annotated[str | None, Argument(metavar="[OTHER]", help="A second member, to compare.")] = None,
    term: flags.Term = None,
    chamber: Annotated[str | None, Option("--chamber", metavar="NAME", help="Only this chamber.")] = None,
    top: Annotated[int, Option("--top", metavar="N", help="Rows to list.")] = 10,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Give a member's loyalty, attendance, breaks with their party and allies, or compare two members."""
    project = open_project(workspace, quiet)
    result = project.member(name, other, term=term, chamber=chamber, top=top)
    emit(result, _show_pair if "other" in result.summary else _show_member, json=json)


def vote(
    rollcall: Annotated[
        list[str], Argument(metavar="ID...", help="A roll call, such as h256-115.2017, or its bill or some words.")
    ],
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Give a roll call's question, threshold, tally by party, rebels and official link."""
    project = open_project(workspace, quiet)
    result = project.vote(rollcall)
    emit(result, _show_vote, json=json)


def _show_bills(found: Summary) -> None:
    total, shown = found["total"], len(found["bills"])
    title = f"{shown} of {total:,} bills; --top shows more" if shown < total else plural(total, "bill")
    if not total:
        render.say("No bill matches. For a vote that has no bill, such as a nomination, try `rollcall vote WORDS`.")
    _list_bills(title if total else "The nearest", found["bills"] or found["nearest"], found["as_of"])
    if total == 1 and found["bills"][0]["as_of"]:
        render.say()
        for line in prospect_lines(found["bills"][0]):
            render.say(line)
    render.table(
        "Its roll calls",
        ("Roll call", "Date", "Where", "Motion", "Result"),
        [
            (v["rollcall_id"], v["date"], v["chamber"] + " committee" * v["committee"], v["motion"], outcome(v))
            for v in found["rollcalls"]
        ],
    )
    _show_notes(found)


def _list_bills(title: str, bills: list[Summary], as_of: str | None) -> None:
    columns = {
        "Bill": [bill["bill_id"] for bill in bills],
        "Title": [render.shorten(bill["title"], 50) for bill in bills],
        "Sponsor": [bill["sponsor"] for bill in bills],
    }
    if any(bill.get("status") for bill in bills):
        title += f" (as of {as_of})"
        columns["Status"] = [bill["status"] for bill in bills]
    if any(bill.get("usual_chamber") for bill in bills):
        columns["Passes chamber"] = [odds(bill["p_chamber"]) for bill in bills]
        columns["Becomes law"] = ["" if bill["resolution"] else odds(bill["p_law"]) for bill in bills]
    else:
        columns["Introduced"] = [bill["introduced"] for bill in bills]
        columns["Last roll call"] = [bill["last_rollcall"] for bill in bills]
    render.table(title, list(columns), zip(*columns.values(), strict=True))


def _label(person: Summary) -> str:
    return f"{person['name']} ({', '.join(filter(None, (person['party'], seat(person))))})"


def _percent(share: float | None) -> str:
    """A record with one blemish is not rounded to a perfect one."""
    return render.percent(min(share, 0.999) if share and share < 1 else share)


def _share(part: int, whole: int) -> str:
    return f"{_percent(part / whole)} ({part:,} of {whole:,})" if whole else "no votes to judge by"


def _figures(record: Summary) -> dict[str, str]:
    return {
        "Floor votes": f"{record['first']} to {record['last']}",
        "Attendance": _share(record["attended"], record["rollcalls"]),
        "With their party": _share(record["party_votes"] - record["against_party"], record["party_votes"]),
    }


def _votes(title: str, votes: list[Summary], columns: dict[str, str]) -> None:
    render.table(
        title,
        ("Roll call", "Date", "Motion", "Title", *columns),
        [
            (
                v["rollcall_id"],
                v["date"],
                v["motion"],
                render.shorten(v["title"], 36),
                *(cell.format_map(v) for cell in columns.values()),
            )
            for v in votes
        ],
    )


def _show_member(record: Summary) -> None:
    render.say(f"{_label(record)}, id {record['member_id']}", "bold")
    for name, figure in _figures(record).items():
        render.say(f"{name + ':':18}{figure}")
    render.table(
        "By term",
        ("Term", "Chamber", "Party", "Attendance", "With their party"),
        [
            (t["term"], t["chamber"], t["party"], _percent(t["attendance"]), _percent(t["loyalty"]))
            for t in record["terms"] * (len(record["terms"]) > 1)
        ],
    )
    _votes(
        f"Broke ranks: the latest {len(record['broke_ranks'])} of {record['against_party']:,}",
        record["broke_ranks"],
        {"Voted": "{choice}", "Their party": "{party_yeas}-{party_nays}"},
    )
    render.table(
        "Closest allies in each party",
        ("Member", "Agreed, where both voted yea or nay"),
        [(_label(ally), _share(ally["same"], ally["shared"])) for ally in record["allies"]],
    )
    _show_notes(record)


def _show_pair(record: Summary) -> None:
    other = record["other"]
    render.say(f"{_label(record)} and {_label(other)}", "bold")
    for name, basis in (("Agreed, where both voted yea or nay", "yea_nay"), ("On contested votes", "contested")):
        render.say(f"{name}: {_share(record['agreement'][basis]['same'], record['agreement'][basis]['shared'])}")
    render.table(
        "Side by side",
        ("", record["name"], other["name"]),
        [(name, figure, _figures(other)[name]) for name, figure in _figures(record).items()],
    )
    sides = {record["name"]: "{choice_a}", other["name"] + " " * (other["name"] == record["name"]): "{choice_b}"}
    differed = record["agreement"]["yea_nay"]["different"]
    _votes(f"Opposite sides: the latest {len(record['opposed'])} of {differed:,}", record["opposed"], sides)
    _show_notes(record)


def _show_vote(vote: Summary) -> None:
    if about := ": ".join(filter(None, (vote["bill_id"], render.shorten(vote["title"], 100)))):
        render.say(about, "bold")
    broken = f", the chair breaking the tie with a {vote['tie_break']}" if vote["tie_break"] else ""
    room = chamber_name(vote["chamber"]) + " committee" * vote["committee"]
    # Some sources' wording says only which roll call it was.
    said = "" if (vote["result"] or "").lower() in ("", "passed", "failed") else f" ({vote['result']})"
    facts = {
        "Roll call": f"{vote['rollcall_id']}, {room}, {day(vote['date'])}",
        "Question": vote["question"] or vote["motion"],
        "Subject": render.shorten(vote["subject"], 200) if vote["subject"] != vote["title"] else None,
        "Result": f"{outcome(vote)}{said}{broken}",
        "Needed": f"{vote['votes_needed']}, {rule(vote)}",
        "Official": vote["url"],
    }
    for name, fact in facts.items():
        if fact:
            render.say(f"{name + ':':11}{fact}")
    render.table(
        "By party",
        ("Party", "Yea", "Nay", "Present", "Absent"),
        [[party[key] for key in ("party", "yeas", "nays", "present", "absent")] for party in vote["parties"]],
    )
    lists = {"Against their party": "rebels", "Maybe a leader's nay, to be able to ask again": "maybe_tactical"}
    for title, key in lists.items():
        for party in vote["parties"]:
            if members := [ballot for ballot in vote[key] if ballot["party"] == party["party"]]:
                render.say(f"\n{title}: {len(members)} {party['party']}, voting {members[0]['choice']}", "bold")
                render.say("; ".join(m["name"] + (f" ({m['state']})" if m["state"] else "") for m in members))
    _show_notes(vote)


def _show_notes(summary: Summary) -> None:
    for place, note in enumerate(notes([summary])):
        render.say("\n" * (not place) + note, "dim")
