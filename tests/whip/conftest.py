import pytest

from rollcall_cli.sample import SAMPLE_DIR


@pytest.fixture(scope="session")
def trained(tmp_path_factory, cli_at):
    """The synthetic sample with its forecaster. A test that saves anything takes a copy."""
    cli = cli_at(tmp_path_factory.mktemp("predict") / "workspace")
    cli("ingest", SAMPLE_DIR)
    assert "Trained the forecaster on the roll calls up to 2023-11-08" in cli("predict", "--bill", "AB 5").stderr
    return cli


@pytest.fixture
def saved(tmp_path):
    """Writes a file, and returns its path."""

    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save
