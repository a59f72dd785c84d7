"""`rollcall influence`, `embed-bills` and `similarity`: the stages that prepare a model's inputs."""

from typing import Annotated

import typer

from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import (
    ForceOption,
    FromOption,
    JsonOption,
    PresetOption,
    SeedOption,
    Summary,
    WorkspaceOption,
    execute,
)


def influence(
    n: flags.N = None,
    k: flags.K = None,
    source: FromOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Join the members who vote alike. The name is the paper's; what it measures is agreement."""
    execute("influence", locals(), show_influence, workspace=workspace, json=json, force=force)


def embed_bills(
    vectors: flags.Vectors = None,
    width: Annotated[int | None, typer.Option(help="Dimensions of `corpus` vectors (default: 64).")] = None,
    keywords: Annotated[int | None, typer.Option(help="TextRank keywords for each bill (default: 15).")] = None,
    tfidf: Annotated[bool | None, typer.Option(help="Weigh keywords by TF-IDF (default: on).")] = None,
    preset: PresetOption = None,
    seed: SeedOption = None,
    source: FromOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Find each bill's keywords and make a vector of them."""
    execute("embed-bills", locals(), show_embedding, workspace=workspace, json=json, force=force, preset=preset)


def similarity(
    neighbors: Annotated[
        int | None, typer.Option(help="Training bills to join each bill to; 0 for all (default: 10).")
    ] = None,
    center: Annotated[bool | None, typer.Option(help="Subtract the mean vector first (default: on).")] = None,
    preset: PresetOption = None,
    source: FromOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Join each bill to the training bills most like it."""
    execute("similarity", locals(), show_similarity, workspace=workspace, json=json, force=force, preset=preset)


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
                (
                    p["name_a"],
                    p["name_b"],
                    f"{p['agreement']:.1f}%",
                    f"{p['agreement_yea_nay']:.1f}%",
                    p["shared"],
                )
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
            (
                bill["bill_id"] or bill["rollcall_id"],
                render.shorten(bill["text"], 50),
                ", ".join(bill["keywords"][:7]),
            )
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
                (
                    near["bill_id"] or near["rollcall_id"],
                    render.decimal(near["weight"]),
                    render.shorten(near["text"]),
                )
                for near in bill["neighbors"]
            ],
        )
