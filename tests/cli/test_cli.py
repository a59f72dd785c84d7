"""The conventions that every command keeps."""

import ast
import dataclasses
import importlib
import inspect
import json
import re
import textwrap
from collections import defaultdict
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from rollcall_cli import Project
from rollcall_cli.cli.main import COMMANDS, app
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.registry import CHAIN, STAGES

PARAMS = {name: get_command(app).get_command(None, name).params for name in COMMANDS}
OPTIONS = {
    name: {max(param.opts, key=len): param for param in params if param.param_type_name == "option"}
    for name, params in PARAMS.items()
}
RULE = ("--model", "party-rule", "--windows", 1)
# The cheapest call of each command on the demo's workspace. The others' own tests read their JSON.
TESTED_ELSEWHERE = ("fetch", "predict", "board", "upcoming", "topics", "classify")
CALLS = {name: () for name in COMMANDS if name not in TESTED_ELSEWHERE} | {
    "ingest": (SAMPLE_DIR,),
    "train": ("--encoder", "learned"),
    "backtest": RULE,
    "sweep": ("split.select=all", *RULE),
    "compare": ("evaluate", "evaluate"),
    "reproduce": ("agreement", "--windows", 1),
    "export": ("members", "-o", "members.csv"),
    "member": ("M01",),
    "vote": ("r1",),
    "keep": ("train",),
    "mend": ("train",),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_one_style(cli, name):
    text = cli(name, "-h").stdout
    assert text.startswith("Usage:") and not re.search(r"<(str|int|float|list|path)|\{[A-Z]", text)
    for param in PARAMS[name]:
        assert param.help.endswith(".") and param.help.count("(default: ") <= 1, param.name
    for flag, option in OPTIONS[name].items():
        assert re.fullmatch(r"--[a-z]+(-[a-z]+)*", flag)
        assert option.multiple == ("Repeatable." in option.help), flag
        assert ("-o" in option.opts) == (flag == "--output")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_the_flags_of_its_kind(name):
    flags = OPTIONS[name].keys()
    assert "--json" in flags and ("--workspace" in flags) == (name != "fetch")
    assert ("--force" in flags) == (name in STAGES or name == "fetch")
    assert "--device" not in flags or "--seed" in flags


def test_the_commands_that_run_a_chain_take_the_same_options():
    period = {"--test-year", "--train-start", "--test-start", "--test-end"}
    assert OPTIONS["run"].keys() - period - {"--dry-run"} < OPTIONS["backtest"].keys()
    assert OPTIONS["backtest"].keys() - {"--predictions", "--tallies", "--fates"} == OPTIONS["sweep"].keys()


def test_a_shared_flag_is_described_once():
    texts = defaultdict(set)
    for name in (*CHAIN, "run", "backtest", "sweep"):
        for flag, option in OPTIONS[name].items():
            texts[flag].add(re.sub(r"\(default: .*", "", option.help))
    assert [flag for flag, found in texts.items() if len(found) > 1] == ["--from"]  # `evaluate` scores its file


@pytest.mark.parametrize("stage", [stage for stage in STAGES if stage != "rank"])
def test_help_gives_the_defaults_that_a_stage_uses(stage):
    defaults = dataclasses.asdict(STAGES[stage].options())
    checked = 0
    for option in OPTIONS[stage].values():
        value, said = defaults.get(option.name), re.search(r"\(default: ([^,)]+)", option.help)
        if said and isinstance(value, bool):
            assert said[1] in (("on", "yes") if value else ("off", "no")), option.name
        elif said and isinstance(value, int | float):
            assert float(said[1]) == value, option.name
        elif said and isinstance(value, str):
            assert said[1] == value, option.name
        else:
            continue
        checked += 1
    assert checked


@pytest.mark.parametrize("name", CALLS)
def test_json_is_one_object_and_nothing_else(demo, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = json.loads(demo(name, *CALLS[name], "--json").stdout)
    assert isinstance(result, dict)
    assert name not in STAGES or (result["stage"], result["reused"]) == (name, True)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_wrong_call_ends_with_2(cli, name):
    result = cli(name, "--json", "--no-such-flag", status=2)
    assert not result.stdout and "Error: No such option" in result.stderr


NEED_NO_CORPUS = ("demo", "fetch", "ingest", "status", "gc", "board")


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in NEED_NO_CORPUS])
def test_a_missing_corpus_ends_with_1_and_leaves_nothing_behind(cli, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli(name, *(CALLS | {"predict": ("--title", "Tax")}).get(name, ()), "--json", status=1)
    assert not result.stdout and re.fullmatch(r"Error: .* has no corpus\. Run `rollcall ingest .*\.\n", result.stderr)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "call", [("evaluate", "--predictions"), ("backtest", "--predictions"), ("export", "rank", "-o"), ("report", "-o")]
)
def test_a_file_that_cannot_be_written_is_refused_before_the_workspace_is_read(cli, call):
    assert "file ending in" in cli.error(*call, "results.xls", status=2)


def test_help_lists_the_main_job_first_and_rare_options_last(cli):
    assert re.search(r":\n  (\S+)", cli("--help").stdout)[1] == "predict"
    text = cli("predict", "--help").stdout
    assert text.index("--bill") < text.index("--pin ") < text.index("Rarely needed:") < text.index("--seed")


@pytest.mark.parametrize(
    ("typed", "offered"), [("pre", "predict"), ("predict --posi", "--position"), ("predict --pins-are p", "public")]
)
def test_the_shell_completes_commands_flags_and_choices(typed, offered):
    words = {"COMP_WORDS": f"rollcall {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = CliRunner().invoke(app, env=words | {"_ROLLCALL_COMPLETE": "complete_bash"}, prog_name="rollcall")
    assert result.stdout.split() == [offered]


@pytest.mark.parametrize("call", [("-q", "train"), ("train", "--quiet")])
def test_quiet_hides_progress_and_keeps_results_and_warnings(ingested, call):
    result = ingested(*call, "--model", "party-rule", "--epochs", 3)
    assert result.stderr == "Warning: Ignored, because party-rule does not use it: train.epochs.\n"
    assert result.stdout.startswith("Trained party-rule")


def test_the_demo_fits_one_screen(demo):
    assert len(demo("demo").output.splitlines()) < 24


def test_the_version_is_the_changelogs_latest(cli):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert cli("--version").stdout.split() == ["rollcall", re.search(r"^## (\S+)", changelog, re.MULTILINE)[1]]


@pytest.mark.parametrize("call", [("export", "members", "-o"), ("evaluate", "--tallies")])
def test_a_dash_sends_the_file_to_stdout_and_nothing_else(ingested, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ingested("run", "--model", "party-rule")
    ingested(*call, "file.csv")
    assert ingested(*call, "-").stdout_bytes == Path("file.csv").read_bytes() and not Path("-").exists()
    assert "Choose one" in ingested.error(*call, "-", "--json", status=2)


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_is_declared_and_then_left_unused(name):
    attribute = name.replace("-", "_")
    command = getattr(importlib.import_module(f"rollcall_cli.cli.{COMMANDS[name][0]}"), attribute)
    for function in (command, getattr(Project, attribute)):
        body = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0].body
        used = {node.id for statement in body for node in ast.walk(statement) if isinstance(node, ast.Name)}
        assert not inspect.signature(function).parameters.keys() - used
