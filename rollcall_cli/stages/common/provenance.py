"""Where artifacts come from, for commands that describe a workspace rather than add to it."""

from pathlib import Path

from rollcall_cli.progress import Reporter
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import stale_because
from rollcall_cli.workspace.hashes import hash_path
from rollcall_cli.workspace.workspace import Workspace


def is_sample(ingest: Artifact) -> bool:
    """Whether the corpus was read from the synthetic sample, in its own place or copied whole."""
    named = any(Path(path).parts[-2:] == ("sample", "synthetic") for path in ingest.parameters["paths"])
    return named or hash_path(SAMPLE_DIR) in ingest.manifest.recipe.files


def fresh(workspace: Workspace, stage: str, reporter: Reporter) -> Artifact | None:
    """Return the current artifact of a stage that can be done without. A stale one is left out aloud."""
    artifact = workspace.current(stage)
    if artifact and (cause := stale_because(workspace, artifact)):
        reporter.warn(f"The {stage} artifact is stale ({cause}), and is left out. Run `rollcall {stage}` again.")
        return None
    return artifact
