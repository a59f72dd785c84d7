"""`rollcall evaluate`."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.split import describe
from rollcall_cli.evaluation.labels import WHIP_SCORES, conditional_note

_SLICES = {"yea_nay": "yea against nay alone", "contested": "contested votes"}


def evaluate(
    predictions: flags.Predictions = None,
    tallies: flags.Tallies = None,
    cut: flags.Cut = None,
    preset: flags.Preset = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Score this predictions file instead of the model.")
    ] = None,
    against: Annotated[
        Path | None, Option("--against", metavar="FILE", help="Another model's predictions file, to compare with.")
    ] = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Score the forecasts of the test period beside the baselines. Follows the preset of `train`."""
    piped = takes_stdout(predictions, tallies, json=json)
    project = open_project(workspace, quiet)
    result = project.evaluate(
        predictions=predictions, tallies=tallies, cut=cut, preset=preset, source=source, against=against, force=force
    )
    if not piped:
        emit(result, show, json=json)


def show(summary: Summary) -> None:
    render.say(describe(summary["split"]))
    render.say(f"{summary['ballots']:,} ballots on {summary['rollcalls']:,} roll calls.")
    show_caveats(summary)
    show_scores(summary)
    render.table(
        "By class; the last three columns count what was predicted",
        ("Actual", "Precision", "Recall", "F1", "Yea", "Nay", "Not voting"),
        [
            (name, *(decimal(s[key]) for key in ("precision", "recall", "f1")), *summary["confusion"][name].values())
            for name, s in summary["classes"].items()
        ],
    )
    render.table(
        "Accuracy by slice",
        ("Slice", "Ballots", summary["model"], *summary["baselines"]),
        [
            (_SLICES.get(name, name), s["ballots"], percent(s["accuracy"]), *map(percent, s["baselines"].values()))
            for name, s in summary["slices"].items()
        ],
    )
    render.table(
        "Calibration of p_yea",
        ("Forecast", "Voted yea", "Ballots"),
        [(percent(b["forecast"]), percent(b["observed"]), b["ballots"]) for b in summary.get("calibration", [])],
    )


def show_caveats(summary: Summary) -> None:
    if summary["split"]["text"] == "latest":
        render.say("These figures use each bill's latest text, which may have been written after the vote.", "yellow")
    if summary.get("oracle"):
        render.say("An oracle: it was told each vote's true shares, so these figures are not a forecast's.", "yellow")
    if summary.get("conditional"):
        render.say(conditional_note(summary.get("told")), "yellow")
    if summary["swapped"]:
        render.say(f"From your own tables, which rollcall cannot check for leaks: {', '.join(summary['swapped'])}.")


def show_scores(summary: Summary) -> None:
    """Print the model beside its baselines, for one test period or the mean of many."""
    name = summary["model"] + (f" ({summary['cut']} cut)" if summary["cut"] else "")
    models = (
        {name: summary} | summary["baselines"] | ({"against": summary["against"]} if summary.get("against") else {})
    )
    rows = [("Accuracy", *(percent(scores["accuracy"], 2) for scores in models.values()))]
    for label, key, digits in (
        ("Weighted F1", "f1_weighted", 4),
        ("Macro F1", "f1_macro", 4),
        ("Log loss", "log_loss", 4),
        ("Brier score", "brier", 4),
        ("Calibration error of p_yea", "ece", 4),
        ("APRE", "apre", 3),
        ("Shares' MSE", "shares_mse", 4),
        ("Error of the yea tally", "tally_mae", 1),
    ):
        rows.append((label, *(decimal(scores[key], digits) for scores in models.values())))
    render.table("Scores", ("", *models), rows)

    def interval(gap: Summary | None, scale: int, digits: int) -> str:
        return "{:+.{d}f} ({:+.{d}f} to {:+.{d}f})".format(*(scale * v for v in gap.values()), d=digits) if gap else ""

    render.table(
        "The model less each rival, with 95% intervals over roll calls",
        ("Rival", "Accuracy, points", "Log loss"),
        [
            (rival, interval(gaps["accuracy"], 100, 2), interval(gaps.get("log_loss"), 1, 3))
            for rival, gaps in summary["differences"].items()
        ],
    )
    if summary["whip"]:
        _show_whip(summary["model"], summary["whip"])


def _show_whip(model: str, whip: Summary) -> None:
    def figures(scores: Summary) -> list[str]:
        return [percent(scores[k]) if k == "coverage" else decimal(scores[k], d) for k, (_, d) in WHIP_SCORES.items()]

    models = {model: whip} | whip["baselines"]
    rows = [("all", name, whip["rollcalls"], *figures(scores)) for name, scores in models.items()]
    rival = min(whip["baselines"], key=lambda name: models[name]["tally_error"])
    for kind, scores in whip["kinds"].items() if len(whip["kinds"]) > 1 else ():
        rows += [(kind, name, scores["rollcalls"], *figures(models[name]["kinds"][kind])) for name in (model, rival)]
    # Headings on two lines leave room for a model's name, and for "conditional" after it.
    labels = ("Votes", "Model", "Roll calls", *(label for label, _ in WHIP_SCORES.values()))
    render.table("As a whip count", [textwrap.fill(label, 9) for label in labels], rows)
    render.say("Tally error is in yeas. Defector hits: of those who broke with their party, the share picked out.")
