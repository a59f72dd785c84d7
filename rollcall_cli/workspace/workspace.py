"""A folder of artifacts, with one current artifact for each stage."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace.artifact import Artifact, DamagedError, Draft
from rollcall_cli.workspace.files import remove, sync, write_text, writing_to
from rollcall_cli.workspace.hashes import hash_file
from rollcall_cli.workspace.locks import holding, share
from rollcall_cli.workspace.manifest import FORMAT_VERSION, SPARE, Manifest, Recipe, is_intact

ID = re.compile(r"[0-9a-f]{12}")


def default_root() -> Path:
    """Return the workspace's folder where the user names none."""
    return Path(os.environ.get("ROLLCALL_WORKSPACE") or "rollcall-workspace").expanduser()


@dataclass(frozen=True)
class Workspace:
    root: Path

    def __post_init__(self) -> None:
        marker = self.root / "workspace.json"
        if self.root.exists() and not self.root.is_dir():
            raise RollcallError(f"{self.root} is a file. Give --workspace a folder.")
        share(self.root)
        if not marker.exists():
            return
        try:
            version = int(json.loads(marker.read_bytes())["format_version"])
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            raise RollcallError(f"{marker} is damaged. Delete it; the next stage writes it again.") from error
        if version > FORMAT_VERSION:
            raise RollcallError(
                f"{self.root} has format version {version}, and this rollcall reads up to "
                f"{FORMAT_VERSION}. Upgrade rollcall."
            )

    def exists(self) -> bool:
        return (self.root / "workspace.json").exists() or (self.root / "current" / "ingest").is_file()

    def named_in(self, commands: str) -> str:
        """Add --workspace to suggested commands unless this is the default one, so that they cannot act on another."""
        # A rollcall.toml may give the command line another default.
        if self.root.resolve() == default_root().resolve() and not Path("rollcall.toml").exists():
            return commands
        flag = shlex.join(["--workspace", str(self.root)])
        return re.sub(r"^rollcall|(?<= && )rollcall(?= gc$)", lambda match: f"rollcall {flag}", commands)

    def folder(self, stage: str) -> Path:
        return self.root / "artifacts" / stage

    def open(self, stage: str, artifact_id: str) -> Artifact:
        with suppress(DamagedError):
            return self._read(stage, artifact_id)
        if _beside(folder := self.folder(stage) / artifact_id, "outgoing").exists():
            # It is being replaced, or the process that was doing so died.
            with self.lock(stage, artifact_id):
                _restore(folder)
        return self._read(stage, artifact_id)

    def _read(self, stage: str, artifact_id: str) -> Artifact:
        path = self.folder(stage) / artifact_id / "manifest.json"
        try:
            encoded = path.read_bytes()
            manifest = msgspec.json.decode(encoded, type=Manifest)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
            raise DamagedError(stage, path, "is missing") from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise DamagedError(stage, path, "cannot be read") from error
        if manifest.recipe.id != artifact_id or manifest.recipe.stage != stage or not is_intact(encoded):
            raise DamagedError(stage, path, "has changed since it was written")
        return Artifact(path.parent, manifest)

    def spare_recipe(self, stage: str, artifact_id: str) -> Recipe | None:
        """Return the second copy of an artifact's recipe, if it is there and has the artifact's id as its hash."""
        with suppress(OSError, msgspec.MsgspecError, UnicodeDecodeError):
            recipe = msgspec.json.decode((self.folder(stage) / artifact_id / SPARE).read_bytes(), type=Recipe)
            if (recipe.stage, recipe.id) == (stage, artifact_id):
                return recipe
        return None

    def recipe(self, stage: str, artifact_id: str) -> Recipe | None:
        """Return an artifact's recipe from whichever copy is whole, however damaged the rest."""
        with suppress(OSError, msgspec.MsgspecError, UnicodeDecodeError):
            content = (self.folder(stage) / artifact_id / "manifest.json").read_bytes()
            recipe = msgspec.json.decode(content, type=Manifest).recipe
            if (recipe.stage, recipe.id) == (stage, artifact_id):
                return recipe
        return self.spare_recipe(stage, artifact_id)

    def versions(self, stage: str) -> list[str]:
        return sorted(path.name for path in self.folder(stage).glob("*") if ID.fullmatch(path.name))

    def has_current(self, stage: str) -> bool:
        return (self.root / "current" / stage).exists()

    def current(self, stage: str) -> Artifact | None:
        if not self.has_current(stage):
            return None
        pointer = self.root / "current" / stage
        artifact_id = pointer.read_text(encoding="utf-8", errors="replace").strip()
        if not ID.fullmatch(artifact_id):
            raise DamagedError(stage, pointer, "names no artifact")
        return self.open(stage, artifact_id)

    def make_current(self, artifact: Artifact) -> None:
        pointer = self.root / "current" / artifact.stage
        # A rerun with nothing to do writes nothing, so it works on a full or read-only disk.
        if not pointer.exists() or pointer.read_bytes().strip() != artifact.id.encode():
            write_text(pointer, artifact.id + "\n")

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
        partial, outgoing = _beside(target, "partial"), _beside(target, "outgoing")
        with self.lock(recipe.stage, recipe.id):
            _restore(target)
            remove(partial)
            remove(outgoing)
            # Another process may have made it while this one waited for the lock.
            if (found := self.find(recipe)) and not replace:
                return found
            partial.mkdir(parents=True)
            try:
                draft = Draft(partial)
                summary = write(draft)
                outputs = {path.name: hash_file(path) for path in sorted(partial.iterdir())}
                manifest = Manifest(FORMAT_VERSION, recipe, outputs, summary, draft.environment)
                with writing_to(target):
                    (partial / "manifest.json").write_bytes(manifest.encode())
                    (partial / SPARE).write_bytes(msgspec.json.encode(recipe))
                    _move_in(partial, target, same_files=found is not None and found.manifest.outputs == outputs)
            finally:
                _restore(target)
                with suppress(OSError):  # `gc` deletes whatever cannot be removed now.
                    remove(partial)
                    remove(outgoing)
            return self._read(recipe.stage, recipe.id)

    @contextmanager
    def lock(self, stage: str, artifact_id: str, *, wait: bool = True) -> Iterator[None]:
        """Hold the right to write one artifact. The system releases it if the process dies."""
        from filelock import FileLock

        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        with holding():
            share(self.root)
            if not (marker := self.root / "workspace.json").exists():
                write_text(marker, json.dumps({"format_version": FORMAT_VERSION}) + "\n")
            with FileLock(self.root / "locks" / f"{stage}.{artifact_id}", timeout=-1 if wait else 0):
                yield


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".{target.name}.{ending}")


def _move_in(partial: Path, target: Path, *, same_files: bool) -> None:
    for path in (*partial.iterdir(), partial):
        sync(path)
    if same_files:  # This is usual under --force. Others may be reading the files, so only the manifest is replaced.
        for name in (SPARE, "manifest.json"):
            (partial / name).replace(target / name)
        sync(target)
        return
    if target.exists():
        target.rename(_beside(target, "outgoing"))
    partial.rename(target)
    sync(target.parent)


def _restore(target: Path) -> None:
    """Put back an artifact that was moved aside for a successor that never came. Needs its lock."""
    if not target.exists() and (outgoing := _beside(target, "outgoing")).exists():
        outgoing.rename(target)
