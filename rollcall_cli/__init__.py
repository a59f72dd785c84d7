"""Forecast how each member of a legislature will vote. Start with `Project`."""

import importlib
from typing import TYPE_CHECKING, Any

from rollcall_cli.errors import RollcallError, UsageError

if TYPE_CHECKING:
    from rollcall_cli.models.catalog import Model
    from rollcall_cli.project import Project

__version__ = "0.1.0"
__all__ = ["Model", "Project", "RollcallError", "UsageError"]

# Loaded when first named, so that `rollcall --help` does not wait for them.
_LAZY = {"Model": "models.catalog", "Project": "project"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
