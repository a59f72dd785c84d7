"""Pins, positions, rosters and tables of bills, as people type them."""

import json

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.sources.conventions.stances import is_undecided, pin_of
from rollcall_cli.sources.linking.lookup import find_member
from rollcall_cli.whip.pins import sits_elsewhere
from rollcall_cli.whip.request import parse_motion, parse_threshold

BILL = ("predict", "--bill", "AB 5")
PINS = {"M01": 0.0, "M17": 1.0, "M23": 0.8}
MEMBERS = pl.read_csv(SAMPLE_DIR / "members.csv")


@pytest.fixture(scope="module")
def project(trained):
    return Project(trained.workspace)


@pytest.fixture(scope="module")
def pinned(project):
    count = project.predict("AB 5", pins=PINS)
    assert set(count.members.filter("pinned")["member_id"]) == set(PINS)
    return count.to_dict()


@pytest.mark.parametrize(
    ("words", "pin"),
    [
        ("Support|supports|YES|Aye|For|Firm yes|will vote yes|Yes - confirmed|100%|1", 1),
        ("Opposes the bill|Oppose|Opposed|No.|against|Hard no|No (public)|0", 0),
        ("Lean yes|lean-yea|Leaning Support|Yes (lean)|likely yes|Yes?|Support or lean yes", 0.8),
        ("Leans no|lean nay|Leaning against|probably no|Undecided (lean no)|20%|0,2|.2", 0.2),
        ("Concerns or lean no|Leaning/Likely no|likely to oppose", 0.2),
        ("Absent|Excused|not voting|Abstain|Absent (illness)|Will vote present", None),
    ],
)
def test_a_whip_lists_words(words, pin):
    assert {pin_of(word) for word in words.split("|")} == {pin}
    assert not any(map(is_undecided, words.split("|")))


def test_the_undecided_are_no_pins_and_doubtful_words_are_refused():
    assert all(
        map(is_undecided, ["Unclear", "Undecided/Unclear", "No comment", "Has concerns", "toss-up", "?", "-", "", None])
    )
    for word in ("maybe", "70", "-1", "nan", "not yes", "lean", "yes/no", "yes or no", "Other", "Conflict", "Paired"):
        with pytest.raises(ValueError, match="lean yea"):
            pin_of(word)


@pytest.mark.parametrize(
    "text",
    [
        "Member,Position\nFay Acorn,Oppose\nDot Quill,Support\nBo Walnut,.8\nGus Ember,Unclear\n",
        'Name,Stance\nRep. Fay Acorn (D-NJ),No\nQuill (Harbor-Coast),Yes\n"WALNUT, Bo",0.80\n',
        "First Name,Last Name,Vote\nFay,Acorn,N\nDot,Quill,Y\nBo,Walnut,80%\n,Vacant,N\n",
        "fullname,opinion,id\nFay Acorn,No,M17\nDot Quill,Yes,2\nBo Walnut,80%,3\n",
        "member_id\tp_yea\nM01\t0\nm17\t1\nM23\t0.8\nM01\tnay\n",
        '[{"name": "Acorn", "position": "nay"}, {"name": "Quill", "position": "yea"},'
        '{"name": "Walnut", "position": 0.8}]',
    ],
)
def test_pins_read_the_same_however_they_are_typed(trained, pinned, saved, text):
    assert trained.json(*BILL, "--pin", saved(text, "pins.json" if text[0] == "[" else "pins.csv")) == pinned


@pytest.mark.parametrize("kind", [dict, pl.DataFrame, pd.DataFrame])
def test_pins_may_be_a_frame(project, pinned, kind):
    frame = kind({"member": ["Acorn", "Quill", "Walnut", "Ember"], "position": [0.0, 1.0, 0.8, None]})
    assert project.predict("AB 5", pins=frame).to_dict() == pinned


def test_ratings_are_refused_until_their_scale_is_stated(project):
    rated = pl.DataFrame({"name": ["Acorn", "Quill", "Walnut", "Ember"], "whip_count": [1, 5, 4, 3]})
    for unstated in (rated, rated.head(1)):
        with pytest.raises(RollcallError, match="--codes 'yea=1;lean yea=2"):
            project.predict("AB 5", pins=unstated)
    with pytest.raises(RollcallError, match="rates members 1,"):
        project.predict("AB 5", pins=rated, codes="yea=5;lean yea=4;undecided=3")
    with pytest.raises(UsageError, match="maybe=1"):
        project.predict("AB 5", pins=rated, codes="maybe=1")
    coded = project.predict("AB 5", pins=rated, codes="nay=1,2;undecided=3;lean yea=4;yea=5")
    worded = project.predict("AB 5", pins={"Acorn": "nay", "Quill": "yea", "Walnut": "lean yea"})
    assert coded.to_dict() == worded.to_dict()


def test_rows_for_the_other_chamber_are_told_apart():
    rows = [{"chamber": title} for title in ("Senator", "Representative", "Majority Whip", None)]
    assert [sits_elsewhere(row, "co-house") for row in rows] == [True, False, False, False]
    assert not any(sits_elsewhere(row, "council") for row in rows)


def test_every_sheet_is_read_or_named(trained, pinned, tmp_path):
    sheets = {
        "Meadow": [("Member", "Position", "Phone"), ("Fay Acorn", "Oppose", "555-0100")],
        "Harbor": [("Member", "Position"), ("Dot Quill", "Support"), ("Bo Walnut", 0.8)],
        "Plans": [("Day", "Task"), ("Monday", "Call")],
    }
    with xlsxwriter.Workbook(tmp_path / "pins.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    result = trained(*BILL, "--pin", tmp_path / "pins.xlsx", "--json")
    assert json.loads(result.stdout) == pinned
    assert "Plans" in result.stderr and "not read: phone" in result.stderr


def test_all_of_a_lists_faults_are_named_at_once(trained, saved):
    error = trained.error(*BILL, "--pin", saved("member,position\nFay Akorn,yea\nQuill,yea\nWalnut,maybe\n,nay\n"))
    assert [f"line {n}:" in error for n in (2, 3, 4, 5)] == [True, False, True, True]
    assert "Did you mean Fay Acorn" in error


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("Chris Quill", 0),
        ("Tom Quill (R-NJ)", 1),
        ("Rep. Stephen Ink", 2),
        ("Ada Quill", None),
        ("Steph Ink (NJ)", None),
    ],
)
def test_a_nickname_finds_its_member_and_another_name_does_not(typed, place):
    people = [("Christopher H. Quill", "D", "CA"), ("Thomas Quill", "R", "NJ"), ("Steve Ink", "R", "CA")]
    members = [{"member_id": f"Z{n}", "name": p[0], "party": p[1], "state": p[2]} for n, p in enumerate(people)]
    if place is None:
        with pytest.raises(RollcallError, match="Did you mean"):
            find_member(members, typed)
    else:
        assert find_member(members, typed) == place


@pytest.mark.parametrize(
    ("typed", "place"), [("Ink (IL-7)", 0), ("Ink (IL13)", 1), ("Ink (MS)", 2), ("Quill (IL)", 3), ("Bo D. Ink", 1)]
)
def test_a_district_a_state_or_being_the_surname_settles_a_tie(typed, place):
    people = ["Ada Ink,D,IL,7", "Bo Ink,R,IL,13", "Cy Ink,D,MS,7", "Di Quill,D,IL,1", "Quill Nib,R,IL,2"]
    columns = ("name", "party", "state", "district")
    members = [dict(zip(columns, row.split(","), strict=True), member_id=f"Z{n}") for n, row in enumerate(people)]
    assert find_member(members, typed) == place


@pytest.mark.parametrize(
    ("positions", "status", "message"),
    [
        (["Whig=nay"], 1, "Give --position one of: Harbor, Independent, Meadow"),
        (["Harbor"], 2, "PARTY=yea"),
        (["Harbor=maybe"], 2, "yea, nay or split"),
        (["Harbor=nay", "h=yea"], 2, "both nay and yea"),
    ],
)
def test_wrong_positions(trained, positions, status, message):
    assert message in trained.error(*BILL, *(f"--position={each}" for each in positions), status=status)


def test_a_roster_as_a_clerk_publishes_it(trained, saved):
    rows = [f"{name.replace(' ', ',')},{party},{n}" for n, (_, name, party, _) in enumerate(MEMBERS[1:28].rows(), 2)]
    rows += ["Fay,Acorn,Harbor,1", "Vacant,,,29", "Nova\x1b[31m,Ink\x07,harbor,30"]
    roster = saved("\n".join(["First Name,Last Name,Party Affiliation,District", *rows]))
    count = trained.json(*BILL, "--roster", roster, "--threshold", "1/2", "--base", "seats")
    parties = {member["name"]: member["party"] for member in count["members"]}
    assert (len(parties), parties["Fay Acorn"], parties["Nova Ink"]) == (29, "Harbor", "Harbor")
    assert (count["roll"]["seats"], count["roll"]["vacancies"]) == (30, 1)
    assert "\x1b" not in trained(*BILL, "--roster", roster, "--all").stdout


def test_a_newcomers_tag_gives_their_party_and_state(project):
    names = [*MEMBERS["name"][:29], "Rep. Nova Ink (D-NJ)"]
    newcomer = project.predict("AB 5", roster={"name": names}).members.filter(member_id="new-nova-ink")
    assert newcomer.select("name", "party", "state", "newcomer").row(0) == ("Nova Ink", "D", "NJ", True)


def test_our_own_csv_reads_back_as_a_roster(trained, saved):
    before = trained.json(*BILL)["members"]
    assert trained.json(*BILL, "--roster", saved(trained(*BILL, "--csv").stdout))["members"] == before


def test_a_table_of_bills_as_people_type_it(trained, saved):
    table = saved("Bill Number,Motion,Threshold,Priority\nA.B. 5,Motion to table,0.666666667,high\nab 6,,,low\n")
    result = trained("predict", "--file", table, "--json")
    read = [(count["bill_id"], count["motion"], count["threshold"]) for count in json.loads(result.stdout)["forecasts"]]
    assert read == [("ab5-2023", "table", "2/3"), ("ab6-2023", "passage", "1/2")]
    assert "not read: priority" in result.stderr


@pytest.mark.parametrize(
    ("wording", "motion"),
    [
        ("Motion to table", "table"),
        ("On Motion to Recommit with Instructions", "recommit"),
        ("Final passage", "passage"),
        ("Veto Override", "veto-override"),
        ("Suspend the rules and pass", "suspension"),
    ],
)
def test_motions_in_a_clerks_words(wording, motion):
    assert parse_motion(wording) == motion


def test_a_motion_that_means_nothing_is_refused():
    with pytest.raises(UsageError, match="no motion"):
        parse_motion("Motion to dance")


@given(st.sampled_from([(1, 2), (3, 5), (2, 3), (3, 4), (4, 7)]), st.integers(3, 15))
def test_a_threshold_that_a_spreadsheet_rounded_is_the_fraction_again(fraction, digits):
    share, written = fraction[0] / fraction[1], "{}/{}".format(*fraction)
    assert parse_threshold(f"{share:.{digits}f}") == parse_threshold(f"{100 * share:.{digits - 2}f}%") == written


def test_an_option_that_changes_nothing_says_so(cli, trained, saved):
    cli("ingest", *(SAMPLE_DIR / f"{name}.csv" for name in ("ballots", "rollcalls", "members")))
    options = ("--sponsor", "Acorn", "--pins-are", "public")
    warnings = cli("predict", "--title", "A tax", *options).stderr
    assert all(f"{flag} had no effect" in warnings for flag in options[::2])
    for pins in ("member,position\n", "member,position\nAcorn,Unclear\n"):
        assert "--pin had no effect" in trained(*BILL, "--pin", saved(pins)).stderr
    assert "no effect" not in trained(*BILL, *options[:2], "--cosponsor", "Quill").stderr
