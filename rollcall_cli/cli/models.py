"""`rollcall train`, `rank` and `ratio`: the three stages that every vote model goes through."""

from typing import Annotated, Literal

from typer import Option

from rollcall_cli import options as opt
from rollcall_cli.cli import flags, render
from rollcall_cli.cli.common import Summary, emit, open_project
from rollcall_cli.cli.help import RARE
from rollcall_cli.evaluation.labels import conditional_note


def train(
    model: flags.Model = None,
    preset: flags.Preset = None,
    encoder: flags.Encoder = None,
    learning_rate: Annotated[
        float | None,
        Option(
            "--learning-rate",
            metavar="NUMBER",
            help="How far each step of training moves (default: 0.001).",
            rich_help_panel=RARE,
        ),
    ] = None,
    epochs: Annotated[
        int | None, Option("--epochs", metavar="N", help="The most passes over the training votes (default: 40).")
    ] = None,
    patience: Annotated[
        int | None,
        Option(
            "--patience",
            metavar="N",
            help="Stop after so many passes that bring no gain (default: 5).",
            rich_help_panel=RARE,
        ),
    ] = None,
    margin: Annotated[
        float | None,
        Option(
            "--margin",
            metavar="NUMBER",
            help="How far a yea voter must rank above a nay voter in training (default: 0.5).",
            rich_help_panel=RARE,
        ),
    ] = None,
    tokens: Annotated[
        int | None,
        Option(
            "--tokens", metavar="N", help="How many words of each bill to read (default: 64).", rich_help_panel=RARE
        ),
    ] = None,
    heavy_self_loops: Annotated[
        bool | None,
        Option(
            "--heavy-self-loops/--no-heavy-self-loops",
            help="In a graph, weigh each member or bill as much as all its neighbours (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    standardize: Annotated[
        bool | None,
        Option(
            "--standardize/--no-standardize",
            help="Put the graph networks' inputs on one scale (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    weight_triplets: Annotated[
        bool | None,
        Option(
            "--weight-triplets/--no-weight-triplets",
            help="Learn more from the votes that were more divided (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    orient: Annotated[
        bool | None,
        Option(
            "--orient/--no-orient",
            help="Swap the two sides when the majority changes hands (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    context: Annotated[
        bool | None,
        Option(
            "--context/--no-context",
            help="Read the motion and the sponsors beside the text (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    place_newcomers: Annotated[
        bool | None,
        Option(
            "--place-newcomers/--no-place-newcomers",
            help="Put newcomers where their party stands (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    graph: Annotated[
        opt.MemberGraph | None,
        Option(
            "--graph",
            help="Join members by votes, by cosponsoring, or not (default: influence for influence-gcn, else "
            "cosponsorship).",
            rich_help_panel=RARE,
        ),
    ] = None,
    reader: Annotated[
        opt.Reader | None,
        Option(
            "--reader", help="What reads the text (default: bilstm for influence-gcn, else lstm).", rich_help_panel=RARE
        ),
    ] = None,
    without: flags.Without = None,
    graph_model: Annotated[
        bool | None,
        Option(
            "--graph-model/--no-graph-model",
            help="Also train influence-gcn, and give the forecaster its member vectors (default: off).",
            rich_help_panel=RARE,
        ),
    ] = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Fit a vote model on the training period."""
    project = open_project(workspace, quiet)
    result = project.train(
        model=model, preset=preset, encoder=encoder, learning_rate=learning_rate, epochs=epochs, patience=patience,
        margin=margin, tokens=tokens, heavy_self_loops=heavy_self_loops, standardize=standardize,
        weight_triplets=weight_triplets, orient=orient, context=context, place_newcomers=place_newcomers, graph=graph,
        reader=reader, without=without, graph_model=graph_model, seed=seed, device=device, force=force,
    )  # fmt: skip
    emit(result, show_training, json=json)


def rank(
    known: flags.Known = None,
    pins_are: flags.KnownPinsAre = None,
    source: flags.Source = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Order the seated members by their preference for each test bill."""
    project = open_project(workspace, quiet)
    result = project.rank(known=known, pins_are=pins_are, source=source, force=force)
    emit(result, show_ranking, json=json)


def ratio(
    loss: Annotated[
        Literal["l1", "mse"] | None,
        Option("--loss", help="Fit the shares by absolute error (l1) or squared error (default: l1)."),
    ] = None,
    variant: Annotated[
        opt.RatioVariant | None,
        Option(
            "--variant",
            help="What the network over bills reads: keywords, the text (lstm), the text at its last step too "
            "(lstm-joined), or that with bills joined by shared keywords (default: lstm-joined).",
        ),
    ] = None,
    oracle: Annotated[
        bool,
        Option("--oracle", help="Take the test period's true shares: a ceiling, not a forecast.", rich_help_panel=RARE),
    ] = False,
    learning_rate: Annotated[
        float | None,
        Option(
            "--learning-rate",
            metavar="NUMBER",
            help="How far each step of training moves (default: 0.003).",
            rich_help_panel=RARE,
        ),
    ] = None,
    epochs: Annotated[
        int | None, Option("--epochs", metavar="N", help="The most passes over the training votes (default: 300).")
    ] = None,
    patience: Annotated[
        int | None,
        Option(
            "--patience",
            metavar="N",
            help="Stop after so many passes that bring no gain (default: 40).",
            rich_help_panel=RARE,
        ),
    ] = None,
    preset: flags.Preset = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    known: flags.Known = None,
    pins_are: flags.KnownPinsAre = None,
    source: flags.Source = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Predict each test roll call's shares of yea, nay and not voting. Follows the preset of `train`."""
    project = open_project(workspace, quiet)
    result = project.ratio(
        loss=loss, variant=variant, oracle=oracle, learning_rate=learning_rate, epochs=epochs, patience=patience,
        preset=preset, seed=seed, device=device, known=known, pins_are=pins_are, source=source, force=force,
    )  # fmt: skip
    emit(result, show_shares, json=json)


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


def _show_conditional(summary: Summary) -> None:
    if summary.get("conditional"):
        render.say(conditional_note(None), "yellow")


def show_ranking(summary: Summary) -> None:
    render.say("Ranked {ballots:,} ballots on {rollcalls:,} roll calls.".format_map(summary))
    _show_conditional(summary)
    example = summary["example"]
    render.table(
        f"{example['rollcall_id']}: {render.shorten(example['text'])}",
        ("Rank", "Member", "Party", "Preference"),
        [(m["rank"], m["name"], m["party"], render.decimal(m["preference"])) for m in example["members"]],
    )


def show_shares(summary: Summary) -> None:
    render.say("Shares for {rollcalls:,} roll calls, computed on {device}.".format_map(summary))
    _show_conditional(summary)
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
