import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from rollcall_cli.cli.main import app

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("repeatable")


@dataclass(frozen=True)
class Cli:
    """Runs `rollcall` in this process, on one workspace. Any traceback fails the test."""

    workspace: Path

    def __call__(self, *args, status=0):
        result = CliRunner().invoke(app, ["--workspace", str(self.workspace), *map(str, args)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def error(self, *args, status=1):
        """Run a command that must be refused, and return its message."""
        return self(*args, status=status).stderr

    def table(self, name):
        import polars as pl

        path = self.workspace.parent / f"{name}-export.parquet"
        self("export", name, "-o", path)
        return pl.read_parquet(path)

    def copy(self, folder):
        shutil.copytree(self.workspace, folder)
        return Cli(folder)


@pytest.fixture(scope="session")
def cli_at():
    """Makes a runner for any folder."""
    return Cli


@pytest.fixture
def cli(tmp_path):
    """An empty workspace."""
    return Cli(tmp_path / "workspace")


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    original = Cli(tmp_path_factory.mktemp("demo") / "workspace")
    original("demo")
    return original


@pytest.fixture
def demo(demo_original, tmp_path):
    """A workspace of the synthetic sample, with every stage of the default chain done."""
    return demo_original.copy(tmp_path / "demo")


@pytest.fixture(scope="session")
def real_data():
    if "ROLLCALL_TEST_DATA" not in os.environ:
        pytest.skip("ROLLCALL_TEST_DATA is not set")
    return Path(os.environ["ROLLCALL_TEST_DATA"])
