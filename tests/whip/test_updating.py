"""A day's new votes reuse the fit, and the cache that holds it never changes a forecast."""

import shutil

import pytest

from rollcall_cli.sample import SAMPLE_DIR

BILL = ("predict", "--bill", "AB 5", "--json")


@pytest.fixture
def with_vote_on(trained, tmp_path, saved):
    def add(day):
        cli = trained.copy(tmp_path / "copy")
        members = [member["member_id"] for member in cli.json(*BILL)["members"]]
        rows = "".join(f"r999,assembly,{day},{member},yea\n" for member in members)
        cli("ingest", SAMPLE_DIR, saved("rollcall_id,chamber,date,member_id,choice\n" + rows))
        return cli

    return add


def test_a_new_vote_needs_no_fit_and_gives_what_a_fit_would(with_vote_on, tmp_path):
    cli = with_vote_on("2023-12-01")
    deleted, damaged = cli.copy(tmp_path / "deleted"), cli.copy(tmp_path / "damaged")
    shutil.rmtree(deleted.workspace / "cache")
    (entry,) = (damaged.workspace / "cache" / "fits").iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert entry.name in damaged("status", "--verify", status=1).stdout

    quick = cli(*BILL)
    assert "Fitting" not in quick.stderr and '"last_rollcall": "2023-12-01"' in quick.stdout
    for other in (deleted, damaged):
        slow = other(*BILL)
        assert "Fitting" in slow.stderr and slow.stdout == quick.stdout
        other("status", "--verify")


@pytest.mark.parametrize("day", ["2023-06-01", "2024-01-10"])
def test_a_vote_of_another_quarter_needs_a_new_fit(with_vote_on, day):
    assert "Fitting" in with_vote_on(day)(*BILL).stderr
