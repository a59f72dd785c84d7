"""`run --dry-run` and `status --check`."""

import shutil

import pytest

from rollcall_cli.sample import SAMPLE_DIR

RULE = ("--model", "party-rule")


def files(cli):
    return {path: path.stat().st_mtime_ns for path in cli.workspace.rglob("*") if path.is_file()}


def foretold_and_done(cli, *args):
    """Return the stages that a dry run says it would build, and those that the same call then builds."""
    before = files(cli)
    stages = cli.json("run", *args, "--dry-run")["stages"]
    assert files(cli) == before
    built = {line.split(":")[0] for line in cli("run", *args).stderr.splitlines() if ": published " in line}
    return {stage for stage, step in stages.items() if step["action"] == "build"}, built


def test_a_dry_run_foretells_what_run_builds(cli, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("member_a,member_b,weight\nM01,M02,1\n")
    model = {"train", "rank", "ratio", "evaluate"}
    for args, expected in [
        ((SAMPLE_DIR, *RULE), {"ingest", "split", *model}),
        ((SAMPLE_DIR,), set()),
        (("--n", 70), {"influence"}),
        (("--model", "always-yea"), model),
    ]:
        assert foretold_and_done(cli, *args) == (expected, expected)
    assert cli.json("run", *RULE, "--dry-run")["stages"]["train"]["action"] == "restore"
    assert "new options: test_year" in cli("run", "--test-year", 2022, "--dry-run").stdout
    cli("influence", "--from", pairs)
    pairs.unlink()
    assert foretold_and_done(cli) == (set(), set())


def test_check_ends_with_1_when_a_stage_is_stale(ingested):
    ingested("influence")
    assert ingested.json("status", "--check")["stale"] == {}
    ingested("split", "--test-year", 2022)
    ingested("status")
    assert "influence: split has changed" in ingested("status", "--check", status=1).stdout


@pytest.mark.parametrize("change", ["edited", "deleted"])
def test_check_sees_a_source_that_has_changed_and_does_not_miss_a_deleted_one(cli, tmp_path, change):
    folder = shutil.copytree(SAMPLE_DIR, tmp_path / "records")
    cli("ingest", folder)
    if change == "deleted":
        shutil.rmtree(folder)
        cli("status", "--check")
    else:
        (folder / "members.csv").write_text((folder / "members.csv").read_text().replace("Ada", "Ida"))
        assert "ingest: a file that it read has changed" in cli("status", "--check", status=1).stdout


def test_check_refuses_a_folder_that_is_no_workspace(cli):
    assert "has no corpus" in cli.error("status", "--check")
