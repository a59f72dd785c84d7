"""The board's entries: how they are stored, and how `predict` reads them."""

import datetime as dt
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip import ledger
from rollcall_cli.whip.entries import ConflictError, Draft, Edit, Store


def enter(store, *edits, chamber="assembly", bill="AB 70"):
    with store.changing(chamber, bill) as entries:
        entries.enter([Edit(*edit) for edit in edits])


def figures(count):
    chances = sorted((member["member_id"], member["p_yea"]) for member in count["members"])
    return [count["p_pass"], count["expected_yeas"], *count["interval"], *(chance for _, chance in chances)]


def assert_same(count, other):
    assert figures(count) == pytest.approx(figures(other), abs=1e-5)


def test_undo_goes_back_one_change_at_a_time_and_keeps_the_history(tmp_path):
    store = Store(tmp_path)
    enter(store, ("member", "A", "position", "nay"), ("member", "A", "note", "Rang"))
    enter(store, ("member", "A", "position", "yea"))
    for place, left in ((1, {"A": {"position": "nay", "note": "Rang"}}), (0, {})):
        with store.changing("assembly", "AB 70") as entries:
            entries.undo(place)
        assert store.read("assembly", "AB 70").standing("member") == left
    assert [change.undoes for change in entries.changes] == [None, None, 1, 0] and entries.next_undo() is None
    assert stat.S_IMODE(store.folder.stat().st_mode) == 0o700


def test_writers_at_once_all_land_and_a_stale_one_overwrites_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: enter(Store(tmp_path), ("member", f"M{n}", "note", "first")), range(12)))
    store = Store(tmp_path)
    with pytest.raises(ConflictError, match="changed elsewhere, to “first”"):
        enter(store, ("member", "M1", "owner", "Desk", ""), ("member", "M1", "note", "second", ""))
    with pytest.raises(ConflictError), store.changing("assembly", "AB 70") as entries:
        entries.undo(3)
    assert store.read("assembly", "AB 70").standing("member") == {f"M{n}": {"note": "first"} for n in range(12)}


def test_a_write_that_is_cut_short_leaves_the_earlier_entries(tmp_path, monkeypatch):
    store = Store(tmp_path)
    enter(store, ("member", "A", "note", "kept"))

    def killed(path):
        raise KeyboardInterrupt

    monkeypatch.setattr("rollcall_cli.workspace.files.sync", killed)
    with pytest.raises(KeyboardInterrupt):
        enter(store, ("member", "A", "note", "never confirmed"))
    assert store.read("assembly", "AB 70").standing("member") == {"A": {"note": "kept"}}


def test_any_id_has_its_own_file_and_a_damaged_one_is_never_written_over(tmp_path):
    store, bills = Store(tmp_path), ["../../x", "AB 1", "ab-1", "法案"]
    for bill in bills:
        enter(store, ("member", "A", "note", bill), bill=bill)
    assert sorted(entries.bill for entries in store.read_all()[0]) == bills
    (path,) = store.folder.glob("x.*")
    path.write_text("{")
    with pytest.raises(RollcallError, match="is damaged"):
        enter(store, ("member", "A", "note", "new"), bill="../../x")
    assert path.read_text() == "{" and [len(part) for part in store.read_all()] == [3, 1]


@pytest.fixture
def campaign(trained, tmp_path):
    cli = trained.copy(tmp_path / "workspace")
    project = Project(cli.workspace)
    plain = project.predict("AB 70")
    return cli, project, Store(cli.workspace), {"chamber": plain.chamber, "bill": plain.bill_id}


def test_predict_reads_the_entries_says_so_and_lets_its_own_options_win(campaign):
    cli, project, store, bill = campaign
    plain = project.predict("AB 70")
    stated = {"M01": "nay", "M02": "lean nay", "M03": "undecided", "M05": "absent"}
    same = project.predict("AB 70", pins=stated, positions={"Harbor": "nay"}, assume="scheduled")
    changed = project.predict("AB 70", pins=stated | {"M01": "yea"}, positions={"Harbor": "split"}, assume="scheduled")
    edits = [("member", member, "position", position) for member, position in (stated | {"gone": "yea"}).items()]
    enter(store, *edits, ("party", "Harbor", "position", "nay"), ("vote", "", "assume", "scheduled"), **bill)
    cli("gc")
    cli("ingest", SAMPLE_DIR, "--force")
    count = cli.json("predict", "--bill", "AB 70")
    assert_same(count, same)
    assert abs(count["expected_yeas"] - plain.expected_yeas) > 1
    assert count["board"] == {"members": 3, "positions": {"Harbor": "nay"}, "assume": "scheduled"}
    assert "uses the board's entries for 3 members, Harbor" in count["notes"][0] and "gone" in count["notes"][1]
    assert_same(project.predict("AB 70", pins={"M01": "yea"}, positions={"Harbor": "split"}), changed)
    assert_same(cli.json("predict", "--bill", "AB 70", "--no-board"), plain)
    (listed,) = project.upcoming(schedule={"bill": ["AB 70"]}, save=True).to_dict()["forecasts"]
    assert_same(listed, same)
    assert ledger.read(cli.workspace)[0][listed["saved"]].positions == {"Harbor": "nay"}
    recommit = project.predict("AB 70", motion="recommit")
    assert recommit.board is None and not recommit.members["pinned"].any() and "not used" in recommit.notes[0]


def test_a_dated_count_reads_only_earlier_entries(campaign, monkeypatch):
    _, project, store, bill = campaign
    for day, member in ((1, "M01"), (2, "M02")):
        monkeypatch.setattr(ledger, "now", lambda day=day: dt.datetime(2023, 12, day, 9, tzinfo=dt.UTC))
        enter(store, ("member", member, "position", "nay"), **bill)
    assert project.predict("AB 70", date="2023-12-02").members.filter("pinned")["member_id"].to_list() == ["M01"]


def test_since_counts_earlier_entries_then_and_only_later_ones_as_news(campaign, monkeypatch):
    _, project, store, bill = campaign
    for day, member in ((1, "M01"), (4, "M02")):
        monkeypatch.setattr(ledger, "now", lambda day=day: dt.datetime(2023, 12, day, 9, tzinfo=dt.UTC))
        enter(store, ("member", member, "position", "absent"), **bill)
    count = project.predict("AB 70", date="2023-12-05", since="2023-12-04")
    then, only_first = (
        project.predict("AB 70", date=day, pins={"M01": "absent"}, no_board=True)
        for day in ("2023-12-04", "2023-12-05")
    )
    since = count["since"]
    assert since["then"]["expected_yeas"] == then.expected_yeas
    causes = {cause["cause"]: cause["expected_yeas"] for cause in since["causes"]}
    assert causes["entries"] == pytest.approx(count.expected_yeas - only_first.expected_yeas)
    assert [(member["member_id"], member["cause"]) for member in since["moved"]] == [("M02", "entries")]


def test_a_draft_counted_in_another_chamber_says_where_its_entries_are(campaign):
    _, project, store, _ = campaign
    store.add_draft("senate", Draft("To dredge the harbor"))
    assert "give --chamber senate" in project.predict("draft-1").notes[0]


def test_members_outweigh_their_party_and_a_draft_is_counted_by_its_id(campaign):
    _, project, store, bill = campaign
    harbor = project.predict("AB 70").members.filter(party="Harbor")["member_id"]
    draft = store.add_draft(bill["chamber"], Draft("To dredge the harbor", sponsor="M01"))
    edits = [("member", member, "position", "yea") for member in harbor]
    enter(store, ("party", "Harbor", "position", "nay"), *edits, chamber=draft.chamber, bill=draft.bill)
    count = project.predict("draft-1")
    same = project.predict(title="To dredge the harbor", sponsor="M01", pins=dict.fromkeys(harbor, "yea"))
    assert_same(count, same)
    assert "entered for Harbor is left out" in count.notes[1]
