"""No command writes over a file that it, or any ingest, has read."""

import shutil

import pytest

from rollcall_cli import Project, RollcallError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.workspace.hashes import hash_path


@pytest.fixture
def data(cli, tmp_path):
    """A folder that has been ingested."""
    folder = shutil.copytree(SAMPLE_DIR, tmp_path / "data")
    cli("ingest", folder)
    return folder


def test_no_spelling_of_a_source_is_written_over(cli, data, tmp_path):
    source, before = data / "ballots.csv", hash_path(data)
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    (tmp_path / "linked").symlink_to(data)
    for name in ("data/ballots.csv", "soft.csv", "hard.csv", "linked/ballots.csv", "new/../data/ballots.csv"):
        assert "`ingest` read it" in cli.error("export", "members", "-o", tmp_path / name)
    assert hash_path(data) == before


def test_every_kind_of_output_is_checked(cli, data, tmp_path):
    cli("run", "--model", "party-rule")
    source, page, before = data / "ballots.csv", tmp_path / "page.html", hash_path(data)
    page.symlink_to(source)
    for command in (
        ("evaluate", "--predictions", source),
        ("evaluate", "--tallies", source),
        ("backtest", "--model", "party-rule", "--predictions", source),
        ("analyze", "-o", data),
        ("report", "-o", page),
        ("predict", "--bill", "ab68-2023", "--html", page),
        ("topics", "--encoder", "none", "-o", source),
    ):
        assert "`ingest` read it" in cli.error(*command), command
    cli("influence")
    assert "`ingest` read it" in cli.error("analyze", "--graphml", source)
    assert hash_path(data) == before  # so analyze wrote none of its other tables either


def test_a_new_file_in_an_ingested_folder_can_be_written_twice(cli, data):
    cli("export", "members", "-o", data / "table.csv")
    cli("export", "bills", "-o", data / "table.csv")
    assert (data / "table.csv").read_text().startswith("bill_id")


def test_a_source_stays_safe_after_another_ingest_and_gc(cli, data):
    cli("ingest", SAMPLE_DIR / "ballots.csv", SAMPLE_DIR / "rollcalls.csv")
    cli("gc")
    assert "`ingest` read it" in cli.error("export", "members", "-o", data / "members.csv")


def test_a_source_stays_safe_when_it_moves_with_the_workspace(cli, cli_at, data, tmp_path):
    (moved := tmp_path / "moved").mkdir()
    for folder in (data, cli.workspace):
        folder.rename(moved / folder.name)
    assert "`ingest` read it" in cli_at(moved / "workspace").error("export", "bills", "-o", moved / "data/bills.csv")


def test_a_workspace_without_the_list_protects_what_its_recipes_name(cli, data):
    (cli.workspace / "ingested-files.json").unlink()
    assert "`ingest` read it" in cli.error("export", "members", "-o", data / "members.csv")


def test_what_the_same_command_reads_is_safe(demo, tmp_path):
    table, draft, pins = tmp_path / "p.csv", tmp_path / "draft.html", tmp_path / "pins.csv"
    demo("evaluate", "--predictions", table)
    draft.write_text("A bill on farms")
    pins.write_text("member_id,position\nM01,nay\n")
    (tmp_path / "pins.html").symlink_to(pins)
    for command in (
        ("evaluate", "--against", table, "--predictions", table),
        ("evaluate", "--from", table, "--tallies", table),
        ("predict", "--text-file", draft, "--html", draft),
        ("predict", "--bill", "ab68-2023", "--pin", pins, "--html", tmp_path / "pins.html"),
        ("classify", table, "-o", table),
    ):
        assert "this command reads it" in demo.error(*command), command
    demo("evaluate", "--predictions", table)  # A later command may.


def test_an_artifact_is_not_written_over(ingested):
    (members,) = ingested.workspace.glob("artifacts/ingest/*/members.parquet")
    with pytest.raises(RollcallError, match="the workspace's own files"):
        Project(ingested.workspace).export("bills", output=members)
