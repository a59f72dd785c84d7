"""Plug-ins, laid out as pip would install them."""

import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from rollcall_cli.plugins import plugins

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture
def install(tmp_path, monkeypatch):
    site, modules = tmp_path / "site", []

    def install(module, code, groups):
        info = site / f"{module}-1.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        sections = (
            f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()) for group, points in groups.items()
        )
        (info / "entry_points.txt").write_text("".join(sections))
        (site / f"{module}.py").write_text(code)
        shutil.rmtree(site / "__pycache__", ignore_errors=True)
        monkeypatch.syspath_prepend(site)
        modules.append(module)
        forget()

    def forget():
        plugins.cache_clear()
        for module in modules:
            sys.modules.pop(module, None)

    yield install
    forget()


@pytest.fixture
def council(install):
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    code = (EXAMPLE / "rollcall_council.py").read_text()
    install("rollcall_council", code, groups)
    return lambda old, new: install("rollcall_council", code.replace(old, new), groups)


def test_the_plug_in_of_release_0_1_0_works_unchanged(cli, install):
    code = (Path(__file__).parent / "released" / "rollcall_council.py").read_text()
    points = {"models": {"habit": "rollcall_council:Habit"}, "formats": {"minutes": "rollcall_council:MINUTES"}}
    install("rollcall_council", code, {f"rollcall.{group}": names for group, names in points.items()})
    assert cli.json("run", EXAMPLE / "minutes.csv", "--model", "habit")["model"] == "habit"


def test_a_plug_in_counts_a_bill(ingested, council):
    count = ingested.json("predict", "--bill", "AB 5", "--model", "habit")
    assert count["model"]["name"] == "habit" and count["interval"][0] < count["expected_yeas"] < count["interval"][1]


def test_the_example_adds_a_format_and_a_model(cli, council):
    assert cli.json("ingest", EXAMPLE / "minutes.csv")["choices"] == {"yea": 17, "nay": 7, "not_voting": 0}
    cli("run", "--model", "habit", "--test-year", 2024)
    # In 2023 Alder voted yea 5 times of 5, Birch 3 and Cedar 2. Of 15 ballots none was an absence.
    chances = cli.table("predictions")["p_yea"].unique().sort()
    assert chances.to_list() == pytest.approx([yeas / 7 * (1 - 1 / 18) for yeas in (3, 4, 6)])


def test_a_changed_plugin_is_run_again(cli, council):
    cli("run", EXAMPLE / "minutes.csv", "--model", "habit")
    assert cli.json("run")["reused"] and cli.json("ingest", EXAMPLE / "minutes.csv")["reused"]
    council("+ 1) /", "+ 0) /")
    assert not cli.json("run")["reused"]
    council('_for": "yea"', '_for": "nay"')
    assert cli.json("ingest", EXAMPLE / "minutes.csv")["choices"]["yea"] == 0


@pytest.mark.parametrize("code", ["import no_such_library", "raise SystemExit(3)", "thing = 5", "thing = ("])
def test_a_plugin_that_fails_is_named_and_stops_nothing_else(cli, council, install, code):
    install("faulty", code, {group: {"broken": "faulty:thing"} for group in ("rollcall.models", "rollcall.formats")})
    for call in (
        ("ingest", EXAMPLE / "minutes.csv"),
        ("train", "--model", "habit"),
        ("train", "--model", "party-rule"),
    ):
        assert cli(*call).stderr.count("Warning: The plug-in 'broken' of faulty is left out") == 1
    assert "Mend or uninstall faulty" in cli.error("train", "--model", "broken", status=2)


def test_a_plugin_cannot_take_a_built_in_models_name(ingested, council, install):
    before = ingested.json("run", "--model", "party-rule")["accuracy"]
    install("usurper", "from rollcall_council import Habit", {"rollcall.models": {"party-rule": "usurper:Habit"}})
    assert "a built-in model has that name" in ingested("run").stderr
    assert ingested.json("evaluate")["accuracy"] == before
