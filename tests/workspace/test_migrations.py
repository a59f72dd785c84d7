"""Workspaces that earlier releases wrote. The two archives are never made again.

That of cca339d holds the synthetic sample up to 2023-10-29, `influence --n 70` kept as `tight`, a run of the forecaster
with `--without text-stages`, and a saved forecast of ab68-2023. It was written with relative paths, and with the
clock at 2023-10-30.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

from rollcall_cli.data import corpus
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.workspace import Workspace


def unpack(release, cli):
    shutil.unpack_archive(Path(__file__).parent / f"workspace-{release}.tar.xz", cli.workspace, filter="data")
    return cli


@pytest.fixture
def released(cli):
    return unpack("cca339d", cli)


def test_a_workspace_of_cca339d_opens_whole(released, tmp_path):
    status = released.json("status", "--verify")
    assert not status["faults"] and status["checked"]["ledger"] == 1
    assert [name for name, stage in status["stages"].items() if stage["state"] != "fresh"] == ["topics", "classify"]
    assert released.table("rollcalls").height == 304
    assert released.json("report", "-o", tmp_path / "report.html")["model"] == "forecaster"
    assert released.json("gc")["removed"] == []
    released("keep", "--restore", "tight")
    assert released.json("status")["stages"]["influence"]["changed"] == {"n": 70}


def test_evaluate_and_run_go_on_from_cca339d(released):
    assert released.json("evaluate", "--force")["accuracy"] == pytest.approx(0.8396825)
    assert released.json("run")["accuracy"] == pytest.approx(0.84, abs=0.05)
    trained = released.json("status")["stages"]["train"]["parameters"]
    assert (trained["model"], trained["without"]) == ("forecaster", [])


def test_predict_and_track_go_on_from_cca339d(released):
    assert len(released.json("predict", "--bill", "ab68-2023")["members"]) == 30
    assert released.json("track")["pending"] == 1
    released("ingest", "--add", SAMPLE_DIR)
    (entry,) = released.json("track")["entries"]
    assert (entry["status"], entry["p_pass"]) == ("scored", 0.8905)


def test_an_older_corpus_gets_new_tables_and_columns(released, monkeypatch):
    wider = pl.Schema({"born": pl.Date, "appointed": pl.Boolean} | dict(corpus.SCHEMAS["members"]))
    monkeypatch.setitem(corpus.SCHEMAS, "members", wider)
    monkeypatch.setitem(corpus.SCHEMAS, "speeches", pl.Schema({"text": pl.String}))
    monkeypatch.setitem(migrations.CORPUS_DEFAULTS, ("members", "appointed"), False)
    tables = migrations.corpus_tables(Workspace(released.workspace).current("ingest"))
    members = tables["members"].collect()
    assert members.schema == wider and members.select("born", "appointed").unique().rows() == [(None, False)]
    assert tables["speeches"].collect().shape == (0, 1)


@pytest.mark.parametrize("commands", [["rank", "ratio", "evaluate"], ["train --model forecaster"]])
def test_single_stages_go_on_from_a_workspace_of_da90afe(cli, commands):
    unpack("da90afe", cli)
    for command in commands:
        cli(*command.split(), "--force")
    assert cli.json("predict", "--bill", "AB 5")["expected_yeas"] > 0


def test_a_workspace_of_da90afe_opens_whole(cli):
    unpack("da90afe", cli)
    states = cli.json("status")["stages"]
    assert [name for name, state in states.items() if state["state"] == "fresh"][-1] == "evaluate"
    # What it stored is read as it is. A rerun may differ, since the models have changed.
    stored = {name: cli.table(name) for name in ("ballots", "split", "influence", "rank", "ratio", "predictions")}
    assert stored["rank"].height == stored["predictions"].height == 30 * stored["ratio"].height == 630
    cast = stored["predictions"].join(stored["ballots"].cast(pl.String), ["rollcall_id", "member_id"])
    hits = cast["predicted"] == cast["choice"].replace(["absent", "present"], "not_voting")
    assert hits.mean() == pytest.approx(Workspace(cli.workspace).current("evaluate").summary["accuracy"])
    assert cli.json("run")["accuracy"] == pytest.approx(hits.mean(), abs=0.03)
    assert cli.json("split", "--test-year", 2023)["parts"]["test"]["ballots"] == 3180  # the corpus is whole, too
