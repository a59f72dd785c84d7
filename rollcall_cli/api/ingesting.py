"""Reading records into a corpus."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from msgspec import Meta

from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import Table
from rollcall_cli.api.results import StageResult
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.sources.options import DateOrder
from rollcall_cli.stages.plan import make_options
from rollcall_cli.stages.registry import STAGES
from rollcall_cli.stages.runner import run_stage
from rollcall_cli.workspace.artifact import DamagedError
from rollcall_cli.workspace.engine import as_parameters, require
from rollcall_cli.workspace.hashing import hash_path

if TYPE_CHECKING:
    import polars as pl

Sources: TypeAlias = Table | Sequence[Table] | Mapping[str, Table]
_OWN_FLAG = re.compile(r"--(codes|columns|date-order|aliases|motions|max-unpacked-gb)")


@dataclass(repr=False)
class IngestResult(StageResult):
    """The account of an ingest. `has_split` says whether the dates allowed the default split."""

    has_split: bool = False

    @property
    def remarks(self) -> pl.DataFrame:
        """What was skipped, and what was kept with a warning: kind, count, what and examples."""
        import polars as pl

        kinds = {"skipped": "skipped", "warnings": "warning"}
        rows = [(kinds[key], n["count"], what, n["examples"]) for key in kinds for what, n in self[key].items()]
        schema = {"kind": pl.String(), "count": pl.Int64(), "what": pl.String(), "examples": pl.List(pl.String)}
        return pl.DataFrame(rows, schema, orient="row")


class Ingesting(Base):
    @command
    def ingest(
        self,
        paths: Sources,
        *,
        add: bool = False,
        chamber: str | None = None,
        columns: str | Mapping[str, str | Sequence[str]] | None = None,
        codes: str | Mapping[str, Any] | None = None,
        date_order: DateOrder | None = None,
        aliases: Table | None = None,
        motions: Table | None = None,
        max_unpacked_gb: Annotated[float, Meta(ge=0)] | None = None,
        force: bool = False,
    ) -> IngestResult:
        """Read a path or a frame, or a list or dict of them, into a corpus, and make the default split.

        `columns` and `codes` may be dicts: {"rollcall_id": ["session", "number"]}, {"yea": 1, "absent": [0, 9]}.
        """
        values: dict[str, Any] = {
            "paths": self._source_paths(paths),
            "chamber": chamber,
            "columns": _spelled(columns, "+"),
            "codes": _spelled(codes, ","),
            "date_order": date_order,
            "aliases": _absolute(self._file(aliases, "aliases", ("name", "member_id"))),
            "motions": _absolute(self._file(motions, "motions", ("wording", "motion"))),
            "max_unpacked_gb": max_unpacked_gb,
        }
        values["base"] = self._base(values) if add else None
        result = self._stage("ingest", values, IngestResult, force=force)
        result.has_split = self._default_split()
        return result

    def _source_paths(self, given: Any) -> list[str | None]:
        if isinstance(given, Mapping) and all(_is_table(value) for value in given.values()):
            tables = {re.sub(r"\W+", "-", str(name)): value for name, value in given.items()}
        elif isinstance(given, list | tuple) and all(map(_is_table, given)) and not _are_rows(given):
            tables = {f"table-{number}": value for number, value in enumerate(given, 1)}
        else:
            tables = {"table": given}
        if not tables or given is None:
            raise UsageError("There is nothing to ingest. Give a path or a frame.")
        return [_absolute(self._file(value, name)) for name, value in tables.items()]

    def _base(self, values: dict[str, Any]) -> str | None:
        """The corpus to add to. Adding the same files again repeats the last recipe, so nothing goes stale."""
        current = require(self.workspace, "ingest")
        earlier = current.parameters.get("base")
        options = make_options("ingest", values | {"base": earlier})
        if as_parameters(options) != as_parameters(make_options("ingest", current.parameters)):
            return current.id
        unchanged = [hash_path(path) for path in STAGES["ingest"].files(options)] == current.manifest.recipe.files
        return earlier if unchanged else current.id

    def _default_split(self) -> bool:
        """Split a new corpus where its dates allow, and say whether it has a split. One that is still fresh is kept."""
        with suppress(RollcallError):
            require(self.workspace, "split")
            return True
        try:
            summary = run_stage(self.workspace, "split", make_options("split", {})).artifact.summary
        except RollcallError as error:
            self.reporter.warn(f"No default split was made. {error}")
            return False
        periods = "{chamber}, trained from {train_start}, tested {test_start} to {test_end}".format_map(summary)
        self.reporter.note(f"split: {periods}. Change it with `rollcall split`.")
        return True

    def _ingest_first(self, paths: Sources, chamber: str | None = None) -> None:
        """Ingest for a command that lacks `ingest`'s options. The same paths keep those they were last read with."""
        values: dict[str, Any] = {"paths": self._source_paths(paths), "chamber": chamber}
        with suppress(DamagedError):
            current = self.workspace.current("ingest")
            if current and _resolved(current.parameters["paths"]) == _resolved(values["paths"]):
                values = dict(current.parameters)
                values["base"] = values["base"] and self._base(values)
        try:
            result = self._stage("ingest", values, StageResult)
        except RollcallError as error:
            if flag := _OWN_FLAG.search(str(error)):
                raise RollcallError(f"{error} Give {flag[0]} to `rollcall ingest`, then run this again.") from error
            raise
        if not result.reused:
            for verb, key in (("Skipped", "skipped"), ("Kept", "warnings")):
                for what, tally in result[key].items():
                    self.reporter.note(f"{verb} {what}: {tally['count']:,}.")
            if count := result["conflicts"]["count"]:
                self.reporter.warn(
                    f"Conflicts between sources: {count:,}. `rollcall ingest` on these paths lists them."
                )


def _is_table(value: Any) -> bool:
    """A path or a whole table, as opposed to one column."""
    is_frame = hasattr(value, "collect") or hasattr(value, "columns")
    return is_frame or isinstance(value, str | Mapping) or hasattr(value, "__fspath__") or _are_rows(value)


def _are_rows(value: Any) -> bool:
    first = value[0] if isinstance(value, list | tuple) and value else None
    return isinstance(first, Mapping) and not all(isinstance(cell, list | tuple) for cell in first.values())


def _spelled(option: str | Mapping[str, Any] | None, joiner: str) -> str | None:
    """A dict as its flag would have it."""
    if not isinstance(option, Mapping):
        return option
    listed = {key: value if isinstance(value, list | tuple | set) else [value] for key, value in option.items()}
    return ";".join(f"{key}={joiner.join(map(str, values))}" for key, values in listed.items())


def _absolute(path: Path | None) -> str | None:
    """Spell a path so that a later run from another folder finds it."""
    return None if path is None else str(path.absolute())


def _resolved(paths: Sequence[str]) -> set[Path]:
    return {Path(path).resolve() for path in paths}
