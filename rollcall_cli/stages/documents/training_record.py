"""What a saved classifier was trained on, so that it is not scored on the same documents or on earlier votes."""

from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.collection import whole_texts
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import Job
from rollcall_cli.workspace.hashes import hash_value


def _fingerprints(documents: pl.DataFrame) -> list[str]:
    return [hash_value(text)[:16] for text in whole_texts(documents)]


def record_training(job: Job[Any], training: pl.DataFrame) -> None:
    on_votes = job.options.target == "contested" and not job.options.file
    before = job.inputs["split"].summary["test_start"] if on_votes else None
    job.out.json("history", {"documents": sorted(set(_fingerprints(training))), "votes_before": before})


def check_against_training(job: Job[Any], classifier: Artifact, test: pl.DataFrame | None, folder: Path) -> None:
    """Check the documents to be scored against those it was trained on, and copy that record to the new artifact."""
    if (record := migrations.training_record(classifier)) is None:
        job.reporter.warn(f"{folder} does not record what it was trained on, so its scores may be flattered.")
        return
    job.out.json("history", record)
    if test is None:
        return
    if record["votes_before"] and not job.options.file:
        if (start := job.inputs["split"].summary["test_start"]) < record["votes_before"]:
            raise RollcallError(
                f"{folder} was trained on votes until {record['votes_before']}, so it cannot forecast those from "
                f"{start}. Train anew on this split, without --classifier."
            )
        return
    known = set(record["documents"])
    if seen := sum(mark in known for mark in _fingerprints(test.drop_nulls("label"))):
        job.reporter.warn(f"{seen:,} of the test documents are also training documents, which flatters the scores.")
