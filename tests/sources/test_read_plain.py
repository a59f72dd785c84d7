"""The plain layout, matrices, and the sample that shows the layout."""

import datetime as dt
import io
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from source_fixtures import BALLOTS, read

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.sample import SAMPLE_DIR

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_one_table_of_ballots_is_enough():
    result = read({"any-name.csv": BALLOTS}, chamber="Town Council")
    assert result.rows("rollcalls", "rollcall_id chamber date motion threshold_assumed") == [
        ("v1", "town-council", dt.date(2024, 1, 15), "other", True),
        ("v2", "town-council", dt.date(2024, 2, 1), "other", True),
    ]
    assert result.rows("members", "member_id party") == [("Zoé", "Red"), ("max", "Blue")]
    assert result.choices("v2") == {"Zoé": "absent", "max": "yea"}


@pytest.mark.parametrize("writer", ["write_excel", "write_parquet", "write_ndjson", "write_json"])
def test_every_file_type_gives_the_same_corpus(writer):
    buffer = io.BytesIO()
    getattr(pl.read_csv(BALLOTS.encode(), try_parse_dates=True), writer)(buffer)
    assert read({"ballots": buffer.getvalue()}).everything() == read({"b.csv": BALLOTS}).everything()


def test_a_workbook_may_hold_a_table_on_each_sheet():
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        workbook.add_worksheet("Notes").write(0, 0, "Typed up by the clerk")
        pl.read_csv(BALLOTS.encode()).write_excel(workbook, "Ballots", position="B3")
        pl.DataFrame({"Member ID": ["max"], "Name": ["Max Maple"]}).write_excel(workbook, "Members")
    result = read({"council.xlsx": buffer.getvalue()})
    assert result.rows("members", "name") == [("Zoé",), ("Max Maple",)]
    assert result.tally("skipped", "sheets")["examples"][0].endswith("sheet Notes")


def test_the_optional_tables_join_up():
    result = read(
        {
            "a.csv": "Roll Call,Legislator,Vote\n1,Max Maple,Aye\n1,m2,No\n",
            "b.csv": "rollcall_id,date,bill_id,motion,mover_id,threshold,threshold_base,result\n"
            "1,2024-03-01,b1,Motion to amend,m2,66.7%,Seats,Rejected\n",
            "c.csv": "member_id,name,party\nm1,Max Maple,Red\nm2,Olive Oak,Blue\n",
            "d.csv": "bill_id,title,introduced,sponsor,summary\nb1,Ferries,2024-01-02,Max Maple,Funds ferries.\n",
            "e.csv": "bill_id,member_id\nb1,m2\nb9,m2\n",
        }
    )
    introduced = dt.date(2024, 1, 2)
    assert result.rows("ballots", "member_id choice party") == [("m1", "yea", "Red"), ("m2", "nay", "Blue")]
    assert result.rows("rollcalls", "motion mover_id threshold threshold_base passed") == [
        ("amendment", "m2", "2/3", "seats", False)
    ]
    assert result.only("bills")["sponsor_id"] == "m1"
    assert result.rows("summaries", "date text") == [(introduced, "Funds ferries.")]
    assert result.rows("cosponsors", "member_id joined") == [("m2", introduced)]
    assert result.tally("skipped", "cosponsors")["examples"] == ["b9"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("v1,2024-01-15,max,Blue,yea", "line 6: max has two different ballots on roll call v1"),
        ("v1,2024-01-16,kim,Blue,yea", "line 6: roll call v1 has date '2024-01-16' here and '2024-01-15'"),
        ("v3,,kim,Blue,yea", "line 6: roll call v3 has no date"),
        ("v3,2024-02-30,kim,Blue,yea", "line 6: date is '2024-02-30'"),
        ("v3,03/04/2024,kim,Blue,yea", "line 6: .* either way round"),
        ("v2,2024-02-01,kim,Blue,1", "line 6: choice is '1'.*--codes"),
        ("v2,2024-02-01,,Blue,yea", "line 6: member_id is empty"),
        ("v2,2024-02-01,ki", "line 6: choice is empty"),
        ("v2,2024-02-01,Oak, Kim,Blue,yea", "line 6: 6 cells under a header of 5"),
        ('v2,2024-02-01,"kim,Blue,yea', "line 6: a quote is never closed"),
    ],
)
def test_a_faulty_row_is_named(row, message):
    with pytest.raises(RollcallError, match=rf"b\.csv, {message}"):
        read({"b.csv": BALLOTS + row})


def test_options_settle_ambiguous_dates_and_codes():
    text = "rollcall_id,date,member_id,choice\nv,03/04/2024,a,1\nv,03/04/2024,b,2\nv,03/04/2024,c,9\n"
    result = read({"b.csv": text}, date_order="dmy", codes="yea=1, nay=2, out=9")
    assert result.only("rollcalls")["date"] == dt.date(2024, 4, 3)
    assert result.choices("v") == {"a": "yea", "b": "nay"}


def test_one_thing_typed_in_several_ways_is_one_thing():
    typed = BALLOTS + "v3,2024-03-01,ZOE\u0301,RED.,yea\nV1,2024-01-15,7.0,Ｂｌｕｅ,yea\nv3,2024-03-01,7,Blue,nay\n"
    result = read({"b.csv": typed})
    assert result.rows("members", "member_id party") == [("7", "Blue"), ("Zoé", "Red"), ("max", "Blue")]
    assert result.choices("v1") == {"7": "yea", "Zoé": "yea", "max": "nay"}
    assert result.tally("warnings", "spellings")["examples"] == ["V1 = v1", "ZOÉ = Zoé", "RED. = Red"]


def test_ballots_that_name_only_a_bill_make_a_roll_call_a_day():
    result = read({"b.csv": "Bill,Date,Name,Vote\nHB1,2024-01-15,Al Ash,Y\nHB1,2024-02-15,Al Ash,N\n"})
    assert result.rows("rollcalls", "rollcall_id bill_id") == [("HB1-2024-01-15", "HB1"), ("HB1-2024-02-15", "HB1")]


def test_a_matrix_finds_its_ids_in_any_column_and_lists_a_column_of_remarks():
    result = read({"m.csv": "V1,V2,id,seen\n1,2,a,checked\n2,2,b,\n"}, codes="yea=1;nay=2")
    assert result.choices("v1") == {"a": "yea", "b": "nay"}
    assert result.tally("skipped", "columns")["examples"] == ["seen"]


MATRIX = "MEPID,MEPNAME,MS,EPG,V1,V2,V3,V4,V5\n1,AULNE Zoé,F,2,1,2,0,5,1\n2,BIRKE Bo,D,1,2,,1,1,1\n"
CODES = "yea=1;nay=2;absent=0,3,4;out=5"


def test_a_matrix_is_read_with_the_stated_codes():
    dates = "rollcall_id,date\n" + "".join(f"V{n},1980-01-0{n}\n" for n in range(1, 6))
    result = read({"rcv.txt": MATRIX.encode("cp1252"), "dates.csv": dates}, codes=CODES)
    assert [result.choices(f"V{n}") for n in range(1, 5)] == [
        {"1": "yea", "2": "nay"},
        {"1": "nay"},
        {"1": "absent", "2": "yea"},
        {"2": "yea"},
    ]
    assert result.rows("members", "name state party")[0] == ("AULNE Zoé", "F", "2")


def test_a_matrix_of_words_needs_no_codes_and_gets_stand_in_dates():
    result = read({"m.csv": "member_id,name,party,Ferries,Docks\na,Al,Red,Yes,No\nb,Bo,Blue,No,Yes\n"})
    assert result.choices("docks") == {"a": "nay", "b": "yea"}
    assert result.tally("warnings", "stand-in dates")["examples"] == ["ferries", "docks"]


def test_a_matrix_is_never_read_with_guessed_codes():
    with pytest.raises(RollcallError, match=r"looks like a matrix.*--codes"):
        read({"m.csv": MATRIX})
    with pytest.raises(RollcallError, match="line 2: choice is '5'"):
        read({"m.csv": MATRIX}, codes="yea=1;nay=2;absent=0")
    with pytest.raises(UsageError, match="two meanings"):
        read({"m.csv": MATRIX}, codes="yea=1;nay=1")


def test_both_copies_of_the_sample_are_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "make_sample.py", tmp_path], check=True)
    for copy in (SAMPLE_DIR, EXAMPLES / "sample"):
        assert {f.name: f.read_text() for f in copy.iterdir()} == {f.name: f.read_text() for f in tmp_path.iterdir()}
