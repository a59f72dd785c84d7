"""`rollcall status`, `export`, `keep`, `gc` and `mend`: looking after a workspace."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer

from rollcall_cli.analysis.export import TABLES
from rollcall_cli.api.project import Project
from rollcall_cli.cli import render
from rollcall_cli.cli.client import client
from rollcall_cli.cli.common import JsonOption, Summary, WorkspaceOption, emit, open_project
from rollcall_cli.stages.registry import CHAIN

_LISTED = 12  # artifacts that go for the same reason; more are summed
_KINDS = {"artifacts": "of artifacts", "ledger": "in the ledger", "cache": "in caches", "given": "given from Python"}


def status(
    verify: Annotated[
        bool,
        typer.Option(
            "--verify",
            help="Check every file's hash, and name the command that mends each fault. Ends with 1 on a fault.",
        ),
    ] = False,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
) -> None:
    """Show each stage's current artifact, what it was made from, and whether it is fresh."""
    result = open_project(workspace).status(verify=verify)
    emit(result, _show_status, json=json)
    if verify and result.faults:
        raise typer.Exit(1)


def _show_status(summary: Summary) -> None:
    states = summary["stages"]
    render.table(
        summary["workspace"],
        ("Stage", "State", "Artifact", "Versions", "Made from", "Options not at their default"),
        [
            (name, s["state"], s["artifact"], s["versions"], ", ".join(s["inputs"]), _options(s["changed"], 60))
            for name, s in states.items()
        ],
    )
    for name, state in states.items():
        # --verify gives each damaged file a better remedy below.
        if state["reason"] and not (state["state"] == "damaged" and summary.get("faults")):
            render.say(f"{name}: {state['reason']}")
    if summary["kept"]:
        render.say(f"\nKept by name: {', '.join(summary['kept'])}.")
    if states["ingest"]["state"] == "missing":
        render.say("\nStart with `rollcall ingest PATH...`, or try `rollcall demo`.")
    elif states["ingest"]["state"] == "fresh" and any(states[name]["state"] != "fresh" for name in CHAIN):
        render.say("\n`rollcall run` brings the chain up to date.")
    if "faults" in summary:
        counts = ", ".join(f"{count:,} {_KINDS[kind]}" for kind, count in summary["checked"].items())
        render.say(f"\nFiles checked: {counts or 'none'}. Faults: {len(summary['faults']) or 'none'}.")
        for fault in summary["faults"]:
            render.say(f"\n{fault['path']} {fault['fault']}.", "red")
            if fault["note"]:
                render.say(f"  {fault['note']}")
            render.say(f"  Run: {fault['mend']}")


def _options(options: dict[str, Any], width: int = 44) -> str:
    def text(value: object) -> str:
        if isinstance(value, list):
            return ",".join(map(text, value))
        if isinstance(value, float):
            return f"{value:g}"
        return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else str(value)

    return render.shorten(" ".join(f"{name}={text(value)}" for name, value in options.items()), width)


def _show_export(summary: Summary) -> None:
    render.say(
        "Wrote {rows:,} rows to {output}".format_map(summary) + " (conditional on --known)" * summary["conditional"]
    )


def _show_kept(summary: Summary) -> None:
    if summary["dropped"]:
        render.say(f"Dropped the name {summary['dropped']}. The next `rollcall gc` may delete what it kept.")
    elif summary["restored"]:
        render.say(f"Now current: {', '.join(summary['restored'])}.")
    elif not summary["kept"]:
        render.say("Nothing is kept by name.")
    render.table(
        "Kept",
        ("Name", "Artifact", "Options"),
        [(name, key, _options(summary["options"][key])) for name, keys in summary["kept"].items() for key in keys],
    )


def _show_garbage(summary: Summary) -> None:
    verb = "Would delete" if summary["dry_run"] else "Deleted"
    _show_pieces(verb, summary["taken"])
    _show_pieces("Not current, but left alone", summary["spared"])
    count = len(summary["removed"])
    render.say(f"\n{verb} {count:,} artifact{'s' * (count != 1)}, {_megabytes(summary['bytes'])} MB in all.")
    if summary["dry_run"] and summary["removed"]:
        render.say("`rollcall keep ID` keeps one, and `rollcall keep backtest` the latest backtest.")
    if any(row["why"].startswith("displaced") for row in summary["spared"]):
        render.say("--displaced deletes the displaced results too, but for those that you `keep`.")
    if summary["cache_bytes"]:
        render.say(f"--caches frees {_megabytes(summary['cache_bytes'])} MB more, at the cost of time.")


def _show_pieces(title: str, pieces: list[Summary]) -> None:
    groups = defaultdict(list)
    for piece in pieces:
        groups[piece["why"]].append(piece)
    rows = []
    for why, group in groups.items():
        # A displaced result is always named, since it may be the only copy of someone's work.
        if len(group) > _LISTED and not why.startswith("displaced"):
            rows.append((f"{len(group):,} (--json lists them)", "", _megabytes(sum(p["bytes"] for p in group)), why))
        else:
            rows += [(piece["name"], _options(piece["options"]), _megabytes(piece["bytes"]), why) for piece in group]
    render.table(title, ("What", "Options", "MB", "Why"), rows)


def _megabytes(size: int) -> str:
    return "<0.1" if 0 < size < 100_000 else f"{size / 1e6:,.1f}"


def _show_mended(summary: Summary) -> None:
    for key in summary["mended"]:
        render.say(f"Made {key} again.")
    for key in summary["whole"]:
        render.say(f"{key} is whole.")


def _by_name(flag: str, help: str) -> Any:
    return Annotated[str | None, typer.Option(flag, metavar="NAME", help=help)]


export = client(
    Project.export,
    _show_export,
    table=Annotated[str, typer.Argument(metavar="TABLE", help=f"One of {', '.join(TABLES)}.")],
    output=Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .json, .jsonl or .parquet file.")
    ],
    artifact=_by_name("--artifact", "A kept name or an id (default: the current artifact)."),
)
keep = client(
    Project.keep,
    _show_kept,
    artifacts=Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARTIFACT]...", help="A stage (for its current artifact), an id, or `backtest` for the latest one."
        ),
    ],
    name=_by_name("--name", "What to call it (default: its stage and id)."),
    drop=_by_name("--drop", "Stop keeping this. Nothing is deleted yet."),
    restore=_by_name("--restore", "Make a kept name or an id current again, with its inputs."),
)
gc = client(
    Project.gc,
    _show_garbage,
    dry_run="Only say what would go.",
    displaced="Also delete the topics and classify results that later runs displaced.",
    caches="Also delete the caches that are still in use.",
)
mend = client(
    Project.mend,
    _show_mended,
    artifact=Annotated[
        str, typer.Argument(metavar="ARTIFACT", help="A stage, an id or a kept name, as `status --verify` gives it.")
    ],
)
