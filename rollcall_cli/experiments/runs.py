"""What `compare` takes, be it a kept result, a backtest or a file of predictions, brought into one form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.export import FORMATS, artifacts_with_table, scan_table
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import CLASSES, NOT_VOTING
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.frames import Table, as_file, path_of
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.formats.ballot_cells import parse_choices
from rollcall_cli.stages.common.ballot_tables import PROBABILITIES
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.user_table import UserTable
from rollcall_cli.stages.registry import STAGES
from rollcall_cli.workspace import upkeep
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.inventory import is_reserved
from rollcall_cli.workspace.kept import kept_names
from rollcall_cli.workspace.outputs import input_files
from rollcall_cli.workspace.workspace import Workspace

KEYS = ("rollcall_id", "member_id")


@dataclass(frozen=True)
class Run:
    name: str
    corpus: Corpus
    ballots: pl.DataFrame  # KEYS; `predicted` and `actual`, as places in CLASSES; and PROBABILITIES if it has them
    windows: Sequence[Artifact] = ()  # Its `evaluate` artifacts. A file has none.
    options: dict[str, dict[str, Any]] = field(default_factory=dict)  # by stage

    def describe(self) -> dict[str, Any]:
        """Return what the run is, with all that keeps its scores from being a plain forecast's."""
        summaries = [window.summary for window in self.windows]
        return {
            "name": self.name,
            "model": " and ".join(dict.fromkeys(summary["model"] for summary in summaries)) or None,
            "rollcalls": self.ballots["rollcall_id"].n_unique(),
            "ballots": self.ballots.height,
            "oracle": any(summary.get("oracle") for summary in summaries),
            "conditional": any(summary.get("conditional") for summary in summaries),
            "latest_text": any(summary["split"]["text"] == "latest" for summary in summaries),
            "unchecked": not summaries or any(summary["swapped"] for summary in summaries),
        }


def find_run(workspace: Workspace, reporter: Reporter, given: Table, label: str) -> Run:
    """Open a run by its name in the workspace, or else as a file. `label` names a frame."""
    corpus = require(workspace, "ingest")
    if isinstance(given, str) and not _names_a_file(workspace, given):
        windows = artifacts_with_table("predictions", given, upkeep.lineages(workspace, reporter, given))
        return run_of_windows(workspace, given, windows)
    (path,) = input_files(as_file(workspace, given, label))
    return _run_of_file(str(given) if path_of(given) else label, path, load_corpus(corpus))


def _names_a_file(workspace: Workspace, name: str) -> bool:
    in_workspace = is_reserved(name) or name in kept_names(workspace)
    return not in_workspace and (Path(name).expanduser().is_file() or Path(name).suffix.lower() in FORMATS)


def run_of_windows(workspace: Workspace, name: str, windows: Sequence[Artifact]) -> Run:
    lineages = [workspace.ancestors(window) for window in windows]
    ballots = scan_table("predictions", windows).collect()
    if len({lineage["ingest"].id for lineage in lineages}) > 1 or ballots.select(KEYS).is_duplicated().any():
        raise RollcallError(f"{name} holds more than one run. Give one of the ids that `rollcall keep` lists for it.")
    corpus = load_corpus(lineages[0]["ingest"])
    chances = [column for column in PROBABILITIES if column in ballots.columns and not ballots[column].has_nulls()]
    ballots = ballots.select(*KEYS, *chances, predicted=positions(ballots["predicted"], pl.Series(CLASSES)))
    return Run(name, corpus, _with_actual(ballots, corpus), windows, _options(lineages))


def _run_of_file(name: str, path: Path, corpus: Corpus) -> Run:
    table = UserTable.read(path, (*KEYS, "predicted"))
    choice = parse_choices(table.rows, "predicted", table.path).cast(pl.String)
    table.refuse(np.asarray(choice.is_null()), ["predicted"], f"is not one of {', '.join(CLASSES)}. Correct it")
    table.refuse_repeats(*KEYS)
    predicted = positions(choice.replace(["present", "absent"], "not_voting"), pl.Series(CLASSES))
    ballots = table.rows.select(*KEYS, predicted=predicted)
    if table.has(*PROBABILITIES):
        chances = table.distribution(PROBABILITIES).astype(np.float32)  # A model's own are stored so.
        ballots = ballots.hstack(pl.DataFrame(chances, PROBABILITIES, orient="row"))
    ballots = _with_actual(ballots, corpus)
    table.refuse(np.asarray(ballots["actual"].is_null()), KEYS, "is no ballot of the corpus. Correct or remove the row")
    return Run(name, corpus, ballots)


def _with_actual(ballots: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    cast = corpus.ballots.select(*KEYS, actual=pl.col("choice").to_physical().clip(0, NOT_VOTING).cast(pl.Int8))
    keyed = ballots.lazy().with_columns(pl.col(KEYS).cast(pl.String).cast(pl.Categorical))
    return keyed.join(cast, KEYS, "left", maintain_order="left").collect()


def _options(lineages: Sequence[dict[str, Artifact]]) -> dict[str, dict[str, Any]]:
    """Return each stage's options. One that changes from window to window, as the year does, is a list."""
    seen: dict[str, dict[str, list[Any]]] = {}
    for lineage in lineages:
        for stage in (stage for stage in STAGES if stage in lineage):
            artifact, recipe = lineage[stage], lineage[stage].manifest.recipe
            made_with = recipe.parameters | {"version": recipe.stage_version}
            made_with["file_hashes"] = " ".join(digest[:8] for digest in recipe.files) or None
            if stage == "ingest":
                made_with = {"artifact": artifact.id}
            elif stage == "split":
                # Spelling out a default makes no difference.
                made_with |= {name: artifact.summary[name] for name in ("chamber", "select")}
            for name, value in made_with.items():
                if value not in (values := seen.setdefault(stage, {}).setdefault(name, [])):
                    values.append(value)
    return {
        stage: {name: values if values[1:] else values[0] for name, values in options.items()}
        for stage, options in seen.items()
    }
