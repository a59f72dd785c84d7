"""Which artifacts a workspace still needs, and what for."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.kept import kept_names
from rollcall_cli.workspace.workspace import ID, Workspace


@dataclass(frozen=True)
class Need:
    """`of` is the name that keeps an artifact, or else the `STAGE/ID` of itself or of the one made from it."""

    kind: Literal["current", "named", "displaced", "unsure"]  # "unsure" means that its stage's pointer is damaged.
    of: str


def readable(workspace: Workspace, key: str) -> Artifact | None:
    with suppress(DamagedError):
        return workspace.open(*key.split("/"))
    return None


def inputs_of(workspace: Workspace, key: str) -> list[str]:
    artifact = readable(workspace, key)
    recipe = artifact.manifest.recipe if artifact else workspace.recipe(*key.split("/"))
    return [f"{stage}/{link.id}" for stage, link in recipe.inputs.items()] if recipe else []


def pointers(workspace: Workspace) -> dict[str, str | None]:
    """Return the id that each stage's pointer names, or None for one that is damaged."""
    found = {}
    for path in sorted(workspace.root.glob("current/[!.]*")):
        named = path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else ""
        found[path.name] = named if ID.fullmatch(named) else None
    return found


def needs(workspace: Workspace, spared: Collection[str] = ()) -> dict[str, Need]:
    """Return the first claim on each artifact, by `STAGE/ID`. Every version of a stage in `spared` has one.

    The inputs of an artifact whose recipe is lost are not known, and not needed: it is made again from current ones.
    """
    current = pointers(workspace)
    roots = [(key := f"{stage}/{version}", Need("current", key)) for stage, version in current.items() if version]
    for name, kept in kept_names(workspace).items():
        roots += [(key, Need("named", name)) for key in (*kept.artifacts, *kept.inputs)]
    # A pointer to nothing may be one that was changed, so it is as little help as one that cannot be read.
    unsure = [s for s, version in current.items() if not any(workspace.folder(s).glob(f"*{version or '-'}*"))]
    for stage in (*unsure, *spared):
        # One that a killed run had moved aside counts too.
        aside = [path.stem[1:] for path in workspace.folder(stage).glob(".*.outgoing") if ID.fullmatch(path.stem[1:])]
        keys = [f"{stage}/{version}" for version in (*workspace.versions(stage), *aside)]
        roots += [(key, Need("unsure" if stage in unsure else "displaced", key)) for key in keys]

    found = {key: need for key, need in roots if need.kind == "current"}
    seen = set()

    def claim(key: str, need: Need) -> None:
        if key not in seen:
            seen.add(key)
            found.setdefault(key, need)
            for earlier in inputs_of(workspace, key):
                claim(earlier, need)

    for key, need in roots:
        claim(key, need)
    return found


def depth(workspace: Workspace, key: str, known: dict[str, int]) -> int:
    """Return the length of an artifact's longest line of ancestors. `known` saves working one out twice."""
    if key not in known:
        known[key] = 0
        known[key] = max((depth(workspace, earlier, known) for earlier in inputs_of(workspace, key)), default=-1) + 1
    return known[key]
