"""Names under which users keep artifacts.

A name is the folder `kept/NAME`, with an empty file `STAGE.ID` for each artifact and `STAGE.ID.input` for each that
they were made from. So there is no content to damage, and a lost manifest does not expose its ancestors to `gc`.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.files import remove, sync, writing_to
from rollcall_cli.workspace.workspace import ID, Workspace

_NAME = re.compile(r"\w[\w.-]{0,59}")
_MARKER = re.compile(rf"([a-z][a-z-]*)\.({ID.pattern})(\.input)?")


@dataclass(frozen=True)
class Kept:
    """Each artifact as `STAGE/ID`."""

    artifacts: list[str]
    inputs: list[str]


def kept_names(workspace: Workspace) -> dict[str, Kept]:
    names = {}
    for folder in sorted(workspace.root.glob("kept/[!.]*")):
        markers = [match for path in sorted(folder.glob("*")) if (match := _MARKER.fullmatch(path.name))]
        if markers:
            names[folder.name] = Kept(*([f"{m[1]}/{m[2]}" for m in markers if bool(m[3]) == i] for i in (False, True)))
    return names


def keep(workspace: Workspace, name: str, artifacts: Sequence[Artifact]) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(f"--name cannot be {name!r}. Use up to 60 letters, digits, dots and hyphens.")
    named = {artifact.key for artifact in artifacts}
    lineage = {other.key for artifact in artifacts for other in workspace.ancestors(artifact).values()}
    target = workspace.root / "kept" / name
    partial = target.with_name(f".{os.urandom(4).hex()}.partial")
    with writing_to(target):
        try:
            partial.mkdir(parents=True)
            for key in lineage:
                (partial / (key.replace("/", ".") + ".input" * (key not in named))).touch()
            sync(partial)
            partial.rename(target)  # This fails if the name is in use, and so never replaces it.
            sync(target.parent)
        except OSError:
            if (earlier := kept_names(workspace).get(name)) is None:
                raise
            if set(earlier.artifacts) != named:
                raise RollcallError(
                    f"The name {name} already keeps {', '.join(earlier.artifacts)}. Give another --name, "
                    f"or run `rollcall keep --drop {name}` first."
                ) from None
        finally:
            remove(partial)


def drop(workspace: Workspace, name: str) -> None:
    if name not in (names := kept_names(workspace)):
        raise RollcallError(f"Nothing is kept as {name!r}. The names in use: {', '.join(names) or 'none'}.")
    folder = workspace.root / "kept" / name
    with suppress(OSError):  # A full disk may have no room even for a new name.
        folder = folder.rename(folder.with_name(f".{os.urandom(4).hex()}.deleted"))
    remove(folder)
