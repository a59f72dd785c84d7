"""The plain layout and matrices as people keep them in spreadsheets."""

import datetime as dt

import pytest
from source_fixtures import BALLOTS, read

from rollcall_cli.errors import RollcallError

HEAD = "rollcall_id,date,member_id,choice\n"


@pytest.mark.parametrize(
    ("table", "total"),
    [
        ("bill_id,title,pages\nb1,Total Recall Act,3\n", "Total,,3"),
        ("bill_id,title,pages\nb1,Ferries,3\n", ",Grand total:,=SUM(C2:C2)"),
        ("member_id,name,party\nmax,Max Maple,Blue\n", "TOTAL,1 member,"),
        (HEAD + "v3,2024-03-01,max,yea\n", "Total,,,1"),
    ],
)
def test_a_row_of_totals_is_no_record(table, total):
    result = read({"b.csv": BALLOTS, "t.csv": table + total})
    assert result.everything() == read({"b.csv": BALLOTS, "t.csv": table}).everything()
    assert result.tally("skipped", "rows of totals")["examples"][0].endswith("t.csv, line 3")


def test_footnotes_and_unread_columns_are_listed():
    result = read({"b.csv": "bill_id,title,pages\nb1,Ferries,3\nSource: the clerk\n"})
    assert result.rows("bills", "bill_id") == [("b1",)]
    assert result.tally("skipped", "footnotes")["examples"] == ["Source: the clerk"]
    assert result.tally("skipped", "columns")["examples"] == ["pages"]


def test_ballots_with_a_column_of_an_unknown_name_are_not_taken_for_roll_calls():
    with pytest.raises(RollcallError, match=r"b\.csv, .*--columns 'name=COLUMN'"):
        read({"b.csv": "rollcall_id,date,who,choice\n1,2024-01-15,a,yea\n"})
    with pytest.raises(RollcallError, match="columns rollcall_id, date, member_id, how"):
        read({"b.csv": "rollcall_id,date,member_id,how\n1,2024-01-15,a,yea\n"})


@pytest.mark.parametrize(
    "members",
    [
        "name,party\nAL ASH,Red\n",
        "id,name,party\n007,Al Ash,Red\n",
        "member_id,first_name,last_name,party\n7,Al,Ash,Red\n",
    ],
)
def test_members_may_be_listed_in_several_ways(members):
    result = read({"b.csv": "rollcall_id,member_id,name,choice\n1,7,Al Ash,yea\n", "m.csv": members})
    assert result.rows("members", "name party") == [("Al Ash", "Red")]


def test_names_in_place_of_ids_are_joined_by_case_but_not_by_suffix():
    result = read({"b.csv": "rollcall_id,name,choice\n1,Al Ash,y\n1,Al Ash Jr.,n\n2,AL ASH,n\n2,Al Ash Jr.,y\n"})
    assert result.choices("2") == {"Al Ash": "nay", "Al Ash Jr.": "yea"}


def test_a_curly_apostrophe_makes_no_second_member():
    result = read({"b.csv": "rollcall_id,name,choice\n1,O'Oak,y\n2,O\u2019Oak,n\n"})
    assert result.rows("members", "member_id") == [("O'Oak",)]


def test_na_is_no_party_and_voters_without_one_are_listed():
    result = read({"b.csv": BALLOTS.replace("Blue", "NA")})
    assert result.rows("members", "party") == [("Red",), (None,)]
    assert result.tally("warnings", "no party")["examples"] == ["max"]


def test_lists_of_sponsors_are_parted_into_members():
    ballots = 'rollcall_id,member_id,name,choice\n1,a,"Ash, Al",y\n1,b,Bo Birch,y\n1,c,Cy Cedar,y\n'
    bills = 'bill_id,title,sponsor,cosponsors\nb1,Ferries,"Ash, Al; b",\nb2,Docks,Mayor,"Bo Birch, c"\n'
    result = read({"b.csv": ballots, "bills.csv": bills})
    assert result.rows("bills", "sponsor_id") == [("a",), ("Mayor",)]
    assert result.rows("cosponsors", "bill_id member_id") == [("b1", "b"), ("b2", "b"), ("b2", "c")]
    assert result.tally("warnings", "neither vote")["examples"] == ["Mayor"]


def test_one_bill_id_in_two_terms_is_refused():
    with pytest.raises(RollcallError, match="line 3: HB1 is another bill in term 2023"):
        read({"b.csv": "bill_id,term,title\nHB1,2021,Ferries\nHB1,2023,Docks\n"})


def test_two_motions_on_a_bill_in_a_day_are_two_roll_calls():
    rows = "HB1,2024-01-15,amendment,Al,Y\nHB1,2024-01-15,passage,Al,N\nHB2,2024-01-15,passage,Al,N\n"
    result = read({"b.csv": "Bill,Date,Motion,Name,Vote\n" + rows})
    assert result.table("rollcalls")["rollcall_id"].to_list() == [
        "HB1-2024-01-15-amendment",
        "HB1-2024-01-15-passage",
        "HB2-2024-01-15",
    ]


@pytest.mark.parametrize(("listed", "held"), [("r10 r9 r1", "r1 r9 r10"), ("docks ferries buses",) * 2])
def test_undated_roll_calls_go_by_number_or_as_listed(listed, held):
    result = read({"b.csv": "rollcall_id,member_id,choice\n" + "".join(f"{key},a,y\n" for key in listed.split())})
    assert result.table("rollcalls")["rollcall_id"].to_list() == held.split()


def test_afternoons_old_years_and_the_floor():
    rows = "Floor,a,15/03/65 1:00 PM,x,y\nFinance,b,15/03/65 11:00 AM,x,y\n"
    day = dt.date(1965, 3, 15)
    assert read({"b.csv": f"committee,{HEAD}{rows}"}).rows("rollcalls", "rollcall_id date committee") == [
        ("b", day, True),
        ("a", day, False),
    ]


@pytest.mark.parametrize("first", ["Roll call", "Bill", "Vote", "Bill,Title"])
def test_a_matrix_may_have_a_row_for_each_roll_call(first):
    extra = ",Ferries" * first.count(",")
    rows = f"a{extra},2024-01-15,Y,N,Y\nb{extra},2024-02-15,N,Abstain,\n"
    members = "member_id,name,party\nm1,Al Ash,Red\nm2,Bo McBirch,Blue\nm3,Cy Cedar,Red\n"
    result = read({"m.csv": f"{first},Date,Al Ash,Bo McBirch,m3\n{rows}", "members.csv": members})
    assert result.rows("rollcalls", "date") == [(dt.date(2024, 1, 15),), (dt.date(2024, 2, 15),)]
    assert result.rows("ballots", "member_id choice") == [
        ("m1", "yea"),
        ("m2", "nay"),
        ("m3", "yea"),
        ("m1", "nay"),
        ("m2", "present"),
    ]


def test_flags_in_a_table_of_roll_calls_are_no_members():
    result = read({"b.csv": BALLOTS, "r.csv": "rollcall_id,date,close,late,key\nv1,2024-01-15,Y,N,Y\n"})
    assert result.rows("members", "member_id") == [("Zoé",), ("max",)]


def test_a_matrix_tells_votes_from_attributes_and_totals():
    text = "name,female,Voter ID,Docks,Total\nAl,0,Yes,1,2\nBo,1,No,0,0\nTotal,1,1,1,2\n"
    result = read({"m.csv": text}, codes="yea=1;nay=0")
    assert result.rows("ballots", "rollcall_id member_id choice") == [
        ("voter_id", "Al", "yea"),
        ("voter_id", "Bo", "nay"),
        ("docks", "Al", "yea"),
        ("docks", "Bo", "nay"),
    ]


def test_two_matrices_that_number_their_votes_alike_are_refused():
    with pytest.raises(RollcallError, match="both have a column v1"):
        read({"a.csv": "name,V1,V2\nAl,Y,N\n", "b.csv": "name,V1,V2\nBo,N,N\n"})
