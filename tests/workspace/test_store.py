"""Publishing, reusing, mending and deleting artifacts. `test_faults.py` has the trials on real processes."""

import contextvars
import errno
import hashlib
import json
import os
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace.hashes import hash_file, hash_path
from rollcall_cli.workspace.locks import holding
from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.workspace import Workspace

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
    assert demo.json("influence", "--n", 60)["artifact"] == first["artifact"]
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


def test_a_changed_summary_is_damage(demo):
    path = folder_of(demo, "evaluate") / "manifest.json"
    path.write_text(path.read_text().replace('"accuracy": 0.', '"accuracy": 1.', 1))
    assert states(demo)["evaluate"] == "damaged"
    assert demo.json("evaluate")["accuracy"] < 1


def test_run_keeps_the_options_of_a_stage_whose_manifest_is_lost(demo):
    before = demo.json("status")["stages"]
    (folder_of(demo, "train") / "manifest.json").write_text("")
    assert "options are lost" not in demo("run").stderr
    assert demo.json("status")["stages"] == before and before["train"]["changed"]


def test_run_says_when_it_cannot_keep_a_stage_s_options(demo):
    shutil.rmtree(folder_of(demo, "influence"))
    assert "influence artifact is damaged and its options are lost" in demo("run").stderr
    assert states(demo)["evaluate"] == "fresh"


def test_damage_to_an_older_version_neither_blames_the_stage_nor_stops_gc(demo):
    older = folder_of(demo, "influence")
    demo("influence", "--n", 70)
    (older / "manifest.json").unlink()
    with pytest.raises(RollcallError, match="Run the command that made it"):
        Workspace(demo.workspace).open("influence", older.name)
    assert demo.json("gc")["removed"] == []


@pytest.mark.parametrize("killed", [False, True])
def test_an_artifact_outlives_a_replacement_that_fails_halfway(tmp_path, monkeypatch, killed):
    workspace, rename = Workspace(tmp_path), Path.rename
    old = workspace.publish(recipe(), lambda draft: draft.json("value", "old") or {})

    def fail_to_move_in(path, target):
        if path.suffix == ".partial":
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(path, target)

    if killed:
        old.path.rename(old.path.with_name(f".{old.id}.outgoing"))
    else:
        monkeypatch.setattr(Path, "rename", fail_to_move_in)
        with pytest.raises(OSError, match="No space"):
            workspace.publish(recipe(), lambda draft: draft.json("value", "new") or {}, replace=True)
    assert workspace.open("toy", old.id).json("value") == "old"


def test_a_rerun_with_nothing_to_do_writes_nothing(demo):
    pointer = demo.workspace / "current" / "influence"
    before = pointer.stat().st_ino
    assert demo.json("influence")["reused"] and pointer.stat().st_ino == before


def test_a_file_that_is_replaced_keeps_its_permissions(demo, tmp_path):
    private = tmp_path / "members.csv"
    private.touch(mode=0o600)
    demo("export", "members", "-o", private)
    assert private.read_text().startswith("member_id") and private.stat().st_mode & 0o777 == 0o600


def test_a_workspace_is_no_part_of_the_folder_that_holds_it(tmp_path):
    (tmp_path / "ballots.csv").write_text("rollcall_id")
    before = hash_path(tmp_path)
    Workspace(tmp_path / "workspace").publish(recipe(), lambda draft: draft.json("value", 1) or {})
    assert hash_path(tmp_path) == before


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
        assert "Another command is using" in contextvars.Context().run(demo.error, "gc")
    assert demo.json("gc")["removed"] == [f"influence/{unused}"]
    assert demo.json("influence")["reused"] and not demo.json("influence", "--n", 70)["reused"]


def test_gc_sees_a_command_through_a_lock_file_that_it_may_not_write(demo, monkeypatch):
    opened = os.open

    def as_another_user(path, mode, *rest, **options):
        if Path(path).parts[-2:] == ("locks", "workspace") and mode != os.O_RDONLY:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(path, mode, *rest, **options)

    with holding():
        Workspace(demo.workspace)
        monkeypatch.setattr(os, "open", as_another_user)
        monkeypatch.setattr(os, "access", lambda path, mode, **options: mode != os.W_OK)
        assert "Another command is using" in contextvars.Context().run(demo.error, "gc")
        assert contextvars.Context().run(demo.json, "gc", "--dry-run")["removed"] == []


def test_a_checksum_covers_the_keys_as_stored(demo):
    path = folder_of(demo, "influence") / "manifest.json"
    stored = json.loads(path.read_text()) | {"checksum": None, "a_key_of_another_release": 1}
    checksum = hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()
    path.write_text(json.dumps(stored | {"checksum": checksum}))
    assert states(demo)["influence"] == "fresh"
    path.write_text(json.dumps(stored | {"checksum": checksum, "a_key_of_another_release": 2}))
    assert states(demo)["influence"] == "damaged"


def test_gc_cannot_come_between_publishing_and_the_pointer(demo, monkeypatch):
    make_current, refusals = Workspace.make_current, []

    def after_gc(workspace, artifact):
        refusals.append(contextvars.Context().run(demo.error, "gc"))
        make_current(workspace, artifact)

    monkeypatch.setattr(Workspace, "make_current", after_gc)
    demo("influence", "--n", 70)
    assert "Another command is using" in refusals[0] and states(demo)["influence"] == "fresh"


def test_gc_deletes_only_what_rollcall_made(demo, cli):
    theirs = [home.workspace / "artifacts" / "build" / "release" for home in (demo, cli)]
    for folder in theirs:
        folder.mkdir(parents=True)
    assert demo.json("gc")["removed"] == [] and "is not a workspace" in cli("gc").stderr
    assert all(folder.exists() for folder in theirs)
