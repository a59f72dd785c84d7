"""Forecast how each member of a legislature will vote. Start with `Project`."""

# This module runs before the command line is ready for Ctrl-C, so it imports only what Python has loaded already.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rollcall_cli.errors import RollcallError, UsageError
    from rollcall_cli.models.catalog import Model
    from rollcall_cli.project import Project

__version__ = "0.2.0"  # pyproject.toml reads it from here.
__all__ = ["Model", "Project", "RollcallError", "UsageError"]

# On macOS, torch brings one OpenMP runtime and xgboost loads Homebrew's. A process that holds both can crash in either
# order of import, but only in a runtime's extra threads (xgboost's issues 7518 and 11500).
if sys.platform == "darwin":
    os.environ.setdefault("OMP_NUM_THREADS", "1")

# Each name is loaded from its module when it is first used, so that `rollcall --help` does not wait for them.
_MODULES = {"Model": "models.catalog", "Project": "project", "RollcallError": "errors", "UsageError": "errors"}


def __getattr__(name: str) -> object:
    import importlib

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
