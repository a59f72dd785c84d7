import pytest

from rollcall_cli.sample import SAMPLE_DIR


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
