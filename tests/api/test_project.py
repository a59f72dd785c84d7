"""`Project`: what holds for every method."""

import datetime as dt
import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from typer.main import get_command

import rollcall_cli
from rollcall_cli import Project, RollcallError, UsageError
from rollcall_cli.cli.main import COMMANDS, app
from rollcall_cli.data.corpus import SCHEMAS
from rollcall_cli.stages.plan import make_options
from rollcall_cli.stages.registry import STAGES

# `from` is Python's word and `set` its type; `width` is the name of one value of several.
RENAMED = {"source": "from", "settings": "set", "widths": "width"}
PRINTING = ("json", "csv", "output_format", "everyone", "quiet")
PRINTING_ONLY = {"ideal-points": {"top"}}  # The method returns every member.
PYTHON_ONLY = {"predict": {"text", "pins", "positions"}}


def params(name):
    found = get_command(app).get_command(None, name).params
    return [param for param in found if param.name not in PRINTING_ONLY.get(name, ())]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_a_method_whose_arguments_are_named_as_its_flags(name):
    method = getattr(Project, name.replace("-", "_"))
    flags = {param.name for param in params(name)} - {"workspace", *PRINTING}
    arguments = inspect.signature(method).parameters.keys() - {"self", "each"}
    assert arguments == flags | PYTHON_ONLY.get(name, set())
    assert method.__doc__ and method.__wrapped__  # by @command
    for param in params(name):
        spelled = {flag.lstrip("-").replace("-", "_") for flag in param.opts}
        assert param.name in PRINTING or {param.name, f"no_{param.name}", RENAMED.get(param.name)} & spelled


@pytest.mark.parametrize("name", COMMANDS)
def test_what_the_parser_refuses_the_method_refuses(name, tmp_path, monkeypatch):
    monkeypatch.setattr("httpx.Client", lambda *args, **kwargs: pytest.fail("fetch went ahead"))
    method = getattr(Project(tmp_path), name.replace("-", "_"))
    needed = {param.name: "x" for param in params(name) if param.required}
    for param in params(name):
        is_choice = param.metavar is None and not param.is_flag
        wrong = ["nonsense"] * (is_choice or param.metavar in ("N", "NUMBER", "YEAR") or param.name == "device")
        wrong += [limit + step for limit, step in ((param.min, -1), (param.max, 1)) if limit is not None]
        for value in wrong * (param.name not in PRINTING):
            with pytest.raises(UsageError, match=str(value)):
                method(**needed | {param.name: value})


def test_a_wrong_call_says_what_to_give(tmp_path):
    project = Project(tmp_path)
    with pytest.raises(UsageError, match=r"no argument 'train_year'\. Did you mean train_years"):
        project.run(train_year=2)
    with pytest.raises(UsageError, match="missing a required argument: 'axes'"):
        project.sweep()


def test_numbers_and_days_may_come_out_of_a_frame(ingested):
    project = Project(ingested.workspace)
    assert project.split(test_start=pd.Timestamp("2023-03-01"), seed=np.int64(1)).test_start == "2023-03-01"
    project.run(model="party-rule", settings={"split": {"seed": np.int64(2)}})
    assert project.workspace.current("split").parameters["seed"] == 2


def test_ids_may_be_numbers_and_lists_may_be_columns(tmp_path):
    votes = {"rollcall_id": [7, 7, 8, 8], "member_id": [1, 2] * 2, "choice": ["yea", "nay", "yea", "yea"]}
    pl.DataFrame(votes | {"date": ["2020-01-01"] * 4}).write_csv(tmp_path / "votes.csv")
    project = Project(tmp_path / "workspace")
    assert project.ingest(tmp_path.glob("*.csv")).ballots == 4
    assert project.vote(np.int64(7)).nays == 1 and project.member(1, 2).votes.height == 2
    assert project.keep(pd.Series(["ingest"]), name=2020).name == "2020"


def test_a_pandas_series_is_taken_as_a_dict(cli):
    votes = {"rollcall_id": ["r"], "date": ["2020-01-01"], "member_id": ["a"], "choice": ["yea"], "motion": ["Go"]}
    Project(cli.workspace).ingest(votes, motions=pd.Series({"Go": "table"}))
    assert cli.table("rollcalls")["motion"].to_list() == ["table"]


def test_importing_the_package_is_light():
    script = "import sys; from rollcall_cli import *; Project(); print({'numpy', 'polars', 'typer'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
    assert len(rollcall_cli.__all__) < 10


@pytest.mark.parametrize(
    ("name", "flags", "arguments"),
    [
        ("split", ("--test-start", "2023-03-01"), {"test_start": dt.date(2023, 3, 1)}),
        ("influence", ("--n", 70), {"n": 70}),
        ("analyze", ("--start", 2022), {"start": 2022}),
        (
            "run",
            ("--model", "party-rule", "--set", "split.seed=1"),
            {"model": "party-rule", "settings": {"split.seed": 1}},
        ),
        (
            "sweep",
            ("train.model=party-rule,always-yea", "--windows", 1),
            {"axes": {"train.model": ["party-rule", "always-yea"]}, "windows": 1},
        ),
        ("reproduce", ("agreement", "--windows", 1), {"tables": "agreement", "windows": 1}),
    ],
)
def test_a_method_gives_its_commands_json_and_prints_nothing(ingested, tmp_path, capfd, name, flags, arguments):
    result = getattr(Project(ingested.copy(tmp_path / "copy").workspace), name)(**arguments)
    assert capfd.readouterr() == ("", "")
    assert result.to_dict() == ingested.json(name, *flags)
    tables = getattr(result, "tables", None) or {"": result.scores if name == "sweep" else result.table}
    assert all(isinstance(table, pl.DataFrame) for table in tables.values()) and any(map(len, tables.values()))


def test_a_frame_a_dict_and_rows_of_the_same_content_give_one_artifact(ingested):
    project, edges = (
        Project(ingested.workspace),
        {"member_a": ["M01", "M02"], "member_b": ["M03", "M04"], "weight": [1, 2]},
    )
    forms = (edges, pl.DataFrame(edges), pl.LazyFrame(edges), pd.DataFrame(edges), pl.DataFrame(edges).to_dicts())
    results = [project.influence(source=form) for form in (*forms, pd.DataFrame(edges).set_index("member_a"))]
    assert [result.reused for result in results] == [False] + [True] * 5
    assert sorted(results[0].table["weight"]) == [1, 2]
    assert not project.influence(source=edges | {"weight": [1, 3]}).reused
    with pytest.raises(UsageError, match="not int"):
        project.influence(source=5)
    with pytest.raises(UsageError, match="Cannot make a table of source"):
        project.influence(source=edges | {"weight": [1, 2, 3]})


def test_every_table_of_the_corpus_comes_as_export_writes_it(ingested):
    project = Project(ingested.workspace)
    for name in (*SCHEMAS, "split"):
        assert project.table(name).equals(ingested.table(name))
    assert project.table("ballots").height == 9210
    with pytest.raises(UsageError, match="There is no table 'votes'"):
        project.table("votes")


@pytest.mark.parametrize("stage", ["influence", "embed_bills", "similarity", "rank", "ratio"])
def test_a_stage_takes_its_own_table_back(demo, stage):
    project = Project(demo.workspace)
    table = project.table(stage.replace("_", "-"))
    assert getattr(project, stage)(source=table).table.shape == table.shape


def test_texts_may_be_a_frame(tmp_path):
    words = [("farm crop harvest", "farming"), ("school teacher pupil", "schools")] * 10
    texts = pd.DataFrame(
        [{"title": text, "text": f"{text} bill {i}", "label": label} for i, (text, label) in enumerate(words)]
    )
    found = Project(tmp_path).topics(texts, clusters=2, encoder="none", epochs=2, pretrain_epochs=2, widths=[8, 4])
    assert found.labelled == found.table.height == 20


def test_warnings_come_with_the_result_and_are_printed_when_asked(ingested, capfd):
    result = Project(ingested.workspace).train(model="party-rule", epochs=3)
    assert result.warnings == ["Ignored, because party-rule does not use it: train.epochs."]
    assert not capfd.readouterr().err and "train.epochs" in repr(result)
    Project(ingested.workspace, verbose=True).train(model="party-rule", epochs=3)
    assert "Warning: Ignored" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("call", "ignored"),
    [
        (("run", "--model", "party-rule", "--n", 70, "--encoder", "learned"), "influence.n, train.encoder"),
        (
            ("backtest", "--model", "always-yea", "--cut", "three-way", "--set", "ratio.epochs=2"),
            "ratio.epochs, evaluate.cut",
        ),
        (("sweep", "train.margin=1,2", "--model", "party-rule", "--windows", 1), "train.margin"),
        (("train", "--model", "ideal-points", "--without", "text", "--seed", 1), "train.without"),
    ],
)
def test_an_option_that_the_model_ignores_is_said_to_be_ignored(ingested, call, ignored):
    warnings = [line for line in ingested(*call).stderr.splitlines() if line.startswith("Warning: Ignored")]
    assert len(warnings) == 1 and warnings[0].endswith(f": {ignored}.")


def test_the_remembered_model_decides_what_is_ignored(ingested):
    assert "Ignored" not in ingested("run", "--model", "party-rule", "--select", "all").stderr
    assert "party-rule does not use it: train.margin" in ingested("run", "--set", "train.margin=1").stderr
    assert "party-rule does not use it: ratio.loss" in ingested("ratio", "--loss", "mse").stderr


@pytest.mark.parametrize("stage", STAGES)
def test_settings_refuse_unknown_keys(stage):
    with pytest.raises(UsageError, match=f"{stage} has no option 'colour'"):
        make_options(stage, {"colour": "red"})


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("run", {"settings": {"train.epoks": 1}}),
        ("run", {"preset": "papers"}),
        ("split", {"select": "some"}),
        ("sweep", {"axes": []}),
        ("sweep", {"axes": "split.seed=1,2", "jobs": 0}),
        ("analyze", {"rank_by": "name"}),
        ("analyze", {"top": 0}),
        ("analyze", {"output": 5}),
        ("analyze", {"compare": "M01"}),
        ("run", {"without": 5}),
        ("run", {"settings": 5}),
        ("ingest", {"paths": "votes.csv", "max_unpacked_gb": -1}),
        ("backtest", {"windows": 0}),
        ("ingest", {"paths": None}),
        ("sweep", {"axes": [5]}),
        ("keep", {"artifacts": [object()]}),
        ("export", {"table": ["ballots"], "output": "ballots.csv"}),
        ("reproduce", {"each": 5}),
    ],
)
def test_a_wrong_value_is_a_usage_error(ingested, name, arguments):
    with pytest.raises(UsageError):
        getattr(Project(ingested.workspace), name)(**arguments)


def test_the_systems_refusals_are_the_projects_errors(ingested, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(RollcallError, match="Check the path"):
        Project(ingested.workspace).analyze(output=tmp_path / "file" / "tables")
