"""Which motions a chamber has, what each needs, and with whom an independent is counted."""

import datetime as dt
import json
from types import SimpleNamespace

import polars as pl
import pytest
from congress_files import write_congress

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.whip.procedure import check_motion, usual_threshold


def chamber(name, *motions):
    period = SimpleNamespace(chamber=name, us_congress=name in ("house", "senate"))
    return SimpleNamespace(period=period, agenda=pl.DataFrame({"motion": ["passage", *motions]}))


@pytest.mark.parametrize(
    ("name", "motion"),
    [("house", "cloture"), ("house", "treaty"), ("senate", "rule"), ("senate", "suspension"), ("co-house", "cloture")],
)
def test_a_motion_that_the_chamber_lacks_is_refused_unless_it_has_held_one(name, motion):
    with pytest.raises(RollcallError, match=f"{motion} votes.*from: passage"):
        check_motion(chamber(name), motion)
    check_motion(chamber(name, motion), motion)
    check_motion(chamber(name), "veto-override")


@pytest.mark.parametrize(
    ("name", "motion", "wording", "bill", "title", "needs"),
    [
        ("senate", "procedural", "Motion to waive the Budget Act", "hr1-118", "A tax", "3/5 seats"),
        ("senate", "procedural", "Motion to postpone", "s1-118", "To waive a budget rule", "1/2 voting"),
        ("house", "passage", "", "hres1-118", "Providing for the expulsion of Representative Quill", "2/3 voting"),
        ("house", "table", "", "hres1-118", "Providing for the expulsion of Representative Quill", "1/2 voting"),
        ("house", "passage", "", "hr1-118", "To limit the expulsion of students", "1/2 voting"),
        ("house", "passage", "", "hjres1-118", "Proposing an amendment to the Constitution", "2/3 voting"),
        ("senate", "cloture", "", "(draft)", "Ada Quill to be a Judge", "1/2 voting"),
        ("senate", "cloture", "", "(draft)", "Nomination of Ada Quill", "1/2 voting"),
        ("senate", "cloture", "", "(draft)", "A bill to speed the nomination of judges", "3/5 seats"),
        ("senate", "cloture", "", "s1-118", "Faster nomination of judges", "3/5 seats"),
    ],
)
def test_thresholds_that_the_question_hides(name, motion, wording, bill, title, needs):
    record = {"bill_id": bill, "title": title}
    assert " ".join(usual_threshold(chamber(name), motion, wording, record, dt.date(2023, 6, 1))) == needs


def test_a_past_forecast_has_that_days_district_and_counts_an_independent_with_their_caucus(tmp_path):
    """The independent has always voted as a Republican, so only the roster can put them with the Democrats."""
    folder, member = write_congress(tmp_path / "files"), "Z900003"
    for path in folder.glob("vote*.json"):
        vote = json.loads(path.read_text())
        for ballot in (ballot for cast in vote["votes"].values() for ballot in cast if ballot["id"] == member):
            assert ballot["party"] == "R"
            ballot["party"] = "I"
        path.write_text(json.dumps(vote))
    for path in folder.glob("bill*.xml"):
        district = 7 if "<congress>117" in (text := path.read_text()) else 9
        path.write_text(text.replace("Z900005</bioguideId>", f"Z900005</bioguideId><district>{district}</district>"))
    term = {"type": "rep", "start": "2019-01-03", "end": "2025-01-03", "party": "Independent", "caucus": "Democrat"}
    roster = [{"id": {"bioguide": member}, "name": {"first": "Ida", "last": "Free"}, "terms": [term]}]
    (folder / "legislators-current.json").write_text(json.dumps(roster))
    project = Project(tmp_path / "workspace")
    project.ingest(folder)
    count = project.predict(title="A tax", date="2022-06-01", positions={"D": "nay", "R": "yea"}).to_dict()
    members = {row["member_id"]: row for row in count["members"]}
    assert (members[member]["party"], members[member]["caucus"], members["Z900005"]["district"]) == ("I", "D", "7")
    assert project.table("members").filter(member_id="Z900005")["district"].item() == "9"
    democrats = next(party for party in count["parties"] if party["party"] == "D")
    assert democrats["seats"] == sum(row["caucus"] == "D" for row in members.values())
