"""Names, `gc`, `status --verify` and `mend`."""

import os
import random
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.workspace import Workspace

BACKTEST = ("backtest", "--model", "party-rule", "--train-years", 1)


def topics(cli, clusters):
    """Publish a result as `topics` would, without the training."""
    workspace = Workspace(cli.workspace)
    recipe = Recipe("topics", 1, {"clusters": clusters}, {"ingest": workspace.current("ingest").link}, [])
    made = workspace.publish(recipe, lambda out: out.table("assignments", pl.DataFrame({"topic": [clusters]})) or {})
    workspace.make_current(made)
    return made.key


def influence(cli, n):
    return "influence/" + cli.json("influence", "--n", n)["artifact"]


def folder(cli, key):
    return cli.workspace / "artifacts" / key


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def faults(cli):
    return Project(cli.workspace).status(verify=True).faults


def follow(cli, fault):
    """Run the command that a fault names."""
    for command in fault["mend"].split(" && "):
        program, *words = shlex.split(command)
        if program == "rollcall":
            cli(*(SAMPLE_DIR if word == "PATH..." else word for word in words))
        else:
            {"mv": os.rename, "rm": lambda *w: shutil.rmtree(w[1]) if w[0] == "-r" else Path(w[0]).unlink()}[program](
                *words
            )


def test_a_name_keeps_an_artifact_and_its_inputs_until_it_is_dropped(ingested, tmp_path):
    first = influence(ingested, 70)
    edges = ingested.table("influence")
    assert ingested.json("keep", "influence", "--name", "tight")["kept"] == {"tight": [first]}
    ingested("split", "--test-year", 2022)
    influence(ingested, 60)
    cleaned = ingested.json("gc")
    assert not cleaned["removed"] and [row["why"] for row in cleaned["spared"]] == ["kept as tight"] * 2
    assert "n=70" in ingested("keep").stdout and "Kept by name: tight" in ingested("status").stdout

    ingested("export", "influence", "--artifact", "tight", "-o", tmp_path / "edges.parquet")
    assert pl.read_parquet(tmp_path / "edges.parquet").equals(edges)
    assert "has no rank artifact" in ingested.error("export", "rank", "--artifact", "tight", "-o", tmp_path / "x.csv")

    ingested("keep", "--drop", "tight")
    assert first in ingested.json("gc")["removed"] and ingested.json("keep")["kept"] == {}


def test_a_restored_artifact_is_current_and_fresh(ingested):
    first = influence(ingested, 70)
    ingested("keep", first.split("/")[1])
    ingested("split", "--test-year", 2022)
    influence(ingested, 60)
    assert len(ingested.json("keep", "--restore", first.replace("/", "-"))["restored"]) == 2
    state = ingested.json("status")["stages"]["influence"]
    assert (state["state"], state["changed"]) == ("fresh", {"n": 70})


def test_keeping_or_restoring_a_damaged_artifact_says_so(ingested):
    first = influence(ingested, 70)
    (folder(ingested, first) / "edges.parquet").write_text("junk")
    assert f"{first} is damaged" in ingested("keep", first, "--name", "tight").stderr
    influence(ingested, 60)
    assert f"mend {first}" in ingested("keep", "--restore", "tight").stderr


def test_a_kept_backtest_is_not_run_again(ingested, tmp_path):
    ingested(*BACKTEST, "--predictions", tmp_path / "before.csv")
    planned = ingested.json("gc", "--dry-run")
    assert {row["why"] for row in planned["taken"]} == {"made for a backtest, or on an earlier split"}
    assert {"model": "party-rule", "test_year": 2022} in [row["options"] for row in planned["taken"]]
    assert len(ingested.json("keep", "backtest", "--name", "rule")["kept"]["rule"]) == 2
    assert ingested.json("gc")["removed"] == []
    ingested("export", "predictions", "--artifact", "rule", "-o", tmp_path / "after.csv")
    assert (tmp_path / "after.csv").read_text() == (tmp_path / "before.csv").read_text()
    assert "only one can be current" in ingested.error("keep", "--restore", "rule")


def test_wrong_names_are_refused_and_none_is_overwritten(ingested):
    ingested("keep", "split", "--name", "mine")
    ingested("keep", "split", "--name", "mine")
    assert "already keeps split/" in ingested.error("keep", "ingest", "--name", "mine")
    for name in ("../out", ".hidden", "", "train", "backtest", "0123456789ab"):
        assert "--name cannot be" in ingested.error("keep", "split", "--name", name, status=2)
    assert "has no artifact '../x'" in ingested.error("keep", "../x")
    assert "Run `rollcall train` first" in ingested.error("keep", "train")
    assert "Run `rollcall backtest`" in ingested.error("keep", "backtest")
    assert "in use: mine" in ingested.error("keep", "--drop", "..")
    ingested.error("keep", "split", "--drop", "mine", status=2)
    assert [path.name for path in (ingested.workspace / "kept").iterdir()] == ["mine"]


def test_a_displaced_result_goes_only_when_asked_for(ingested):
    first, second, _ = (topics(ingested, clusters) for clusters in (5, 6, 7))
    shown = ingested("gc").stdout
    assert folder(ingested, first).exists() and "clusters=5" in shown and "--displaced deletes" in shown
    ingested("keep", second)
    assert ingested.json("gc", "--displaced")["removed"] == [first]


def test_a_dry_run_changes_nothing_and_says_what_gc_then_does(ingested):
    unused, _ = influence(ingested, 70), influence(ingested, 80)
    size, before = sum(map(len, files(folder(ingested, unused)).values())), files(ingested.workspace)
    planned = ingested.json("gc", "--dry-run")
    assert files(ingested.workspace) == before
    why = "another version than the current one"
    assert planned["taken"] == [{"name": unused, "options": {"n": 70}, "bytes": size, "why": why}]
    assert ingested.json("gc") == planned | {"dry_run": False}


def test_gc_carries_on_past_damage(demo):
    lost, unused, _ = (influence(demo, n) for n in (70, 75, 80))
    trained = "train/" + demo.json("status")["stages"]["train"]["artifact"]
    demo("keep", "train")
    for key in (lost, trained):
        (folder(demo, key) / "manifest.json").write_text("{")
    assert f"{trained} is damaged and in use" in demo("gc", "--dry-run").stderr
    # The name still holds the graph that the model was trained on, though no manifest says so.
    cleaned = demo.json("gc")
    assert set(cleaned["removed"]) == {lost, unused} and cleaned["damaged"] == [trained]


@pytest.mark.parametrize("content", ["", "0" * 12])
def test_a_damaged_pointer_spares_every_version_of_its_stage(ingested, content):
    versions = {influence(ingested, 70), influence(ingested, 80)}
    (ingested.workspace / "current" / "influence").write_text(content)
    cleaned = ingested.json("gc")
    assert not cleaned["removed"] and {row["name"] for row in cleaned["spared"]} == versions


def test_gc_takes_idle_and_damaged_caches_and_never_the_ledger(ingested):
    cache = Cache(ingested.workspace, "toy")
    paths = []
    for key in ("used", "idle", "damaged"):
        cache.put(key, {"value": key})
        paths += set(cache.folder.iterdir()) - set(paths)
    os.utime(paths[1], (0, 0))
    paths[2].write_bytes(b"x")
    (cache.folder / f"{'0' * 32}.npy").write_bytes(b"of an earlier release")
    (cache.folder / ".a.b.partial").touch()
    (cache.folder / "notes.txt").touch()
    (ingested.workspace / "ledger").mkdir()
    for name in ("damaged.json", ".half.partial"):
        (ingested.workspace / "ledger" / name).write_text("{")
    assert [fault["path"] for fault in faults(ingested) if fault["kind"] == "cache"] == [str(paths[2])]
    assert len(ingested.json("gc")["taken"]) == 3
    assert {path.name for path in cache.folder.iterdir()} == {paths[0].name, "notes.txt"}
    assert ingested.json("gc", "--caches", "--displaced")["cache_bytes"] == 0 and cache.get("used") is None
    assert len(files(ingested.workspace / "ledger")) == 2


def test_a_frame_stays_while_an_artifact_names_it(ingested):
    project = Project(ingested.workspace)
    edges = project.influence().table
    project.influence(source=edges.head(5))
    made = project.influence(source=edges.head(6)).artifact
    project.gc(caches=True)
    assert [pl.read_parquet(path).height for path in ingested.workspace.glob("given/*/*")] == [6]
    (made.path / "edges.parquet").unlink()
    assert project.mend("influence").mended == [made.key]


def test_gc_follows_no_link_out_of_the_workspace(ingested, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / ("0" * 32)).write_text("theirs")
    (ingested.workspace / "cache").mkdir(exist_ok=True)
    (ingested.workspace / "cache" / "linked").symlink_to(outside)
    ingested("gc", "--caches")
    assert files(outside)


def test_verify_finds_a_change_to_any_file_and_its_command_mends_it(ingested, tmp_path):
    influence(ingested, 65)  # garbage
    influence(ingested, 70)
    ingested("keep", "influence", "--name", "tight")
    influence(ingested, 80)
    topics(ingested, 5), topics(ingested, 6)
    ingested("keep", "--restore", topics(ingested, 7))
    assert "Faults: none" in ingested("status", "--verify").stdout
    whole, draw = files(ingested.workspace / "artifacts"), random.Random(0)
    assert ingested.json("status", "--verify")["checked"]["artifacts"] == len(whole)
    current = (ingested.workspace / "current" / "topics").read_text().strip()
    chosen = [path for path in whole if path.parts[0] in ("influence", "topics") and current not in path.parts]
    chosen += [path for path in whole if path.name in ("ballots.parquet", "matrices.npz")]
    for number, name in enumerate(chosen):
        copy = ingested.copy(tmp_path / str(number))
        path, content = copy.workspace / "artifacts" / name, whole[name]
        path.write_bytes(content[: draw.randrange(len(content))])
        [fault] = faults(copy)
        assert fault["path"] == str(path) and fault["mend"] in copy("status", "--verify", status=1).stdout
        follow(copy, fault)
        assert not faults(copy) and files(copy.workspace / "current") == files(ingested.workspace / "current")
        if " mend " in fault["mend"]:
            assert path.read_bytes() == content


def test_mend_makes_damaged_inputs_first_and_refuses_changed_sources(cli, tmp_path):
    source = shutil.copytree(SAMPLE_DIR, tmp_path / "source")
    cli("ingest", source)
    influence(cli, 70)
    before = files(cli.workspace / "artifacts")
    damaged = [next(cli.workspace.glob(f"artifacts/*/*/{name}.parquet")) for name in ("ballots", "agenda", "edges")]
    for path in damaged:
        path.unlink()
    assert [fault["path"] for fault in faults(cli)] == list(map(str, damaged))
    cli("mend", "influence")
    assert not faults(cli) and all(path.read_bytes() in before.values() for path in damaged)

    damaged[0].unlink()
    (source / "members.csv").unlink()
    assert "files that it read have changed" in cli.error("mend", "ingest")
    assert faults(cli)[0]["mend"] == f"rollcall --workspace {cli.workspace} ingest PATH..."


def test_lost_manifests_are_mended_with_the_options_that_they_held(ingested):
    ingested("split", "--train-years", 1)
    made = influence(ingested, 70)
    before = files(ingested.workspace / "artifacts" / "influence")
    for path in ingested.workspace.glob("artifacts/*/*/manifest.json"):
        path.unlink()
    ingested("gc")
    assert faults(ingested)[-1]["mend"].endswith(f" mend {made}")
    follow(ingested, faults(ingested)[-1])
    assert not faults(ingested) and files(ingested.workspace / "artifacts" / "influence").keys() == before.keys()
    assert ingested.json("status")["stages"]["influence"]["changed"] == {"n": 70}


@pytest.mark.parametrize(("stage", "content"), [("split", ""), ("split", "0" * 12), ("influence", "")])
def test_a_damaged_pointer_is_set_to_what_it_named(ingested, stage, content):
    ingested("split", "--train-years", 1)
    influence(ingested, 80), influence(ingested, 70)
    before = files(ingested.workspace / "current")
    (ingested.workspace / "current" / stage).write_text(content)
    [fault] = faults(ingested)
    follow(ingested, fault)
    assert not faults(ingested) and files(ingested.workspace / "current") == before


def test_a_mending_command_names_any_workspace_but_the_usual_one(ingested, monkeypatch):
    made = influence(ingested, 70)
    ingested("keep", "influence", "--name", "tight")
    influence(ingested, 80)
    shutil.rmtree(folder(ingested, made))
    aimed = f"rollcall --workspace {ingested.workspace}"
    assert faults(ingested)[0]["mend"] == f"{aimed} keep --drop tight && {aimed} gc"
    monkeypatch.setenv("ROLLCALL_WORKSPACE", str(ingested.workspace))
    assert faults(ingested)[0]["mend"] == "rollcall keep --drop tight && rollcall gc"


def test_a_damaged_ledger_entry_is_set_aside_and_not_deleted(ingested):
    (entry := ingested.workspace / "ledger" / "it's mine.json").parent.mkdir()
    entry.write_text('{"sha256": "", "entry": {}}')
    [fault] = faults(ingested)
    follow(ingested, fault)
    assert not faults(ingested) and len(files(entry.parent)) == 1


def test_a_workspace_of_format_version_1_has_no_fault(cli, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "workspace-da90afe.tar.xz", cli.workspace, filter="data")
    assert not faults(cli) and not cli.json("gc")["removed"]
    assert "Run `rollcall evaluate` again" in cli.error("export", "tallies", "-o", tmp_path / "tallies.csv")
