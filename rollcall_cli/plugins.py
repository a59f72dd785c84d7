"""Models and formats that installed packages add, through entry points."""

import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

MODELS, FORMATS = "rollcall.models", "rollcall.formats"


@dataclass(frozen=True)
class Plugins:
    loaded: dict[str, Any] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # Each plug-in that failed to load has its warning here.
    files: list[Path] = field(default_factory=list)  # These are the source files of the plug-ins that loaded.


@cache
def plugins(group: str) -> Plugins:
    """Load every entry point of a group. One that fails is left out, and stops nothing else."""
    from importlib.metadata import entry_points

    found = Plugins()
    for point in sorted(entry_points(group=group), key=lambda point: (point.name, point.value)):
        try:
            if point.name in found.loaded:
                raise ValueError("another plug-in has that name")
            plugin = point.load()
            if group == MODELS and not is_model(plugin):
                raise TypeError("it lacks the methods fit and probabilities")
            if group == FORMATS and type(plugin).__name__ != "TableFormat":
                raise TypeError("it is not a TableFormat")
        except (Exception, SystemExit) as error:
            package = point.dist.name if point.dist else point.module
            found.failures[point.name] = (
                f"The plug-in {point.name!r} of {package} is left out ({type(error).__name__}: {error}). "
                f"Mend or uninstall {package}."
            )
        else:
            found.loaded[point.name] = plugin
            found.files.extend(_code_of(point.module))
    return found


def is_model(model: object) -> bool:
    """Whether it has a user's two methods, or the three of the built-in models."""
    kinds = (("fit", "probabilities"), ("fit", "rank", "ratio"))
    return any(all(callable(getattr(model, name, None)) for name in names) for names in kinds)


def _code_of(module: str) -> list[Path]:
    top = sys.modules[module.partition(".")[0]]
    folders = [Path(folder) for folder in getattr(top, "__path__", ())]
    files = [file for folder in folders for file in folder.rglob("*.py")] if folders else [Path(top.__file__ or "")]
    return sorted(file for file in files if file.is_file())
