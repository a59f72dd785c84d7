"""What every public method of `Project` does around its own work."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from rollcall_cli.arguments import checked_arguments
from rollcall_cli.errors import own_errors
from rollcall_cli.progress import Reporter
from rollcall_cli.results import Result
from rollcall_cli.workspace.locks import holding
from rollcall_cli.workspace.outputs import protecting_inputs

P = ParamSpec("P")
T = TypeVar("T")

# The warnings of the call that is under way in this thread.
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def command(method: Callable[P, T]) -> Callable[P, T]:
    """Make a method check its arguments, protect its inputs, keep `gc` out, raise our errors and return warnings."""

    @functools.wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        project: Any = args[0]
        warnings: list[str] = []
        token = _warnings.set(warnings)
        try:
            with own_errors(), holding(), protecting_inputs(project.root):
                given = checked_arguments(method.__name__, inspect.signature(method), args, kwargs)
                result = method(*given.args, **given.kwargs)
        finally:
            _warnings.reset(token)
        if isinstance(result, Result):
            result.warnings = list(dict.fromkeys(warnings))
        return result

    return call


class RecordingReporter(Reporter):
    """Passes everything on to another reporter, and keeps the warnings for the call's result."""

    def __init__(self, shown: Reporter) -> None:
        self.shown = shown

    def note(self, message: str) -> None:
        self.shown.note(message)

    def warn(self, message: str) -> None:
        if (warnings := _warnings.get()) is not None:
            warnings.append(message)
        self.shown.warn(message)

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        return self.shown.track(items, description, total)

    def checkpoint(self) -> None:
        self.shown.checkpoint()
