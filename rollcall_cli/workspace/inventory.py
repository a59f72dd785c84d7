"""Finding the artifacts that a user names, and saying what `gc` does with each."""

from collections.abc import Iterator
from typing import Any

from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.common.windows import evaluations, latest_backtest, same_backtest
from rollcall_cli.stages.registry import STAGES
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.garbage import Piece, size_of
from rollcall_cli.workspace.kept import kept_names
from rollcall_cli.workspace.references import Need, inputs_of, pointers, readable
from rollcall_cli.workspace.status import changed_options
from rollcall_cli.workspace.workspace import ID, Workspace

BACKTEST = "backtest"
# A run of these displaces the last without superseding it: it may be of other documents, or for another purpose.
RESULTS = ("topics", "classify")
DISPLACED = "displaced by a later run"


def find_keys(workspace: Workspace, wanted: str, reporter: Reporter) -> list[str]:
    """Return the `STAGE/ID` of a stage's current artifact, of an id, of all under a name, or of `backtest`."""
    if wanted in STAGES:
        version = pointers(workspace).get(wanted)
        return [f"{wanted}/{version}" if version else require(workspace, wanted).key]
    if wanted == BACKTEST:
        return _backtest(workspace, reporter)
    names = kept_names(workspace)
    if wanted in names:
        return names[wanted].artifacts
    stage, _, version = wanted.rpartition("/")
    if keys := [f"{s}/{version}" for s in STAGES if stage in ("", s) and version in workspace.versions(s)]:
        return keys
    raise RollcallError(
        f"{workspace.root} has no artifact {wanted!r}. Give a stage, `{BACKTEST}`, an id that `rollcall status` or "
        f"`rollcall gc --dry-run` shows, or a kept name ({', '.join(names) or 'there is none'})."
    )


def is_reserved(name: str) -> bool:
    return name in STAGES or name == BACKTEST or bool(ID.fullmatch(name))


def _backtest(workspace: Workspace, reporter: Reporter) -> list[str]:
    windows = list(evaluations(workspace, require(workspace, "ingest"), reporter))
    current = pointers(workspace).get("evaluate")
    if not (others := [window for window in windows if window["evaluate"].id != current]):
        raise RollcallError(f"{workspace.root} has no backtest of its present corpus. Run `rollcall backtest`.")
    last = latest_backtest(others)
    return [window["evaluate"].key for window in same_backtest(last, windows).values() or [last]]


def describe(workspace: Workspace, key: str) -> dict[str, Any]:
    """Return the options that are not at their default. A late stage has few, so it shows its model and year too."""
    lineage = _lineage(workspace, key)
    if not (artifact := lineage.get(key.partition("/")[0])):
        return {}
    borrowed = {"model": lineage["train"].parameters.get("model")} if "train" in lineage else {}
    borrowed |= {"test_year": lineage["split"].parameters.get("test_year")} if "split" in lineage else {}
    return {name: value for name, value in borrowed.items() if value} | changed_options(artifact)


def _lineage(workspace: Workspace, key: str) -> dict[str, Artifact]:
    """Return an artifact and its ancestors by stage, leaving out any that cannot be read."""
    found = {artifact.stage: artifact} if (artifact := readable(workspace, key)) else {}
    for earlier in inputs_of(workspace, key):
        if earlier.partition("/")[0] not in found:
            found = _lineage(workspace, earlier) | found
    return found


def taken(workspace: Workspace, pieces: list[Piece]) -> list[dict[str, Any]]:
    """Return a row for each artifact that is to go, and one for the files of a cache that go for the same reason."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for piece in pieces:
        top, folder, *rest = piece.path.relative_to(workspace.root).parts
        name = f"{folder}/{rest[0]}" if top == "artifacts" else f"{top}/{folder}"
        why = piece.why or _why_unneeded(workspace, name)
        options = {} if piece.why else describe(workspace, name)
        row = rows.setdefault((name, why), {"name": name, "options": options, "bytes": 0, "why": why})
        row["bytes"] += piece.size
    return list(rows.values())


def _why_unneeded(workspace: Workspace, key: str) -> str:
    lineage, current = _lineage(workspace, key), pointers(workspace)
    stage = key.partition("/")[0]
    if stage in RESULTS:
        return DISPLACED
    if "ingest" in lineage and lineage["ingest"].id != current.get("ingest"):
        return "an earlier corpus, or made from one"
    if "split" in lineage and lineage["split"].parameters.get("open_ended"):
        return "made by `predict`, which will train again"
    if "split" in lineage and lineage["split"].id != current.get("split"):
        return "made for a backtest, or on an earlier split"
    return "another version than the current one"


def spared(workspace: Workspace, needed: dict[str, Need]) -> Iterator[dict[str, Any]]:
    """Yield a row for each artifact that stays although nothing current depends on it."""
    for key, need in needed.items():
        why = {
            "named": f"kept as {need.of}",
            "displaced": DISPLACED if key == need.of else "a displaced result was made from it",
            "unsure": f"current/{need.of.partition('/')[0]} is damaged, so it may be in use",
        }.get(need.kind)
        if why and (folder := workspace.root / "artifacts" / key).exists():
            yield {"name": key, "options": describe(workspace, key), "bytes": size_of(folder), "why": why}
