"""Tables whose names mislead, or that a spreadsheet has changed. All people are invented."""

import datetime as dt
import io
import json
import re
import tarfile

import pytest
import xlsxwriter
from source_fixtures import BALLOTS, read, write

from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.sources.lists import read_list
from rollcall_cli.stages import runner

JAN, FEB = dt.date(2024, 1, 15), dt.date(2024, 2, 20)
NAMES = ("Ann Alder", "Bo Birch", "Cy Cedar")
CAST = {1: ("yes", "no", "yes"), 2: ("no", "yes", "absent")}
CHOICES = [("yea",), ("nay",), ("yea",), ("nay",), ("yea",), ("absent",)]
MATRIX = "Ann Alder,{0}Y,N{1}\nBo Birch,{0}N,Y{1}\nCy Cedar,{0}Y,Absent{1}\n"


def long(header, row):
    """`row` may use n and day for the roll call, m and name for the member, vote, and i for the ballot."""
    rows = (
        row.format(n=n, day=(JAN, FEB)[n - 1], m=m, name=name, vote=CAST[n][m], i=10 * n + m)
        for n in CAST
        for m, name in enumerate(NAMES)
    )
    return "\n".join([header, *rows]) + "\n"


def workbook(**sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for number, line in enumerate(text.splitlines()):
                sheet.write_row(number, 0, line.split(","))
    return buffer.getvalue()


def check(result):
    assert result.rows("ballots", "choice") == CHOICES
    assert result.table("rollcalls").height == 2
    assert [name for (name,) in result.rows("members", "name")] == list(NAMES)
    return result


NESTED = [{"id": n, "votes": [{"name": a, "vote": v} for a, v in zip(NAMES, CAST[n], strict=True)]} for n in CAST]


@pytest.mark.parametrize(
    "text",
    [
        long("id,date,name,vote", "{n},2024-01-15,{name},{vote}"),
        long("Date,Description,Councillor,Vote", "2024-01-15,Ferry {n},{name},{vote}"),
        long("vote_id,date,title,term,year,name,vote", "{n},{day},Title {m},{m},199{m},{name},{vote}"),
        long("year,roll,member,vote", "202{n},1,{name},{vote}"),
        long("year,roll_call,member,vote", "202{n},1,{name},{vote}"),
        long("VoteId,VotePersonName,VoteValueName,VoteEventItemId", "{i},{name},{vote},{n}"),
        long("| Date | Bill | Member | Vote |\n|---|---|---|:-:|", "| {day} | HB {n} | {name} | {vote} |"),
        long("division,mp,vote", "{n},{name},{vote} (by proxy)"),
        json.dumps([rollcall | {"date": str(JAN)} for rollcall in NESTED]),
        json.dumps({"divisions": [rollcall | {"name": "Ferries"} for rollcall in NESTED]}),
        "Name,Ferries,Docks,Yes,No,Absent\n" + MATRIX.format("", ",1,1,0"),
        "Name,Dist.,Ferries,Docks,# Right,%,Seniority\n" + MATRIX.format("4,", ",1,50,7"),
        long("Vote #,Date,Member,Vote", "{n},{day},{name},{vote}"),
        "Name,In office,Running again?,Ferries,Docks\n" + MATRIX.format("Y,N,", ""),
        ",Ann Alder,Bo Birch,Cy Cedar\nHB 1,Y,N,Y\nHB 2,N,Y,Absent\n",
        "Issue,Ann Alder,Bo Birch,Cy Cedar\nFerries,Y,N,Y\nDocks,N,Y,Absent\n",
    ],
)
def test_layouts(text):
    check(read({"t.csv": text}))


def test_a_date_in_three_columns():
    result = check(
        read({"t.csv": long("vote_id,year,month,day,mp,vote", "{n},2024,{day.month},{day.day},{name},{vote}")})
    )
    assert result.rows("rollcalls", "date") == [(JAN,), (FEB,)]


def test_what_became_of_a_bill_is_no_member_and_no_part_of_its_title():
    heading = ",Signed into law,Vetoed\nName,Ferries,Docks\nStatus,Law,In committee\n"
    result = check(read({"t.csv": heading + MATRIX.format("", "") + "Yes votes,2,1\n"}))
    assert result.rows("rollcalls", "subject") == [("Ferries",), ("Docks",)]


def test_a_member_is_not_split_by_a_missing_id_and_a_second_id_or_a_nickname_is_reported():
    rows = '1,7,Ann Alder,y\n1,8,Bo Birch,n\n1,,William Cedar,y\n2,,"ALDER, Ann",n\n2,9,Bo Birch,y\n2,,Bill Cedar,y\n'
    result = read({"t.csv": "division,member_id,name,vote\n" + rows})
    assert result.choices("2") == {"7": "nay", "9": "yea", "Bill Cedar": "yea"}
    assert result.rows("members", "member_id name")[0] == ("7", "Ann Alder")
    assert result.tally("warnings", "two ids")["examples"] == ["Bo Birch (8, 9)"]
    assert result.tally("warnings", "may be one")["examples"] == ["William Cedar / Bill Cedar"]


def test_ids_of_ballots_never_pass_for_roll_calls():
    with pytest.raises(RollcallError, match="--columns 'rollcall_id=COLUMN"):
        read({"t.csv": long("vote_id,ref,name,vote", "{i},{n},{name},{vote}")})


def test_rows_that_may_be_roll_calls_are_refused_with_the_option_that_turns_them():
    files = {"t.csv": "What,Ann Alder,Bo Birch,Cy Cedar\nFerries,Y,N,Y\nDocks,N,Y,Absent\n"}
    with pytest.raises(RollcallError, match="If a row is a roll call, fill in --columns 'rollcall_id=COLUMN'"):
        read(files)
    check(read(files, columns="rollcall_id=what"))


@pytest.mark.parametrize(
    ("votes", "key", "ids"),
    [
        ("Name,HB 1,HB 2\n" + MATRIX.format("", ""), "Bill", ("HB1", "HB 2")),
        ("Name,V1,V2\n" + MATRIX.format("", ""), "Vote", ("V1", "V2")),
        (long("vote_id,name,vote", "{n},{name},{vote}"), "vote", (1, 2)),
    ],
)
def test_a_second_sheet_dates_the_votes(votes, key, ids):
    about = f"{key},Title,Date\n{ids[0]},Ferries,{JAN}\n{ids[1]},Docks,{FEB}\n"
    result = check(read({"t.xlsx": workbook(Votes=votes, Key=about)}))
    assert result.rows("rollcalls", "date subject") == [(JAN, "Ferries"), (FEB, "Docks")]
    assert not result.report["skipped"]


def test_a_file_of_one_roll_call_is_dated_by_its_heading():
    text = "Division Date: 15/01/2024\n\nMember,Party,Vote\nAnn Alder,Red,Teller - Ayes\nBo Birch,Blue,No\n"
    result = read({"7.csv": text}, columns="rollcall_id=file")
    assert result.rows("rollcalls", "rollcall_id date") == [("7", JAN)]
    assert result.choices("7") == {"Ann Alder": "yea", "Bo Birch": "nay"}


HOUSE, SENATE = "Ann Alder (D-3),Y,N\nBo Birch (R-9),Y,Y\n", "Cy Cedar (R),N,Y\nDi Dogwood (D),Y,Y\n"


@pytest.mark.parametrize(
    "files",
    [
        {"t.xlsx": workbook(House="Name,HB 1,HB 2\n" + HOUSE, Senate="Name,HB 1,HB 2\n" + SENATE)},
        {"t.csv": f"Name,HB 1,HB 2\nHouse of Delegates,,\n{HOUSE}SENATE,,\n{SENATE}"},
    ],
)
def test_a_scorecard_of_two_chambers_with_parties_after_the_names(files):
    result = read(files)
    assert sorted(result.rows("rollcalls", "chamber bill_id")) == [
        (chamber, bill) for chamber in ("house", "senate") for bill in ("HB 1", "HB 2")
    ]
    assert result.choices("senate-hb_1") == {"Cy Cedar (R)": "nay", "Di Dogwood (D)": "yea"}
    assert result.table("members")["party"].to_list() == ["D", "R", "R", "D"]


def test_a_scorecard_never_passes_for_a_roster():
    assert read({"t.csv": "Name,Party,HB 1\nAl,D,Y\nBo,R,N\n"}).choices("hb_1") == {"Al": "yea", "Bo": "nay"}
    with pytest.raises(RollcallError, match="meaning of 'Oppose', 'Support' with --codes"):
        read({"t.csv": "Name,Party,HB 1,HB 2\nAl,D,Support,Oppose\nBo,R,Oppose,Oppose\n"})


def test_a_doubtful_date_in_a_heading_is_refused_at_its_line():
    with pytest.raises(RollcallError, match=r"t\.csv, line 1: date is '1/2/2024'.*--date-order"):
        read({"t.csv": ",1/2/2024,3/4/2024\nName,HB 1,HB 2\n" + MATRIX.format("", "")})


def test_numbers_that_a_program_rewrote():
    text = "division,name,district,vote\n1.01E+02,Al,4.0,1E+00\n101.0,Bo,5,6.0\n"
    result = read({"t.csv": text}, codes="yea=1;nay=6")
    assert result.choices("101") == {"Al": "yea", "Bo": "nay"}
    assert result.rows("members", "district") == [("4",), ("5",)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("NA,2024-02-01,kim,Red,yea", "rollcall_id is 'NA'"),
        ("#REF!,2024-02-01,kim,Red,yea", "rollcall_id is '#REF!'"),
        ("v2,2024-02-01,#REF!,Red,yea", "needs a member_id"),
        ("v3,45306,kim,Red,yea", "count of days"),
        ("v2,2024-02-01,kim,Red,", "'blank' with --codes"),
        ("v2,2024-02-01,kim,Red,Yes with reservations", "'Yes with reservations' with --codes"),
    ],
)
def test_a_spoilt_cell_is_refused_with_its_line(row, message):
    with pytest.raises(RollcallError, match=rf"b\.csv, line 6: .*{re.escape(message)}"):
        read({"b.csv": f"{BALLOTS}{row}\n"})


def test_an_empty_ballot_can_be_given_a_meaning():
    assert read({"b.csv": f"{BALLOTS}v2,2024-02-01,kim,Red,\n"}, codes="absent=blank").choices("v2")["kim"] == "absent"


def test_a_list_may_end_in_a_total(tmp_path):
    listed = read_list(
        write(tmp_path, {"r.csv": "name,district\nAl,1\nTotal,1\n"}) / "r.csv", "name district", needs="name"
    )
    assert [row["name"] for row in listed.rows] == ["Al"]
    assert listed.notes[0].endswith("r.csv, line 3 was not read: it is a total.")


def test_a_table_without_rows_leaves_the_corpus_as_it_was(cli, tmp_path):
    cli("ingest", write(tmp_path / "a", {"b.csv": BALLOTS}))
    message = cli.error("ingest", write(tmp_path / "b", {"b.csv": BALLOTS.splitlines()[0] + "\n"}))
    assert "b.csv has a header and no rows" in " ".join(message.split())
    assert cli.table("ballots").height == 4


def test_a_file_past_the_limit_is_refused_before_it_is_hashed(cli, tmp_path, monkeypatch):
    folder = write(tmp_path / "in", {"b.csv": BALLOTS})
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(folder / "b.csv", "b.csv")
        archive.addfile(*_padding())
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 15_000)
    assert (tmp_path / "all.tar").stat().st_size > limits.MAX_FILE_BYTES
    assert cli.json("ingest", tmp_path / "all.tar")["ballots"] == 4
    write(folder, {"large.csv": BALLOTS * 200})
    monkeypatch.setattr(runner, "hash_path", lambda path: pytest.fail(f"{path} was read"))
    for path in (folder, folder / "large.csv"):
        assert "large.csv is larger than" in " ".join(cli.error("ingest", path).split())
    assert cli.table("ballots").height == 4


def _padding():
    entry = tarfile.TarInfo("README")
    entry.size = 9000
    return entry, io.BytesIO(b"x" * entry.size)


@pytest.mark.parametrize(
    "text",
    [
        "Yes,Undecided,Lean no\nAl,,Bo\nCy,,\n2,0,1\n",
        "Name,Yes,Undecided,Lean no\nAl,x,,\nBo,0,,1\nCy,✓,,\nDi,,,\n",
    ],
)
def test_a_whip_list_with_a_column_for_each_stance(tmp_path, text):
    listed = read_list(write(tmp_path, {"p.csv": text}) / "p.csv", "name position", needs="name position")
    assert [(row["name"], row["position"]) for row in listed.rows] == [("Al", "yes"), ("Bo", "lean_no"), ("Cy", "yes")]


@pytest.mark.parametrize(("yea", "nay"), [("Support", "Oppose"), ("1.0", "0.5")])
def test_a_scorecard_in_unknown_words_does_not_pass_for_a_roster(yea, nay):
    files = {"t.csv": f"Name,Party,Ferries,Docks\nAnn Alder,D,{yea},{nay}\nBo Birch,R,{nay},{yea}\n"}
    with pytest.raises(RollcallError, match=f"t.csv looks like a matrix.*'{nay}', '{yea}' with --codes"):
        read(files)
    assert read(files, codes=f"yea={yea};nay={nay}").choices("docks") == {"Ann Alder": "nay", "Bo Birch": "yea"}


def test_the_advice_for_two_motions_on_one_item_works():
    files = {"t.csv": long("_id,Date,Agenda Item #,Member,Vote,Step", "{i},2024-01-15,A1,{name},{vote},step {n}")}
    with pytest.raises(RollcallError, match=r"--columns 'rollcall_id=COLUMN\+COLUMN'"):
        read(files)
    check(read(files, columns="rollcall_id=date+item+step"))


@pytest.mark.parametrize(
    ("first", "second", "passed"), [("Accepted", "Negatived", [True, False]), ("Won", "Ajourné", [True, None])]
)
def test_a_second_table_gives_results_and_unknown_ones_are_reported(first, second, passed):
    about = f"roll_id,held_on,outcome\n1,{JAN},{first}\n2,{FEB},{second}\n"
    result = check(read({"a.csv": about, "b.csv": long("roll_id,mp,vote", "{n},{name},{vote}")}))
    assert result.rows("rollcalls", "date passed") == list(zip((JAN, FEB), passed, strict=True))
    if None in passed:
        assert result.tally("warnings", "neither passed nor failed")["examples"] == [second]


def test_rows_of_dates_and_titles_may_have_any_label():
    rows = "Name,HB 1,HB 2,HB 3\nTaken,{},2024-02-20,{}\nWhat it does,Ferries,Docks,Parks\n" + MATRIX.format("", ",Y")
    result = read({"t.csv": rows.format(JAN, FEB)})
    assert result.rows("rollcalls", "date subject") == [
        (JAN, "HB 1: Ferries"),
        (FEB, "HB 2: Docks"),
        (FEB, "HB 3: Parks"),
    ]
    with pytest.raises(RollcallError, match=r"line 2: date is '45306'\. That may be a spreadsheet's count of days"):
        read({"t.csv": rows.format(45306, 45342).replace("Taken", "Date")})
