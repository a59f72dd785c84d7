"""The faults that users of state records have reported, each with its right reading."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_fixtures import read, write

CASES = Path(__file__).parent / "cases"


def remarks(summary, kind="warnings"):
    return {what.partition(" (")[0]: tally["examples"] for what, tally in summary[kind].items()}


@pytest.mark.parametrize(
    ("case", "rollcalls", "choices"),
    [
        ("os-false-fail", 2, (10, 2, 0)),
        ("os-letters-as-names", 1, (4, 2, 0)),
        ("os-motion-wording", 8, (32, 16, 0)),
        ("os-no-organizations", 1, (4, 2, 0)),
        ("os-phantom-voter", 3, (11, 6, 1)),
        ("os-result-against-threshold", 2, (6, 3, 3)),
    ],
)
def test_each_case_has_six_members_in_the_house(cli, case, rollcalls, choices):
    summary = cli.json("ingest", CASES / case / "input")
    assert (summary["rollcalls"], summary["members"]) == (rollcalls, 6)
    assert tuple(summary["choices"].values()) == choices
    assert [chamber["chamber"] for chamber in summary["chambers"]] == ["nh-house"]


def test_a_unanimous_vote_marked_as_failed_is_reported(cli):
    assert remarks(cli.json("ingest", CASES / "os-false-fail/input")) == {
        "roll calls whose ballots differ from their declared totals": ["ocd-vote/0 (6-0 counted, 0-0 declared)"],
        "roll calls whose result contradicts their tally": ["ocd-vote/0 (failed 6-0, needing 4)"],
    }


@pytest.mark.parametrize(
    ("case", "skipped"),
    [
        ("os-letters-as-names", {"roll calls with letters or headings in place of names": ["ocd-vote/1"]}),
        ("os-phantom-voter", {"ballots under a name that is no member's": ["Certification"]}),
    ],
)
def test_voters_who_are_nobody_are_left_out_aloud(cli, case, skipped):
    assert remarks(cli.json("ingest", CASES / case / "input"), "skipped") == skipped


def test_the_wordings_are_read_and_printed(cli):
    printed = " ".join(cli("ingest", CASES / "os-motion-wording/input").stdout.split())
    assert "1 Interim Study table shelves the bill" in printed
    assert "1 Remove from Table proceed revives the bill" in printed
    motions = ["passage", "passage", "table", "recommit", "proceed", "procedural", "procedural", "procedural"]
    rollcalls = cli.table("rollcalls").sort("rollcall_id")
    assert rollcalls["motion"].to_list() == motions
    assert rollcalls["question"][0] == rollcalls["question"][1]


def test_an_override_short_of_two_thirds_failed(cli):
    assert remarks(cli.json("ingest", CASES / "os-result-against-threshold/input")) == {
        "roll calls marked as passed below their threshold, stored as failed": ["ocd-vote/0 (passed 3-2, needing 4)"]
    }
    assert cli.table("rollcalls").select("threshold", "threshold_base", "result", "passed").rows() == [
        ("2/3", "voting", "pass", False),
        ("1/2", "voting", "pass", True),
    ]


def case(name="os-motion-wording", **changes):
    """A case's files, with each of `changes` (old, new) made in the table of that name."""
    files = {path.name: path.read_text(encoding="utf-8") for path in (CASES / name / "input").iterdir()}
    for table, (old, new) in changes.items():
        assert old in files[f"ZZ_2023_{table}.csv"]
        files[f"ZZ_2023_{table}.csv"] = files[f"ZZ_2023_{table}.csv"].replace(old, new)
    return files


def test_a_phantom_takes_no_member_along_and_may_be_absent():
    files = case(
        "os-phantom-voter",
        vote_people=("0-1,ocd-vote/0,yes,Ann Alder,ocd-person/0,", '0-1,ocd-vote/0,yes,"Alder, A.",,'),
    )
    files["ZZ_2023_vote_people.csv"] += "2-7,ocd-vote/2,excused,Page 2 of 3,,\n"
    result = read(files)
    assert result.tally("skipped", "no member's")["examples"] == ["Certification", "Page 2 of 3"]
    assert result.choices("ocd-vote/0")["ocd-person/0"] == "yea"
    assert result.table("members").height == 6


def test_a_session_and_districts_that_were_saved_as_floats_are_the_same():
    files = case()
    assert read(case(vote_counts=(",yes,4", ",yes,4E+00"))).report["warnings"] == read(files).report["warnings"]
    floats = {name: re.sub(r"(?m)(?<=,)(\d+)(?=,|$)", r"\1.0", text) for name, text in files.items()}
    assert ",2023.0" in "".join(floats.values())
    assert read(floats).everything() == read(files).everything()


def test_results_that_contradict_an_assumed_majority_of_seats_are_reported():
    result = read(case("os-result-against-threshold", votes=("New Hampshire", "Michigan")))
    assert result.tally("warnings", "assumed threshold")["examples"] == ["ocd-vote/1 (passed 3-1, needing 4)"]


def test_an_override_is_left_alone_where_a_majority_is_enough():
    result = read(case("os-result-against-threshold", votes=("New Hampshire", "Kentucky")))
    assert result.rows("rollcalls", "threshold passed")[0] == ("1/2", True)


def test_the_clerks_word_for_a_defeat_outranks_the_flag():
    result = read(case(votes=("OTPA", "Concurrence defeated")))
    assert result.rows("rollcalls", "motion passed")[1] == ("concur", False)
    assert result.tally("warnings", "described as failed")["examples"] == ["ocd-vote/1"]


def test_a_date_outside_the_term_is_reported():
    result = read(case(votes=("2023-03-02", "2013-03-02")))
    assert result.tally("warnings", "outside their term")["examples"] == ["ocd-vote/1 (2013-03-02)"]


def test_a_date_out_of_the_order_of_numbers_is_reported():
    days = {1: "03-01", 2: "03-02", 3: "01-03", 4: "03-04", 5: "03-04"}
    result = read(legiscan([("House", f"Passed Roll Call # {n}", 8, day) for n, day in days.items()]))
    assert result.tally("warnings", "order of their numbers")["examples"] == ["3 (2021-01-03)"]


def test_unknown_wording_is_not_passage_but_to_adopt_a_resolution_is():
    files = case(votes=("OTPA", "Motion to Adopt"))
    assert read(files).tally("warnings", "wording is not known")["examples"] == ["Motion to Adopt"]
    assert read(files).rows("rollcalls", "motion")[1] == ("other",)
    files["ZZ_2023_bills.csv"] = files["ZZ_2023_bills.csv"].replace("HB 2", "HCR 2")
    assert read(files).rows("rollcalls", "motion")[1] == ("passage",)


def test_a_table_of_motions_overrides_readings_and_thresholds(cli, tmp_path):
    table = "Wording;Motion;Threshold;Base\ninterim study;recommit;;\nTable;kill;;\nOught to*;;two-thirds;seats\n"
    write(tmp_path, {"motions.csv": table + "Limit Debate;Previous question;60%;\n"})
    summary = cli.json("ingest", CASES / "os-motion-wording/input", "--motions", tmp_path / "motions.csv")
    assert remarks(summary) == {"rows of --motions that fit no wording": ["Table"]}
    assert {"wording": "Interim Study", "motion": "recommit", "yea": "sends the bill back", "count": 1} in (
        summary["wordings"]
    )
    rows = cli.table("rollcalls").select("motion", "threshold", "threshold_base", "threshold_assumed").rows()
    assert [rows[n] for n in (0, 2, 4, 7)] == [
        ("passage", "2/3", "seats", False),
        ("recommit", "1/2", "voting", True),
        ("proceed", "1/2", "voting", True),
        ("previous-question", "3/5", "voting", False),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("OTPA,banana,", "line 2: there is no motion 'banana'. Choose from: passage"),
        ("OTPA,,3/2", "line 2: the threshold is '3/2'"),
        ("OTPA,,", "line 2: give a wording, and a motion or a threshold"),
        ("OTPA,table,\notpa,passage,", "line 3: 'otpa' is read otherwise on an earlier line"),
    ],
)
def test_a_faulty_table_of_motions_is_refused_with_its_line(cli, tmp_path, rows, message):
    write(tmp_path, {"motions.csv": f"wording,motion,threshold\n{rows}\n"})
    error = cli.error("ingest", CASES / "os-motion-wording/input", "--motions", tmp_path / "motions.csv")
    assert f"motions.csv, {message}" in " ".join(error.split())


@settings(max_examples=8)
@given(st.sets(st.integers(0, 47), max_size=20), st.booleans())
def test_ids_missing_from_some_ballots_split_nobody(blanked, has_roster):
    files = {name: text for name, text in case().items() if has_roster or name != "zz.csv"}
    header, *lines = files["ZZ_2023_vote_people.csv"].splitlines()
    # The first roll keeps its ids, so that every name has one somewhere.
    lines = [re.sub(r"ocd-person/\d", "", line) if n in blanked and n > 5 else line for n, line in enumerate(lines)]
    result = read(files | {"ZZ_2023_vote_people.csv": "\n".join([header, *lines])})
    assert result.table("ballots")["member_id"].to_list() == [f"ocd-person/{n}" for n in range(6)] * 8


def test_one_without_an_id_is_the_same_as_sponsor_and_cosponsor():
    rows = "Gil M. Gum,person,ocd-bill/0,True\nGil M. Gum,person,ocd-bill/1,False\n"
    result = read(case() | {"sponsors.csv": f"name,entity_type,bill_id,primary\n{rows}"})
    assert result.table("bills")["sponsor_id"][0] == result.only("cosponsors")["member_id"] == "gil-m-gum-nh-house"


def test_a_member_with_two_ids_is_reported_and_can_be_joined(tmp_path):
    files = case(vote_people=("vote/7,yes,Ann Alder,ocd-person/0", "vote/7,yes,Ann Alder,ocd-person/9"))
    assert read(files).tally("warnings", "two ids")["examples"] == ["Ann Alder (ocd-person/0, ocd-person/9)"]
    write(tmp_path, {"aliases.csv": "name,member_id\nocd-person/9,ocd-person/0\n"})
    assert read(files, aliases=str(tmp_path / "aliases.csv")).everything() == read(case()).everything()


def legiscan(rolls, district="HD-001", folder="2021"):
    """`rolls` has each roll call's chamber, wording, number of voters and day."""
    first = int(folder) - 2020
    people = "".join(f"{n},Pat Number{n},Rep,D,{district}\n" for n in range(8))
    listed = "".join(
        f"1,{key},{folder}-{day},{chamber},{wording},{size},0\n"
        for key, (chamber, wording, size, day) in enumerate(rolls, first)
    )
    cast = "".join(f"{key},{n},1\n" for key, roll in enumerate(rolls, first) for n in range(roll[2]))
    return {
        f"CT/{folder}/people.csv": f"people_id,name,role,party,district\n{people}",
        f"CT/{folder}/rollcalls.csv": f"bill_id,roll_call_id,date,chamber,description,yea,nay\n{listed}",
        f"CT/{folder}/votes.csv": f"roll_call_id,people_id,vote\n{cast}",
    }


def test_joint_committees_and_large_ones_known_by_name_are_not_the_floor():
    floor = [("S", "Third Reading", 8, "03-01"), ("S", "Third Reading", 5, "03-02")]
    result = read(legiscan([("J", "Joint Favorable", 8, "02-01"), *floor, *[("S", "Senate Rules", 5, "03-03")] * 3]))
    assert result.rows("rollcalls", "chamber committee") == [
        ("ct-joint", True),
        *[("ct-senate", False)] * 2,
        *[("ct-senate", True)] * 3,
    ]


def test_a_legiscan_title_is_unescaped_once():
    bills = "bill_id,session_id,bill_number,title,description\n1,7,HB1,Cats &amp; Dogs,A vet&#039;s &amp;lt; sign\n"
    result = read(legiscan([("H", "Passed", 8, "03-01")]) | {"CT/2021/bills.csv": bills})
    assert result.rows("bills", "title short_title") == [("A vet's &lt; sign", "Cats & Dogs")]


def test_a_district_belongs_to_its_session_and_chamber():
    moved = legiscan([("H", "Passed", 8, "03-01"), ("S", "Passed", 8, "09-01")], "SD-007", "2023")
    terms = read(legiscan([("H", "Passed", 8, "03-01")]) | moved).table("terms").filter(member_id="0")
    assert terms.select("chamber", "district").rows()[0] == ("ct-house", "HD-001")
    assert terms.select("chamber", "district").rows()[-1] == ("ct-senate", "SD-007")
    assert "SD-007" not in terms.filter(chamber="ct-house")["district"]


def test_new_hampshires_real_export(cli, real_data):
    summary = cli.json("ingest", real_data / "formats/openstates-nh.tar.xz")
    read_as = {row["wording"]: row["motion"] for row in summary["wordings"]}
    assert sum(row["count"] for row in summary["wordings"]) == 579
    assert "other" not in read_as.values()
    assert [read_as[wording] for wording in ("OTPA", "ITL", "Rereferred")] == ["passage", "table", "recommit"]
    counts = {what.partition(" (")[0]: tally["count"] for what, tally in summary["warnings"].items()}
    assert counts["roll calls marked as passed below their threshold, stored as failed"] == 32
    assert not [what for what in counts if "contradict" in what or "bodies" in what]


@pytest.mark.parametrize(
    ("archive", "chambers", "members", "warned"),
    [
        ("michigan-2019-2022", [("mi-house", 2078, 1984), ("mi-senate", 1724, 1556)], 181, 6),
        ("european-parliament", [("european-parliament", 293, 0)], 734, 0),
    ],
)
@pytest.mark.slow
def test_real_legislatures(cli, real_data, archive, chambers, members, warned):
    summary = cli.json("ingest", real_data / f"other/{archive}.tar.xz")
    assert [(row["chamber"], row["floor"], row["committee"]) for row in summary["chambers"]] == chambers
    assert summary["members"] == members
    assert sum(tally["count"] for tally in summary["warnings"].values()) == warned
