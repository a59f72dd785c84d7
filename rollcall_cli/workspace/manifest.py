"""What an artifact says about itself."""

from typing import Annotated, Any

import msgspec

from rollcall_cli.workspace.hashes import hash_value

FORMAT_VERSION = 1
# A second copy of the recipe, so that an artifact can be made again when its manifest is lost. Older ones have none.
SPARE = "manifest.recipe.json"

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
    files: list[str]  # These are the hashes of the outside files that were read.

    @property
    def id(self) -> str:
        return hash_value(msgspec.to_builtins(self))[:12]


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    recipe: Recipe
    outputs: dict[Name, str]  # Each file's name leads to its SHA-256.
    summary: dict[str, Any]  # This is what the stage prints.
    environment: dict[str, Any]  # This holds the libraries' versions, the device and the encoder's revision.
    checksum: str | None = None  # It covers all the fields above. Older manifests have none.

    def encode(self) -> bytes:
        # It is hashed as it will be read back, because JSON has no tuples, dates or NaN.
        stored = msgspec.json.decode(msgspec.json.encode(self))
        return msgspec.json.format(msgspec.json.encode(stored | {"checksum": _checksum(stored)}))


def is_intact(encoded: bytes) -> bool:
    stored = msgspec.json.decode(encoded)
    return stored.get("checksum") in (None, _checksum(stored))


def _checksum(stored: dict[str, Any]) -> str:
    """Hash the keys as stored, so that the checksum still holds when a later release knows more of them."""
    return hash_value(stored | {"checksum": None})
