"""`rollcall run` and `rollcall demo`: the whole chain in one command."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rollcall_cli.cli import evaluate, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import COMMON, RARE
from rollcall_cli.sample import SYNTHETIC


def demo(
    model: flags.Model = None,
    encoder: Annotated[
        str,
        Option("--encoder", metavar="NAME", help="As for `train`; `learned` needs no download.", rich_help_panel=RARE),
    ] = "learned",
    seed: flags.Seed = None,
    device: flags.Device = None,
    workspace: Annotated[
        Path | None,
        Option(
            "--workspace",
            metavar="DIR",
            help="Where artifacts are kept (default: ROLLCALL_WORKSPACE, else ./rollcall-demo).",
            rich_help_panel=COMMON,
        ),
    ] = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Run the whole chain on a tiny synthetic legislature that ships with rollcall."""
    project = open_project(workspace or Path("rollcall-demo"), quiet)
    result = project.demo(model=model, encoder=encoder, seed=seed, device=device)
    emit(result, _show_demo, json=json)


def run(
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH...]", help="Sources to ingest first.")] = None,
    test_year: flags.TestYear = None,
    train_start: flags.TrainStart = None,
    test_start: flags.TestStart = None,
    test_end: flags.TestEnd = None,
    chamber: flags.Chamber = None,
    train_years: flags.TrainYears = None,
    select: flags.Select = None,
    text: flags.TextVersion = None,
    vectors: flags.Vectors = None,
    encoder: flags.Encoder = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    model: flags.Model = None,
    preset: flags.Preset = None,
    information: flags.Information = None,
    known: flags.Known = None,
    pins_are: flags.KnownPinsAre = None,
    n: flags.AgreementFloor = None,
    k: flags.AgreementPower = None,
    without: flags.Without = None,
    cut: flags.Cut = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say which stages would run, and why.")] = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Run every stage that is missing or stale. Each keeps its last options unless you give others."""
    project = open_project(workspace, quiet)
    result = project.run(
        paths, test_year=test_year, train_start=train_start, test_start=test_start, test_end=test_end, chamber=chamber,
        train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder, settings=settings,
        seed=seed, device=device, model=model, preset=preset, information=information, known=known, pins_are=pins_are,
        n=n, k=k, without=without, cut=cut, dry_run=dry_run,
    )  # fmt: skip
    emit(result, _show_dry_run if dry_run else evaluate.show, json=json)


def _show_dry_run(summary: Summary) -> None:
    rows = [(stage, step["action"], step["reason"]) for stage, step in summary["stages"].items()]
    render.table("What `rollcall run` would do", ("Stage", "Action", "Why"), rows)


def _show_demo(summary: Summary) -> None:
    render.say(f"Trained on the votes before {summary['split']['test_start']}, and tested on the later ones.")
    models = {summary["model"]: summary} | summary["baselines"]
    render.table(
        f"How well {summary['ballots']:,} ballots were forecast, beside two fixed rules",
        ("Model", "Accuracy", "Error of the yea tally"),
        [(name, render.percent(s["accuracy"]), render.decimal(s["tally_mae"], 1)) for name, s in models.items()],
    )
    where = f"--workspace {shlex.quote(summary['workspace'])}"
    render.say(f"\n{SYNTHETIC}", "yellow")
    render.say(f'Next, a whip count: rollcall predict {where} --title "Lower the income tax"')
    render.say(f"Or every score: rollcall evaluate {where}")
