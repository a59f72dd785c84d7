"""`rollcall train`, `rank` and `ratio`: the three stages that every vote model goes through."""

from typing import Annotated, Literal

import typer

from rollcall_cli import options as opt
from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import (
    DeviceOption,
    ForceOption,
    FromOption,
    JsonOption,
    PresetOption,
    SeedOption,
    Summary,
    WorkspaceOption,
    execute,
    trained_preset,
)


def _repair(text: str) -> object:
    return typer.Option(help=f"{text} (default: on).")


def train(
    model: flags.Model = None,
    preset: PresetOption = None,
    encoder: flags.Encoder = None,
    learning_rate: Annotated[float | None, typer.Option(help="Adam's step size (default: 0.001).")] = None,
    epochs: Annotated[int | None, typer.Option(help="The most epochs (default: 40).")] = None,
    patience: Annotated[int | None, typer.Option(help="Stop after so many epochs without gain (default: 5).")] = None,
    margin: Annotated[float | None, typer.Option(help="Margin of the triplet loss (default: 0.5).")] = None,
    tokens: Annotated[int | None, typer.Option(help="Words of each bill that the LSTM reads (default: 64).")] = None,
    heavy_self_loops: Annotated[bool | None, _repair("Self-loops as heavy as a node's other edges")] = None,
    standardize: Annotated[bool | None, _repair("Standardise the inputs of the GCNs")] = None,
    weight_triplets: Annotated[bool | None, _repair("Weigh triplets by how divided the vote was")] = None,
    orient: Annotated[bool | None, _repair("Turn preference toward whichever party governs")] = None,
    context: Annotated[bool | None, _repair("Read the motion and the sponsors beside the text")] = None,
    place_newcomers: Annotated[bool | None, _repair("Put newcomers where their party stands")] = None,
    graph: Annotated[
        opt.MemberGraph | None,
        typer.Option(help="The graph over members (default: influence for influence-gcn, else cosponsorship)."),
    ] = None,
    reader: Annotated[
        opt.Reader | None, typer.Option(help="What reads the text (default: bilstm for influence-gcn, else lstm).")
    ] = None,
    without: flags.Without = None,
    graph_model: Annotated[
        bool | None, typer.Option(help="Also train method A, and give the forecaster its members (default: off).")
    ] = None,
    seed: SeedOption = None,
    device: DeviceOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Fit a vote model on the training period."""
    execute("train", locals(), show_training, workspace=workspace, json=json, force=force, preset=preset)


def rank(
    source: FromOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Order the seated members by their preference for each test bill."""
    execute("rank", locals(), show_ranking, workspace=workspace, json=json, force=force)


def ratio(
    loss: Annotated[Literal["l1", "mse"] | None, typer.Option(help="Loss on the shares (default: l1).")] = None,
    variant: Annotated[
        opt.RatioVariant | None,
        typer.Option(
            help="What the GCN over bills reads: keyword vectors, LSTM vectors, those also joined to its output, "
            "or the same on the graph of shared keywords (default: lstm-joined)."
        ),
    ] = None,
    oracle: Annotated[
        bool, typer.Option("--oracle", help="Take the test period's true shares: a ceiling, not a forecast.")
    ] = False,
    learning_rate: Annotated[float | None, typer.Option(help="Adam's step size (default: 0.003).")] = None,
    epochs: Annotated[int | None, typer.Option(help="The most epochs (default: 300).")] = None,
    patience: Annotated[int | None, typer.Option(help="Stop after so many epochs without gain (default: 40).")] = None,
    preset: PresetOption = None,
    seed: SeedOption = None,
    device: DeviceOption = None,
    source: FromOption = None,
    workspace: WorkspaceOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Predict each test roll call's shares of yea, nay and not voting. Follows the preset of `train`."""
    preset = preset or trained_preset(workspace)
    execute("ratio", locals(), show_shares, workspace=workspace, json=json, force=force, preset=preset)


def show_training(summary: Summary) -> None:
    encoder = f", encoder {summary['encoder']}" if "encoder" in summary else ""
    render.say(f"Trained {summary['model']} ({summary['preset']} preset{encoder}) on {summary['device']}.")
    _show_losses(summary)
    render.table(
        "What the forecast leans on",
        ("Level", "Feature", "Share of gain"),
        [(row["level"], row["feature"], render.percent(row["gain"])) for row in summary.get("importance", [])],
    )


def _show_losses(summary: Summary) -> None:
    losses, best = summary.get("losses", []), summary.get("best_epoch")
    step = max(len(losses) // 6, 1)
    render.table(
        "Loss",
        ("Epoch", "Training", "Validation", ""),
        [
            (
                e["epoch"],
                render.decimal(e["train"], 4),
                render.decimal(e["validation"], 4),
                "kept" * (e["epoch"] == best),
            )
            for e in losses
            if e["epoch"] % step == 0 or e["epoch"] in (1, best)
        ],
    )


def show_ranking(summary: Summary) -> None:
    render.say("Ranked {ballots:,} ballots on {rollcalls:,} roll calls.".format_map(summary))
    example = summary["example"]
    render.table(
        f"{example['rollcall_id']}: {render.shorten(example['text'])}",
        ("Rank", "Member", "Party", "Preference"),
        [(m["rank"], m["name"], m["party"], render.decimal(m["preference"])) for m in example["members"]],
    )


def show_shares(summary: Summary) -> None:
    render.say("Shares for {rollcalls:,} roll calls, computed on {device}.".format_map(summary))
    _show_losses(summary)
    rows = [*summary["examples"], summary["mean"] | {"rollcall_id": "mean of all", "text": ""}]
    render.table(
        "The latest roll calls",
        ("Roll call", "Yea", "Nay", "Not voting", "Text"),
        [
            (
                r["rollcall_id"],
                *(render.percent(r[k]) for k in ("yea", "nay", "not_voting")),
                render.shorten(r["text"], 50),
            )
            for r in rows
        ],
    )
