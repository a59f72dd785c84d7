import json
import os
import shutil
import string
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from rollcall_cli.cli.main import app
from rollcall_cli.sample import SAMPLE_DIR

# Two test processes share the cores, so a thread that waits must not spin.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("repeatable")

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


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


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """Builds a two-layer BERT with random weights, so that no test downloads one."""

    def make(words):
        import torch
        from transformers import BertConfig, BertModel, BertTokenizerFast

        folder = tmp_path_factory.mktemp("encoder")
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
        (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
        BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
        BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=64, **sizes)).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder):
    characters = string.ascii_lowercase + string.digits
    return make_encoder([*characters, *(f"##{character}" for character in characters)])


@pytest.fixture(scope="session")
def ingested_original(cli_at, tmp_path_factory):
    original = cli_at(tmp_path_factory.mktemp("ingested") / "workspace")
    original("ingest", SAMPLE_DIR)
    return original


@pytest.fixture
def ingested(ingested_original, tmp_path):
    """The synthetic sample, which has test years 2022 and 2023, with nothing trained."""
    return ingested_original.copy(tmp_path / "ingested")


@pytest.fixture(scope="session")
def quick():
    """Flags that train any model briefly and without a download."""
    return ("--encoder", "learned", "--set", "train.epochs=2", "--set", "train.tokens=8", "--set", "ratio.epochs=4")


@pytest.fixture(scope="module")
def browser():
    """Skips the test without a browser, unless ROLLCALL_TEST_BROWSER names the one to use."""
    wanted = os.environ.get("ROLLCALL_TEST_BROWSER")
    names = [wanted] if wanted else ["chromium", "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if wanted else pytest.skip)(f"No browser on PATH: {', '.join(names)}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)
