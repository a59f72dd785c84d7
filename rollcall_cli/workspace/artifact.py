"""Reading a published artifact, and writing the files of a new one.

Only Parquet, NPZ without pickle and JSON are read, so opening an artifact never runs code.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.files import writing_to
from rollcall_cli.workspace.hashes import hash_file, hash_value
from rollcall_cli.workspace.manifest import Link, Manifest

if TYPE_CHECKING:
    import numpy as np
    import polars as pl


class DamagedError(RollcallError):
    def __init__(self, stage: str, path: Path, fault: str) -> None:
        super().__init__(stage, path, fault)
        self.path, self.fault = path, fault

    def __str__(self) -> str:
        stage, path, fault = self.args
        how = "`rollcall ingest PATH...`" if stage == "ingest" else f"`rollcall {stage}` with the options it had"
        if _is_superseded(stage, path):
            how = "the command that made it, such as `rollcall backtest`,"
        return (
            f"The {stage} artifact is damaged: {path} {fault}. Run {how} to make it again, "
            "or `rollcall status --verify` to check everything."
        )


def _is_superseded(stage: str, file: Path) -> bool:
    """Whether a file is of an artifact other than the current one, which running the stage would not touch."""
    if len(file.parents) < 4 or file.parents[2].name != "artifacts":
        return False
    pointer = file.parents[3] / "current" / stage
    return not pointer.is_file() or pointer.read_bytes().strip() != file.parent.name.encode()


@dataclass(frozen=True)
class Artifact:
    path: Path
    manifest: Manifest
    _verified: set[str] = field(default_factory=set, compare=False, repr=False)

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def stage(self) -> str:
        return self.manifest.recipe.stage

    @property
    def key(self) -> str:
        return f"{self.stage}/{self.id}"

    @property
    def parameters(self) -> dict[str, Any]:
        return self.manifest.recipe.parameters

    @property
    def summary(self) -> dict[str, Any]:
        return migrations.summary(self.stage, self.manifest.summary)

    @property
    def link(self) -> Link:
        return Link(self.id, hash_value(self.manifest.outputs))

    def has(self, name: str) -> bool:
        return name in self.manifest.outputs

    def file(self, name: str) -> Path:
        """Return the path of an output, once its content has been checked against the manifest."""
        path = self.path / name
        if name not in self._verified:
            if not self.has(name) or not path.is_file():
                raise DamagedError(self.stage, path, "is missing")
            if hash_file(path) != self.manifest.outputs[name]:
                raise DamagedError(self.stage, path, "does not match its recorded hash")
            self._verified.add(name)
        return path

    def verify(self) -> None:
        for name in self.manifest.outputs:
            self.file(name)

    def scan(self, name: str) -> pl.LazyFrame:
        import polars as pl

        return pl.scan_parquet(self.file(f"{name}.parquet"), glob=False)

    def table(self, name: str) -> pl.DataFrame:
        return self.scan(name).collect()

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        import numpy as np

        path = self.file(f"{name}.npz")
        try:
            with np.load(path, allow_pickle=False) as arrays:
                return dict(arrays)
        except ValueError as error:
            raise DamagedError(self.stage, path, "holds something other than plain arrays") from error

    def json(self, name: str) -> Any:
        return json.loads(self.file(f"{name}.json").read_bytes())


@dataclass
class Draft:
    """The folder of an artifact that is being written. Nobody else sees it until it is published."""

    path: Path
    environment: dict[str, Any] = field(default_factory=dict)

    def table(self, name: str, table: pl.DataFrame) -> None:
        import io

        # The table goes through Python's own file object, so that a full disk is a plain OSError.
        buffer = io.BytesIO()
        # Tables are read whole, so the least and greatest of each block would go unused.
        table.rechunk().write_parquet(buffer, compression_level=1, statistics=False)
        with self._create(f"{name}.parquet") as file:
            file.write(buffer.getbuffer())

    def arrays(self, name: str, arrays: Mapping[str, np.ndarray], *, packed: bool = True) -> None:
        import zipfile

        import numpy as np

        # numpy's own writer has no fast compression level.
        with (
            self._create(f"{name}.npz") as raw,
            zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED, compresslevel=1) as npz,
        ):
            for key, array in arrays.items():
                with npz.open(f"{key}.npy", "w", force_zip64=True) as file:
                    np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)

    def json(self, name: str, value: Any) -> None:
        with self._create(f"{name}.json") as file:
            file.write(json.dumps(value, allow_nan=False).encode())

    @contextmanager
    def _create(self, name: str) -> Iterator[BinaryIO]:
        with writing_to(self.path.parent), (self.path / name).open("w+b") as file:
            yield file
