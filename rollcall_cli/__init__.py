"""Forecast how each member of a legislature will vote. Start with `Project`."""

# This module imports nothing, not even `typing`: it runs before the command line is ready for Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rollcall_cli.errors import RollcallError, UsageError
    from rollcall_cli.models.catalog import Model
    from rollcall_cli.project import Project

__version__ = "0.2.0"  # pyproject.toml reads it from here.
__all__ = ["Model", "Project", "RollcallError", "UsageError"]

# Each name is loaded from its module when it is first used, so that `rollcall --help` does not wait for them.
_MODULES = {"Model": "models.catalog", "Project": "project", "RollcallError": "errors", "UsageError": "errors"}


def __getattr__(name: str) -> object:
    import importlib

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
