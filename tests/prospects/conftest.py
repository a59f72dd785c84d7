import pytest
import statehouse


@pytest.fixture(scope="session")
def record():
    return statehouse.tables()


@pytest.fixture(scope="session")
def house(record, cli_at, tmp_path_factory):
    folder = tmp_path_factory.mktemp("statehouse")
    return statehouse.ingest(cli_at(folder / "workspace"), record, folder / "data")
