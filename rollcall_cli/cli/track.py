"""`rollcall track`."""

from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.whip import outcome
from rollcall_cli.report.prospects import odds
from rollcall_cli.report.sentence import chance
from rollcall_cli.sample import INVENTED

_LEGEND = (
    "In brackets is a baseline: the average of the last 100 votes on the same motion. "
    "A Brier score is a chance's squared error, so lower is better."
)
_UNFINISHED = "Most bills fail only when their session ends, so until then the scores of prospects lean to successes."
_QUESTIONS = {"chamber": "passes its chamber", "law": "becomes law"}


def track(
    top: Annotated[int, Option("--top", metavar="N", help="How many surprising members to list for each vote.")] = 3,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Compare the forecasts kept by --save with the roll calls that have since been ingested."""
    project = open_project(workspace, quiet)
    result = project.track(top=top)
    emit(result, _show, json=json)


def _name(entry: Summary) -> str:
    return entry["bill_id"] or render.shorten(entry["title"], 30)


def _forecast(entry: Summary) -> tuple[str, ...]:
    motion = entry["motion"] + " in committee" * bool(entry["committee"])
    yeas = "{:.0f} ({}-{})".format(entry["expected_yeas"], *entry["interval"])
    return _name(entry), motion, entry["saved_at"][:10], chance(entry["p_pass"]), yeas


def _kind(backcast: bool, conditional: bool) -> str:
    return ("backcast" if backcast else "forecast") + ", conditional" * conditional


def _show(record: Summary) -> None:
    entries = record["entries"]
    if not entries:
        render.say("The ledger has no entries. Add --save to `rollcall predict` or `rollcall upcoming`.")
    scored = [entry for entry in entries if entry["result"]]
    columns = ("Bill", "Motion", "Saved", "To pass", "Yeas (90% range)")
    render.table(
        "Forecast and result",
        (*columns, "Voted", "Result", "In range", "Kind"),
        [
            (
                *_forecast(entry),
                entry["result"]["date"],
                outcome(entry["result"]),
                "yes" if entry["covered"] else "no",
                _kind(entry["backcast"], entry["conditional"]),
            )
            for entry in scored
        ],
    )
    render.table(
        "The most surprising members",
        ("Bill", "Member", "Party", "State", "Voted", "Chance given"),
        [
            (_name(entry), member["name"], member["party"], member["state"], member["vote"], chance(member["p_vote"]))
            for entry in scored
            for member in entry["surprises"]
        ],
    )
    pending = [(*_forecast(entry), entry["reason"]) for entry in entries if not entry["result"]]
    render.table("Pending", (*columns, "Why"), pending)
    render.table(
        "Scores",
        ("Kind", "Entries", "In range", "Tally error", "Brier, passage", "Brier, members"),
        [
            (
                _kind(scores["kind"] == "backcast", scores["conditional"]),
                scores["entries"],
                render.percent(scores["coverage"], 0),
                *(_beside(scores, key, n) for key, n in (("tally_error", 1), ("brier", 3), ("member_brier", 3))),
            )
            for scores in record["scores"]
        ],
    )
    _show_fates(record)
    fates = [fate for entry in entries for fate in entry["fate"]]
    notes = {
        _UNFINISHED: record["fate_scores"] and any(fate["happened"] is None for fate in fates),
        _LEGEND: scored,
        "A backcast was saved after its vote, so it proves no foresight.": any(e["backcast"] for e in scored),
        "A conditional entry was told positions or pins.": any(entry["conditional"] for entry in scored),
        INVENTED: any(entry["synthetic"] for entry in entries),
    }
    if said := [note for note, applies in notes.items() if applies]:
        render.say("\n".join(["", *said]), "dim")


def _show_fates(record: Summary) -> None:
    render.table(
        "How far the bills got",
        ("Bill", "Saved", "Question", "Chance", "Usual", "Happened"),
        [
            (
                _name(entry),
                entry["saved_at"][:10],
                _QUESTIONS[fate["question"]],
                odds(fate["chance"]),
                odds(fate["usual"]),
                {True: "yes", False: "no", None: "not yet known"}[fate["happened"]],
            )
            for entry in record["entries"]
            for fate in entry["fate"]
        ],
    )
    render.table(
        "Scores of prospects",
        ("Question", "Kind", "Entries", "Brier (of the usual rate)"),
        [
            (
                _QUESTIONS[scores["question"]],
                _kind(scores["kind"] == "backcast", scores["conditional"]),
                scores["entries"],
                _beside(scores, "brier", 3),
            )
            for scores in record["fate_scores"]
        ],
    )


def _beside(scores: Summary, key: str, digits: int) -> str:
    return "" if scores[key] is None else f"{scores[key]:.{digits}f} ({scores[f'baseline_{key}']:.{digits}f})"
