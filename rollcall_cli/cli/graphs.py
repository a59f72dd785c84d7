"""`rollcall influence`, `embed-bills` and `similarity`: the stages that prepare a model's inputs."""

from typing import Annotated

from typer import Option

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project


def influence(
    n: flags.AgreementFloor = None,
    k: flags.AgreementPower = None,
    source: flags.Source = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Join the members who vote alike. Despite the name, it measures agreement."""
    project = open_project(workspace, quiet)
    result = project.influence(n=n, k=k, source=source, force=force)
    emit(result, show_influence, json=json)


def embed_bills(
    vectors: flags.Vectors = None,
    width: Annotated[
        int | None,
        Option("--width", metavar="N", help="How many numbers make each `corpus` word vector (default: 64)."),
    ] = None,
    keywords: Annotated[
        int | None, Option("--keywords", metavar="N", help="Keywords for each bill (default: 15).")
    ] = None,
    tfidf: Annotated[
        bool | None, Option("--tfidf/--no-tfidf", help="Count rare keywords for more than common ones (default: on).")
    ] = None,
    preset: flags.Preset = None,
    seed: flags.Seed = None,
    source: flags.Source = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Find each bill's keywords and make a vector of them."""
    project = open_project(workspace, quiet)
    result = project.embed_bills(
        vectors=vectors, width=width, keywords=keywords, tfidf=tfidf, preset=preset, seed=seed, source=source,
        force=force,
    )  # fmt: skip
    emit(result, show_embedding, json=json)


def similarity(
    neighbors: Annotated[
        int | None,
        Option("--neighbors", metavar="N", help="Training bills to join each bill to; 0 for all (default: 10)."),
    ] = None,
    center: Annotated[
        bool | None,
        Option("--center/--no-center", help="Compare bills by how they differ from the average bill (default: on)."),
    ] = None,
    preset: flags.Preset = None,
    source: flags.Source = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Join each bill to the training bills most like it."""
    project = open_project(workspace, quiet)
    result = project.similarity(neighbors=neighbors, center=center, preset=preset, source=source, force=force)
    emit(result, show_similarity, json=json)


def show_influence(summary: Summary) -> None:
    render.say(
        "{edges:,} edges among {members:,} members, from {rollcalls:,} roll calls; "
        "{isolated:,} members have none.".format_map(summary)
    )
    bands = [[render.percent(share) for share in summary["bands"]]]
    render.table("Pairs by agreement", ("80-100%", "60-80%", "40-60%", "20-40%", "0-20%"), bands)
    for title, key in (("Closest pairs", "closest"), ("Closest across parties", "closest_across")):
        render.table(
            title,
            ("Member", "Member", "Agreement", "On yea and nay", "Shared roll calls"),
            [
                (p["name_a"], p["name_b"], f"{p['agreement']:.1f}%", f"{p['agreement_yea_nay']:.1f}%", p["shared"])
                for p in summary[key]
            ],
        )


def show_embedding(summary: Summary) -> None:
    render.say(
        "Vectors of width {width} for {rollcalls:,} roll calls ({without_text:,} have no usable text), "
        "from {words:,} words of: {vectors}".format_map(summary)
    )
    render.table(
        "The latest bills",
        ("Bill", "Text", "Keywords"),
        [
            (bill["bill_id"] or bill["rollcall_id"], render.shorten(bill["text"], 50), ", ".join(bill["keywords"][:7]))
            for bill in summary["examples"]
        ],
    )


def show_similarity(summary: Summary) -> None:
    render.say("{edges:,} edges from {rollcalls:,} roll calls to training bills.".format_map(summary))
    for bill in summary["examples"]:
        render.table(
            f"{bill['bill_id'] or bill['rollcall_id']}: {render.shorten(bill['text'])}",
            ("Neighbour", "Weight", "Text"),
            [
                (near["bill_id"] or near["rollcall_id"], render.decimal(near["weight"]), render.shorten(near["text"]))
                for near in bill["neighbors"]
            ],
        )
