"""`rollcall reproduce`."""

from typing import Annotated

from typer import Argument, Option

from rollcall_cli import options as opt
from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import RARE
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.cli.sweep import show_conditions, told
from rollcall_cli.cli.typeset import Grid, check_format, print_grid
from rollcall_cli.errors import UsageError
from rollcall_cli.evaluation import published
from rollcall_cli.results import Result


def reproduce(
    tables: Annotated[
        list[str] | None, Argument(metavar="[TABLE...]", help=f"Any of {', '.join(published.NAMES)} (default: all).")
    ] = None,
    first_year: flags.FirstYear = None,
    last_year: flags.LastYear = None,
    windows: flags.Windows = None,
    bert: Annotated[
        str | None,
        Option(
            "--bert",
            metavar="NAME",
            help=f"The BERT baseline's encoder (default: {opt.BERT}, or `learned` if --encoder is).",
            rich_help_panel=RARE,
        ),
    ] = None,
    widths: Annotated[
        list[str] | None,
        Option(
            "--width",
            metavar="VECTORS",
            help="A row of the width table: as for --vectors, or a number to train vectors that wide. Repeatable.",
            rich_help_panel=RARE,
        ),
    ] = None,
    jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
    chamber: flags.Chamber = None,
    train_years: flags.TrainYears = None,
    select: flags.Select = None,
    text: flags.TextVersion = None,
    vectors: Annotated[
        str | None,
        Option(
            "--vectors",
            metavar="NAME",
            help="Word vectors: a GloVe or word2vec file, a name for gensim to download, or `corpus` to learn them "
            "from bills (default: glove-wiki-gigaword-100).",
            rich_help_panel=RARE,
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            "--encoder",
            metavar="NAME",
            help="The sentence encoder of influence-gcn, or `learned` (default: msmarco-MiniLM-L6-v3).",
            rich_help_panel=RARE,
        ),
    ] = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    output_format: flags.TableFormat = None,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Run the two vote papers' tables with their settings, and set their figures beside ours. Resumes if stopped."""
    check_format(output_format, others=json)
    if output_format == "csv" and len(tables or ()) != 1:
        raise UsageError("A CSV file holds one table. Name one, or give --format markdown or latex.")

    def finished(table: Result) -> None:
        if output_format:
            print_grid(_grid(table.summary), output_format)
        elif not json:
            render.table(*_grid(table.summary))

    project = open_project(workspace, quiet)
    result = project.reproduce(
        tables, first_year=first_year, last_year=last_year, windows=windows, bert=bert, widths=widths, jobs=jobs,
        scheduler=scheduler, chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors,
        encoder=encoder, settings=settings, seed=seed, device=device, each=finished,
    )  # fmt: skip
    if not output_format:
        emit(result, show, json=json)
    elif result["departures"]:
        render.tell(_departures(result.summary), "yellow")


def show(summary: Summary) -> None:
    """Say what holds for all the tables, which take minutes each and so were shown as they ended."""
    render.say()
    if rows := [row for table in summary["tables"].values() for row in table.get("rows", ())]:
        show_conditions(rows, summary["years"])
        render.say("F1 is weighted. Gain: points of accuracy, with a 95% interval over the test years.")
    render.say(f"Published figures are for the US House: test years {published.YEARS[0]} to {published.YEARS[-1]}.")
    if "neighbors" in summary["tables"]:
        render.say(
            "Neighbours: our first row is the graph as printed. In the others, n is fitted to the published row."
        )
    if summary["departures"]:
        render.say(_departures(summary), "yellow")


def _departures(summary: Summary) -> str:
    changed = ", ".join(f"{name}={value}" for name, value in summary["departures"].items())
    return f"Unlike the papers' preset: {changed}."


def _grid(table: Summary) -> Grid:
    if "rows" in table:
        return _scores(table)
    return _agreement(table) if "bands" in table else _neighbors(table)


def _scores(table: Summary) -> Grid:
    def cells(label: str, ours: Summary, theirs: Summary, gain: Summary | None) -> tuple[str, ...]:
        points = "" if gain is None else f"{100 * gain['mean']:+.2f}"
        margin = "" if gain is None or gain["margin"] is None else f"{100 * gain['margin']:.2f}"
        return (
            published.by_name(label),
            *(percent(scores.get("accuracy"), 2) for scores in (theirs, ours)),
            *(decimal(value, 4) for value in (theirs.get("f1"), ours["f1_weighted"], ours["shares_mse"])),
            points,
            margin,
        )

    rows = table["rows"]
    baselines = dict(rows[0]["baselines"])
    for row in rows:
        if row["label"] == published.NO_NEWCOMERS:
            baselines |= {f"{name}, newcomers left out": scores for name, scores in row["baselines"].items()}
    return Grid(
        table["title"] + f" (gain over: {published.by_name(table['reference'] or 'the row above')})",
        ("", "Published", "Accuracy", "Published F1", "F1", "Shares' MSE", "Gain", "±"),
        [cells(_label(row), row, row["published"], row["gain"]) for row in rows]
        + [cells(name, scores, {}, None) for name, scores in baselines.items()],
    )


def _label(row: Summary) -> str:
    if row.get("sees_future"):
        return f"{row['label']} (sees the future){told(row)}"
    latest = row["split"]["text"] == "latest"
    unlabelled_oracle = bool(row["oracle"]) and not row["label"].startswith("Oracle")
    return f"{row['label']}{' (oracle)' * unlabelled_oracle}{told(row)}{' (latest text)' * latest}"


def _neighbors(table: Summary) -> Grid:
    rows = [("Published", "", *table["published"], "")]
    for reading in table["readings"]:
        label = reading["agreement"] + " (sees the future)" * reading["sees_future"]
        rows.append((label, f"{reading['n']:g}", *reading["neighbors"], decimal(reading["mean_error"], 1)))
    return Grid(table["title"], ("Agreement", "n", *table["members"], "Error"), rows)


def _agreement(table: Summary) -> Grid:
    return Grid(
        table["title"],
        ("Agreement", "Published", f"Ours, {table['select']}", "Ours, every roll call"),
        [
            (band["band"], *(percent(band[key], 2) for key in ("published", "share", "share_on_all")))
            for band in table["bands"]
        ],
    )
