"""Defaults from rollcall.toml."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rollcall_cli.cli.main import app


@pytest.fixture
def toml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text, encoding="utf-8": Path("rollcall.toml").write_bytes(text.encode(encoding))


def parameters(cli, stage):
    return cli.json("status")["stages"][stage]["parameters"]


def test_the_file_gives_defaults_that_are_announced_and_that_flags_win_over(ingested, toml):
    toml("seed = 7\r\n[influence]\r\nn = 70\r\nk = 2\r\n[split]\r\ntest_start = 2023-03-01\r\n", "utf-8-sig")
    assert "From rollcall.toml: n = 70\n" in ingested("influence", "--k", 1).stderr
    assert parameters(ingested, "influence") | {"n": 70, "k": 1} == parameters(ingested, "influence")
    assert ingested.json("split")["test_start"] == "2023-03-01" and parameters(ingested, "split")["seed"] == 7


def test_a_repeatable_option_takes_a_list_or_one_value(ingested, toml):
    for value in ('["influence.n=70", "influence.k=2"]', '"influence.n=70"'):
        toml(f'[run]\nmodel = "party-rule"\nset = {value}\n')
        assert "influence" in ingested.json("run", "--dry-run")["stages"]


def test_the_workspace_is_the_flags_then_the_environments_then_the_files(toml):
    toml('workspace = "from-file"')

    def used(*args, variable=None):
        result = CliRunner().invoke(app, [*args, "--json"], env={"ROLLCALL_WORKSPACE": variable})
        return json.loads(result.stdout)["workspace"]

    assert used("status") == "from-file"
    assert used("status", variable="from-variable") == "from-variable"
    assert used("--workspace", "before", "status", variable="from-variable") == "before"
    assert used("--workspace", "before", "status", "--workspace", "after") == "after"


def test_quiet_in_the_file_can_be_turned_off(ingested, toml):
    toml("quiet = true")
    assert not ingested("split").stderr and "nothing changed" in ingested("split", "--no-quiet").stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[predict]\ntrain-year = 2", "under [predict]: there is no option 'train-year'. Did you mean train-years?"),
        ("[predcit]", "[predcit] is not a command. Did you mean predict?"),
        ("workspce = 'a'", "Did you mean workspace?"),
        ("chamber = 'senate'", "under its command's heading"),
        ("[bills]\ntop = 'many'", "--top"),
        ("[bills]\ntop = [1, 2]", "one text, number or date"),
        ("[predict]\nsave = 'no'", "Write true or false"),
        ("[fetch]\nlegiscan-url = 'somewhere'", "names another machine"),
        ("seed: 1", "line 1"),
    ],
)
def test_a_mistake_anywhere_in_the_file_is_refused_with_its_place(cli, toml, text, said):
    toml(text)
    message = cli.error("bills", status=2)
    assert message.startswith("Error: rollcall.toml") and said in message


def test_a_file_in_another_encoding_is_refused(cli, toml):
    toml("seed = 1", "utf-16")
    assert "Save it again as UTF-8" in cli.error("status", status=2)
