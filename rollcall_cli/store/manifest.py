"""What an artifact says about itself."""

from typing import Annotated, Any

import msgspec

from rollcall_cli.store.hashing import hash_value

FORMAT_VERSION = 1

# Names from a manifest become paths, and a workspace may come from a stranger.
Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*\Z")]


class Link(msgspec.Struct, frozen=True):
    """An input artifact: the hash of its recipe, and that of its result."""

    id: Name
    digest: str


class Recipe(msgspec.Struct, frozen=True):
    """Everything that decides an artifact's content."""

    stage: Name
    stage_version: int
    parameters: dict[str, Any]
    inputs: dict[Name, Link]
    files: list[str]  # hashes of the outside files that were read

    @property
    def id(self) -> str:
        return hash_value(msgspec.to_builtins(self))[:12]


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    recipe: Recipe
    outputs: dict[Name, str]  # file name to SHA-256
    summary: dict[str, Any]  # what the stage prints
    environment: dict[str, Any]  # library versions, device, encoder revision
    checksum: str | None = None  # of all the above; older manifests have none

    def _content_hash(self) -> str:
        return hash_value(msgspec.to_builtins(msgspec.structs.replace(self, checksum=None)))

    def is_intact(self) -> bool:
        return self.checksum is None or self.checksum == self._content_hash()

    def encode(self) -> bytes:
        # Hashed as it will be read back: JSON has no tuples, dates or NaN.
        read = msgspec.json.decode(msgspec.json.encode(self), type=Manifest)
        return msgspec.json.format(msgspec.json.encode(msgspec.structs.replace(read, checksum=read._content_hash())))
