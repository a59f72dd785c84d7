"""`ideal-points`, `network`, `analyze --by` and `export matrix`: open the workspace, do the study, write its files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.analysis import export
from rollcall_cli.analysis.floor import rollcalls_in
from rollcall_cli.analysis.lookup.matches import find_person
from rollcall_cli.analysis.scaling.run import ScalingOptions, scale_votes
from rollcall_cli.analysis.series import series
from rollcall_cli.analysis.stretch import Stretch
from rollcall_cli.analysis.subjects import bill_subjects, on_issue
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.frames import PathLike
from rollcall_cli.progress import Reporter
from rollcall_cli.report.ideal_points import ideal_points_page
from rollcall_cli.report.series import series_page
from rollcall_cli.stages.common.corpus_and_view import load_corpus, load_view
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.workspace.engine import require, stale_because
from rollcall_cli.workspace.outputs import check_output
from rollcall_cli.workspace.workspace import Workspace

# A summary, the tables by name, and a function that makes the page.
Findings = tuple[dict[str, Any], dict[str, pl.DataFrame], Callable[[], str]]


def ideal_points(
    workspace: Workspace, reporter: Reporter, stretch: Stretch, issue: str | None, options: ScalingOptions
) -> Findings:
    ingest = require(workspace, "ingest")
    corpus = load_corpus(ingest)
    rollcalls = rollcalls_in(corpus, stretch)
    if issue is not None:
        issue, rollcalls = on_issue(rollcalls, bill_subjects(workspace, corpus, reporter), issue)
    scaled = scale_votes(corpus, rollcalls, options, reporter)
    summary = scaled.summary | {"issue": issue, "synthetic": is_sample(ingest)}
    page = partial(ideal_points_page, summary, scaled.members, scaled.rollcalls, scaled.record)
    return summary, {"members": scaled.members, "rollcalls": scaled.rollcalls}, page


def network(workspace: Workspace, reporter: Reporter, member: str | None, top: int) -> Findings:
    # networkx and scipy are slow to import, and the other studies do without them.
    from rollcall_cli.analysis.network import CAUTION, Network
    from rollcall_cli.report.network import network_page

    influence = require(workspace, "influence")
    lineage, edges = workspace.ancestors(influence), influence.table("edges")
    if edges.is_empty():
        raise RollcallError(
            "The influence graph has no edges. Run `rollcall influence` with a lower --n or more votes."
        )
    view = load_view(lineage["split"])
    graph, dates = Network.of(view, edges), view.agenda["date"].gather(view.training)
    if graph.is_unanimous and not influence.parameters.get("source"):
        raise RollcallError(
            f"Nobody voted against anyone in these {len(dates):,} roll calls, so they show no blocs. "
            "Choose more votes with `rollcall split`, then run `rollcall influence`."
        )
    scope = {
        "chamber": view.period.chamber,
        "start": dates[0].isoformat(),
        "end": dates[-1].isoformat(),
        "select": view.period.select,
        "rollcalls": len(dates),
        "artifact": influence.id,
        "swapped": bool(influence.parameters.get("source")),
        "synthetic": is_sample(lineage["ingest"]),
        "caution": CAUTION,
    }

    def page(chosen: int | None = None) -> str:
        colleagues = [graph.colleagues(index) for index in range(graph.seats.height)]
        return network_page(
            scope | graph.summary(top), graph.members, graph.blocs, colleagues, graph.drawn_links(), chosen
        )

    if member is None:
        return scope | graph.summary(top), {"members": graph.members, "blocs": graph.blocs}, page
    notes: list[str] = []
    person = find_person(load_corpus(lineage["ingest"]), member, graph.seats["member_id"], notes)
    for note in notes:
        reporter.note(note)
    index = graph.seats["member_id"].index_of(person["member_id"])
    if index is None:
        raise RollcallError(
            f"{person['name']} is not in the graph, which covers {scope['start']} to {scope['end']}. "
            "Choose another training period with `rollcall split`, then run `rollcall influence`."
        )
    colleagues = graph.colleagues(index)
    tables = {"neighbors": colleagues.filter(pl.col("weight") > 0), "across": colleagues.filter("across").head(top)}
    return scope | {"member": graph.members.row(index, named=True)}, tables, partial(page, index)


def party_series(workspace: Workspace, stretch: Stretch, by: str) -> Findings:
    ingest = require(workspace, "ingest")
    corpus = load_corpus(ingest)
    if stretch.chamber is None and (split := workspace.current("split")) and not stale_because(workspace, split):
        stretch = replace(stretch, chamber=split.summary["chamber"])
    summary, tables = series(corpus, rollcalls_in(corpus, stretch), by)
    summary["synthetic"] = is_sample(ingest)
    return summary, tables, partial(series_page, summary, tables["series"], tables["party_series"])


def with_files(
    reporter: Reporter, study: Callable[[], Findings], html: PathLike | None, output: PathLike | None
) -> Findings:
    """Do a study, and write its page and its tables where they are wanted. A wrong path is refused first."""
    if html:
        export.check_page(Path(html), "--html")
    if output and (Path(output).is_file() or str(output) == "-"):
        raise UsageError(f"{output} is a file. Give --output a folder.")
    summary, tables, page = study()
    if output:
        files = {Path(output, f"{name}.csv"): table for name, table in tables.items()}
        for path in files:
            check_output(path)
        for path, table in files.items():
            export.write_table(table.lazy(), path)
        reporter.note(f"Wrote {', '.join(path.name for path in files)} to {output}")
    if html:
        export.write_page(page(), Path(html))
        reporter.note(f"Wrote {html}")
    return summary, tables, page
