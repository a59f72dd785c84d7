"""What each bill is about: the source's policy area, a classifier's where it has none, and its topic."""

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.provenance import fresh
from rollcall_cli.store.workspace import Workspace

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
    artifact = fresh(workspace, stage, reporter)
    if artifact is None:
        return pl.LazyFrame(schema=schema)
    if "ingest" not in artifact.manifest.recipe.inputs or not artifact.has(f"{name}.parquet"):
        reporter.note(
            f"The current {stage} artifact does not label the corpus's bills, and is left out. "
            f"`rollcall {stage}` with no FILE or --target makes one that does."
        )
        return pl.LazyFrame(schema=schema)
    return artifact.scan(name).select(schema.names()).cast(schema)
