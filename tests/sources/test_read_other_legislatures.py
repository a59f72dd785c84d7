"""LegiScan, Open States and HowTheyVote."""

import datetime as dt
import json

import pytest
from source_fixtures import read, write

from rollcall_cli.errors import RollcallError


def legiscan(description="House Third Reading: Passed Roll Call # 12", party="D", folder="2021", rollcall=501):
    people = "".join(f"{n},Pat Number{n},Number{n},{party if n == 1 else 'R'},Sen,0\n" for n in range(1, 8))
    floor = "".join(f"{rollcall},{n},{code},x\n" for n, code in enumerate((1, 1, 1, 1, 2, 3, 4), 1))
    files = {
        "people.csv": f"people_id,name,last_name,party,role,committee_id\n{people}90,Rules,,,Jnt,17\n",
        "bills.csv": "bill_id,session_id,bill_number,title,description,url\n"
        f"{folder},8,HB4001,Ferries; fund.,Ferries; fund.,https://legiscan.com/MI/bill/HB4001/{folder}\n",
        "sponsors.csv": f"bill_id,people_id,position\n{folder},2,3\n{folder},90,1\n{folder},3,2\n",
        "history.csv": "bill_id,date,chamber,sequence,action\n"
        f"{folder},{folder}-01-13,House,1,Introduced\n{folder},{folder}-01-14,House,2,Referred To Committee On Boats\n",
        "rollcalls.csv": "bill_id,roll_call_id,date,chamber,description,yea,nay,total\n"
        f"{folder},{rollcall},{folder}-03-02,House,{description},4,1,7\n"
        f"{folder},{rollcall + 1},{folder}-02-02,House,Reported With Recommendation,2,0,2\n",
        "votes.csv": f"roll_call_id,people_id,vote,vote_desc\n{floor}{rollcall + 1},1,1,Yea\n{rollcall + 1},2,1,Yea\n",
    }
    return {f"{folder}/{name}": text for name, text in files.items()}


def test_legiscan_tells_committee_from_floor_and_takes_the_chamber_from_the_roll_call():
    result = read(legiscan())
    assert result.rows(
        "rollcalls", "rollcall_id chamber committee number bill_id threshold_base threshold_assumed"
    ) == [
        ("502", "mi-house", True, None, "hb4001-mi2021", "voting", True),
        ("501", "mi-house", False, 12, "hb4001-mi2021", "seats", True),
    ]
    assert list(result.choices("501").values()) == ["yea"] * 4 + ["nay", "absent", "absent"]


def test_legiscan_sponsors_are_people_and_undated():
    result = read(legiscan())
    introduced = dt.date(2021, 1, 13)
    assert result.rows("bills", "sponsor_id introduced committees") == [("3", introduced, ["Boats"])]
    assert result.rows("cosponsors", "member_id joined") == [("2", None)]
    assert result.table("members").height == 7


@pytest.mark.parametrize(
    ("descriptions", "wording"),
    [
        (("Passed", "Defeated", "Given Immediate Effect", "Passed By 2/3 Vote", ""), ("passage", "Third reading")),
        (("Conference Report Adopted", "Rejected Conference Report"), ("conference-report", "Conference report")),
        (("Veto Override Defeated", "Veto Overridden"), ("veto-override", "Veto override")),
    ],
)
def test_legiscan_wording_does_not_give_the_result_away(descriptions, wording):
    for description in descriptions:
        result = read(legiscan(f"House Third Reading: {description} Roll Call # 12"))
        assert result.rows("rollcalls", "motion question subject")[-1] == (*wording, None)


@pytest.mark.parametrize(
    ("description", "motion", "passed"),
    [
        ("Passage", "passage", None),
        ("Passage in concurrence", "passage", None),
        ("Passage in concurrence passage of amendment", "amendment", None),
        ("Passed with committee amendment", "passage", True),
        ("Ought Not To Pass Report", "table", None),
        ("Inexpedient to Legislate: Adopted", "table", True),
        ("Motion to invoke cloture failed", "cloture", False),
        ("Suspend rules and pass", "suspension", None),
    ],
)
def test_other_states_wording_gives_the_motion_and_only_a_stated_result(description, motion, passed):
    assert read(legiscan(description)).rows("rollcalls", "motion passed")[-1] == (motion, passed)


def test_legiscans_congress_has_the_motions_and_thresholds_of_congress():
    files = legiscan("On Motion to Suspend the Rules and Agree RC# 33")
    result = read({name: text.replace("/MI/", "/US/") for name, text in files.items()})
    assert result.rows("rollcalls", "chamber number motion threshold threshold_base")[-1] == (
        ("us-house", 33, "suspension", "2/3", "voting")
    )


def test_legiscans_gaps_do_not_stop_a_session():
    files = legiscan() | {"2021/documents.csv": "bill_id,document_id,document_type,url\n2021,1,text,x\n"}
    files["2021/history.csv"] += "2021,0000-00-00,House,3,Filed\n"
    files["2021/rollcalls.csv"] = files["2021/rollcalls.csv"].replace("2021-02-02", "0000-00-00")
    result = read(files)
    assert result.only("rollcalls")["rollcall_id"] == "501"
    assert result.only("bills")["introduced"] == dt.date(2021, 1, 13)
    assert {what: tally["examples"] for what, tally in result.report["skipped"].items()} == {
        "roll calls with no date or no chamber": ["502"]
    }


def test_without_bills_the_state_comes_from_the_folder_or_is_said_to_be_unknown():
    files = {name: text for name, text in legiscan().items() if "bills" not in name}
    assert read(files).tally("warnings", "unknown state")["count"] == 2
    assert set(read({f"RI/{name}": text for name, text in files.items()}).table("rollcalls")["chamber"]) == {"ri-house"}


def test_a_joint_sitting_does_not_make_the_chamber_look_like_a_committee():
    files = legiscan()
    for key in range(600, 640):
        files["2021/rollcalls.csv"] += f"2021,{key},2021-04-01,House,Vote,1,0,{30 if key == 600 else 7}\n"
        files["2021/votes.csv"] += f"{key},1,1,Yea\n"
    assert read(files).table("rollcalls").filter("committee")["rollcall_id"].to_list() == ["502"]


def test_legiscan_party_belongs_to_the_session():
    result = read(legiscan() | legiscan(party="I", folder="2023", rollcall=601))
    assert result.table("ballots").filter(member_id="1")["party"].to_list() == ["D", "D", "I", "I"]
    assert result.table("bills")["bill_id"].to_list() == ["hb4001-mi2021", "hb4001-mi2023"]


def test_legiscan_json_reads_like_its_tables():
    sponsors = [
        {"people_id": 2, "name": "Bo Two", "party": "R", "sponsor_type_id": 2, "sponsor_order": 1},
        {"people_id": 1, "name": "Al One", "party": "D", "sponsor_type_id": 1, "sponsor_order": 2},
    ]
    ballots = [{"people_id": "1", "vote_id": 1, "vote_text": "Yea"}, {"people_id": 2, "vote_id": "2"}]
    rollcall = {"roll_call_id": 5, "bill_id": 9, "date": "2020-02-14", "desc": "Vote", "chamber": "S", "passed": 0}
    bill = {"bill_id": 9, "session_id": 3, "state": "WY", "bill_number": "SF0007", "sponsors": sponsors}
    result = read(
        {
            "WY/bill/SF7.json": json.dumps({"bill": bill}),
            "WY/vote/5.json": json.dumps({"roll_call": rollcall | {"votes": ballots}}),
            "WY/people/1.json": json.dumps({"person": sponsors[1]}),
        }
    )
    assert result.rows("rollcalls", "chamber bill_id passed") == [
        ("wy-senate", "sf7-wy3", None)
    ]  # the flag is not read
    assert result.rows("ballots", "member_id choice party") == [("1", "yea", "D"), ("2", "nay", "R")]
    assert result.only("bills")["sponsor_id"] == "1"


def openstates(rolls, counts=None):
    """`rolls` maps a vote's id to its ballots, written "name:option" or "name:option:person id"."""
    ballots = [(key, *f"{ballot}:".split(":")[:3]) for key, roll in rolls.items() for ballot in roll]
    files = {
        "ID_organizations.csv": "id,name,parent_id,classification\nlow,House,,lower\nup,Senate,,upper\n",
        "ID_bills.csv": "id,identifier,title,session_identifier,jurisdiction,organization_classification\n"
        "b1,H 12,Ferries,2020,Idaho,lower\n",
        "ID_bill_sponsorships.csv": "name,entity_type,person_id,bill_id,primary\nAlder,person,,b1,True\n",
        "ID_votes.csv": "id,motion_text,start_date,result,organization_id,bill_id,jurisdiction,session_identifier\n"
        + "".join(f"{key},Third Reading passed,2020-02-03T10:00:00,pass,low,b1,Idaho,2020\n" for key in rolls),
        "ID_vote_people.csv": "id,vote_event_id,voter_name,option,voter_id\n"
        + "".join(f"{n},{','.join(ballot)}\n" for n, ballot in enumerate(ballots)),
        "id.csv": "id,name,current_party,current_chamber\np1,Ann Alder,Democratic,lower\n"
        "p2,Bo Birch,Republican,lower\np3,Sue Birch,Republican,upper\np4,Cy Cedar,Republican,lower\n",
    }
    if counts:
        lines = "".join(f"{key},yes,{yeas}\n{key},no,{nays}\n" for key, (yeas, nays) in counts.items())
        files["ID_vote_counts.csv"] = f"vote_event_id,option,value\n{lines}"
    return files


def test_trap_names_without_ids_are_matched_within_the_chamber():
    result = read(openstates({"v1": ["Alder:yes", "Birch:no", "C. Cedar:excused", "Mr. Speaker:yes"]}))
    assert result.rows("ballots", "member_id choice party") == [
        ("p1", "yea", "D"),
        ("p2", "nay", "R"),
        ("p4", "absent", "R"),
        ("speaker-id-house", "yea", None),
    ]
    assert result.rows("rollcalls", "chamber bill_id question passed") == [
        ("id-house", "h12-id2020", "Third reading", True)
    ]
    assert result.only("bills")["sponsor_id"] == "p1"
    assert result.report["linked"]["ballots without an id matched by name"] == {"found": 3, "of": 4}


def test_trap_an_alias_file_settles_a_name(cli, tmp_path):
    folder = write(tmp_path / "in", openstates({"v1": ["Alder:yes", "Mr. Speaker:no"]}))
    write(folder, {"aliases.csv": "Name;Member ID\nMr. Speaker;p2\n"})
    summary = cli.json("ingest", folder, "--aliases", folder / "aliases.csv")
    assert summary["linked"]["ballots without an id matched by name"] == {"found": 2, "of": 2}
    assert cli.table("ballots")["member_id"].to_list() == ["p1", "p2"]


@pytest.mark.parametrize("counts", [None, {"v1": (1, 1)}])
def test_trap_a_doubled_roll_is_collapsed(counts):
    result = read(openstates({"v1": ["Alder:yes", "Birch:no"] * 2}, counts))
    assert result.choices("v1") == {"p1": "yea", "p2": "nay"}
    assert result.tally("skipped", "repeated ballots")["count"] == 2


def test_trap_two_members_with_one_surname_are_not_collapsed():
    result = read(openstates({"v1": ["Alder:no", "Fir:yes", "Fir:yes"]}, {"v1": (2, 1)}))
    assert sorted(result.choices("v1").values()) == ["nay", "yea", "yea"]
    assert result.tally("warnings", "two members share")["examples"] == ["Fir"]


def test_trap_identical_roll_calls_are_both_kept():
    result = read(openstates({"v1": ["Alder:yes"], "v2": ["Alder:yes"]}))
    assert result.rows("rollcalls", "rollcall_id") == [("v1",), ("v2",)]


def test_trap_a_roll_with_fused_names_is_set_aside_even_without_a_counts_table():
    result = read(openstates({"v1": ["Alder:yes", "Birch:no", "Cedar:no"], "v2": ["Alder:yes", "Birch Cedar:no"]}))
    assert result.rows("rollcalls", "rollcall_id") == [("v1",)]
    assert result.tally("skipped", "run together")["examples"] == ["v2"]


HOWTHEYVOTE = {
    "members.csv": "id,first_name,last_name,country_code\n1,Zoé,AULNE,FRA\n2,Bo,BIRKE,DEU\n",
    "votes.csv": "id,timestamp,display_title,reference,description,is_main,procedure_reference,procedure_type,result\n"
    "11,2024-09-19 12:30:00,Ferries,A10-1/2024,Proposition de la Commission,True,2024/0001(COD),COD,REJECTED\n"
    "12,2024-09-19 12:10:00,Ferries,A10-1/2024,Am 3,False,2024/0001(COD),COD,\n",
    "member_votes.csv": "vote_id,member_id,position,country_code,group_code\n"
    "11,1,FOR,FRA,RENEW\n11,2,ABSTENTION,DEU,\n12,1,AGAINST,FRA,RENEW\n12,2,DID_NOT_VOTE,DEU,EPP\n",
}


def test_howtheyvote_keeps_the_time_order_abstentions_and_the_group_of_the_day():
    result = read(HOWTHEYVOTE)
    assert result.rows("rollcalls", "rollcall_id term motion measure_type passed") == [
        ("12", "10", "amendment", "cod", None),
        ("11", "10", "passage", "cod", False),
    ]
    assert result.rows("ballots", "choice party") == [
        ("nay", "RENEW"),
        ("absent", "EPP"),
        ("yea", "RENEW"),
        ("present", None),
    ]
    assert result.rows("bills", "bill_id title sponsor_id") == [("2024/0001(COD)", "Ferries", None)]


def test_two_legislatures_that_use_the_same_ids_stay_apart():
    result = read(HOWTHEYVOTE | legiscan(rollcall=11))
    assert result.table("members").height == 9
    assert result.choices("european-parliament-11") == {"howtheyvote-1": "yea", "howtheyvote-2": "present"}
    assert len(result.choices("mi-house-11")) == 7
    assert read(HOWTHEYVOTE, base=result).everything() == result.everything()


def test_an_unknown_position_names_its_line():
    with pytest.raises(RollcallError, match=r"member_votes\.csv, line 2: position is 'PERHAPS'"):
        read(HOWTHEYVOTE | {"member_votes.csv": HOWTHEYVOTE["member_votes.csv"].replace("FOR", "PERHAPS")})


def test_a_legiscan_cosponsor_counts_from_the_action_that_adds_them():
    files = legiscan()
    surname = read(files).table("members").filter(member_id="2")["last_name"].item()
    files["2021/history.csv"] += f'2021,2021-04-05,House,3,"Authors added Quill, and {surname}"\n'
    assert read(files).rows("cosponsors", "member_id joined") == [("2", dt.date(2021, 4, 5))]
