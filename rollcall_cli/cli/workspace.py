"""`rollcall status`, `export`, `keep`, `gc` and `mend`: looking after a workspace."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from rollcall_cli.analysis.export import TABLES
from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.report.sentence import plural
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.workspace.inventory import DISPLACED

_LISTED = 12  # When more artifacts than this go for the same reason, they are summed in one row.
_KINDS = {"artifacts": "of artifacts", "ledger": "in the ledger", "cache": "in caches", "given": "given from Python"}


def status(
    check: Annotated[
        bool, Option("--check", help="End with 1 if a stage is stale or damaged, or a file that it read has changed.")
    ] = False,
    verify: Annotated[
        bool,
        Option(
            "--verify",
            help="Check every file's hash, and name the command that mends each fault. Ends with 1 on a fault.",
        ),
    ] = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Show each stage's current artifact, what it was made from, and whether it is fresh."""
    project = open_project(workspace, quiet)
    result = project.status(check=check, verify=verify)
    emit(result, _show_status, json=json)
    if (check and result.stale) or (verify and result.faults):
        raise Exit(1)


def export(
    table: Annotated[str, Argument(metavar="TABLE", help=f"One of {', '.join(TABLES)}.")],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="FILE", help="A .csv, .json, .jsonl or .parquet file, or - for CSV on stdout."
        ),
    ],
    artifact: Annotated[
        str | None, Option("--artifact", metavar="NAME", help="A kept name or an id (default: the current artifact).")
    ] = None,
    start: flags.Start = None,
    end: flags.End = None,
    term: flags.Term = None,
    chamber: flags.Chamber = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Write a table of the corpus or of a stage to a file.

    `matrix` has a row for each member and a column for each roll call. --start, --end, --term and --chamber choose its
    roll calls.
    """
    piped = takes_stdout(output, json=json)
    project = open_project(workspace, quiet)
    result = project.export(table, output=output, artifact=artifact, start=start, end=end, term=term, chamber=chamber)
    if not piped:
        emit(result, _show_export, json=json)
    elif result.conditional:
        project.reporter.warn("These rows are conditional on --known.")


def keep(
    artifacts: Annotated[
        list[str] | None,
        Argument(
            metavar="[ARTIFACT]...", help="A stage (for its current artifact), an id, or `backtest` for the latest one."
        ),
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="What to call it (default: its stage and id).")
    ] = None,
    drop: Annotated[
        str | None, Option("--drop", metavar="NAME", help="Stop keeping this. Nothing is deleted yet.")
    ] = None,
    restore: Annotated[
        str | None,
        Option("--restore", metavar="NAME", help="Make a kept name or an id current again, with its inputs."),
    ] = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Keep artifacts, and all they were made from, safe from `gc`. With no arguments, list the names."""
    project = open_project(workspace, quiet)
    result = project.keep(artifacts, name=name, drop=drop, restore=restore)
    emit(result, _show_kept, json=json)


def gc(
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
    displaced: Annotated[
        bool, Option("--displaced", help="Also delete the topics and classify results that later runs displaced.")
    ] = False,
    caches: Annotated[bool, Option("--caches", help="Also delete the caches that are still in use.")] = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Delete the artifacts that nothing current or kept depends on, and idle caches. Say why each goes."""
    project = open_project(workspace, quiet)
    result = project.gc(dry_run=dry_run, displaced=displaced, caches=caches)
    emit(result, _show_garbage, json=json)


def mend(
    artifact: Annotated[
        str, Argument(metavar="ARTIFACT", help="A stage, an id or a kept name, as `status --verify` gives it.")
    ],
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Make a damaged artifact again, with the options and inputs that it had. What is current stays so."""
    project = open_project(workspace, quiet)
    result = project.mend(artifact)
    emit(result, _show_mended, json=json)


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
    for name, reason in summary.get("stale", {}).items():
        if states[name]["state"] == "fresh":
            render.say(f"{name}: {reason}. Run it again on that file.", "yellow")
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
    render.say(f"\n{verb} {plural(count, 'artifact')}, {_megabytes(summary['bytes'])} MB in all.")
    if summary["dry_run"] and summary["removed"]:
        render.say("`rollcall keep ID` keeps one, and `rollcall keep backtest` the latest backtest.")
    if any(row["why"] == DISPLACED for row in summary["spared"]):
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
        if len(group) > _LISTED and why != DISPLACED:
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
