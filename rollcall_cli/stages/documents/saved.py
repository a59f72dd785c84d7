"""Finding a classifier that was trained earlier, here or in another workspace."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.stages.registry import STAGES
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.manifest import Manifest
from rollcall_cli.workspace.workspace import Workspace

CURRENT = "current"
MODEL_FILES = ("classifier.json", "classifier.npz")


def find_classifier(workspace: Workspace, name: str) -> Path:
    """Return the artifact's folder, given `current`, its id, another workspace or the folder itself."""
    if re.fullmatch("[0-9a-f]{12}", name) and (workspace.folder("classify") / name).is_dir():
        folder = workspace.folder("classify") / name
    elif name == CURRENT or (Path(name) / "workspace.json").exists():
        home = workspace if name == CURRENT else Workspace(Path(name))
        if (artifact := home.current("classify")) is None:
            raise RollcallError(f"{home.root} has no classifier. Train one with `rollcall classify`.")
        folder = artifact.path
    else:
        folder = Path(name)
    # An artifact that only labelled holds a copy of the model. Naming the original lets a rerun be skipped.
    artifact = _open(folder)
    if original := artifact.parameters.get("classifier"):
        with suppress(RollcallError):
            outputs = _open(Path(original)).manifest.outputs
            if all(outputs.get(name) == artifact.manifest.outputs.get(name) for name in MODEL_FILES):
                return Path(original)
    return folder.absolute()


def open_classifier(folder: Path) -> tuple[Artifact, ClassifyOptions]:
    """Return the artifact, and the options that its model was trained with."""
    artifact = _open(folder)
    if artifact.manifest.recipe.stage_version != STAGES["classify"].version:
        raise RollcallError(f"{folder} was trained by another version of rollcall. Train it again.")
    return artifact, msgspec.convert(artifact.json("classifier")["options"], ClassifyOptions)


def _open(folder: Path) -> Artifact:
    with suppress(OSError, msgspec.MsgspecError, UnicodeDecodeError):
        manifest = msgspec.json.decode((folder / "manifest.json").read_bytes(), type=Manifest)
        if manifest.recipe.stage == "classify":
            return Artifact(folder, manifest)
    raise RollcallError(
        f"{folder} is not a trained classifier. Give --classifier `{CURRENT}`, the id of a classify "
        "artifact, its folder, or the workspace in which it is current."
    )
