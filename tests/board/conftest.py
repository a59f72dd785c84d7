import pytest

from rollcall_cli import Project


@pytest.fixture(scope="session")
def counted_original(demo_original, tmp_path_factory):
    cli = demo_original.copy(tmp_path_factory.mktemp("board") / "workspace")
    Project(cli.workspace).predict("AB 70")
    return cli


@pytest.fixture
def counted(counted_original, tmp_path):
    """The demo, with its forecaster trained."""
    return counted_original.copy(tmp_path / "counted")
