"""How `rollcall analyze` looks in a terminal."""

from rollcall_cli.cli import render
from rollcall_cli.cli.common import Summary
from rollcall_cli.cli.render import percent, shorten
from rollcall_cli.evaluation.labels import conditional_note
from rollcall_cli.report.sentence import full_name
from rollcall_cli.sample import INVENTED

_PARTY_COLUMNS = 3  # Only the largest parties get a column. --json and --output have them all.
_GROUPS = {"most_deviant": "The most deviant 5%", "others": "The others", "all": "Everyone"}
_AGREEMENTS = {"yea_nay": "Both voted yea or nay", "contested": "… on a contested vote", "three_class": "Three classes"}
_FAR_END = "Far end: votes no from the far end of their side, so the rank is by the votes that split off that end."
_TACTICAL = "* A nay on failed cloture may be tactical: it lets a leader ask for the vote again."


def show(summary: Summary) -> None:
    _show_scope(summary)
    render.table(
        "Party cohesion: the share of a party that makes its most common choice",
        ("Party", "Members", "Ballots", "Cohesion"),
        [(p["party"], p["members"], p["ballots"], _both(p, "cohesion")) for p in summary["parties"]],
    )
    members = summary["deviant_members"]
    render.table(
        f"Members who deviate most from their party, of those with {summary['fewest_ballots']} ballots or more",
        ("Member", "Id", "Ballots", "Deviation", "Not voting", "Ideology rank"),
        [
            (
                _who(m) + (f" *{m['maybe_tactical']}" if m["maybe_tactical"] else ""),
                *(m["member_id"], m["ballots"], _both(m, "deviation"), percent(m["not_voting"]), _ideology(m)),
            )
            for m in members
        ],
    )
    if any(member["maybe_tactical"] for member in members):
        render.say(f"{_TACTICAL} The number counts such nays.")
    if any(member["far_end"] for member in members):
        render.say(_FAR_END)
    render.table(
        "Bills on which members deviated most",
        ("Bill", "Last vote", "Deviation", "Policy area", "Title"),
        [
            (
                *(b["bill_id"], b["date"], _both(b, "deviation")),
                shorten(b["policy_area"], 30) + (" (model-labelled)" if b["model_labelled"] else ""),
                shorten(b["title"], 50),
            )
            for b in summary["deviant_bills"]
        ],
    )
    _show_subjects(summary)
    if summary["forecast"]:
        _show_forecast(summary["forecast"], "_yea_nay" if summary["ranked_by"] == "yea-nay" else "")


def show_pair(summary: Summary) -> None:
    _show_scope(summary)
    members = summary["members"]
    names = [_who(member) for member in members]
    rows = [
        ("Id", *(m["member_id"] for m in members)),
        ("Ballots", *(m["ballots"] for m in members)),
        ("Not voting", *(percent(m["not_voting"]) for m in members)),
        ("Deviation from party", *(_both(m, "deviation") for m in members)),
        ("Ideology rank", *(_ideology(m) for m in members)),
    ]
    render.table("Side by side", ("", *names), rows)
    render.table(
        "Agreement",
        ("Roll calls", "Shared", "Same", "Different", "Agreement"),
        [
            (_AGREEMENTS[name], a["shared"], a["same"], a["different"], percent(a["agreement"]))
            for name, a in summary["agreement"].items()
        ],
    )
    if not summary["agreement"]["three_class"]["shared"]:
        render.say("They never served together in this period.")
    render.table(
        "The latest votes on which they were opposed",
        ("Roll call", "Date", "Motion", *(shorten(m["name"], 16) for m in members), "Tally", "Title"),
        [
            (v["rollcall_id"], v["date"], v["motion"], v["choice_a"], v["choice_b"], _tally(v), shorten(v["title"], 40))
            for v in summary["opposed"]
        ],
    )


def _show_scope(summary: Summary) -> None:
    if summary["synthetic"]:
        render.say(INVENTED, "yellow")
    render.say("{chamber}, {start} to {end}: {ballots:,} ballots on {rollcalls:,} roll calls.".format_map(summary))
    if summary["select"] != "all":
        render.say("Only each measure's last roll call counts; --select all takes every one.")
    render.say("Figures count yeas and nays alone. In brackets: three classes, with not voting as a choice.")
    if summary["positive_party"]:
        render.say(f"Ideology rank 1 is the end furthest from {summary['positive_party']}.")


def _show_subjects(summary: Summary) -> None:
    parties = [p["party"] for p in summary["parties"] if p["cohesion_yea_nay"] is not None][:_PARTY_COLUMNS]
    heads = ("Bills", "Contested", "Deviation", *(f"Cohesion of {party}" for party in parties))

    def figures(row: Summary) -> list[object]:
        cohesion = (_both(row, "cohesion", party) for party in parties)
        return [row["bills"], percent(row["contested"], 0), _both(row, "deviation"), *cohesion]

    areas = summary["policy_areas"]
    filled = any(area["model_labelled"] for area in areas)
    render.table(
        "By policy area",
        ("Policy area", *heads, *["Model-labelled bills"] * filled),
        [(shorten(a["policy_area"], 44), *figures(a), *[a["model_labelled"]] * filled) for a in areas],
    )
    if missing := summary["bills_without_policy_area"]:
        remedy = "`rollcall classify --target policy-area` fills them" if areas else "`rollcall topics` finds subjects"
        render.say(
            f"\nBills with no policy area: {missing:,}." + ("" if filled or summary["topics"] else f" {remedy}.")
        )
    render.table(
        "By topic (model-labelled)",
        ("Topic", "Keywords", *heads),
        [(t["topic"], shorten(t["label"], 44), *figures(t)) for t in summary["topics"]],
    )


def _show_forecast(forecast: Summary, basis: str) -> None:
    model, baselines = forecast["model"], forecast["baselines"]

    def accuracies(row: Summary) -> list[str]:
        return [_both(row, "accuracy"), *(_both(row, "accuracy", name) for name in baselines)]

    render.say(f"\nThe forecast of {forecast['split']['test_start']} to {forecast['split']['test_end']}", "bold cyan")
    if forecast["conditional"]:
        render.say(conditional_note(None), "yellow")
    render.table(
        "Accuracy on those who deviate most",
        ("Group", "Members", model, *baselines),
        [(_GROUPS[name], group["members"], *accuracies(group)) for name, group in forecast["groups"].items()],
    )
    for end in ("best", "worst"):
        render.table(
            f"The {end} predicted members",
            ("Member", model, *baselines, "Ideology rank", "Deviation rank", "Neighbours"),
            [
                (_who(m), *accuracies(m), _ideology(m), m[f"deviation_rank{basis}"], m["neighbors"])
                for m in forecast[end]
            ],
        )
    surprises = forecast["surprises"]
    chances = any(ballot["p_cast"] is not None for ballot in surprises)
    render.table(
        "The most surprising votes"
        + ("" if chances else ": missed by the model, with the fewest of their party alongside"),
        ("Member", "Voted", *["Its chance"] * chances, "Party with them", "Roll call", "Tally", "Title"),
        [
            (
                *(_who(b), b["choice"] + "*" * b["maybe_tactical"], *[percent(b["p_cast"], 2)] * chances),
                *(percent(b["party_with"]), b["rollcall_id"], _tally(b), shorten(b["title"], 34)),
            )
            for b in surprises
        ],
    )
    if any(ballot["maybe_tactical"] for ballot in surprises):
        render.say(_TACTICAL)


def _both(row: Summary, figure: str, of: str | None = None) -> str:
    positions, classes = (row.get(f"{figure}{basis}{f':{of}' if of else ''}") for basis in ("_yea_nay", ""))
    return "" if classes is None else f"{percent(positions) or '–':>6} ({percent(classes)})"


def _who(member: Summary) -> str:
    return full_name(member | {"name": shorten(member["name"], 30)})


def _tally(rollcall: Summary) -> str:
    return f"{rollcall['yeas']}-{rollcall['nays']}"


def _ideology(member: Summary) -> str | int | None:
    rank = member["ideology_rank"]
    return f"{rank} (far end)" if rank and member["far_end"] else rank
