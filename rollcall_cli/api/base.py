"""What every method of `Project` stands on: the workspace, progress, errors, files and stages."""

import functools
import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, overload

from rollcall_cli.api.arguments import checked_call, spelled_out
from rollcall_cli.api.frames import PathLike, Table, as_frame, as_parquet
from rollcall_cli.api.results import Result, StageResult
from rollcall_cli.errors import own_errors
from rollcall_cli.options import Preset
from rollcall_cli.progress import SILENT, Printer, Reporter
from rollcall_cli.stages.plan import Plan, make_options, make_plan, portable
from rollcall_cli.stages.runner import run_stage
from rollcall_cli.stages.unused_options import warn_of_ignored
from rollcall_cli.workspace.artifact import DamagedError
from rollcall_cli.workspace.engine import Outcome
from rollcall_cli.workspace.files import replacing
from rollcall_cli.workspace.locks import holding
from rollcall_cli.workspace.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=StageResult)

# Of the call under way: its warnings so far, and what to clear away when it ends.
_call: ContextVar[tuple[list[str], ExitStack] | None] = ContextVar("call", default=None)


def command(method: Callable[P, T]) -> Callable[P, T]:
    """Mark a public method: it checks its arguments, keeps `gc` out, raises our errors, and returns its warnings."""

    @functools.wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        with own_errors(), holding(), ExitStack() as cleanup:
            warnings, _ = current = _call.get() or ([], cleanup)
            cleanup.callback(_call.reset, _call.set(current))
            result = checked_call(method, args, kwargs)
            if isinstance(result, Result):
                result.warnings = list(dict.fromkeys([*warnings, *result.warnings]))
            return result

    if method.__code__.co_flags & inspect.CO_VARKEYWORDS:  # so that help() and the command line list them all
        call.__signature__ = spelled_out(method)  # type: ignore[attr-defined]
    return call


class _Recording(Reporter):
    """Passes everything on, and keeps the warnings for the call's result."""

    def __init__(self, shown: Reporter) -> None:
        self.shown = shown

    def note(self, message: str) -> None:
        self.shown.note(message)

    def warn(self, message: str) -> None:
        if current := _call.get():
            current[0].append(message)
        self.shown.warn(message)

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        return self.shown.track(items, description, total)


class Base:
    def __init__(
        self, workspace: PathLike | None = None, *, verbose: bool = False, reporter: Reporter | None = None
    ) -> None:
        """Use the folder `workspace`, else ROLLCALL_WORKSPACE, else ./rollcall-workspace. Nothing is written yet."""
        named = workspace or os.environ.get("ROLLCALL_WORKSPACE")
        self.root = Path(named or "rollcall-workspace").expanduser()
        self.reporter: Reporter = _Recording(reporter or (Printer() if verbose else SILENT))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.root)!r})"

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.root)

    @overload
    def _file(self, value: None, name: str, pairs: tuple[str, str] | None = ..., *, keep: bool = ...) -> None: ...
    @overload
    def _file(self, value: Table, name: str, pairs: tuple[str, str] | None = ..., *, keep: bool = ...) -> Path: ...
    def _file(self, value: Any, name: str, pairs: tuple[str, str] | None = None, *, keep: bool = True) -> Path | None:
        """Return a path as it is, and a frame or a dict as the file `name`.parquet. See `as_frame` for `pairs`.

        A stage's recipe names its files and `run` reads them again, so these stay in the workspace, in a folder
        named for their content. Without `keep`, the file lasts until the call ends.
        """
        if value is None or isinstance(value, str | os.PathLike):
            return None if value is None else Path(value).expanduser()
        content = as_parquet(as_frame(value, name, pairs), name)
        if not keep and (current := _call.get()):
            folder = Path(current[1].enter_context(tempfile.TemporaryDirectory()))
        else:
            folder = self.workspace.root.absolute() / "given" / hashlib.sha256(content).hexdigest()[:12]
        path = folder / f"{name}.parquet"
        if not path.is_file() or path.read_bytes() != content:
            with replacing(path) as partial:
                partial.write_bytes(content)
        return path

    def _plan(self, flags: Mapping[str, Any], *, warn: bool = True) -> Plan:
        """Make the checked plan of a method that runs many stages, from its `locals()`."""
        plan = make_plan({**flags, "known": self._file(flags.get("known"), "known")})
        if warn:
            warn_of_ignored(plan.options("train"), plan.values, self.reporter)
        return plan

    def _stage(
        self, stage: str, values: Mapping[str, Any], kind: type[R], *, force: bool = False, preset: Preset | None = None
    ) -> R:
        """Run one stage. `values` may be a method's `locals()`: None means not given, and a table becomes a file."""
        given = self._given(values)
        own = given.pop("own", None)
        options = make_options(stage, given, preset)
        outcome = run_stage(self.workspace, stage, options, force=force, reporter=self.reporter, own=own)
        self._announce(outcome)
        return kind(outcome.artifact.summary, outcome.artifact, outcome.reused)

    def _given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return the stage options that were given among a method's `locals()`."""
        given = {key: value for key, value in values.items() if value is not None}
        files = {name: self._file(given[name], name) for name in ("source", "against", "known") if name in given}
        return portable({key: value for key, value in given.items() if key not in ("self", "force", "preset")} | files)

    def _announce(self, outcome: Outcome) -> None:
        what = "nothing changed, kept" if outcome.reused else "published"
        self.reporter.note(f"{outcome.artifact.stage}: {what} {outcome.artifact.id}")

    def _trained_preset(self) -> Preset | None:
        with suppress(DamagedError):  # reported by the stage, if it turns out to need the model
            if trained := self.workspace.current("train"):
                return trained.parameters["preset"]
        return None
