"""The ledger, and `track`, on the synthetic sample cut off before 23 October 2023."""

import datetime as dt
import json
import os
import shutil
from statistics import fmean

import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip import ledger

ROLLCALLS, BALLOTS = (pl.read_csv(SAMPLE_DIR / f"{name}.csv") for name in ("rollcalls", "ballots"))
KNOWN = ROLLCALLS.filter(pl.col("date") < "2023-10-23")


@pytest.fixture(scope="module")
def original(tmp_path_factory, cli_at):
    folder = shutil.copytree(SAMPLE_DIR, tmp_path_factory.mktemp("track") / "files")
    KNOWN.write_csv(folder / "rollcalls.csv")
    BALLOTS.join(KNOWN, "rollcall_id", "semi").write_csv(folder / "ballots.csv")
    cli = cli_at(folder.parent / "workspace")
    cli("ingest", folder)
    cli("predict", "--bill", "AB 66")
    return cli


@pytest.fixture
def clock(monkeypatch):
    return lambda day: monkeypatch.setattr(ledger, "now", lambda: dt.datetime.fromisoformat(day).astimezone())


@pytest.fixture
def cli(original, tmp_path, clock):
    clock("2023-10-22 18:00")
    return original.copy(tmp_path / "workspace")


def save(cli, bill, *flags):
    return cli.json("predict", "--bill", bill, "--save", *flags)


def by_id(cli):
    return {entry["id"]: entry for entry in cli.json("track")["entries"]}


def test_an_entry_is_pending_until_its_vote_comes_in_and_is_then_scored(cli):
    assert "no entries" in cli("track").stdout
    count = save(cli, "AB 67")
    assert [(entry["status"], entry["reason"]) for entry in by_id(cli).values()] == [("pending", "no roll call yet")]
    pending = Project(cli.workspace).track()
    cli("ingest", SAMPLE_DIR)
    scored = Project(cli.workspace).track()
    for frame in ("entries", "scores", "surprises"):
        assert set(getattr(pending, frame).columns) == set(getattr(scored, frame).columns)
    record = cli.json("track", "--top", 30)
    (entry,), (scores,) = record["entries"], record["scores"]

    cast = dict(BALLOTS.filter(rollcall_id="r304").select("member_id", "choice").rows())
    yeas, nays = (list(cast.values()).count(way) for way in ("yea", "nay"))
    assert entry["result"] == {"rollcall_id": "r304", "date": "2023-10-27", "passed": False, "yeas": yeas, "nays": nays}
    assert (scores["kind"], scores["conditional"], scores["entries"]) == ("forecast", False, 1)
    assert scores["coverage"] == (count["interval"][0] <= yeas <= count["interval"][1])
    assert scores["tally_error"] == pytest.approx(abs(count["expected_yeas"] - yeas))
    assert scores["brier"] == pytest.approx(count["p_pass"] ** 2)
    usual = KNOWN.filter(motion="passage").tail(100)["result"] == "passed"
    assert scores["baseline_brier"] == pytest.approx(((usual.sum() + 0.5) / (len(usual) + 1)) ** 2)
    voters = [member for member in count["members"] if cast[member["member_id"]] in ("yea", "nay")]
    given = {m["name"]: m[f"p_{cast[m['member_id']]}"] / (m["p_yea"] + m["p_nay"]) for m in voters}
    assert scores["member_brier"] == pytest.approx(fmean((1 - chance) ** 2 for chance in given.values()))
    surprising = sorted((name for name in given if given[name] < 0.5), key=given.get)
    assert [member["name"] for member in entry["surprises"]] == surprising
    assert f"{yeas}-{nays} failed" in cli("track").stdout


def test_hindsight_and_what_was_told_are_scored_apart(cli, clock):
    forecast, told = save(cli, "AB 66"), save(cli, "AB 66", "--position", "Harbor=nay")
    clock("2023-10-23 09:00")
    same_day = save(cli, "AB 66")
    clock("2023-10-24 09:00")
    late = save(cli, "AB 66")
    cli("ingest", SAMPLE_DIR)
    clock("2023-10-22 19:00")  # a clock set back does not hide what the corpus had
    known = save(cli, "AB 66", "--date", "2023-10-23")
    entries = by_id(cli)
    assert [entries[count["saved"]]["reason"] for count in (forecast, told, same_day, late, known)] == [
        *(None, None, None),
        "saved on a later day than the vote",
        "the corpus already had the vote",
    ]
    assert {entry["result"]["rollcall_id"] for entry in entries.values()} == {"r303"}
    scores = Project(cli.workspace).track().scores.select("kind", "conditional", "entries", "votes").rows()
    assert scores == [("forecast", False, 2, 1), ("forecast", True, 1, 1), ("backcast", False, 2, 1)]


def test_an_entry_is_held_to_its_own_motion_and_mover(cli):
    counts = [
        save(cli, "AB 68", "--motion", "recommit"),
        save(cli, "AB 66", "--motion", "amendment", "--mover", "M09"),
        save(cli, "AB 66", "--motion", "amendment", "--mover", "M17"),
        save(cli, "AB 67", "--motion", "suspension"),
        save(cli, "AB 65", "--motion", "suspension"),
        cli.json("predict", "--title", "A draft that nobody files", "--save"),
    ]
    cli("ingest", SAMPLE_DIR)
    entries = list(map(by_id(cli).get, (count["saved"] for count in counts)))
    found = [entry["result"] and entry["result"]["rollcall_id"] for entry in entries]
    assert found == ["r305", "r302", None, None, "r301", None]
    assert "another motion (passage)" in entries[3]["reason"] and entries[4]["backcast"]


def test_an_entry_says_what_it_knew_and_outlives_gc_and_ingest(cli, saved):
    count = save(cli, "AB 66", "--position", "Harbor=nay", "--pin", saved("member,position\nAcorn,lean nay\n"))
    week = cli.json("upcoming", "--schedule", saved("bill\nAB 67\nAB 68\n"), "--save")
    files = {path: path.read_bytes() for path in (cli.workspace / "ledger").iterdir()}
    assert {path.stem for path in files} == {each["saved"] for each in (count, *week["forecasts"])}
    entry = json.loads(files[cli.workspace / "ledger" / f"{count['saved']}.json"])["entry"]
    assert (entry["pins"], entry["pins_are"], entry["positions"]) == ({"M01": 0.2}, "inferred", {"Harbor": "nay"})
    assert (entry["saved_at"][:16], entry["data"]["last_rollcall"]) == ("2023-10-22T18:00", "2023-10-19")
    assert entry["model"] == count["model"]
    assert [m["p_yea"] for m in entry["members"]] == [m["p_yea"] for m in count["members"]]
    cli("ingest", SAMPLE_DIR)
    cli("gc")
    assert cli.json("track")["pending"] == 0
    assert {path: path.read_bytes() for path in (cli.workspace / "ledger").iterdir()} == files


def test_an_edited_entry_is_named_and_a_copy_counts_once(cli):
    kept, edited = (cli.workspace / "ledger" / f"{save(cli, bill)['saved']}.json" for bill in ("AB 66", "AB 67"))
    edited.write_text(edited.read_text().replace('"p_pass": ', '"p_pass": -'))
    shutil.copy(kept, kept.with_name("copy.json"))
    result = cli("track", "--json")
    assert [entry["id"] for entry in json.loads(result.stdout)["entries"]] == [kept.stem]
    assert f"{edited} has changed since it was saved" in result.stderr


def test_a_full_disk_leaves_no_half_of_an_entry(cli, monkeypatch):
    first = save(cli, "AB 66")

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "ledger" in cli.error("predict", "--bill", "AB 67", "--save")
    assert [path.stem for path in (cli.workspace / "ledger").iterdir()] == list(by_id(cli)) == [first["saved"]]
