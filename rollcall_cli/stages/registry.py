"""The one table of stages. It imports none of them, so deciding that nothing changed is quick."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollcall_cli import options as opt
from rollcall_cli.files.sizes import refuse_oversize
from rollcall_cli.models.catalog import entry, reads
from rollcall_cli.papers.documents.options import ClassifyOptions, TopicsOptions
from rollcall_cli.plugins import FORMATS, plugins
from rollcall_cli.sources.options import IngestOptions
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.outputs import input_files

Lookup = Callable[[str], Artifact]


def _no_files(options: Any) -> list[Path]:
    return []


@dataclass(frozen=True)
class Stage:
    """A stage is the function `build(job) -> summary` in the module named after it."""

    name: str
    version: int  # Raise it when the same inputs would give another output.
    options: type
    # This names the stages that it reads, given its options and a function that gets an earlier stage's artifact.
    needs: Callable[[Any, Lookup], tuple[str, ...]]
    files: Callable[[Any], list[Path]] = _no_files  # This lists the outside files whose content is part of the recipe.

    @property
    def module(self) -> str:
        return f"rollcall_cli.stages.{self.name.replace('-', '_')}"


def local(*names: str | None) -> list[Path]:
    """Return those of the names that are paths here; the others are names to download."""
    here = [
        name for name in names if name and name not in (opt.CORPUS, opt.WORD2VEC, opt.LEARNED) and Path(name).exists()
    ]
    return input_files(*here)


def _ingested(options: IngestOptions) -> list[Path]:
    paths = input_files(*options.paths, options.aliases, options.motions)
    refuse_oversize(paths, options.max_unpacked_gb)
    return paths + plugins(FORMATS).files


def _swappable(
    name: str,
    version: int,
    options: type,
    needs: Callable[[Any, Lookup], tuple[str, ...]],
    files: Callable[[Any], list[Path]] = _no_files,
) -> Stage:
    """Describe a stage whose output a user's table can replace; that is checked against the split."""
    return Stage(
        name,
        version,
        options,
        lambda o, get: ("split",) if o.source else needs(o, get),
        lambda o: input_files(o.source) + files(o),
    )


STAGES: dict[str, Stage] = {
    stage.name: stage
    for stage in (
        Stage("ingest", 9, IngestOptions, lambda o, get: (), _ingested),
        Stage("split", 10, opt.SplitOptions, lambda o, get: ("ingest",)),
        _swappable("influence", 3, opt.InfluenceOptions, lambda o, get: ("split",)),
        _swappable("embed-bills", 2, opt.EmbedOptions, lambda o, get: ("split",), lambda o: local(o.vectors)),
        _swappable("similarity", 2, opt.SimilarityOptions, lambda o, get: ("embed-bills",)),
        Stage("train", 9, opt.TrainOptions, lambda o, get: ("split", *reads(o)), lambda o: local(o.encoder)),
        _swappable("rank", 5, opt.RankOptions, lambda o, get: ("train",), lambda o: input_files(o.known)),
        _swappable(
            "ratio",
            3,
            opt.RatioOptions,
            lambda o, get: ("train", *entry(get("train").parameters["model"]).ratio_on),
            lambda o: input_files(o.known),
        ),
        _swappable(
            "evaluate",
            4,
            opt.EvaluateOptions,
            lambda o, get: ("rank", "ratio"),
            lambda o: input_files(o.against),
        ),
        Stage(
            "topics",
            2,
            TopicsOptions,
            lambda o, get: () if o.file else ("ingest",),
            lambda o: input_files(o.file) + local(o.encoder),
        ),
        Stage(
            "classify",
            1,
            ClassifyOptions,
            lambda o, get: () if o.file else ("split" if o.target == "contested" else "ingest",),
            lambda o: input_files(o.file, o.test, o.classifier) + local(o.encoder, o.vectors),
        ),
    )
}

# The stages between a corpus and its scores, in the order they run.
CHAIN = ("split", "influence", "embed-bills", "similarity", "train", "rank", "ratio", "evaluate")
