"""What one table, row or column says of another. All people are invented."""

import polars as pl
import pytest
from source_fixtures import BALLOTS, read

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.conventions.stances import is_undecided
from rollcall_cli.sources.lists import read_list
from rollcall_cli.stages.common.known_table import KnownTable

LONG = "roll call,member,vote\n1,Ann Alder,{}\n1,Bo Birch,no\n"
CARD = "Name,Party,HB 1,HB 2\nAnn Alder,D,Yes,No\nBo Birch,R,No,Yes\n"


def warned(result, words):
    return [tally["examples"] for what, tally in result.report["warnings"].items() if words in what]


def test_files_whose_numbers_start_again_are_refused_with_a_remedy_that_works():
    files = {"2023.csv": LONG.format("yes"), "2024.csv": LONG.format("no")}
    with pytest.raises(RollcallError, match=r"2024.csv, line 2: Ann Alder .*2023.csv, line 2.*=file\+COLUMN'"):
        read(files)
    result = read(files, columns="rollcall_id=file+roll call")
    assert result.rows("ballots", "choice") == [("yea",), ("nay",), ("nay",), ("nay",)]


def test_a_roll_call_joined_from_two_files_is_reported():
    result = read({"a.csv": LONG.format("yes"), "b.csv": "roll call,member,vote\n1,Cy Cedar,yes\n"})
    assert warned(result, "joined from several tables") == [["1"]]


@pytest.mark.parametrize("column", ["body", "house"])
def test_a_column_of_chambers_parts_their_votes_on_one_bill(column):
    text = f"{column},bill,date,member,vote\nHouse,HB 1,2024-01-15,Ann Alder,Y\nSenate,HB 1,2024-01-15,Bo Birch,N\n"
    assert sorted(read({"v.csv": text}).rows("rollcalls", "chamber")) == [("house",), ("senate",)]


@pytest.mark.parametrize("key", ["roll call", "roll"])
def test_a_second_table_gives_the_title_the_result_and_totals_to_check(key):
    about = f"{key},date,description,status,Yes Count,No Count\n1,2024-01-15,Ferries,Failed,1,5\n"
    result = read({"v.csv": LONG.format("yes").replace("roll call", key), "r.csv": about})
    assert result.table("rollcalls")["subject", "passed"].rows() == [("Ferries", False)]
    assert warned(result, "declared totals") == [["1 (1-1 counted, 1-5 declared)"]]


@pytest.mark.parametrize("text", [LONG.format("yes") + "1,Vacant,absent\n", CARD + "VACANT,,Absent,Absent\n" * 2])
def test_a_vacant_seat_is_no_member(text):
    result = read({"v.csv": text})
    assert result.rows("members", "name") == [("Ann Alder",), ("Bo Birch",)]
    assert "rows of vacant seats" in result.report["skipped"]


def test_a_scorecard_says_what_each_vote_was_on():
    text = (
        ",,Motion to table,Final passage,Water table\nName,Party,HB 1,HB 2,HB 3\nAnn Alder,D,Y,N,Y\nBo Birch,R,N,Y,Y\n"
    )
    assert read({"v.csv": text}).rows("rollcalls", "motion") == [("table",), ("passage",), ("other",)]


def test_a_scorecard_may_have_a_section_for_each_party():
    text = "Name,HB 1,HB 2\nDemocrats,,\nAnn Alder,Yes,No\nRepublicans:,,\nBo Birch,No,Yes\n"
    assert read({"v.csv": text}).rows("members", "party") == [("D",), ("R",)]


def test_a_row_of_day_numbers_over_a_scorecard_is_refused():
    with pytest.raises(RollcallError, match=r"line 1.*count of days"):
        read({"v.csv": ",,45306,45325\n" + CARD})


def test_a_party_written_short_and_long_is_one():
    later = CARD.replace("HB", "SB").replace(",D,", ",Democrat,").replace(",R,", ",Rep.,")
    assert read({"a.csv": CARD, "b.csv": later}).table("ballots")["party"].n_unique() == 2


def test_a_name_that_grew_is_reported():
    result = read({"v.csv": LONG.format("yes") + "2,Ann Alder-Oak,yes\n"})
    assert warned(result, "may be one member") == [["Ann Alder / Ann Alder-Oak"]]


def test_a_mistyped_year_is_reported():
    assert warned(read({"v.csv": BALLOTS.replace("2024-02", "0224-02")}), "check the year") == [["v2 (0224-02-01)"]]


def test_a_reason_may_follow_an_absence_unless_it_gives_a_side():
    words = ("Excused (illness)", "Abstain - conflict", "Did Not Attend", "Voted Aye", "Absent (voted yes by proxy)")
    assert [choice_of(word) for word in words] == ["absent", "present", "absent", "yea", None]


def test_pins_may_word_their_heading_freely():
    table = pl.DataFrame({"Name": ["Ann Alder"], "Position on the bill": ["Declined to comment"], "Cosponsor": ["no"]})
    listed = read_list(table, "name position", needs="name position")
    assert is_undecided(listed.rows[0]["position"])
    assert "position_on_the_bill" in listed.notes[0]
    with pytest.raises(RollcallError, match="header row with name, and position"):
        read_list(table.drop("Position on the bill"), "name position", needs="name position")


def test_known_positions_go_by_common_names(tmp_path):
    (path := tmp_path / "known.csv").write_text("Roll Call,Member,Stance\n1.0,Ann Alder,Lean yes\n")
    known = KnownTable.read(path, read({"v.csv": LONG.format("yes")}).corpus)
    assert known.members.rows["rollcall_id", "member_id", "told"].rows() == [("1", "Ann Alder", 0.8)]
