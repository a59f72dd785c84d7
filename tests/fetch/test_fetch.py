"""`rollcall fetch` against a server on this machine. No test knows the publishers' addresses."""

import base64
import datetime as dt
import gzip
import hashlib
import io
import json
import logging
import re
import socket
import threading
import traceback
import zipfile
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.fetch import download, faults, plan
from rollcall_cli.fetch.folder import fetch_schedule
from rollcall_cli.fetch.plan import congress_on, parse_congresses
from rollcall_cli.files import limits

PUBLISHERS = ("VOTEVIEW", "GOVINFO", "LEGISLATORS", "SCHEDULE", "LEGISCAN")
VOTES = "/voteview/votes/H117_votes.csv"
BILLS = "/govinfo/BILLSTATUS/117/hr/BILLSTATUS-117-hr.zip"
PEOPLE = "/legislators/legislators-current.json"
SEATS = "/legislators/committee-membership-current.json"
XML_ERROR = b'<?xml version="1.0"?><xml>Error sanitizing file. Please try again.</xml>'
SCHEDULE = b'\xef\xbb\xbf<?xml version="1.0"?>\n<floorschedule congress-num="117"><category/></floorschedule>'
KEY = "0123secret4567"
PAGE = b"\n<!DOCTYPE html><html><body>Something went wrong</body></html>"
MEMBERS = [(f"X00000{n}", 29000 + n, name) for n, name in enumerate(("Ash", "Birch", "Cedar", "Dogwood", "Elm"))]


def archive(kind):
    record = (
        f"<billStatus><version>3.0.0</version><bill><number>1</number><type>{kind.upper()}</type>"
        "<congress>117</congress><introducedDate>2021-01-04</introducedDate><title>Orchard Act</title>"
        "<sponsors><item><bioguideId>X000000</bioguideId></item></sponsors></bill></billStatus>"
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr(f"BILLSTATUS-117{kind}1.xml", record)
    return packed.getvalue()


def legislators(members):
    term = {"type": "rep", "start": "2021-01-03", "end": "2023-01-03", "state": "OH", "party": "Democrat"}
    people = [{"id": {"bioguide": b}, "name": {"first": "Pat", "last": n}, "terms": [term]} for b, _, n in members]
    return json.dumps(people).encode()


def publications():
    """An invented House of five, with two roll calls on one bill."""
    tables = {
        "members": [
            "congress,chamber,icpsr,district_code,state_abbrev,party_code,bioname,bioguide_id",
            *(f'117,House,{icpsr},1,OH,100,"{name.upper()}, Pat",{b}' for b, icpsr, name in MEMBERS),
        ],
        "rollcalls": [
            "congress,chamber,rollnumber,date,session,clerk_rollnumber,yea_count,nay_count,bill_number,"
            "vote_result,vote_desc,vote_question,dtl_desc",
            *(f"117,House,{n},202{n}-03-01,{n},7,3,2,HR1,Passed,Orchard Act,On Passage," for n in (1, 2)),
        ],
        "votes": [
            "congress,chamber,rollnumber,icpsr,cast_code,prob",
            *(f"117,House,{n},{i},{1 if i < 29003 else 6},99.0" for n in (1, 2) for _, i, _ in MEMBERS),
        ],
    }
    files = {f"/voteview/{t}/H117_{t}.csv": "\n".join([*rows, ""]).encode() for t, rows in tables.items()}
    files["/voteview/parties/HSall_parties.csv"] = b"congress,chamber,party_code,party_name\n117,House,100,Democrat\n"
    for kind in ("hr", "hres", "hjres", "hconres", "s", "sjres", "sconres"):
        files[f"/govinfo/BILLSTATUS/117/{kind}/BILLSTATUS-117-{kind}.zip"] = archive(kind)
    committee = {"type": "house", "name": "House Committee on Orchards", "thomas_id": "HSOR"}
    files["/legislators/committees-current.json"] = json.dumps([committee]).encode()
    seat = {"name": "Pat Ash", "party": "majority", "rank": 1, "title": "Chair", "bioguide": "X000000"}
    files[SEATS] = json.dumps({"HSOR": [seat]}).encode()
    historical = "/legislators/legislators-historical.json"
    return files | {PEOPLE: legislators(MEMBERS[:3]), historical: legislators(MEMBERS[3:])}


class Publisher(BaseHTTPRequestHandler):
    """Serves `files` with ETags and ranges, after playing out the `faults` queued for a path."""

    def do_GET(self):
        self.server.requests[self.path].append(self.headers)
        body = self.server.files.get(self.path)
        if self.server.faults[self.path]:
            self.server.faults[self.path].pop(0)(self, body)
        elif body is None:
            self.reply(404, PAGE)
        elif self.headers["If-None-Match"] == etag(body):
            self.reply(304)
        elif self.headers["If-Range"] == etag(body):
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            self.reply(206, body[start:], {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"})
        else:
            self.reply(200, body, {"ETag": etag(body)})

    def reply(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def etag(body):
    return f'"{hashlib.sha256(body).hexdigest()}"'


def answer(status, body=b"", headers=()):
    return lambda handler, _: handler.reply(status, body, headers)


def cut_off(handler, body):
    handler.reply(200, body[:100], {"Content-Length": len(body), "ETag": etag(body)})


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.files, server.faults, server.requests = publications(), defaultdict(list), defaultdict(list)
        server.address, server.waits = f"http://127.0.0.1:{server.server_port}", []
        for publisher in PUBLISHERS:
            monkeypatch.setenv(f"ROLLCALL_{publisher}_URL", f"{server.address}/{publisher.lower()}/")
        monkeypatch.setenv("LEGISCAN_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(download, "sleep", server.waits.append)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(cli):
    def run(*args, status=0):
        return cli("fetch", "--congress", "117", "--chamber", "house", *args, status=status)

    return run


@pytest.fixture
def local(tmp_path):
    return lambda path: tmp_path / "rollcall-data" / path.split("/")[1] / path.rpartition("/")[2]


def states(result):
    return {file["file"]: file["state"] for file in json.loads(result.stdout)["files"]}


def test_ingest_reads_what_was_fetched(cli, fetch, server, local):
    assert "rollcall ingest rollcall-data" in fetch().stdout
    assert {path: local(path).read_bytes() for path in server.requests} == server.files
    corpus = cli.json("ingest", "rollcall-data")
    assert (corpus["rollcalls"], corpus["choices"]) == (2, {"yea": 6, "nay": 4, "not_voting": 0})
    assert set(cli.table("rollcalls")["rollcall_id"]) == {"h7-117.2021", "h7-117.2022"}
    assert cli.table("bills").filter(bill_id="hr1-117")["sponsor_id"].to_list() == ["X000000"]


def test_three_commands_lead_from_nothing_to_a_forecast(cli, fetch, server):
    """Over two years, the three Democrats back their own bills and the two Republicans never do."""
    members, rollcalls = (f"/voteview/{table}/H117_{table}.csv" for table in ("members", "rollcalls"))
    server.files[members] = re.sub(rb"(2900[34],1,OH),100", rb"\1,200", server.files[members])
    for n in range(3, 123):
        day = dt.date(2021, 3, 1) + dt.timedelta(days=5 * n)
        row = f"117,House,{n},{day},{day.year - 2020},{n + 7},3,2,HR{n},Passed,Orchard Act {n},On Passage,\n"
        server.files[rollcalls] += row.encode()
        server.files[VOTES] += "".join(
            f"117,House,{n},{i},{1 if i < 29003 else 6},99\n" for _, i, _ in MEMBERS
        ).encode()
    fetch()
    cli("ingest", "rollcall-data")
    forecast = cli.json("predict", "--bill", "hr1-117")
    assert {member["member_id"]: member["p_yea"] > 0.5 for member in forecast["members"]} == {
        bioguide: icpsr < 29003 for bioguide, icpsr, _ in MEMBERS
    }
    assert forecast["p_pass"] > 0.5


def test_only_what_changed_is_downloaded_again(fetch, server, local):
    fetch()
    server.files[VOTES] += b"117,House,3,29000,1,99.0\n"
    local(PEOPLE).write_text("edited")
    changed = [name for name, state in states(fetch("--json")).items() if state == "downloaded"]
    assert changed == ["legislators/legislators-current.json", "voteview/H117_votes.csv"]
    assert all(local(path).read_bytes() == server.files[path] for path in (VOTES, PEOPLE))
    assert server.requests[BILLS][-1]["If-None-Match"] == etag(server.files[BILLS])
    fetch("--force")
    assert server.requests[BILLS][-1]["If-None-Match"] is None


@pytest.mark.parametrize("runs", [1, 2])
def test_a_cut_off_transfer_resumes(fetch, server, local, runs):
    server.faults[VOTES] = [cut_off]
    if runs == 2:
        assert "cut off" in fetch("--retries", "0", status=1).stderr
        assert not local(VOTES).exists()
    fetch()
    assert server.requests[VOTES][-1]["Range"] == "bytes=100-"
    assert local(VOTES).read_bytes() == server.files[VOTES]


def test_halves_of_two_versions_are_never_joined(fetch, server, local):
    server.faults[VOTES] = [cut_off]
    fetch("--retries", "0", status=1)
    server.files[VOTES] = server.files[VOTES].replace(b"99.0", b"50")
    fetch()
    assert local(VOTES).read_bytes() == server.files[VOTES]


@pytest.mark.parametrize("reply", [answer(416), answer(206, b"9\n", {"Content-Range": "bytes 5-6/7"})])
def test_a_range_that_does_not_fit_starts_over(fetch, server, local, reply):
    server.faults[VOTES] = [cut_off, reply]
    fetch()
    assert server.requests[VOTES][-1]["Range"] is None
    assert local(VOTES).read_bytes() == server.files[VOTES]


def test_a_table_of_undeclared_length_cut_between_rows_is_caught(fetch, server, local):
    whole = server.files[VOTES]
    bodies = (b"".join(whole.splitlines(keepends=True)[:4]), whole, whole, whole)
    server.faults[VOTES] = [answer(200, body, {"Content-Length": None}) for body in bodies]
    assert "two copies of the table differ" in fetch().stderr
    assert local(VOTES).read_bytes() == whole


@pytest.mark.parametrize(
    ("path", "spoil", "reason"),
    [
        *((path, lambda body: PAGE, "a web page") for path in (VOTES, BILLS, PEOPLE)),
        *((path, lambda body: body[:-3], "cut off") for path in (VOTES, BILLS, PEOPLE)),
        *((path, lambda body: XML_ERROR, "a web page") for path in (VOTES, BILLS)),
        (VOTES, lambda body: b"", "empty"),
        (VOTES, lambda body: body.splitlines(keepends=True)[0], "no rows"),
        (BILLS, lambda body: b"PK\x05\x06" + bytes(18), "empty"),
        (BILLS, lambda body: b"Not found", "not an archive"),
        (VOTES, lambda body: b"Service unavailable\n", "no column congress"),
        (BILLS, lambda body: body.replace(b"Orchard", b"Orchids"), "damaged"),
        (PEOPLE, lambda body: b'{"error": "slow down"}', "not a list of legislators"),
    ],
)
def test_bad_content_never_replaces_a_good_copy(fetch, server, local, path, spoil, reason):
    fetch()
    good = server.files[path]
    server.files[path] = spoil(good)
    message = fetch("--retries", "1", status=1).stderr
    assert "1 of 15 files" in message and f"{path}: " in message and reason in message
    assert local(path).read_bytes() == good


def test_retries_back_off_and_honour_retry_after(fetch, server):
    server.faults[VOTES] = [answer(500), answer(502), answer(429, headers={"Retry-After": "37"}), answer(503)]
    fetch()
    assert server.waits == [1, 2, 37, 8]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("Mon, 01 Jan 2024 00:01:30 GMT", 90), ("Sun, 31 Dec 2023 00:00:00 GMT", 0), ("soon", None), ("", None)],
)
def test_retry_after_may_be_a_date(header, seconds):
    assert faults.retry_after(header, dt.datetime(2024, 1, 1, tzinfo=dt.UTC)) == seconds


def test_a_server_that_asks_for_a_long_pause_is_left_alone(fetch, server, local):
    server.faults[BILLS] = [answer(429, headers={"Retry-After": "3600"})]
    assert "60 minutes" in fetch(status=1).stderr
    assert [path for path in server.requests if path.startswith("/govinfo")] == [BILLS]
    assert server.waits == [] and local(VOTES).exists()


@pytest.mark.parametrize(("listening", "reason"), [(False, "no connection"), (True, "timed out")])
def test_a_dead_or_silent_mirror_is_tried_for_one_file_only(fetch, server, listening, reason):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listening:
            dead.listen()
        address = f"http://127.0.0.1:{dead.getsockname()[1]}"
        mirrors = [part for publisher in PUBLISHERS for part in (f"--{publisher.lower()}-url", address)]
        message = fetch(*mirrors, "--timeout", "0.05", "--retries", "1", status=1).stderr
    assert reason in message and "--govinfo-url" in message
    assert server.waits == [1, 1, 1]


def test_a_missing_file_is_an_error_unless_it_may_not_exist_yet(fetch, server):
    del server.files["/govinfo/BILLSTATUS/117/sjres/BILLSTATUS-117-sjres.zip"]
    result = fetch("--json")
    assert states(result)["govinfo/BILLSTATUS-117-sjres.zip"] == "unpublished" and "sjres" in result.stderr
    del server.files[VOTES]
    result = fetch("--json", status=1)
    assert states(result)["voteview/H117_votes.csv"] == "failed" and "404" in result.stderr
    assert server.waits == []


def test_redirects_and_packed_transfers_are_followed(fetch, server, local):
    server.faults[VOTES] = [answer(302, headers={"Location": "/moved"})]
    server.faults["/moved"] = [answer(200, gzip.compress(server.files[VOTES]), {"Content-Encoding": "gzip"})]
    fetch()
    assert local(VOTES).read_bytes() == server.files[VOTES]


def test_an_oversized_file_is_refused(fetch, server, local):
    server.faults[VOTES] = [answer(200, b"congress", {"Content-Length": limits.MAX_FILE_BYTES + 1})]
    assert "larger than" in fetch(status=1).stderr
    assert not local(VOTES).exists()


def test_a_mirrors_password_is_sent_but_never_shown_or_stored(fetch, server, tmp_path):
    result = fetch("--voteview-url", server.address.replace("//", "//pat:hunter2@") + "/voteview", "--json")
    assert server.requests[VOTES][0]["Authorization"].startswith("Basic ")
    assert "hunter2" not in result.output
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_early_congresses_are_padded_and_come_without_bills(cli, server):
    result = cli("fetch", "--congress", "54", "--chamber", "Senate", status=1)
    assert "no bill records before" in result.stderr
    assert [path for path in server.requests if "legislators" not in path and "parties" not in path] == [
        f"/voteview/{table}/S054_{table}.csv" for table in ("members", "rollcalls", "votes")
    ]


def test_two_fetches_do_not_share_a_folder(fetch, tmp_path):
    assert len(states(fetch("--no-bills", "--json"))) == 8
    with FileLock(tmp_path / "rollcall-data" / ".fetch" / "lock"):
        assert "Another fetch" in fetch(status=1).stderr


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        *(("--congress", value) for value in ("2021", "119-117", "0", "x", "")),
        *(("--timeout", "nan"), ("--govinfo-url", "here"), ("--week", "soon"), ("--state", "XX"), ("--years", "2020")),
    ],
)
def test_a_wrong_call_asks_for_nothing(cli, server, flag, value):
    assert flag in cli.error("fetch", flag, value, status=2)
    assert not server.requests


def test_congresses_by_number_and_by_date():
    assert [congress_on(dt.date(2025, 1, day)) for day in (2, 3)] == [118, 119]
    today = dt.date(2026, 6, 1)
    assert parse_congresses(None, today) == [117, 118, 119]
    assert parse_congresses("118th, 115–116,118", today) == [115, 116, 118]


@pytest.fixture
def set_clock(monkeypatch):
    return lambda day: monkeypatch.setattr(plan, "today", lambda: dt.date.fromisoformat(day))


def schedule_of(monday):
    return f"/schedule/Download.aspx?file=/billsthisweek/{monday}/{monday}.xml"


@pytest.mark.parametrize("missing", [None, PAGE, XML_ERROR, b""])
def test_a_congress_that_is_not_published_yet_is_skipped_with_a_note(cli, server, set_clock, missing, tmp_path):
    for path, body in publications().items():
        server.files |= {path.replace("117", number): body for number in ("118", "119")}
        if "117" in path and missing is not None:
            server.files[path.replace("117", "120")] = missing
    set_clock("2027-01-04")
    result = cli("fetch", "--chamber", "house", "--json")
    assert json.loads(result.stdout)["congresses"] == [118, 119, 120]
    assert {state for name, state in states(result).items() if "120" in name} == {"unpublished"}
    assert {state for name, state in states(result).items() if "119" in name} == {"downloaded"}
    assert result.stderr.count("Congress 120 is not published yet") == 2  # once a publisher
    assert server.waits == [] and not list(tmp_path.rglob("*120*.*"))

    set_clock("2027-12-01")
    assert "H120_members.csv" in cli("fetch", "--chamber", "house", "--retries", "0", status=1).stderr


def test_a_new_congress_with_only_its_members_posted_can_be_ingested(cli, server, set_clock):
    members = "/voteview/members/H117_members.csv"
    server.files[members.replace("117", "118")] = server.files[members].replace(b"117,", b"118,")
    set_clock("2023-01-05")
    cli("fetch", "--congress", "117-118", "--chamber", "house")
    assert cli.json("ingest", "rollcall-data")["rollcalls"] == 2


def test_an_error_page_never_replaces_a_young_congress_or_its_committees(fetch, server, set_clock, local):
    set_clock("2021-03-03")
    fetch()
    good = {path: server.files[path] for path in (VOTES, SEATS)}
    server.files |= {VOTES: PAGE, SEATS: b'{"error": []}'}
    found = states(fetch("--json", status=1))
    assert (found["voteview/H117_votes.csv"], found[SEATS[1:]]) == ("failed", "skipped")
    assert {path: local(path).read_bytes() for path in good} == good


@pytest.mark.parametrize(("today", "kind"), [("2024-06-01", "hres"), ("2024-06-01", "hr"), ("2021-03-03", "hr")])
def test_an_error_page_in_place_of_a_file_that_must_exist_is_a_failure(fetch, server, set_clock, local, today, kind):
    set_clock(today)
    path = BILLS.replace("hr", kind)
    server.faults[path] = [answer(200, PAGE)] * 3
    assert f"{path}: the server sent a web page" in fetch("--retries", "1", status=1).stderr
    fetch()
    assert local(path).read_bytes() == server.files[path] and "application/zip" in server.requests[path][0]["Accept"]


@pytest.mark.parametrize("add", [(), ("--add",)])
def test_an_empty_committee_file_ends_the_old_congresss_committees(cli, fetch, server, add):
    for seats, count in ((server.files[SEATS], 1), (b"{}\n", 0)):
        server.files[SEATS] = seats
        assert states(fetch("--json"))[SEATS[1:]] == "downloaded"
        cli("ingest", "rollcall-data", *(() if count else add))
        assert cli.table("committees").height == count


@pytest.mark.parametrize("recess", [None, PAGE, XML_ERROR])
def test_this_weeks_schedule_and_the_next_are_fetched(cli, fetch, server, set_clock, local, recess):
    set_clock("2022-03-13")  # a Sunday
    server.files |= {schedule_of(20220307): SCHEDULE, schedule_of(20220314): recess}
    result = fetch("--json")
    assert [item for item in states(result).items() if "schedule" in item[0]] == [
        ("schedule/20220307.xml", "downloaded"),
        ("schedule/20220314.xml", "unpublished"),
    ]
    assert "no floor schedule for the week of 2022-03-14" in result.stderr
    assert local(schedule_of(20220307)).read_bytes() == SCHEDULE
    assert cli.json("ingest", "rollcall-data")["rollcalls"] == 2


def test_a_schedule_that_fails_stops_nothing_unless_it_was_asked_for(fetch, server, set_clock, local):
    set_clock("2022-03-09")
    server.files[schedule_of(20220307)] = SCHEDULE[:-5]
    assert "Going on without" in fetch().stderr
    assert "schedule is cut off" in fetch("--week", "2022-03-10", status=1).stderr
    assert not local(schedule_of(20220307)).exists()


def test_one_weeks_schedule_can_be_fetched_alone(server, tmp_path):
    server.files[schedule_of(20180514)] = SCHEDULE
    assert fetch_schedule(dt.date(2018, 5, 16), tmp_path) == tmp_path / "schedule" / "20180514.xml"
    assert fetch_schedule(dt.date(2018, 8, 15), tmp_path) is None
    server.files[schedule_of(20180514)] = PAGE
    with pytest.raises(RollcallError, match="a web page"):
        fetch_schedule(dt.date(2018, 5, 16), tmp_path)
    assert (tmp_path / "schedule" / "20180514.xml").read_bytes() == SCHEDULE


def test_the_library_fetches_in_silence_and_returns_a_frame(server, capsys):
    fetched = Project().fetch(congress=117, chamber="house", bills=False)
    assert (fetched.folder, fetched.files["state"].to_list()) == ("rollcall-data", ["downloaded"] * 8)
    assert capsys.readouterr() == ("", "")


LISTING = f"/legiscan/?key={KEY}&op=getDatasetList&state=MI"


def dataset_of(year):
    return f"/legiscan/?key={KEY}&op=getDataset&id={year - 1000}&access_key=pass{year}"


def publish_state(server, versions):
    """`versions` maps a session's first year to its hash, which is also the title of its one bill."""
    listed = []
    for year, version in versions.items():
        bill = {"bill_id": year, "bill_number": "HB1", "title": version, "url": f"//legiscan.com/MI/bill/HB1/{year}"}
        rollcall = {"roll_call_id": year, "bill_id": year, "date": f"{year}-03-01", "desc": "Passage", "chamber": "H"}
        rollcall["votes"] = [{"people_id": 1, "vote_id": 1}]
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
            file.writestr(f"MI/{year}/bill/HB1.json", json.dumps({"bill": bill}))
            file.writestr(f"MI/{year}/vote/1.json", json.dumps({"roll_call": rollcall}))
        session = {"session_id": year - 1000, "dataset_hash": version}
        dataset = session | {"mime": "application/zip", "zip": base64.b64encode(packed.getvalue()).decode()}
        server.files[dataset_of(year)] = json.dumps({"status": "OK", "dataset": dataset}).encode()
        listed.append(session | {"year_start": year, "year_end": year + 1, "access_key": f"pass{year}"})
    server.files[LISTING] = json.dumps({"status": "OK", "datasetlist": listed}).encode()


def test_a_state_asks_only_for_the_datasets_whose_hash_changed(cli, server):
    publish_state(server, {2023: "a", 2021: "b", 2017: "c"})
    names = ["legiscan/MI-2021-1021.zip", "legiscan/MI-2023-1023.zip"]
    assert states(cli("fetch", "--state", "mi", "--json")) == dict.fromkeys(names, "downloaded")
    publish_state(server, {2023: "d", 2021: "b", 2017: "c"})
    assert list(states(cli("fetch", "--state", "Michigan", "--json")).values()) == ["unchanged", "downloaded"]
    assert [len(server.requests[dataset_of(year)]) for year in (2017, 2021, 2023)] == [0, 1, 2]
    assert list(states(cli("fetch", "--state", "MI", "--years", "2018", "--json"))) == ["legiscan/MI-2017-1017.zip"]
    assert "from 2017 to 2024" in cli.error("fetch", "--state", "MI", "--years", "1999")
    cli("ingest", "rollcall-data")
    assert cli.table("bills").select("bill_id", "title").rows() == [
        ("hb1-mi2017", "c"),
        ("hb1-mi2021", "b"),
        ("hb1-mi2023", "d"),
    ]


@pytest.mark.parametrize("path", [LISTING, dataset_of(2023)])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (answer(200, json.dumps({"status": "ERROR", "alert": {"message": f"Bad key {KEY}"}}).encode()), "Bad key KEY"),
        (answer(200, PAGE + KEY.encode()), "not LegiScan's"),
        (answer(200, b'{"status": "OK", "dataset": {"zip": "UEsDBA=="}}'), "lists no sessions|archive is cut off"),
        (answer(302, headers={"Location": f"/gone?key={KEY}"}), "404"),
        (answer(500), "500"),
        (cut_off, "cut off"),
    ],
)
def test_the_key_is_never_shown_or_stored_and_a_fault_keeps_the_copy(server, caplog, tmp_path, path, fault, reason):
    caplog.set_level(logging.DEBUG)
    publish_state(server, {2023: "a"})
    shown = repr(Project().fetch(state="MI").to_dict())
    copy = tmp_path / "rollcall-data/legiscan/MI-2023-1023.zip"
    good = copy.read_bytes()
    publish_state(server, {2023: "b"})
    server.faults[path] = [fault]
    with pytest.raises(RollcallError, match=reason) as raised:
        Project().fetch(state="MI", retries=0)
    assert "key=KEY" in caplog.text
    assert KEY not in shown + caplog.text + "".join(traceback.format_exception(raised.value))
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert copy.read_bytes() == good
    assert Project().fetch(state="MI").downloaded == 1


@pytest.mark.parametrize("key", ["", "two secret words"])
def test_without_a_usable_key_nothing_is_asked_for(cli, server, monkeypatch, key):
    monkeypatch.setenv("LEGISCAN_API_KEY", key)
    message = cli.error("fetch", "--state", "MI", status=2)
    assert "LEGISCAN_API_KEY" in message and "secret" not in message and not server.requests
