"""A whip count at the terminal: the answer, its caveats, then who to call."""

from collections.abc import Sequence

from rollcall_cli.cli import render
from rollcall_cli.cli.common import Summary
from rollcall_cli.report import sentence
from rollcall_cli.report.prospects import odds, prospect_lines
from rollcall_cli.report.sentence import chance
from rollcall_cli.sample import INVENTED

_RESULTS = {True: " passed", False: " failed", None: ""}
_CAUSES = {
    "cosponsors": "New cosponsors",
    "schedule": "Whether the leaders have taken it up",
    "votes": "New votes and other records",
    "entries": "Your own entries",
}
_MOVERS_SHOWN = 15


def notes(counts: list[Summary]) -> list[str]:
    synthetic = [INVENTED] * counts[0]["synthetic"]
    return list(dict.fromkeys([*synthetic, *(note for count in counts for note in count["notes"])]))


def outcome(vote: Summary) -> str:
    return f"{vote['yeas']}-{vote['nays']}{_RESULTS[vote['passed']]}"


def show(count: Summary, *, everyone: bool = False) -> None:
    render.say(sentence.headline(count), "bold")
    render.say()
    render.say(": ".join(filter(None, (count["bill_id"], render.shorten(count["title"], 100)))))
    render.say(sentence.setting(count))
    _show_notes([count])
    if count["motion"] in sentence.ON_THE_BILL:
        render.say("\n".join(["", *prospect_lines(count["prospects"])]))
    expected = ["yeas", "nays", *["abstentions"] * ("expected_abstentions" in count)]
    render.table(
        "By party",
        ("Party", "Seats", *(f"Expected {ballots}" for ballots in expected)),
        [(p["party"], p["seats"], *(round(p[f"expected_{each}"]) for each in expected)) for p in count["parties"]],
    )
    if "member" in count:
        _explain(count["member"])
    else:
        for group in count["calls"]:
            render.table(
                f"Who to call: {sentence.party_line(group)}",
                ("Member", "Seat", "Yea", "Why"),
                [(m["name"], sentence.seat(m), chance(m["p_yea"]), m["reason"]) for m in group["members"]],
            )
    _show_campaign(count)
    if everyone:
        _precedents("The most similar earlier bills", count["similar"])
        _members("Every member's chances", count["members"])
    render.say(f"\n{sentence.data_line(count)}", "dim")
    on_the_bill = count["motion"] in sentence.ON_THE_BILL and not count.get("no_means")
    if on_the_bill and not count["committee"] and sentence.by_forecaster(count):
        render.say(sentence.other_question(count), "dim")
    if not everyone:
        render.say("--all lists every member; --csv, --json and --html FILE save them.", "dim")


def _show_campaign(count: Summary) -> None:
    """Show whichever answers about the next steps were asked for."""
    if "since" in count:
        _show_changes(count["since"])
    if "path" in count:
        _show_path(count)
    render.table(
        "Whom to ask to cosponsor, the likeliest to sign first",
        ("Member", "Party", "Seat", "Why"),
        [(m["name"], m["party"], sentence.seat(m), m["reason"]) for m in count.get("suggested_cosponsors", ())],
    )


def _show_changes(since: Summary) -> None:
    then, now, moved = since["then"], since["now"], since["moved"]
    render.say(
        f"\nSince {sentence.day(since['date'])}, the chance to pass went from {chance(then['p_pass'])} to "
        f"{chance(now['p_pass'])}, and the expected yeas from {then['expected_yeas']:.0f} to "
        f"{now['expected_yeas']:.0f}. The record has {sentence.plural(since['new_rollcalls'], 'new roll call')}.",
        "bold",
    )
    for key, label in (("new_cosponsors", "Signed"), ("joined", "Took a seat"), ("left", "Left")):
        if names := [member["name"] for member in since[key]]:
            more = [f"{len(names) - _MOVERS_SHOWN} more"] * (len(names) > _MOVERS_SHOWN)
            render.say(f"{label}: {sentence.listed([*names[:_MOVERS_SHOWN], *more])}.")
    render.table(
        "What did it",
        ("Cause", "Chance to pass", "Yeas"),
        [
            (_CAUSES[cause["cause"]], f"{100 * cause['p_pass']:+z.0f} points", f"{cause['expected_yeas']:+z.1f}")
            for cause in since["causes"]
            if cause["p_pass"] or cause["expected_yeas"]
        ],
    )
    render.table(
        f"Who moved most, of {len(moved)}" if len(moved) > _MOVERS_SHOWN else "Who moved",
        ("Member", "Party", "Yea then", "Yea now", "Mostly from"),
        [
            (m["name"], m["party"], chance(m["p_yea_then"]), chance(m["p_yea"]), _CAUSES[m["cause"]])
            for m in moved[:_MOVERS_SHOWN]
        ],
    )


def _show_path(count: Summary) -> None:
    render.table(
        f"A path to {count['goal']} it: {sentence.plural(len(count['path']), 'member')}",
        ("Member", "Party", "Seat", "Yea now", "Chance to pass once won"),
        [(m["name"], m["party"], sentence.seat(m), chance(m["p_yea"]), f"{m['p_pass']:.1%}") for m in count["path"]],
    )
    if count["path_note"]:
        render.say(f"\n{count['path_note']}", "yellow")
    if count["path"]:
        render.say("The order is by the chance of their vote today, and not by who can be persuaded.", "dim")


def _members(title: str, members: list[Summary]) -> None:
    columns = {"p_yea": "Yea", "p_nay": "Nay", "p_not_voting": "Not voting"}
    columns |= {"p_abstain": "Of which abstains"} if "p_abstain" in members[0] else {}
    render.table(
        title,
        ("Member", "Party", "Seat", *columns.values(), ""),
        [
            (
                member["name"],
                member["party"],
                sentence.seat(member),
                *(chance(member[key]) for key in columns),
                ", ".join(sentence.marks(member)),
            )
            for member in members
        ],
    )


def _precedents(title: str, bills: list[Summary]) -> None:
    voted = ["Their vote"] * any("vote" in bill for bill in bills)
    render.table(
        title,
        ("Bill", "Title", "Roll call", "Motion", "Result", *voted),
        [
            (
                bill["bill_id"],
                render.shorten(bill["title"], 40),
                bill["rollcall_id"],
                bill["motion"],
                outcome(bill),
                *(bill["vote"] or "not seated" for _ in voted),
            )
            for bill in bills
        ],
    )


def _explain(member: Summary) -> None:
    _members("The member's chances", [member])
    render.say(f"\nOf those on their side who vote, {chance(member['side_support'])} are expected to vote yea.")
    render.table(
        "What sets them apart from their side",
        ("Evidence", "Toward", "Log odds"),
        [(r["reason"], "yea" if r["log_odds"] > 0 else "nay", f"{r['log_odds']:+.2f}") for r in member["reasons"]],
    )
    _precedents("Their votes on the most similar earlier bills", member["similar"])


def show_many(counts: list[Summary], also: Sequence[str] = ()) -> None:
    render.say(sentence.overview(counts), "bold")
    render.table(
        f"In the {sentence.chamber_name(counts[0]['chamber'])}; --json gives every member",
        ("Bill", "Title", "Motion", "Chance to pass", "Yeas", "90% range", "Needed", "Assumes", ""),
        [
            (
                count["bill_id"],
                render.shorten(count["title"], 36),
                count["motion"],
                chance(count["p_pass"]),
                round(count["expected_yeas"]),
                "{} to {}".format(*count["interval"]),
                count["votes_needed"],
                count["assumes"],
                "caution" * any(note.startswith("Caution") for note in count["notes"]),
            )
            for count in counts
        ],
    )
    _show_prospects(counts)
    for count in counts:
        if count.keys() & {"member", "path", "since", "suggested_cosponsors"}:
            render.say(f"\n{count['bill_id'] or render.shorten(count['title'])}", "bold")
        if "member" in count:
            _explain(count["member"])
        _show_campaign(count)
    render.say()
    _show_notes(counts)
    for note in also:
        render.say(f"- {note}", "dim")
    render.say(sentence.data_line(counts[0]), "dim")


def _show_prospects(counts: list[Summary]) -> None:
    known = [count for count in counts if count["p_chamber"] is not None]
    render.table(
        "How far each will get",
        ("Bill", "Title", "Status", "Passes chamber", "Becomes law"),
        [
            (c["bill_id"], render.shorten(c["title"], 36), c["status"], odds(c["p_chamber"]), odds(c["p_law"]))
            for c in known
        ],
    )
    for reason in dict.fromkeys(filter(None, (count["prospects"]["no_prospects"] for count in counts))):
        render.say(f"\nA bill has no prospects where {reason}.", "dim")


def _show_notes(counts: list[Summary]) -> None:
    for note in sorted(notes(counts), key=lambda note: not note.startswith("Caution")):
        about = [c["bill_id"] or render.shorten(c["title"], 30) for c in counts if note in c["notes"]]
        which = f" ({', '.join(dict.fromkeys(about))})" if 0 < len(about) < len(counts) else ""
        render.say(f"- {note}{which}", "yellow" if note.startswith("Caution") else "dim")
