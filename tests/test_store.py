"""Artifacts survive kills, full disks, races and damage, and say how to mend what is wrong."""

import errno
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.errors import RollcallError
from rollcall_cli.store.hashing import hash_file
from rollcall_cli.store.manifest import Recipe
from rollcall_cli.store.workspace import Workspace

VALUES = st.dictionaries(st.text(max_size=5), st.none() | st.booleans() | st.integers(-99, 99) | st.text(max_size=9))


def recipe(**parameters):
    return Recipe("toy", 1, parameters, {}, [])


def states(cli):
    return {stage: state["state"] for stage, state in cli.json("status")["stages"].items()}


def folder_of(cli, stage):
    return cli.workspace / "artifacts" / stage / (cli.workspace / "current" / stage).read_text().strip()


@given(VALUES, VALUES)
def test_what_is_published_reads_back_under_an_id_from_its_recipe(tmp_path_factory, parameters, content):
    workspace = Workspace(tmp_path_factory.mktemp("store"))
    made = Recipe("toy", 1, parameters, {}, [])
    workspace.publish(made, lambda draft: draft.json("content", content) or content)
    found = workspace.find(Recipe("toy", 1, dict(reversed(parameters.items())), {}, []))
    assert (found.json("content"), found.summary, found.parameters) == (content, content, parameters)
    assert workspace.find(Recipe("toy", 2, parameters, {}, [])) is None


def test_a_rerun_is_reused_and_another_value_makes_a_version(demo):
    first = demo.json("influence", "--n", 60, "--k", 3)
    assert first["reused"] and "nothing changed" in demo("influence").stderr
    assert demo.json("influence", "--n", 70)["artifact"] != first["artifact"]
    assert [s for s, state in states(demo).items() if state == "stale"] == ["train", "rank", "ratio", "evaluate"]
    assert "train artifact is stale: influence has changed. Run `rollcall train`" in demo.error("rank")
    assert demo.json("influence")["artifact"] == first["artifact"]
    assert "stale" not in states(demo).values()


def test_artifacts_of_different_splits_are_not_mixed(demo):
    demo("split", "--test-year", 2022)
    demo("influence")
    assert "embed-bills artifact is stale: split has changed" in demo.error("train", "--encoder", "learned")


def test_a_missing_artifact_names_the_command(cli, demo):
    assert "rollcall ingest PATH" in cli.error("influence")
    assert not cli.workspace.exists()
    (demo.workspace / "current" / "similarity").unlink()
    assert "Run `rollcall similarity` first" in demo.error("ratio")


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "edges.parquet").write_bytes((folder / "edges.parquet").read_bytes()[:100]),
        lambda folder: (folder / "edges.parquet").unlink(),
        lambda folder: (folder / "manifest.json").write_text("{"),
        lambda folder: (folder / "manifest.json").write_text(
            (folder / "manifest.json").read_text().replace("60.0", "6")
        ),
        lambda folder: (folder.parents[2] / "current" / "influence").write_text("../../elsewhere"),
        shutil.rmtree,
    ],
)
def test_damage_is_named_and_mended_by_a_rerun(demo, damage):
    damage(folder_of(demo, "influence"))
    assert states(demo)["influence"] == "damaged"
    message = demo.error("train", "--encoder", "learned", "--epochs", 1)
    assert "influence artifact is damaged" in message and "Run `rollcall influence`" in message
    demo("influence")
    assert states(demo)["influence"] == states(demo)["evaluate"] == "fresh"


@pytest.mark.parametrize("moment", ["sync", "rename", "make_current"])
def test_a_killed_stage_leaves_the_workspace_usable(demo, moment):
    target = {"sync": "w.sync", "rename": "pathlib.Path.rename", "make_current": "w.Workspace.make_current"}[moment]
    script = (
        "import os, pathlib, rollcall_cli.store.workspace as w, rollcall_cli.cli.main as m\n"
        f"{target} = lambda *a: os._exit(9)\nm.main()"
    )
    before = demo.json("status")["stages"]["influence"]["artifact"]
    command = [sys.executable, "-c", script, "influence", "--n", "70", "--workspace", demo.workspace]
    assert subprocess.run(command, capture_output=True).returncode == 9
    assert demo.json("status")["stages"]["influence"]["artifact"] == before and states(demo)["evaluate"] == "fresh"
    assert demo.json("influence", "--n", 70)["artifact"] != before
    assert not list(demo.workspace.glob("artifacts/*/.*"))


def test_a_full_disk_loses_nothing(demo, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "No space left on device. Free some space" in demo.error("influence", "--force")
    assert states(demo)["influence"] == states(demo)["evaluate"] == "fresh"
    assert not list(demo.workspace.glob("artifacts/*/.*"))


def test_two_runs_at_once_build_one_artifact(tmp_path):
    workspace, built, started = Workspace(tmp_path), [], threading.Barrier(4)

    def run():
        started.wait()
        workspace.publish(recipe(), lambda draft: built.append(draft.json("value", 1)) or {})

    threads = [threading.Thread(target=run) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(built) == 1 and workspace.find(recipe()).json("value") == 1


def test_pickled_arrays_are_refused(tmp_path):
    def write(draft):
        np.savez(draft.path / "model.npz", weights=np.array([{}], dtype=object))
        return {}

    with pytest.raises(RollcallError, match="other than plain arrays"):
        Workspace(tmp_path).publish(recipe(), write).arrays("model")


def test_a_manifest_cannot_point_outside_its_folder(demo):
    path = folder_of(demo, "influence") / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["outputs"]["../../../workspace.json"] = hash_file(demo.workspace / "workspace.json")
    path.write_text(json.dumps(manifest))
    assert states(demo)["influence"] == "damaged"


def test_a_newer_format_is_refused(demo):
    (demo.workspace / "workspace.json").write_text('{"format_version": 99}')
    assert "Upgrade rollcall" in demo.error("status")


def test_gc_keeps_what_is_current_and_what_it_came_from(demo):
    unused = demo.json("influence", "--n", 70)["artifact"]
    demo("influence", "--n", 80)
    assert demo.json("gc", "--dry-run")["removed"] == [f"influence/{unused}"]
    with Workspace(demo.workspace).lock("train", "0" * 12):
        assert "Another command is writing" in demo.error("gc")
    assert demo.json("gc")["removed"] == [f"influence/{unused}"]
    assert demo.json("influence")["reused"] and not demo.json("influence", "--n", 70)["reused"]
