"""What the methods of `Project` return."""

from __future__ import annotations

from collections.abc import KeysView
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rollcall_cli.analysis.export import TABLES, scan_table
from rollcall_cli.workspace.artifact import Artifact

if TYPE_CHECKING:
    import polars as pl


@dataclass(repr=False)
class Result:
    """What a command found. Each key of its `--json` object is an attribute; subclasses add tables as frames."""

    summary: dict[str, Any]
    warnings: list[str] = field(default_factory=list, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """Return the object that the command prints under `--json`."""
        return dict(self.summary)

    def keys(self) -> KeysView[str]:
        return self.to_dict().keys()

    def __contains__(self, key: str) -> bool:
        return key in self.to_dict()

    __iter__ = None  # or Python would loop with result[0]

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __getattr__(self, name: str) -> Any:
        summary = vars(self).get("summary", {})  # not there yet while a copy is being made
        if name not in summary:
            raise AttributeError(f"{type(self).__name__} has no {name!r}. It has: {', '.join(summary)}.")
        return summary[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary]

    def __repr__(self) -> str:
        facts = [f"{key}={value!r}" for key, value in self.summary.items() if isinstance(value, str | int | float)]
        return f"{type(self).__name__}({', '.join(facts + [f'warnings={self.warnings!r}'] * bool(self.warnings))})"


@dataclass(repr=False)
class StageResult(Result):
    """A stage's summary and its artifact. `reused` says that nothing had changed, so nothing was computed."""

    artifact: Artifact
    reused: bool

    @property
    def table(self) -> pl.DataFrame:
        """The stage's output, as `export` writes it under the stage's name."""
        stage = self.artifact.stage
        return scan_table(stage if stage in TABLES else "rollcalls", [self.artifact]).collect()

    def to_dict(self) -> dict[str, Any]:
        return self.summary | {"stage": self.artifact.stage, "artifact": self.artifact.id, "reused": self.reused}
