"""Saying so when an option cannot change the chosen model's forecasts."""

from collections.abc import Iterable, Mapping
from dataclasses import fields

from rollcall_cli import options as opt
from rollcall_cli.models.catalog import entry, reads
from rollcall_cli.progress import Reporter

_NOT_THE_MODELS = ("model", "preset", "seed", "device", "source", "known", "pins_are", "oracle", "against")


def stages_read(train: opt.TrainOptions) -> set[str]:
    """Return the stages whose options can change the model's forecasts."""
    model = entry(train.model)
    stages = {"split", "train", "rank", *reads(train), *model.ratio_on}
    if "similarity" in stages:
        stages.add("embed-bills")
    # Only the networks fit the shares apart from the ballots, and cut their order of members at them.
    if model.ratio_on or model.settings is opt.TrainOptions:
        stages |= {"ratio", "evaluate"}
    return stages


def ignored(train: opt.TrainOptions, given: Mapping[str, Iterable[str]]) -> list[str]:
    """Return, as stage.option, those of the options given for each stage that the model never reads."""
    model = entry(train.model)
    used = {option.name for option in fields(model.settings)}
    if train.graph_model and "graph_model" in used:
        used |= {option.name for option in fields(opt.InfluenceGCNSettings)}
    stages = stages_read(train)
    if {"source", "oracle"} & {*given.get("ratio", ()), *given.get("rank", ())}:
        stages.add("evaluate")
    return [
        f"{stage}.{name}"
        for stage, names in given.items()
        for name in names
        if name not in _NOT_THE_MODELS and (stage not in stages or (stage == "train" and name not in used))
    ]


def warn_of_ignored(train: opt.TrainOptions, given: Mapping[str, Iterable[str]], reporter: Reporter) -> None:
    say_ignored(train.model, ignored(train, given), reporter)


def say_ignored(model: str, names: list[str], reporter: Reporter) -> None:
    if names:
        reporter.warn(f"Ignored, because {model} does not use {'them' if names[1:] else 'it'}: {', '.join(names)}.")
