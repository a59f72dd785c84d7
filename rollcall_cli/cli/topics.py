"""`rollcall topics`."""

from typing import Annotated

import typer

from rollcall_cli.cli import documents, render
from rollcall_cli.cli.common import (
    DeviceOption,
    ForceOption,
    JsonOption,
    PresetOption,
    SeedOption,
    Summary,
    WorkspaceOption,
)
from rollcall_cli.documents.options import NO_ENCODER, PAPER_TOPICS, Ablation, Bodies, Start


def topics(
    file: documents.FileArgument = None,
    clusters: Annotated[int | None, typer.Option(help="How many topics (default: 10).")] = None,
    alpha: Annotated[
        float | None, typer.Option(help="The title graph's share against the bodies', 0 to 1 (default: 0.5).")
    ] = None,
    neighbors: Annotated[int | None, typer.Option(help="Nearest titles joined to each (default: 10).")] = None,
    beta: Annotated[float | None, typer.Option(help="KL(P, Q)'s share against KL(P, U)'s (default: 0.5).")] = None,
    epochs: Annotated[int | None, typer.Option(help="Epochs of clustering (default: 60).")] = None,
    pretrain_epochs: Annotated[int | None, typer.Option(help="Epochs of the autoencoder alone (default: 30).")] = None,
    widths: Annotated[
        str | None, typer.Option(metavar="LIST", help="The autoencoder's layers (default: 256,128,128,32).")
    ] = None,
    encoder: documents.EncoderOption = None,
    pooling: documents.PoolingOption = None,
    bodies: Annotated[Bodies | None, typer.Option(help="Sentence vectors, TF-IDF or both (default: both).")] = None,
    start: Annotated[Start | None, typer.Option(help="How the clusters start (default: merged).")] = None,
    without: Annotated[Ablation | None, typer.Option(help="Leave out one half of the model.")] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Also score both ablations and other methods.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Also score a range of values of --alpha.")] = False,
    runs: Annotated[int | None, typer.Option(help="Give the mean scores of this many seeds (default: 1).")] = None,
    commonest_labels: Annotated[
        int | None, typer.Option(metavar="N", help="Only documents that have one of the N commonest labels.")
    ] = None,
    text_column: documents.TextColumn = None,
    title_column: documents.TitleColumn = None,
    label_column: documents.LabelColumn = None,
    id_column: documents.IdColumn = None,
    where: documents.Where = None,
    skip_empty: documents.SkipEmpty = False,
    language: documents.LanguageOption = None,
    terms: documents.Terms = None,
    voted: documents.Voted = False,
    with_summary: documents.WithSummary = False,
    committees: documents.Committees = None,
    output: documents.Output = None,
    preset: PresetOption = None,
    seed: SeedOption = None,
    device: DeviceOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Group bills, or any titled texts, into topics. Labels, if there are any, only score the result."""
    values = documents.document_values(locals()) | {"widths": None if widths is None else widths.split(",")}
    if compare:
        documents.refuse(values, ["without"], "is part of --compare already")
    if encoder == NO_ENCODER:
        documents.refuse(values, ["pooling", *["bodies"] * (bodies != "tfidf")], "needs an encoder")
    artifact = documents.run("topics", values, PAPER_TOPICS, show)
    documents.write_output(artifact, "assignments", output)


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
        f"Against the labels of {summary['labelled']:,}" + (f", mean of {runs} seeds" if runs > 1 else ""),
        ("Method", *columns),
        [(name, *_figures(row)) for name, row in {"these topics": summary, **summary["comparison"]}.items()],
    )
    render.table("By alpha", ("Alpha", *columns), [(row["alpha"], *_figures(row)) for row in summary["sweep"]])


def _figures(scores: Summary) -> list[str]:
    return documents.figures(scores, "accuracy", "nmi", "ari")
