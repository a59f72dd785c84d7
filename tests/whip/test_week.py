"""`upcoming`: the House's floor schedule, and tables of bills."""

import datetime as dt
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from congress_files import write_congress

from rollcall_cli import Project
from rollcall_cli.whip import ledger

# In `write_congress`, the bills of 2023 are hr141-118 to hr210-118, and the last roll call is on 8 November.
SCHEDULE = """<?xml version="1.0" encoding="utf-8"?>
<floorschedule congress-num="118" week-date="2023-11-13" update-date="2023-11-10T16:00:00">
<category type="Items that may be considered under suspension of the rules"><floor-items>
  <floor-item remove-date=""><legis-num>H.R. 209 </legis-num><floor-text>A study,
     as amended</floor-text></floor-item>
  <floor-item remove-date="2023-11-10T09:00"><legis-num>H.R. 150</legis-num><floor-text>Gone</floor-text></floor-item>
  <floor-item><legis-num>H.R. ____</legis-num><floor-text>&lt;b&gt;No number</floor-text></floor-item>
</floor-items></category>
<category type="Items that may be considered pursuant to a rule"><floor-items>
  <floor-item><legis-num>H.R.210</legis-num><floor-text>Amendment of the vaccine laws</floor-text>
    <floor-subitems><floor-subitem><legis-num>H. Rept. 118-9</legis-num></floor-subitem></floor-subitems></floor-item>
  <floor-item><legis-num>Senate amendments to H.R. 208</legis-num><floor-text>Teachers</floor-text></floor-item>
  <floor-item><legis-num>H. Con. Res. 93</legis-num><floor-text>Not in the corpus</floor-text></floor-item>
</floor-items></category>
<category type="Items that may be considered"><floor-items>
  <floor-item><legis-num>HR 210</legis-num><floor-text>Again</floor-text></floor-item>
</floor-items></category>
</floorschedule>"""


@pytest.fixture(scope="module")
def house(tmp_path_factory, cli_at):
    folder = write_congress(tmp_path_factory.mktemp("house") / "files")
    cli = cli_at(folder.parent / "workspace")
    cli("ingest", folder)
    return cli


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write((SCHEDULE if "20231113" in self.path else "<html>Not found</html>").encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.asked, server.status = [], 200
        monkeypatch.setenv("ROLLCALL_SCHEDULE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr("rollcall_cli.fetch.download.sleep", lambda _: None)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def listed(week):
    return {(count["bill_id"], count["motion"]) for count in week["forecasts"]}


def test_every_item_is_forecast_or_listed_with_its_reason(house, saved):
    week = house.json("upcoming", "--schedule", saved(SCHEDULE, "week.xml"))
    assert listed(week) == {("hr209-118", "suspension"), ("hr210-118", "passage"), ("hr208-118", "concur")}
    assert [item["item"] for item in week["pulled"]] == ["H.R. 150"]
    reasons = {item["item"]: item["reason"] for item in week["unmatched"]}
    assert list(reasons) == ["H.R. ____", "H. Con. Res. 93", "HR 210"]
    assert all(map(str.__contains__, reasons.values(), ("no bill number", "no bill 'hconres93-118'", "listed twice")))
    doubt = [abs(count["p_pass"] - 0.5) for count in week["forecasts"]]
    assert doubt == sorted(doubt)


def test_an_items_forecast_is_what_predict_gives(house, saved):
    for count in house.json("upcoming", "--schedule", saved(SCHEDULE, "week.xml"))["forecasts"]:
        asked = ("--bill", count["bill_id"], "--motion", count["motion"], "--date", "2023-11-13")
        alone = house.json("predict", *asked, "--assume", "scheduled")
        assert count["expected_yeas"] == pytest.approx(alone["expected_yeas"], abs=1e-3)
        assert count["p_pass"] == pytest.approx(alone["p_pass"], abs=1e-3)  # rounding may turn one draw of 2,000


def test_predict_reads_the_fetched_schedule_and_upcoming_says_when_it_would_not(house):
    asked = ("predict", "--bill", "hr209-118", "--date", "2023-11-13")
    assert house.json(*asked)["assumes"] == "as-it-stands"
    week = house.json("upcoming", "--week", "2023-11-13")  # downloads the schedule, and keeps it
    item, alone = next(count for count in week["forecasts"] if count["bill_id"] == "hr209-118"), house.json(*asked)
    assert (alone["assumes_because"], alone["motion"]) == ("schedule", "suspension")
    assert alone["expected_yeas"] == pytest.approx(item["expected_yeas"], abs=1e-3)
    assert any("`rollcall predict` counts it as members stand today" in note for note in item["notes"])


def test_the_terminal_and_the_page(house, saved, tmp_path):
    shown = house("upcoming", "--schedule", saved(SCHEDULE, "week.xml"), "--html", "week.html").stdout
    assert all(words in shown for words in ("The week of 2023-11-13", "hr210-118", "It was pulled.", "by voice"))
    page = (tmp_path / "week.html").read_text(encoding="utf-8")
    assert "H.R. 210" in page and "&lt;b&gt;No number" in page


@pytest.mark.parametrize("today", ["2023-11-11", "2023-11-15"])
def test_the_weeks_schedule_is_downloaded_once(house, server, monkeypatch, today):
    monkeypatch.setattr(ledger, "now", lambda: dt.datetime.fromisoformat(today).astimezone())
    week = house.json("upcoming")
    assert (week["week"], week["date"], len(week["forecasts"])) == ("2023-11-13", max(today, "2023-11-13"), 3)
    assert listed(house.json("upcoming", "--week", "2023-11-17")) == listed(week) and len(server.asked) == 1


def test_a_week_without_a_schedule(house, trained, server):
    assert "Only the US House" in trained.error("upcoming", status=2) and not server.asked
    assert "a recess" in house.error("upcoming", "--week", "2023-12-27")
    server.status = 503
    error = house.error("upcoming", "--week", "2023-11-13")
    assert "503" in error and "--schedule FILE" in error and "--schedule-url" not in error


def test_in_midweek_what_has_had_its_vote_is_left_out(house, saved):
    earlier = SCHEDULE.replace("2023-11-13", "2023-10-30").replace("Senate amendments to ", "")
    week = house.json("upcoming", "--schedule", saved(earlier, "week.xml"), "--date", "2023-11-09")
    assert {"item": "H.R. 208", "title": "Teachers", "reason": "It was voted on 2023-10-31."} in week["unmatched"]


def test_any_legislatures_table(trained, saved):
    rows = {
        "Bill Number": ["A.B. 69", "AB 70", "AB 700", "AB 68", "AB 67", "AB 66", None],
        "Motion": [None, "Motion to table", None, "a dance", None, None, None],
        "Date": ["2023-11-14"] * 4 + ["2023-11-21", "2023-11-16", None],
        "Chamber": [None] * 5 + ["Senate", None],
        "Title": [None] * 6 + ["Lunch"],
    }
    week = Project(trained.workspace).upcoming(schedule=rows, week="2023-11-13")
    assert set(week.forecasts.select("bill_id", "motion").rows()) == {("ab69-2023", "passage"), ("ab70-2023", "table")}
    reasons = ("Did you mean ab70-2023", "no motion 'a dance'", "another week", "another chamber", "no bill number")
    assert all(words in reason for words, reason in zip(reasons, week.unmatched["reason"], strict=True))
    assert week.members.height == 60


def test_a_schedule_or_a_roster_may_be_a_column_and_empty_frames_keep_their_columns(trained):
    project = Project(trained.workspace)
    week = project.upcoming(schedule={"AB 70": "table"})
    assert week.forecasts["motion"].to_list() == ["table"] and week.unmatched["reason"].is_empty()
    again = project.predict(file=week.forecasts["bill_id"], roster=week.members["member_id"].head(7))
    assert again.members.height == 7 and "forecasts" in again and dict(again) == again.to_dict()
    quiet = project.upcoming(schedule=["AB 700"])
    assert quiet.forecasts.schema.names() == week.forecasts.columns and quiet.members["p_yea"].is_empty()
    assert set(quiet.members.columns) <= set(week.members.columns)


@pytest.mark.parametrize("days", ["11/12/2023 11/14/2023", "12/11/23 14/11/23", "12.11.2023 14.11.2023"])
def test_a_tables_dates_in_either_order(trained, saved, days):
    table = saved("bill,date\nAB 69,{}\nAB 70,{}\nAB 68,\n".format(*days.split()))
    assert trained.json("upcoming", "--schedule", table)["date"] == "2023-11-12"


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        ("<html><body>Sorry<br></body></html>", (), 1, "may be an error page"),
        (SCHEDULE[:600], (), 1, "week.xml"),
        (SCHEDULE.replace("2023-11-13", "soon"), (), 1, "no readable week-date"),
        (SCHEDULE, ("--week", "2023-11-20"), 2, "is for the week of 2023-11-13"),
        (SCHEDULE, ("--chamber", "senate"), 2, "the House's schedule"),
        ("bill,date\nHR 210,11/12/2023\n", (), 1, "line 2: date is '11/12/2023'. The day and month could be either"),
        ("day,task\nMonday,call\n", (), 1, "has the columns day, task"),
    ],
    ids=range(7),
)
def test_wrong_schedules(house, saved, text, flags, status, message):
    assert message in house.error("upcoming", "--schedule", saved(text, "week.xml"), *flags, status=status)
