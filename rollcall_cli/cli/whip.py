"""A whip count at the terminal."""

from rollcall_cli.cli import render
from rollcall_cli.cli.common import Summary

_BASES = {"voting": "those voting", "present": "those present", "seats": "the seats"}
_RESULTS = {True: "passed", False: "failed", None: ""}


def chance(probability: float) -> str:
    """Never round a forecast to certainty."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else render.percent(probability, 0)


def notes(counts: list[Summary]) -> list[str]:
    synthetic = ["This legislature is synthetic: its members, bills and votes are invented."] * counts[0]["synthetic"]
    return list(dict.fromkeys([*synthetic, *(note for count in counts for note in count["notes"])]))


def _members(title: str, members: list[Summary]) -> None:
    render.table(
        title,
        ("Member", "Party", "State", "p_yea", "p_nay", "p_not_voting", ""),
        [
            (
                *(member[key] for key in ("name", "party", "state")),
                *(render.decimal(member[key], 2) for key in ("p_yea", "p_nay", "p_not_voting")),
                "pinned" if member["pinned"] else "newcomer, uncertain" if member["newcomer"] else "",
            )
            for member in members
        ],
    )


def _precedents(title: str, bills: list[Summary]) -> None:
    voted = ["Their vote"] * any("vote" in bill for bill in bills)
    render.table(
        title,
        ("Bill", "Title", "Roll call", "Date", "Motion", "Tally", "Result", *voted),
        [
            (
                bill["bill_id"],
                render.shorten(bill["title"], 40),
                *(bill[key] for key in ("rollcall_id", "date", "motion")),
                f"{bill['yeas']}-{bill['nays']}",
                _RESULTS[bill["passed"]],
                *(bill["vote"] or "not seated" for _ in voted),
            )
            for bill in bills
        ],
    )


def show(count: Summary) -> None:
    """The long list comes first, so that the verdict is what stays on the screen."""
    if "member" in count:
        _explain(count["member"])
    else:
        _members("Every member; p_yea is the chance that they vote yea", count["members"])
        _precedents("The most similar earlier bills", count["similar"])
        _members("Swing members", count["swing"])
        _members("Likely defectors", count["defectors"])
    render.table(
        "By party",
        ("Party", "Seats", "Expected yeas", "Expected nays"),
        [(p["party"], p["seats"], f"{p['expected_yeas']:.1f}", f"{p['expected_nays']:.1f}") for p in count["parties"]],
    )
    render.say()
    render.say(": ".join(filter(None, (count["bill_id"], render.shorten(count["title"], 100)))), "bold")
    render.say("{motion} in the {chamber}, as if held on {date}".format_map(count))
    for role in ("sponsor", "mover"):
        if person := count[role]:
            party = f" ({person['party']})" if person["party"] else ""
            signed = f", with {count['cosponsors']} cosponsors" if role == "sponsor" else ""
            render.say(f"{role.title() + ':':16}{person['name']}{party}{signed}")
    render.say("Expected yeas:  {:.0f} (90% interval: {} to {})".format(count["expected_yeas"], *count["interval"]))
    assumed = ", assumed from the motion" if count["threshold_assumed"] else ""
    render.say(
        f"Votes needed:   {count['votes_needed']} ({count['threshold']} of {_BASES[count['threshold_base']]}{assumed})"
    )
    render.say(f"Chance to pass: {chance(count['p_pass'])}, if the vote is held", "bold")
    _show_notes([count])


def _explain(member: Summary) -> None:
    _members("The forecast; p_yea is the chance that they vote yea", [member])
    render.say(f"\nOf those on their side who vote, {chance(member['side_support'])} are expected to vote yea.")
    render.table(
        "What sets them apart from their side",
        ("Evidence", "Toward", "Log odds"),
        [(r["reason"], "yea" if r["log_odds"] > 0 else "nay", f"{r['log_odds']:+.2f}") for r in member["reasons"]],
    )
    _precedents("Their votes on the most similar earlier bills", member["similar"])


def show_many(counts: list[Summary]) -> None:
    render.table(
        f"If the votes are held in the {counts[0]['chamber']}; --csv or --json gives every member",
        ("Bill", "Title", "Motion", "Expected yeas", "90% interval", "Needed", "Chance to pass", ""),
        [
            (
                count["bill_id"],
                render.shorten(count["title"], 50),
                count["motion"],
                round(count["expected_yeas"]),
                "{} to {}".format(*count["interval"]),
                count["votes_needed"],
                chance(count["p_pass"]),
                "caution" * any(note.startswith("Caution") for note in count["notes"]),
            )
            for count in counts
        ],
    )
    for count in counts:
        if "member" in count:
            render.say(f"\n{count['bill_id'] or render.shorten(count['title'])}", "bold")
            _explain(count["member"])
    _show_notes(counts)


def _show_notes(counts: list[Summary]) -> None:
    render.say()
    for note in notes(counts):
        render.say(note, "bold yellow" if note.startswith("Caution") else "dim")
