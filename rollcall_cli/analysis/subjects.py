"""What each bill is about: the source's policy area, a classifier's where it has none, and its topic."""

from contextlib import suppress

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.errors import RollcallError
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
            with suppress(DamagedError):  # Only damage to the current artifact is an error.
                earlier.append(workspace.open(stage, version))
    return [current, *sorted(earlier, key=lambda artifact: -artifact.path.stat().st_mtime_ns)]


def on_issue(rollcalls: pl.DataFrame, subjects: pl.DataFrame, wanted: str) -> tuple[str, pl.DataFrame]:
    """Return the policy area or topic that `wanted` names, and the roll calls on its bills.

    A whole name or a topic's number is taken before a part of a name, and a policy area before a topic.
    """
    voted = subjects.join(rollcalls, on="bill_id", how="semi").sort("bill_id")
    typed = wanted.strip().lower()
    area, topic = pl.col("policy_area"), pl.format("topic {}: {}", "topic", "label")
    tests = (
        (area, area.str.to_lowercase() == typed),
        (topic, pl.col("topic").cast(pl.String) == typed.removeprefix("topic").strip()),
        (area, area.str.to_lowercase().str.contains(typed, literal=True)),
        (topic, pl.col("label").str.to_lowercase().str.contains(typed, literal=True)),
    )
    for name, test in tests:
        found = voted.filter(test).select("bill_id", name=name)
        names = _distinct(found["name"])
        if len(names) > 1:
            raise RollcallError(f"--issue {wanted!r} fits several. Give one of: {'; '.join(names)}.")
        if names:
            return names[0], rollcalls.join(found, on="bill_id", how="semi", maintain_order="left")
    known = [name for column in (area, topic) for name in _distinct(voted.select(column).to_series())]
    remedy = f"Give one of: {'; '.join(known)}." if known else "They have neither, but `rollcall topics` finds topics."
    raise RollcallError(f"No bill of these roll calls has the policy area or topic {wanted!r}. {remedy}")


def _distinct(names: pl.Series) -> list[str]:
    """Sources change the letter case of a policy area from one term to the next."""
    return list({name.lower(): name for name in names.drop_nulls().unique().sort()}.values())
