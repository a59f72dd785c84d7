"""Faults that were mended, in files that differ in detail from the first ones found. All people are invented."""

import datetime as dt
import json

import pytest
from source_fixtures import read

from rollcall_cli.errors import RollcallError

ONE_VOTE = "Name,Party,Vote\nAnn Alder,Red,Yes\nBo Birch,Blue,No\n"


def ballots(*rows, header="rollcall_id,date,name,party,vote"):
    return "\n".join([header, *rows, ""])


def dates(result):
    return {key: str(day) for key, day in result.rows("rollcalls", "rollcall_id date")}


@pytest.mark.parametrize(("cosponsors", "joined"), [(",joined\nHB1,Al,", None), ("\nHB1,Al", dt.date(2024, 1, 2))])
def test_a_blank_among_the_days_on_which_cosponsors_joined_stays_blank(cosponsors, joined):
    files = {
        "votes.csv": ballots("1,2024-01-15,Al,Red,yes"),
        "bills.csv": "bill_id,title,introduced\nHB1,Roads,2024-01-02\n",
        "cosponsors.csv": f"bill_id,member_id{cosponsors}\n",
    }
    assert read(files).table("cosponsors")["joined"].to_list() == [joined]


def test_a_stated_encoding_leaves_the_files_that_are_utf8_alone():
    files = {
        "a.csv": ballots("1,2024-01-15,Jiří Novák,Red,yes").encode("cp1250"),
        "b.csv": ballots("2,2024-01-16,Jiří Novák,Red,no").encode("utf-8-sig"),
    }
    result = read(files, encoding="cp1250")
    assert (result.choices("1"), result.choices("2")) == ({"Jiří Novák": "yea"}, {"Jiří Novák": "nay"})


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1257", ["Jānis Bērziņš", "Līga Kalniņa"]), ("cp1250", ["Ivo Kovačić", "Petr Černý", "Tomáš Beneš"])],
)
def test_a_file_that_could_pass_for_windows_1252_is_refused_until_its_encoding_is_named(encoding, names):
    files = {"a.csv": ballots(*(f"1,2024-01-15,{name},Red,yes" for name in names)).encode(encoding)}
    with pytest.raises(RollcallError, match="--encoding"):
        read(files)
    assert list(read(files, encoding=encoding).choices("1")) == names


@pytest.mark.parametrize(("usual", "other"), [("Wang Wei", "WANG Wei"), ("Ann de Vries", "ANN de Vries")])
def test_capitals_on_the_first_word_make_no_second_member(usual, other):
    result = read({"a.csv": ballots(f"1,2024-01-15,{usual},Red,yes", f"2,2024-01-16,{other},Red,no")})
    assert result.choices("2") == {usual: "nay"}


def test_a_file_cut_within_its_last_cell_is_refused():
    whole = ballots(
        *(f"{n},yes,{name}" for n in range(8) for name in ("Al Ash", "Di Dock")), header="roll_id,vote,name"
    )
    with pytest.raises(RollcallError, match="line 17: the file ends in the middle of a row"):
        read({"a.csv": whole[:-3]})
    assert read({"a.csv": whole[:-1]}).table("members").height == 2


@pytest.mark.parametrize(
    ("earlier", "added"),
    [
        (
            "name,party,HB 1,HB 2\nAl,Red,yes,no\nBo,Blue,no,no\n",
            "name,party,HB 1,HB 3\nAl,Red,no,no\nBo,Blue,yes,no\n",
        ),
        tuple(
            f"date,title,name,vote\n2024-01-01,Roads,Al,{one}\n2024-01-01,Roads,Bo,{other}\n"
            for one, other in (("yes", "no"), ("no", "yes"))
        ),
        (ONE_VOTE, "Name,Party,Vote\nAnn Alder,Red,No\nBo Birch,Blue,Yes\n"),
        (
            "date,bill,motion,name,vote\n2024-01-01,HB1,Amendment 1,Al,yes\n",
            "date,bill,motion,name,vote\n2024-01-01,HB1,Passage,Al,yes\n",
        ),
        (
            "rollcall_id,date,committee,bill,name,vote\n1,2024-01-01,Finance,HB1,Al,yes\n",
            "rollcall_id,date,committee,bill,name,vote\n1,2024-01-01,Health,HB9,Bo,yes\n",
        ),
    ],
)
def test_another_vote_with_the_same_id_and_day_replaces_nothing(earlier, added):
    with pytest.raises(RollcallError, match="seems to be another vote"):
        read({"a.csv": added}, base=read({"a.csv": earlier}))


def test_one_corrected_ballot_still_replaces_an_undated_vote():
    result = read({"a.csv": ONE_VOTE.replace("No", "Yes")}, base=read({"a.csv": ONE_VOTE}))
    assert result.choices("a") == {"Ann Alder": "yea", "Bo Birch": "yea"}


def test_next_years_bill_of_the_same_number_replaces_nothing():
    def session(year, title):
        votes = f"rollcall_id,date,bill,name,vote\n1,{year}-03-01,HB1,Al,yes\n"
        return {"votes.csv": votes, "bills.csv": f"bill_id,title,introduced\nHB1,{title},{year}-01-05\n"}

    with pytest.raises(RollcallError, match="such as HB1-2025"):
        read(session(2025, "Schools"), base=read(session(2024, "Roads")))


def test_numbers_may_start_again_at_each_meeting_of_one_file():
    result = read({"a.csv": ballots("1,2024-01-15,Al,Red,yes", "1,2024-01-22,Al,Red,no")})
    assert dates(result) == {"1": "2024-01-15", "2024-1": "2024-01-22"}


def test_no_vote_means_what_its_own_table_shows():
    rows = ("1,2024-01-15,Al,Red,aye_vote", "1,2024-01-15,Bo,Red,no_vote", "1,2024-01-15,Cy,Red,no_teller")
    result = read({"a.csv": ballots(*rows), "b.csv": ballots("2,2024-01-16,Al,Red,no", "2,2024-01-16,Bo,Red,no vote")})
    assert (result.choices("1")["Bo"], result.choices("2")["Bo"]) == ("nay", "absent")


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("TRUE", "FALSE")])
def test_a_flag_called_member_is_no_member(yes, no):
    table = ballots(
        f"1,Aldoria,{yes},yes", f"1,Brevany,{yes},no", f"1,Corvenia,{no},absent", header="roll_id,{},member,vote"
    )
    assert list(read({"a.csv": table.format("country")}).choices("1")) == ["Aldoria", "Brevany", "Corvenia"]
    with pytest.raises(RollcallError, match="name=COLUMN"):
        read({"a.csv": table.format("delegation")})


def test_yes_and_no_beside_yea_and_nay_may_be_traits():
    files = {"a.csv": "name,party,Urban,Budget,Roads\nAl,Red,Yes,Yea,Nay\nBo,Blue,No,Nay,Yea\n"}
    with pytest.raises(RollcallError, match="urban may hold votes like budget"):
        read(files)
    assert list(dates(read(files, columns="votes=Budget..Roads"))) == ["budget", "roads"]


@pytest.mark.parametrize("rows", ["Al,Red,Y,N,Y\nBo,Blue,N,Y,N\nCy,Green,N,Y,N\n", "Al,Red,1\nBo,Blue,2\nCy,Green,2\n"])
def test_a_first_row_of_letters_or_digits_is_no_header(rows):
    columns = "name=column_1;party=column_2" + ";rollcall_id=file;choice=column_3" * ("1" in rows)
    assert read({"a.csv": rows}, columns=columns, codes="yea=1;nay=2").table("members").height == 3


@pytest.mark.parametrize("ids", ["", "1,"])
def test_one_who_changes_party_may_be_marked_absent_in_the_other_row(ids):
    table = f"{'id,' * bool(ids)}name,party,V1,V2\n{ids}Al Ash,Red,Yes,Absent\n{ids}Al Ash,Blue,Absent,No\n"
    result = read({"a.csv": table})
    assert result.rows("ballots", "choice party") == [("yea", "Red"), ("nay", "Blue")]
    assert result.table("members").height == 1


def test_a_table_of_members_may_date_a_change_of_party():
    files = {
        "votes.csv": "rollcall_id,date,member_id,vote\n1,2024-03-01,7,yes\n2,2024-03-02,7,yes\n",
        "members.csv": "member_id,name,party,start_date\n7,Al Ash,Blue,2024-03-02\n7,Al Ash,Red,2020-01-01\n",
    }
    assert read(files).table("ballots")["party"].to_list() == ["Red", "Blue"]


def test_more_names_of_a_councils_own_meeting():
    names = ("Special Meeting of Council", "Town Board", "Board of County Commissioners", "Ashby Community Council")
    rows = (f"{n},2024-01-0{n},{name},Al,yes" for n, name in enumerate(names, 1))
    result = read({"a.csv": ballots(*rows, header="rollcall_id,date,committee,name,vote")})
    assert result.table("rollcalls")["committee"].to_list() == [False, False, False, True]


@pytest.mark.parametrize(
    "sides",
    [
        {"ayes": ["Al"], "ayeTellers": ["Bo"], "noes": [], "tellers_for_noes": ["Cy"]},
        {"ayes": ["Al", None, "Bo"], "noes": ["Cy"]},
        {"ayes": {"count": 2, "members": ["Al", "Bo"]}, "noes": {"count": 1, "members": ["Cy"]}},
        {"groups": [{"party": "Red", "ayes": ["Al", "Bo"], "noes": []}, {"party": "Blue", "ayes": [], "noes": ["Cy"]}]},
    ],
)
def test_no_list_of_a_nested_vote_is_lost(sides):
    result = read({"4.json": json.dumps({"id": 4, "date": "2024-01-01"} | sides), "5.json": "[]"})
    assert result.choices("4") == {"Al": "yea", "Bo": "yea", "Cy": "nay"}


def test_a_side_under_an_unknown_name_is_asked_about():
    files = {"4.json": json.dumps({"id": 4, "date": "2024-01-01", "ayes": ["Al"], "dissenting": ["Bo"]})}
    with pytest.raises(RollcallError, match="'dissenting' with --codes"):
        read(files)
    assert read(files, codes="nay=dissenting").choices("4") == {"Al": "yea", "Bo": "nay"}


@pytest.mark.parametrize(
    ("names", "index"),
    [
        ("2023/v1.csv 2024/v1.csv", "path,date\n2023/v1.csv,2023-01-01\n2024/v1.csv,2024-01-02\n"),
        ("vote_1/roll.csv vote_2/roll.csv", "number,date\n1,2023-01-01\n2,2024-01-02\n"),
        (
            "vote_43_1_1.csv vote_43_2_1.csv",
            "Parliament,Session,Date,Vote Number,Yeas,Nays\n43,1,2023-01-01,1,1,1\n43,2,2024-01-02,1,1,1\n",
        ),
    ],
)
def test_an_index_finds_its_files_by_folder_or_by_several_numbers(names, index):
    result = read(dict.fromkeys(names.split(), ONE_VOTE) | {"index.csv": index})
    assert list(dates(result).values()) == ["2023-01-01", "2024-01-02"]


def test_namesakes_in_two_districts_stay_two_when_one_is_absent():
    rows = ("1,Al Ash,4,Red,yes", "1,Al Ash,9,Blue,absent")
    result = read({"a.csv": ballots(*rows, header="rollcall_id,name,district,party,vote")})
    assert result.choices("1") == {"Al Ash (4)": "yea", "Al Ash (9)": "absent"}


@pytest.mark.parametrize("first", ["Za", "Proti", "Abstain"])
def test_a_first_ballot_in_unknown_words_is_never_lost(first):
    files, codes = {"a.csv": f"Al;Red;{first}\nBo;Blue;Proti\nCy;Blue;Za\nDi;Green;Za\n"}, "yea=za;nay=proti"
    with pytest.raises(RollcallError, match="no header row"):
        read(files, columns=f"rollcall_id=file;name=al;choice={first}", codes=codes)
    assert len(read(files, columns="rollcall_id=file;name=column_1;choice=column_3", codes=codes).choices("a")) == 4


def test_minutes_keep_their_ids():
    result = read({"a.csv": "id,date,ayes,noes\n7,2024-01-01,Al Ash,Bo Birch\n8,2024-01-01,Bo Birch,Al Ash\n"})
    assert result.choices("8") == {"Al Ash": "nay", "Bo Birch": "yea"}


def test_the_last_vote_of_a_day_with_next_years_date_is_reported():
    rows = (f"{n},{2024 + (n == 9)}-03-1{min(n, 8)},Al,Red,yes" for n in range(1, 10))
    assert read({"a.csv": ballots(*rows)}).tally("warnings", "year looks wrong")["examples"] == ["9 (2025-03-18)"]
