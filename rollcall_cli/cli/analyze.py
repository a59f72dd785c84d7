"""`rollcall analyze`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rollcall_cli import options as opt
from rollcall_cli.cli import analyze_tables, flags
from rollcall_cli.cli.common import emit, open_project, takes_stdout
from rollcall_cli.cli.studies import show_series


def analyze(
    compare: Annotated[
        tuple[str, str] | None,
        Option("--compare", metavar="MEMBER MEMBER", help="Show two members side by side, given by id or name."),
    ] = None,
    top: Annotated[int, Option("--top", metavar="N", help="Rows in each list.")] = 5,
    rank_by: Annotated[
        Literal["yea-nay", "three-class"],
        Option(
            "--rank-by", help="Rank by yeas and nays alone, or count not voting as a third choice, as the papers do."
        ),
    ] = "yea-nay",
    start: Annotated[
        str | None, Option("--start", metavar="DATE", help="First day or year (default: the start of training).")
    ] = None,
    end: Annotated[
        str | None, Option("--end", metavar="DATE", help="Last day or year (default: the end of the test period).")
    ] = None,
    select: Annotated[
        opt.Selection | None, Option("--select", help="Which roll calls count (default: the split's).")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Also write the tables here in full, as CSV.")
    ] = None,
    graphml: Annotated[
        Path | None, Option("--graphml", metavar="FILE", help="Also write the influence graph here.")
    ] = None,
    by: Annotated[
        opt.By | None,
        Option(
            "--by",
            help="Give party unity, cohesion, polarization and attendance for each year or term instead. It covers the "
            "whole record unless --start or --end is given.",
        ),
    ] = None,
    chamber: Annotated[
        str | None, Option("--chamber", metavar="NAME", help="With --by: the chamber (default: the split's).")
    ] = None,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="With --by: also draw the charts here.")] = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Show party cohesion, who and what deviates, and whom the model predicts best and worst."""
    piped = takes_stdout(graphml, html, json=json)
    project = open_project(workspace, quiet)
    result = project.analyze(
        compare=compare, top=top, rank_by=rank_by, start=start, end=end, select=select, output=output, graphml=graphml,
        by=by, chamber=chamber, html=html,
    )  # fmt: skip
    if not piped:
        emit(result, show_series if by else analyze_tables.show_pair if compare else analyze_tables.show, json=json)
