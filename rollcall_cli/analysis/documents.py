"""`topics` and `classify`: checking their options, running the stage and writing a row for each document."""

from collections.abc import Mapping
from typing import Any

from rollcall_cli.analysis.export import check_format, scan_table, write_table
from rollcall_cli.errors import UsageError
from rollcall_cli.files.frames import path_of
from rollcall_cli.papers.documents.checks import check_classify, check_topics
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.documents.saved import find_classifier
from rollcall_cli.stages.plan import as_list
from rollcall_cli.stages.single import run_single
from rollcall_cli.workspace.engine import Outcome
from rollcall_cli.workspace.outputs import input_files
from rollcall_cli.workspace.workspace import Workspace


def run_topics(workspace: Workspace, reporter: Reporter, **given: Any) -> Outcome:
    """`given` holds every argument of `Project.topics`."""
    check_topics(given)
    if isinstance(given["widths"], str):
        given["widths"] = given["widths"].split(",")
    return _label(workspace, reporter, "topics", given)


def run_classify(workspace: Workspace, reporter: Reporter, **given: Any) -> Outcome:
    """`given` holds every argument of `Project.classify`."""
    check_classify(given)
    given["feature_columns"] = as_list(given.pop("feature_column"))
    if (layers := given["tune_layers"]) not in (None, "all"):
        if not str(layers).isdecimal():
            raise UsageError(f"--tune-layers cannot be {layers!r}. Give a number or `all`.")
        given["tune_layers"] = int(layers)
    if given["classifier"]:
        given["classifier"] = str(find_classifier(workspace, str(given["classifier"])))
    return _label(workspace, reporter, "classify", given)


def _label(workspace: Workspace, reporter: Reporter, stage: str, given: dict[str, Any]) -> Outcome:
    output, where = path_of(given.pop("output")), given["where"]
    if output:
        input_files(path_of(given["file"]), path_of(given.get("test")))
        check_format(output)
    given["where"] = (
        [f"{key}={value}" for key, value in where.items()] if isinstance(where, Mapping) else as_list(where)
    )
    outcome = run_single(workspace, reporter, stage, **given)
    artifact = outcome.artifact
    artifact.path.touch()  # Whether reused or new, it is now the latest one for `analyze` and `report`.
    if output:
        of_bills = artifact.summary.get("target") == "policy-area"
        write_table(artifact.scan("policy_areas") if of_bills else scan_table(stage, [artifact]), output)
        reporter.note(f"Wrote {output}")
    return outcome
