"""What surrounds the `ingest` stage: its sources as paths, the corpus to add to, and the default split."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.frames import Table, as_file
from rollcall_cli.progress import Reporter
from rollcall_cli.report.sentence import plural
from rollcall_cli.stages.plan import make_options
from rollcall_cli.stages.registry import STAGES
from rollcall_cli.stages.remembered import last_options
from rollcall_cli.stages.runner import run_stage
from rollcall_cli.stages.single import run_single
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import Outcome, as_parameters, require
from rollcall_cli.workspace.hashes import hash_path
from rollcall_cli.workspace.outputs import ingested_files, input_files, record_ingested
from rollcall_cli.workspace.references import pointers
from rollcall_cli.workspace.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl

Sources: TypeAlias = Table | Sequence[Table] | Mapping[str, Table]
# A reader's advice may name one of these flags, which `ingest` has and `run` does not.
_INGEST_FLAG = re.compile(r"--(codes|columns|date-order|order|encoding|aliases|motions|max-unpacked-gb)")


def ingest(
    workspace: Workspace, reporter: Reporter, sources: Sources, *, add: bool, force: bool, **given: Any
) -> tuple[Outcome, bool]:
    """Read the sources into the current corpus, and say whether it has a split.

    `given` holds fields of `IngestOptions`, as the user gave them.
    """
    values = _as_values(workspace, sources, given)
    if add:
        require(workspace, "ingest")
    with _one_at_a_time(workspace, values["paths"]):
        values["base"] = _corpus_to_add_to(workspace, values) if add else None
        outcome = _read_corpus(workspace, reporter, values, force=force)
        return outcome, _make_default_split(workspace, reporter)


def values_before_run(workspace: Workspace, sources: Sources, chamber: str | None) -> dict[str, Any]:
    """Return the options for a command that lacks `ingest`'s. The same paths keep those they were last read with."""
    paths, last = _source_paths(workspace, sources), last_options(workspace, "ingest")
    if not last or _resolved(last["paths"]) != _resolved(paths):
        return {"paths": paths, "chamber": chamber}
    return last | {"base": _corpus_to_add_to(workspace, last)} if "base" in last else last


def dry_run(workspace: Workspace, reporter: Reporter, sources: Sources, *, add: bool, **given: Any) -> dict[str, Any]:
    """Read the sources as `ingest` would, and write nothing to the workspace."""
    from rollcall_cli.stages.ingest import preview

    with TemporaryDirectory() as folder:  # Frames are saved as files before they are read.
        options = make_options("ingest", _as_values(Workspace(Path(folder) / "frames"), sources, given))
        return preview(options, require(workspace, "ingest") if add else None, reporter)


def _as_values(workspace: Workspace, sources: Sources, given: dict[str, Any]) -> dict[str, Any]:
    return given | {
        "paths": _source_paths(workspace, sources),
        "columns": _as_flag_text(given["columns"], "+"),
        "codes": _as_flag_text(given["codes"], ","),
        "aliases": _absolute(as_file(workspace, given["aliases"], "aliases", ("name", "member_id"))),
        "motions": _absolute(as_file(workspace, given["motions"], "motions", ("wording", "motion"))),
    }


def ingest_before_run(workspace: Workspace, reporter: Reporter, sources: Sources, chamber: str | None = None) -> None:
    """Ingest for `run` or `demo`, and mention what `ingest` would have listed in full."""
    paths = _source_paths(workspace, sources)
    with _one_at_a_time(workspace, paths):
        try:
            outcome = _read_corpus(workspace, reporter, values_before_run(workspace, paths, chamber))
        except RollcallError as error:
            if flag := _INGEST_FLAG.search(str(error)):
                raise RollcallError(f"{error} Give {flag[0]} to `rollcall ingest`, then run this again.") from error
            raise
    if outcome.reused:
        return
    summary = outcome.artifact.summary
    for verb, key in (("Skipped", "skipped"), ("Kept", "warnings")):
        for what, tally in summary[key].items():
            reporter.note(f"{verb} {what}: {tally['count']:,}.")
    if count := summary["conflicts"]["count"]:
        reporter.warn(f"Conflicts between sources: {count:,}. `rollcall ingest` on these paths lists them.")


@contextmanager
def _one_at_a_time(workspace: Workspace, paths: Sequence[str]) -> Iterator[None]:
    """Wait for any other ingest to end. Two that added to the same corpus would each lose the other's records."""
    input_files(*paths)  # A mistyped path should not leave a new, empty workspace behind.
    with ExitStack() as stack:
        if not workspace.exists() or os.access(workspace.root, os.W_OK):  # A read-only workspace cannot be changed.
            stack.enter_context(workspace.lock("ingest", "current"))
        yield


def _read_corpus(workspace: Workspace, reporter: Reporter, values: dict[str, Any], *, force: bool = False) -> Outcome:
    """Run the stage, put its files on the list that no output may replace, and say what the new corpus lacks."""
    version, sources = pointers(workspace).get("ingest"), ingested_files(workspace)
    outcome = run_single(workspace, reporter, "ingest", force=force, **values)
    with suppress(OSError) if outcome.reused else nullcontext():  # A rerun works on a full or read-only disk.
        read = input_files(*values["paths"], values.get("aliases"), values.get("motions"))
        record_ingested(workspace, read, sources)
    if version not in (None, outcome.artifact.id) and not values.get("base"):
        with suppress(DamagedError):  # A damaged corpus could not be brought back anyway.
            _warn_of_dropped(workspace, workspace.open("ingest", str(version)), outcome.artifact, reporter)
    return outcome


def _warn_of_dropped(workspace: Workspace, old: Artifact, new: Artifact, reporter: Reporter) -> None:
    def lacking(table: str, *key: str) -> "pl.DataFrame":
        return old.scan(table).select(key).join(new.scan(table), key, "anti").collect()

    rollcalls = lacking("rollcalls", "rollcall_id", "date")
    counts = {
        "roll call": rollcalls.height,
        "bill": lacking("bills", "bill_id").height,
        "member": lacking("members", "member_id").height,
    }
    dropped = [plural(count, what) for what, count in counts.items() if count]
    if rollcalls.height:
        dropped[0] += f" ({rollcalls['date'].min()!s} to {rollcalls['date'].max()!s})"
    elif (fewer := old.summary["ballots"] - new.summary["ballots"]) > 0:
        dropped.append(plural(fewer, "ballot"))
    if dropped:
        restore = workspace.named_in(f"rollcall keep --restore {old.id}")
        reporter.warn(
            f"This replaced the earlier corpus, and dropped from it {', '.join(dropped)}. Until the next `gc`, "
            f"`{restore}` brings it back. To have both, do that and then ingest these files with --add."
        )


def _make_default_split(workspace: Workspace, reporter: Reporter) -> bool:
    """Split a new corpus where its dates allow, and say whether it has a split. One that is still fresh is kept."""
    with suppress(RollcallError):
        require(workspace, "split")
        return True
    try:
        summary = run_stage(workspace, "split", make_options("split", {})).artifact.summary
    except RollcallError as error:
        reporter.warn(f"No default split was made. {error}")
        return False
    periods = "{chamber}, trained from {train_start}, tested {test_start} to {test_end}".format_map(summary)
    reporter.note(f"split: {periods}. Change it with `rollcall split`.")
    return True


def _source_paths(workspace: Workspace, given: Any) -> list[str]:
    if isinstance(given, Mapping) and all(_is_table(value) for value in given.values()):
        tables = {re.sub(r"\W+", "-", str(name)): value for name, value in given.items()}
    elif isinstance(given, list | tuple) and all(map(_is_table, given)) and not _are_rows(given):
        tables = {f"table-{number}": value for number, value in enumerate(given, 1)}
    else:
        tables = {"table": given}
    if not tables or given is None:
        raise UsageError("There is nothing to ingest. Give a path or a frame.")
    return [str(_absolute(as_file(workspace, value, name))) for name, value in tables.items()]


def _corpus_to_add_to(workspace: Workspace, values: dict[str, Any]) -> str | None:
    """Return that corpus's id. Adding the same files again repeats the last recipe, so nothing goes stale."""
    current = require(workspace, "ingest")
    earlier = current.parameters.get("base")
    options = make_options("ingest", values | {"base": earlier})
    if as_parameters(options) != as_parameters(make_options("ingest", last_options(workspace, "ingest"))):
        return current.id
    unchanged = [hash_path(path) for path in STAGES["ingest"].files(options)] == current.manifest.recipe.files
    return earlier if unchanged else current.id


def _is_table(value: Any) -> bool:
    """A path or a whole table, as opposed to one column."""
    is_frame = hasattr(value, "collect") or hasattr(value, "columns")
    return is_frame or isinstance(value, str | Mapping) or hasattr(value, "__fspath__") or _are_rows(value)


def _are_rows(value: Any) -> bool:
    first = value[0] if isinstance(value, list | tuple) and value else None
    return isinstance(first, Mapping) and not all(isinstance(cell, list | tuple) for cell in first.values())


def _as_flag_text(option: str | Mapping[str, Any] | None, joiner: str) -> str | None:
    """Write a dict as the flag's value would be typed: yea=1;absent=0,9."""
    if not isinstance(option, Mapping):
        return option
    listed = {key: value if isinstance(value, list | tuple | set) else [value] for key, value in option.items()}
    return ";".join(f"{key}={joiner.join(map(str, values))}" for key, values in listed.items())


def _absolute(path: Path | None) -> str | None:
    """Spell a path so that a later run from another folder finds it."""
    return None if path is None else str(path.absolute())


def _resolved(paths: Sequence[str]) -> set[Path]:
    return {Path(path).resolve() for path in paths}
