"""A folder of artifacts, with one current artifact for each stage."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.store.artifact import Artifact, DamagedError, Draft
from rollcall_cli.store.files import sync, write_text
from rollcall_cli.store.hashing import hash_file
from rollcall_cli.store.manifest import FORMAT_VERSION, Manifest, Recipe

_ID = re.compile(r"[0-9a-f]{12}")


@dataclass(frozen=True)
class Workspace:
    root: Path

    def __post_init__(self) -> None:
        marker = self.root / "workspace.json"
        if self.root.exists() and not self.root.is_dir():
            raise RollcallError(f"{self.root} is a file. Give --workspace a folder.")
        if not marker.exists():
            return
        try:
            version = int(json.loads(marker.read_bytes())["format_version"])
        except (ValueError, KeyError, TypeError) as error:
            raise RollcallError(f"{marker} is damaged. Delete it; the next stage writes it again.") from error
        if version > FORMAT_VERSION:
            raise RollcallError(
                f"{self.root} has format version {version}, and this rollcall reads up to "
                f"{FORMAT_VERSION}. Upgrade rollcall."
            )

    def folder(self, stage: str) -> Path:
        return self.root / "artifacts" / stage

    def open(self, stage: str, artifact_id: str) -> Artifact:
        path = self.folder(stage) / artifact_id / "manifest.json"
        try:
            manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
        except FileNotFoundError as error:
            raise DamagedError(stage, path, "is missing") from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise DamagedError(stage, path, "cannot be read") from error
        if manifest.recipe.id != artifact_id or manifest.recipe.stage != stage:
            raise DamagedError(stage, path, "has been edited")
        return Artifact(path.parent, manifest)

    def versions(self, stage: str) -> list[str]:
        return sorted(path.name for path in self.folder(stage).glob("*") if _ID.fullmatch(path.name))

    def has_current(self, stage: str) -> bool:
        return (self.root / "current" / stage).exists()

    def current(self, stage: str) -> Artifact | None:
        if not self.has_current(stage):
            return None
        pointer = self.root / "current" / stage
        artifact_id = pointer.read_text(encoding="utf-8", errors="replace").strip()
        if not _ID.fullmatch(artifact_id):
            raise DamagedError(stage, pointer, "names no artifact")
        return self.open(stage, artifact_id)

    def make_current(self, artifact: Artifact) -> None:
        write_text(self.root / "current" / artifact.stage, artifact.id + "\n")

    def ancestors(self, artifact: Artifact) -> dict[str, Artifact]:
        """Return the artifact and everything it was made from, by stage."""
        found = {artifact.stage: artifact}
        for stage, link in artifact.manifest.recipe.inputs.items():
            if stage not in found:
                found = self.ancestors(self.open(stage, link.id)) | found
        return found

    def find(self, recipe: Recipe) -> Artifact | None:
        """Return the artifact that this recipe made earlier, if it is still whole."""
        with suppress(DamagedError):
            artifact = self.open(recipe.stage, recipe.id)
            artifact.verify()
            return artifact
        return None

    def publish(self, recipe: Recipe, write: Callable[[Draft], dict[str, Any]], *, replace: bool = False) -> Artifact:
        """Have `write` fill a hidden folder and return a summary, then rename the folder into place."""
        target = self.folder(recipe.stage) / recipe.id
        partial, outgoing = (target.with_name(f".{recipe.id}.{end}") for end in ("partial", "outgoing"))
        with self.lock(recipe.stage, recipe.id):
            # Another process may have made it while this one waited for the lock.
            if not replace and (found := self.find(recipe)):
                return found
            for leftover in (partial, outgoing):
                shutil.rmtree(leftover, ignore_errors=True)
            partial.mkdir(parents=True)
            try:
                draft = Draft(partial)
                summary = write(draft)
                outputs = {path.name: hash_file(path) for path in sorted(partial.iterdir())}
                manifest = Manifest(FORMAT_VERSION, recipe, outputs, summary, draft.environment)
                (partial / "manifest.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
                for path in (*partial.iterdir(), partial):
                    sync(path)
                if target.exists():
                    target.rename(outgoing)
                partial.rename(target)
                sync(target.parent)
            finally:
                for leftover in (partial, outgoing):
                    shutil.rmtree(leftover, ignore_errors=True)
        return self.open(recipe.stage, recipe.id)

    @contextmanager
    def lock(self, stage: str, artifact_id: str, *, wait: bool = True) -> Iterator[None]:
        """Hold the right to write one artifact. The system releases it if the process dies."""
        from filelock import FileLock

        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        if not (marker := self.root / "workspace.json").exists():
            write_text(marker, json.dumps({"format_version": FORMAT_VERSION}) + "\n")
        with FileLock(self.root / "locks" / f"{stage}.{artifact_id}", timeout=-1 if wait else 0):
            yield
