"""`rollcall topics`."""

from typing import Annotated

from typer import Option

from rollcall_cli.cli import documents, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.help import RARE
from rollcall_cli.papers.documents import options as doc


def topics(
    file: documents.File = None,
    clusters: Annotated[int | None, Option("--clusters", metavar="N", help="How many topics (default: 10).")] = None,
    alpha: Annotated[
        float | None,
        Option(
            "--alpha",
            metavar="NUMBER",
            help="How much similar titles count against the text, 0 to 1 (default: 0.5).",
            rich_help_panel=RARE,
        ),
    ] = None,
    neighbors: Annotated[
        int | None,
        Option(
            "--neighbors",
            metavar="N",
            help="How many similar titles each is joined to (default: 10).",
            rich_help_panel=RARE,
        ),
    ] = None,
    beta: Annotated[
        float | None,
        Option(
            "--beta",
            metavar="NUMBER",
            help="How much the text's clusters count in the loss against the graph's, 0 to 1 (default: 0.5).",
            rich_help_panel=RARE,
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        Option(
            "--epochs",
            metavar="N",
            help="Passes over the documents while clustering (default: 60).",
            rich_help_panel=RARE,
        ),
    ] = None,
    pretrain_epochs: Annotated[
        int | None,
        Option(
            "--pretrain-epochs",
            metavar="N",
            help="Passes that first learn to compress the text (default: 30).",
            rich_help_panel=RARE,
        ),
    ] = None,
    widths: Annotated[
        str | None,
        Option(
            "--widths",
            metavar="LIST",
            help="Layer sizes of the network that compresses it (default: 256,128,128,32).",
            rich_help_panel=RARE,
        ),
    ] = None,
    bodies: Annotated[
        doc.Bodies | None,
        Option(
            "--bodies",
            help="Read the text as sentence vectors, word weights (TF-IDF) or both (default: both).",
            rich_help_panel=RARE,
        ),
    ] = None,
    start: Annotated[
        doc.Start | None,
        Option(
            "--start",
            help="Start from many small clusters merged, or from k-means (default: merged).",
            rich_help_panel=RARE,
        ),
    ] = None,
    without: Annotated[
        doc.Ablation | None, Option("--without", help="Leave out one half of the model.", rich_help_panel=RARE)
    ] = None,
    compare: Annotated[
        bool, Option("--compare", help="Also score each half of the model alone, and rival methods.")
    ] = False,
    sweep: Annotated[
        bool, Option("--sweep", help="Also score a range of values of --alpha.", rich_help_panel=RARE)
    ] = False,
    runs: Annotated[
        int | None,
        Option(
            "--runs", metavar="N", help="Give the mean scores of this many seeds (default: 1).", rich_help_panel=RARE
        ),
    ] = None,
    commonest_labels: Annotated[
        int | None,
        Option(
            "--commonest-labels",
            metavar="N",
            help="Only documents that have one of the N commonest labels.",
            rich_help_panel=RARE,
        ),
    ] = None,
    text_column: documents.TextColumn = None,
    title_column: documents.TitleColumn = None,
    label_column: documents.LabelColumn = None,
    id_column: documents.IdColumn = None,
    where: documents.Where = None,
    skip_empty: documents.SkipEmpty = False,
    language: documents.Language = None,
    terms: documents.Terms = None,
    voted: documents.Voted = False,
    with_summary: documents.WithSummary = False,
    committees: documents.Committees = None,
    encoder: documents.Encoder = None,
    pooling: documents.Pooling = None,
    output: documents.Output = None,
    preset: flags.Preset = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Group bills, or any titled texts, into topics. Labels, if there are any, only score the result."""
    piped = takes_stdout(output, json=json)
    project = open_project(workspace, quiet)
    result = project.topics(
        file, clusters=clusters, alpha=alpha, neighbors=neighbors, beta=beta, epochs=epochs,
        pretrain_epochs=pretrain_epochs, widths=widths, bodies=bodies, start=start, without=without, compare=compare,
        sweep=sweep, runs=runs, commonest_labels=commonest_labels, text_column=text_column, title_column=title_column,
        label_column=label_column, id_column=id_column, where=where, skip_empty=skip_empty, language=language,
        terms=terms, voted=voted, with_summary=with_summary, committees=committees, encoder=encoder, pooling=pooling,
        output=output, preset=preset, seed=seed, device=device, force=force,
    )  # fmt: skip
    if not piped:
        emit(result, show, json=json)


def show(summary: Summary) -> None:
    for topic in summary["topics"]:
        render.say(f"{topic['topic']}. {', '.join(topic['keywords'])} ({topic['documents']:,})", "bold")
        for title in topic["titles"]:
            render.say(f"     {render.shorten(' '.join(title.split()), 110)}")
    render.say(f"\n{len(summary['topics'])} topics in {summary['documents']:,} documents.")
    if summary["accuracy"] is None:
        return
    columns, runs = ("Accuracy", "NMI", "ARI"), len(summary["runs"])
    render.table(
        f"Scored against the labels of {summary['labelled']:,} documents"
        + (f", mean of {runs} seeds" if runs > 1 else ""),
        ("Method", *columns),
        [(name, *_figures(row)) for name, row in {"these topics": summary, **summary["comparison"]}.items()],
    )
    render.table("By alpha", ("Alpha", *columns), [(row["alpha"], *_figures(row)) for row in summary["sweep"]])


def _figures(scores: Summary) -> list[str]:
    return documents.figures(scores, "accuracy", "nmi", "ari")
