"""Looking after a workspace, and taking tables out of it."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollcall_cli.analysis.export import check_format, export_table, scan_table, stage_of
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike
from rollcall_cli.api.results import Result
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.workspace import kept as names
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.status import stage_states

if TYPE_CHECKING:
    import polars as pl

    from rollcall_cli.workspace.verify import Checked


class Keeping(Base):
    @command
    def status(self, *, verify: bool = False) -> Result:
        """Show each stage's current artifact, what it was made from, and whether it is fresh.

        With `verify`, `faults` lists each damaged file with the command that mends it.
        """
        summary = {"workspace": str(self.root), "stages": stage_states(self.workspace), "kept": self._names()}
        if not verify:
            return Result(summary)
        files = list(self._check())
        faults = [vars(f) | {"path": str(f.path), "mend": self._aimed(f.mend)} for f in files if f.fault and f.mend]
        return Result(summary | {"checked": dict(Counter(file.kind for file in files)), "faults": faults})

    @command
    def table(self, name: str) -> pl.DataFrame:
        """Return any table that `export` writes, such as "ballots" or "predictions"."""
        return scan_table(name, [require(self.workspace, stage_of(name))]).collect()

    @command
    def export(self, table: str, *, output: PathLike, artifact: str | None = None) -> Result:
        """Write a table of the corpus or of a stage to a file."""
        stage, workspace = stage_of(table), self.workspace
        check_format(path := Path(output))
        if artifact is None:
            chosen = [require(workspace, stage)]
        else:
            lineages = [workspace.ancestors(found) for found in self._artifacts([artifact])]
            lineages.sort(key=lambda lineage: lineage["split"].summary["test_start"] if "split" in lineage else "")
            chosen = list({lineage[stage].id: lineage[stage] for lineage in lineages if stage in lineage}.values())
            if not chosen:
                raise RollcallError(f"{artifact} has no {stage} artifact, which is where the table {table} is.")
        rows = export_table(table, path, chosen)
        conditional = any(found.summary.get("conditional") for found in chosen)
        return Result({"table": table, "output": str(path), "rows": rows, "conditional": conditional})

    @command
    def keep(
        self,
        artifacts: str | Sequence[str] | None = None,
        *,
        name: str | None = None,
        drop: str | None = None,
        restore: str | None = None,
    ) -> Result:
        """Keep artifacts, and all they were made from, safe from `gc`. With no arguments, list the names.

        Each of `artifacts` is a stage (for its current artifact), an id, or "backtest" (for the latest one's windows).
        """
        from rollcall_cli.workspace.inventory import describe, is_reserved

        if bool(artifacts) + (drop is not None) + (restore is not None) > 1 or (name is not None and not artifacts):
            raise UsageError("Give artifacts to keep, with a --name if you like, or --drop, or --restore.")
        if name and is_reserved(name):
            raise UsageError(f"--name cannot be {name!r}, which would be read as a stage or an id. Choose another.")
        restored: list[str] = []
        if artifacts:
            found = self._artifacts([artifacts] if isinstance(artifacts, str) else artifacts)
            name = f"{found[-1].stage}-{found[-1].id}" if name is None else name
            names.keep(self.workspace, name, found)
            self._warn_of_damage(found)
        elif drop is not None:
            names.drop(self.workspace, drop)
        elif restore is not None:
            restored = self._restore(restore)
        kept = self._names()
        options = {key: describe(self.workspace, key) for keys in kept.values() for key in keys}
        return Result({"name": name, "dropped": drop, "restored": restored, "kept": kept, "options": options})

    @command
    def gc(self, *, dry_run: bool = False, displaced: bool = False, caches: bool = False) -> Result:
        """Delete the artifacts that nothing current or kept depends on, and idle caches. Say why each goes."""
        from rollcall_cli.workspace.garbage import Piece, collect_garbage, size_of
        from rollcall_cli.workspace.inventory import RESULTS, spared, taken
        from rollcall_cli.workspace.references import needs, readable

        workspace, results = self.workspace, () if displaced else RESULTS
        summary: dict[str, Any] = {"taken": [], "spared": [], "damaged": [], "cache_bytes": 0}

        def account(pieces: list[Piece]) -> None:
            needed, cache = needs(workspace, results), self.root / "cache"
            summary["taken"], summary["spared"] = taken(workspace, pieces), list(spared(workspace, needed))
            summary["damaged"] = [key for key in needed if not readable(workspace, key)]
            summary["cache_bytes"] = size_of(cache) - sum(p.size for p in pieces if p.path.is_relative_to(cache))

        if not workspace.exists():
            self.reporter.warn(f"{self.root} is not a workspace. Name one with --workspace.")
        removed = collect_garbage(workspace, dry_run=dry_run, spared=results, caches=caches, before=account)
        for key in summary["damaged"]:
            self.reporter.warn(f"{key} is damaged and in use, so it stays. `rollcall status --verify` says what to do.")
        freed = sum(row["bytes"] for row in summary["taken"])
        return Result({"dry_run": dry_run, "removed": list(removed), "bytes": freed} | summary)

    @command
    def mend(self, artifact: str) -> Result:
        """Make a damaged artifact again, with the options and inputs that it had. What is current stays so."""
        from rollcall_cli.workspace.inventory import find_keys
        from rollcall_cli.workspace.verify import remake

        keys = find_keys(self.workspace, artifact, self.reporter)
        outcomes = {key: remake(self.workspace, key, self.reporter) for key in keys}
        mended = [key for key in keys if not outcomes[key].reused]
        return Result({"mended": mended, "whole": [key for key in keys if key not in mended]})

    def _aimed(self, commands: str) -> str:
        """Name this workspace in each command, unless it is the usual one: pasted, it must not act on another."""
        if self.root.resolve() == Base().root.resolve():
            return commands
        flag = shlex.join(["--workspace", str(self.root)])
        return re.sub(r"^rollcall|(?<= && )rollcall(?= gc$)", lambda match: f"rollcall {flag}", commands)

    def _names(self) -> dict[str, list[str]]:
        return {name: kept.artifacts for name, kept in names.kept_names(self.workspace).items()}

    def _artifacts(self, wanted: Sequence[str]) -> list[Artifact]:
        from rollcall_cli.workspace.inventory import find_keys

        keys = [key for one in wanted for key in find_keys(self.workspace, one, self.reporter)]
        return [self.workspace.open(*key.split("/")) for key in keys]

    def _restore(self, wanted: str) -> list[str]:
        """Make artifacts and their inputs current, and return those that were not."""
        from rollcall_cli.workspace.references import pointers

        lineages = [self.workspace.ancestors(artifact) for artifact in self._artifacts([wanted])]
        chosen = {artifact.key: artifact for lineage in lineages for artifact in lineage.values()}
        if len({artifact.stage for artifact in chosen.values()}) < len(chosen):
            raise RollcallError(
                f"{wanted} holds several versions of a stage, and only one can be current. "
                "Give --restore one of the ids that `rollcall keep` lists."
            )
        before = pointers(self.workspace)
        changed = [artifact for artifact in chosen.values() if before.get(artifact.stage) != artifact.id]
        for artifact in changed:
            self.workspace.make_current(artifact)
            if artifact.stage == "ingest" and (corpus := before.get("ingest")):
                self.reporter.warn(f"The corpus is now an earlier one. `rollcall keep --restore {corpus}` goes back.")
        self._warn_of_damage(chosen.values())
        return [artifact.key for artifact in changed]

    def _warn_of_damage(self, artifacts: Iterable[Artifact]) -> None:
        for artifact in artifacts:
            try:
                artifact.verify()
            except DamagedError:
                mend = self._aimed(f"rollcall mend {artifact.key}")
                self.reporter.warn(f"{artifact.key} is damaged. `{mend}` makes it again.")

    def _check(self) -> Iterator[Checked]:
        from rollcall_cli.whip import ledger
        from rollcall_cli.workspace.verify import Checked, check_workspace

        yield from check_workspace(self.workspace)
        saved = sorted(self.root.glob("ledger/[!.]*.json"))
        damaged = ledger.read(self.root)[1]
        note = "A saved forecast cannot be made again. Restore it from a backup, or set it aside with the command."
        for path in saved:
            aside = shlex.join(["mv", str(path), f"{path}.damaged"])
            yield Checked("ledger", path, *(("has changed since it was saved", aside, note) if path in damaged else ()))
