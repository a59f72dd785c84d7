"""What each bill is about: the source's policy area, a classifier's where it has none, and its topic."""

from contextlib import suppress

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import stale_because
from rollcall_cli.workspace.workspace import Workspace

_TOPICS = pl.Schema({"bill_id": pl.String(), "topic": pl.Int64(), "label": pl.String()})
_AREAS = pl.Schema({"bill_id": pl.String(), "policy_area": pl.String()})


def bill_subjects(workspace: Workspace, corpus: Corpus, reporter: Reporter) -> pl.DataFrame:
    """Return bill_id, policy_area, model_labelled (of that area), topic and label."""
    filled = _output(workspace, "classify", "policy_areas", _AREAS, reporter).rename({"policy_area": "filled"})
    return (
        corpus.bills.select(_AREAS.names())
        .join(filled, on="bill_id", how="full", coalesce=True)
        .select(
            "bill_id",
            policy_area=pl.coalesce("policy_area", "filled"),
            model_labelled=pl.col("policy_area").is_null() & pl.col("filled").is_not_null(),
        )
        .join(_output(workspace, "topics", "assignments", _TOPICS, reporter), on="bill_id", how="full", coalesce=True)
        .collect()
    )


def _output(workspace: Workspace, stage: str, name: str, schema: pl.Schema, reporter: Reporter) -> pl.LazyFrame:
    """Read the latest artifact that labels the current corpus's bills, whatever was run after it."""
    versions = _latest_first(workspace, stage)
    of_bills = [each for each in versions if "ingest" in each.manifest.recipe.inputs and each.has(f"{name}.parquet")]
    for artifact in of_bills:
        if not stale_because(workspace, artifact):
            if artifact is not versions[0]:
                reporter.note(f"Using the {stage} artifact {artifact.id}, the latest to label this corpus's bills.")
            return artifact.scan(name).select(schema.names()).cast(schema)
    if of_bills:
        cause = stale_because(workspace, of_bills[0])
        reporter.warn(f"The {stage} artifact is stale ({cause}), and is left out. Run `rollcall {stage}` again.")
    elif versions:
        reporter.note(
            f"The current {stage} artifact does not label the corpus's bills, and is left out. "
            f"`rollcall {stage}` with no FILE or --target makes one that does."
        )
    return pl.LazyFrame(schema=schema)


def _latest_first(workspace: Workspace, stage: str) -> list[Artifact]:
    """Return the current artifact, then the others by their folder's time, which each run of the command sets."""
    current = workspace.current(stage)
    if current is None:
        return []
    earlier = []
    for version in workspace.versions(stage):
        if version != current.id:
            with suppress(DamagedError):  # only a damaged current artifact is an error
                earlier.append(workspace.open(stage, version))
    return [current, *sorted(earlier, key=lambda artifact: -artifact.path.stat().st_mtime_ns)]
