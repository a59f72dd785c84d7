"""Whip counts, on the synthetic sample."""

import csv
import io
import json

import polars as pl
import pytest
from congress_files import write_congress

from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.sources.linking.lookup import find_member

DRAFT = ("predict", "--title", "To expand public funding for crop insurance")
MEADOW, HARBOR = "Fay Acorn", "Bo Walnut"


@pytest.fixture(scope="module")
def plain(trained):
    return trained.json(*DRAFT, "--sponsor", MEADOW)


def support(count, party, **where):
    chosen = [m for m in count["members"] if m["party"] == party and all(m[key] == where[key] for key in where)]
    return sum(member["p_yea"] for member in chosen) / len(chosen)


def write(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    return path


def test_a_count_adds_up_and_lists_the_latest_roll(trained, plain):
    sitting = pl.read_csv(SAMPLE_DIR / "ballots.csv").filter(rollcall_id="r307")["member_id"]
    assert sorted(member["member_id"] for member in plain["members"]) == sorted(sitting)
    assert all(m["p_yea"] + m["p_nay"] + m["p_not_voting"] == pytest.approx(1) for m in plain["members"])
    assert plain["expected_yeas"] == pytest.approx(sum(party["expected_yeas"] for party in plain["parties"]))
    assert plain["expected_yeas"] == pytest.approx(sum(n * p for n, p in enumerate(plain["tally"])), abs=0.3)
    assert plain["interval"][0] < plain["expected_yeas"] < plain["interval"][1]
    assert (plain["majority"], plain["roll"]["date"], plain["synthetic"]) == ("Meadow", "2023-11-08", True)
    assert not plain["model"]["trained_now"]
    assert "crop insurance" in plain["similar"][0]["title"]
    assert trained.json("status")["stages"]["train"]["state"] == "missing"


def test_members_err_together(plain):
    independent = sum(member["p_yea"] * (1 - member["p_yea"]) for member in plain["members"])
    variance = sum(p * (yeas - plain["expected_yeas"]) ** 2 for yeas, p in enumerate(plain["tally"]))
    assert variance > 1.2 * independent


def test_the_motion_and_the_sponsor_matter(trained, plain):
    assert support(plain, "Meadow") > 0.7 > support(plain, "Harbor")
    recommit = trained.json(*DRAFT, "--sponsor", MEADOW, "--motion", "Recommit")
    assert support(recommit, "Meadow") < 0.3 and recommit["p_pass"] < 0.5 < plain["p_pass"]
    assert support(trained.json(*DRAFT, "--sponsor", HARBOR), "Harbor") > support(plain, "Harbor")


def test_thresholds(trained, plain):
    harder = trained.json(*DRAFT, "--sponsor", MEADOW, "--threshold", "two-thirds", "--base", "seats")
    assert (plain["votes_needed"], harder["votes_needed"], harder["threshold_assumed"]) == (15, 20, False)
    assert harder["p_pass"] == pytest.approx(sum(harder["tally"][20:]))
    assert trained.json(*DRAFT, "--motion", "suspension")["threshold"] == "2/3"


def test_pins_hold_and_move_the_pinned_members_colleagues(trained, plain, tmp_path):
    harbor = [member for member in plain["members"] if member["party"] == "Harbor"]
    pins = write(tmp_path / "pins.csv", "member,position\n" + "".join(f"{m['name']},yes\n" for m in harbor[-5:]))
    pinned = trained.json(*DRAFT, "--sponsor", MEADOW, "--pin", pins)
    assert support(pinned, "Harbor", pinned=True) == 1
    assert support(pinned, "Harbor", pinned=False) > sum(m["p_yea"] for m in harbor[:-5]) / len(harbor[:-5]) + 0.1
    rebel = write(tmp_path / "rebel.csv", f"id,name,position\n1,{plain['members'][0]['name']},nay\n")
    after_rebel = trained.json(*DRAFT, "--sponsor", MEADOW, "--pin", rebel)
    assert after_rebel["p_pass"] < plain["p_pass"]
    assert support(after_rebel, "Harbor") < support(plain, "Harbor") + 0.01
    typed = "Whip list\r\n\r\nName;Vote\r\n" + "".join(f" {m['name'].upper()} ;Aye\r\n" for m in harbor[-5:])
    saved = write(tmp_path / "saved.csv", typed + f"{MEADOW};undecided\r\n;\r\n", "utf-16")
    assert trained.json(*DRAFT, "--sponsor", MEADOW, "--pin", saved) == pinned


@pytest.mark.parametrize(("yeas", "p_pass"), [(15, 1), (14, 0)])
def test_pinning_everyone_settles_it_and_a_tie_fails(trained, plain, tmp_path, yeas, p_pass):
    positions = ["yea"] * yeas + ["nay"] * (28 - yeas) + ["absent"] * 2
    rows = "".join(f"{m['member_id']},{position}\n" for m, position in zip(plain["members"], positions, strict=True))
    count = trained.json(*DRAFT, "--pin", write(tmp_path / "pins.csv", "member_id,vote\n" + rows))
    assert (count["interval"], count["p_pass"], count["votes_needed"]) == ([yeas, yeas], p_pass, 15)


def test_a_roster_can_change_the_majority(trained, plain, tmp_path):
    rows = [f"{m['name']},{m['party'].lower()}" for m in plain["members"]]
    rows += [f"Nova {name},Harbor" for name in ("Ink", "Jam", "Kelp", "Lint", "Moth", "Nib", "Oar")]
    count = trained.json(
        *DRAFT, "--motion", "recommit", "--roster", write(tmp_path / "r.csv", "name,party\n" + "\n".join(rows))
    )
    assert (count["majority"], len(count["members"])) == ("Harbor", 37)
    assert sum(member["newcomer"] for member in count["members"]) == 7
    assert support(count, "Meadow") > 0.5 > support(count, "Harbor")


def test_a_roster_is_matched_by_name_and_its_oddities_are_named(trained, plain, tmp_path):
    rows = [f"{n},{m['name']},{m['party']},Somewhere" for n, m in enumerate(plain["members"]) if m["name"] != MEADOW]
    roster = write(tmp_path / "r.csv", "\n".join(["id,name,party,state", *rows, "99,Fay Akorn,Medow,Coast"]))
    count = trained.json(*DRAFT, "--roster", roster)
    assert [member["name"] for member in count["members"] if member["newcomer"]] == ["Fay Akorn"]
    notes = " ".join(count["notes"])
    assert "Fay Akorn (or is it Fay Acorn" in notes and "party names in training: Medow" in notes


@pytest.mark.parametrize(
    ("typed", "place"),
    [("Quill of New Jersey", 1), ("Rep. Quill, Ada H. [R-NJ-4]", 1), ("quill (D-CA-12)", 0), ("Núñez", 2), ("z2", 2)],
)
def test_names_as_clerks_write_them(typed, place):
    people = [("Ada Quill", "D", "CA"), ("Ada Quill", "R", "NJ"), ("Bo Nunez", "R", "CA")]
    members = [{"member_id": f"Z{n}", "name": p[0], "party": p[1], "state": p[2]} for n, p in enumerate(people)]
    assert find_member(members, typed) == place


def test_dates_in_a_file_of_many_are_refused_rather_than_ignored(trained, tmp_path):
    assert "use --date" in trained.error("predict", "--file", write(tmp_path / "b.csv", "bill,date\nAB 5,2023-02-01\n"))


def test_one_members_forecast_is_explained(trained, plain):
    member = trained.json(*DRAFT, "--sponsor", MEADOW, "--member", "walnut")["member"]
    assert member["p_yea"] == next(m["p_yea"] for m in plain["members"] if m["name"] == HARBOR)
    above_side = member["p_yea"] / (member["p_yea"] + member["p_nay"]) > member["side_support"]
    assert above_side == (sum(reason["log_odds"] for reason in member["reasons"]) > 0)
    cast = pl.read_csv(SAMPLE_DIR / "ballots.csv").filter(member_id=member["member_id"])
    for bill in member["similar"]:
        assert bill["vote"] == cast.filter(rollcall_id=bill["rollcall_id"])["choice"][0].replace("absent", "not_voting")
    assert "What sets them apart" in trained(*DRAFT, "--member", "walnut").stdout


def test_a_file_of_many_gives_each_bills_own_forecast(trained, plain, tmp_path):
    bills = write(tmp_path / "b.csv", f"bill,title,sponsor\n,{DRAFT[2]},{MEADOW}\nA.B. 5,,\n,=1+1,\n")
    counts = trained.json("predict", "--file", bills)["forecasts"]
    assert counts[0]["headline"] == plain["headline"] and counts[1]["bill_id"] == "ab5-2023"
    together, alone = ({m["member_id"]: m["p_yea"] for m in count["members"]} for count in (counts[0], plain))
    assert together == pytest.approx(alone, abs=1e-4)
    rows = list(csv.DictReader(io.StringIO(trained("predict", "--file", bills, "--csv").stdout)))
    assert (len(rows), rows[-1]["title"]) == (90, "'=1+1")
    assert "ab5-2023" in trained("predict", "--file", bills).stdout


def test_a_drafts_text_is_read_from_a_file(trained, tmp_path):
    text = write(tmp_path / "draft.txt", "This bill would raise teacher pay.", "utf-8-sig")
    likest = trained.json("predict", "--text-file", text)["similar"][0]["bill_id"]
    assert "teacher pay" in pl.read_csv(SAMPLE_DIR / "bills.csv").filter(bill_id=likest)["summary"].item()


def test_an_independent_has_no_ranks_to_break(trained):
    count = trained.json("predict", "--bill", "AB 70")
    broke = {
        call["party"] for call in count["calls"] for member in call["members"] if "Broke ranks" in member["reason"]
    }
    assert broke == {"Meadow", "Harbor"}


def test_a_past_date_seats_that_days_members(trained):
    count = trained.json("predict", "--bill", "AB 5", "--date", "June 1, 2022")
    rolls = pl.read_csv(SAMPLE_DIR / "rollcalls.csv").filter(pl.col("date") <= "2022-06-01")
    sitting = pl.read_csv(SAMPLE_DIR / "ballots.csv").filter(rollcall_id=rolls["rollcall_id"][-1])["member_id"]
    assert (count["bill_id"], sorted(m["member_id"] for m in count["members"])) == ("ab5-2022", sorted(sitting))
    assert max(bill["date"] for bill in count["similar"]) < "2022-06-01"


def test_delegates_vote_on_amendments_only(cli, tmp_path):
    folder = write_congress(tmp_path / "files")
    for path in folder.glob("vote*.json"):
        vote = json.loads(path.read_text())
        if "amendment" in vote:
            vote["votes"].setdefault("Yea", []).append(
                {"id": "Z900099", "display_name": "Isle", "party": "D", "state": "GU"}
            )
            path.write_text(json.dumps(vote))
    cli("ingest", folder)
    assert [len(cli.json(*DRAFT, "--motion", motion)["members"]) for motion in ("passage", "amendment")] == [30, 31]
    assert "The house has no cloture votes" in cli.error(*DRAFT, "--motion", "cloture")
    assert "a new Congress opens" in cli(*DRAFT, "--date", "2025-01-03").stdout


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["predict"], 2, "Say what to forecast"),
        ([*DRAFT, "--sponsor", "Fay Akorn"], 1, "Did you mean Fay Acorn (Meadow, Coast, M01)"),
        ([*DRAFT, "--cosponsor", "Fay"], 1, "fits several members"),
        ([*DRAFT, "--motion", "filibuster"], 2, "no motion 'filibuster'"),
        ([*DRAFT, "--threshold", "60"], 2, "--threshold 3/5 --base seats"),
        ([*DRAFT, "--date", "01/02/2023"], 2, "YYYY-MM-DD"),
        ([*DRAFT, "--date", "2020-01-01"], 1, "no roll call before 2020-01-01"),
        (["predict", "--bill", "AB 999"], 1, "no bill 'AB 999'"),
        (["predict", "--bill", "study of crop insurance"], 1, "ab40-2023  To commission a study of crop insurance"),
        (["predict", "--bill", "ab5-2023", "--date", "2022-06-01"], 1, "nothing was known of it on 2022-06-01"),
    ],
)
def test_wrong_questions(trained, args, status, message):
    assert message in trained.error(*args, status=status)


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("--pin", "member,position\nFay Acorn,maybe\n", "line 2: position is 'maybe'"),
        ("--pin", "member,position\nFay Acorn,yea\nM01,nay\n", "line 3: Fay Acorn has another position"),
        ("--pin", "member,position\nNobody Atall,yea\n", "line 2: No member on the roll of 2023-11-08 is called"),
        ("--pin", "Fay Acorn,yea\nBo Walnut,nay\n", "a header row with position or p_yea, and name or member_id"),
        ("--roster", "name\nNova Ink\n", "line 2: 'Nova Ink' is new to the corpus"),
        ("--roster", "name\nFay Acorn\nM01\n", "line 3: 'M01' is there twice"),
    ],
)
def test_wrong_files(trained, tmp_path, flag, text, message):
    assert message in trained.error(*DRAFT, flag, write(tmp_path / "table.csv", text))
