"""`read_table` and the cell parsers: the ways people really save a table."""

import csv
import datetime as dt
import gzip
import io
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import parse_dates, parse_numbers
from rollcall_cli.files.tables import read_table
from rollcall_cli.sources.formats.ballot_cells import parse_choices

CLEAN = 'member_id,vote\nJosé Muñoz,yea\n"Oak, Kim",nay\n'
SAVED = {
    "semicolons": "member_id;vote\nJosé Muñoz;yea\nOak, Kim;nay",
    "tabs": "member_id\tvote\nJosé Muñoz\tyea\nOak, Kim\tnay\n",
    "sep line": "sep=;\nmember_id;vote\nJosé Muñoz;yea\nOak, Kim;nay\n",
    "title rows": f"Whip count, March\n\n{CLEAN}",
    "typed": 'Member ID , VOTE\n\n José Muñoz , yea\n,\n# ask again\n "Oak, Kim", nay ,\n',
    "old mac": CLEAN.replace("\n", "\r"),
    "joined files": 'member_id,vote\nJosé Muñoz,yea\nmember_id,vote\n"Oak, Kim",nay\n',
    "empty column": 'member_id,vote,\nJosé Muñoz,yea,\n"Oak, Kim",nay,\n',
    "excel utf-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "json lines": '{"memberId": "José Muñoz", "vote": "yea"}\n\n{"vote": "nay", "memberId": "Oak, Kim"}\n',
}


def table_of(content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pins.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)


def column(*values):
    return pl.DataFrame({"x": values}, {"x": pl.String}).with_row_index("_line", 2)


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    table = table_of(SAVED[way], required=("member_id", "vote"))
    assert table.drop("_line").to_dict(as_series=False) == {
        "member_id": ["José Muñoz", "Oak, Kim"],
        "vote": ["yea", "nay"],
    }


@pytest.mark.parametrize("rows", [2, 100_000])
def test_lines_are_counted_past_titles_gaps_and_quoted_line_breaks(rows):
    table = table_of("Title\na,b\n" + '1,"two\nlines"\n\n' * rows, required=("a",))
    assert table.height == rows
    assert table.row(-1) == ("1", "two\nlines", 3 * rows)


def test_a_ragged_row_in_a_large_file_is_named():
    with pytest.raises(RollcallError, match="line 300002: 3 cells"):
        table_of("a,b\n" + "1,2\n" * 300_000 + "1,2,3\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,vote\na,yea\n", r"pins\.csv has no column member_id; it has who, vote"),
        ("", r"pins\.csv is empty"),
        ("member_id,Member ID\na,b\n", "two columns named member_id"),
        ('{"member_id": "a"}\n{"member_id": \n', r"pins\.csv, line 2"),
        ("member_id,note\na," + "x" * 2_000_001, "line 2: note is longer than 2,000,000"),
        (b"PAR1 cut off", "not a readable Parquet"),
    ],
    ids=range(6),
)
def test_an_unusable_table_is_refused_with_the_cause(content, message):
    with pytest.raises(RollcallError, match=message):
        table_of(content, required=("member_id",))


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-14",
        "2024/3/14",
        "20240314",
        "2024-03-14T23:30:00-05:00",
        "14.03.2024",
        "14/03/24",
        "3/14/2024 9:00",
        "14-Mar-2024",
        "14 March 2024",
        "March 14th, 2024",
        "Thursday, Mar. 14, 2024",
    ],
)
def test_date_spellings(text):
    assert parse_dates(column(text, None), "x", "f").to_list() == [dt.date(2024, 3, 14), None]


def test_one_clear_date_settles_the_order_of_a_column():
    assert parse_dates(column("01/02/2024", "01/13/2024"), "x", "f")[0] == dt.date(2024, 1, 2)
    assert parse_dates(column("01/02/2024", "13/01/2024"), "x", "f")[0] == dt.date(2024, 2, 1)


@pytest.mark.parametrize("values", [("01/02/2024",), ("13/01/2024", "01/13/2024"), ("45365",)])
def test_an_unclear_date_is_refused(values):
    with pytest.raises(RollcallError, match="f, line 2: x is"):
        parse_dates(column(*values), "x", "f")


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (("0.5", "1e3", "1.234"), [0.5, 1000, 1.234]),
        (("0,5", "1,234", "1.234,5"), [0.5, 1.234, 1234.5]),
        (("1,234", "0.5", "NA"), [1234, 0.5, None]),
        (("−2", "50%", "1 234"), [-2, 0.5, 1234]),
    ],
)
def test_number_spellings(values, numbers):
    assert parse_numbers(column(*values), "x", "f").to_list() == numbers


@pytest.mark.parametrize("values", [("1,234",), ("0,5", "0.5"), ("inf",), ("12 votes",)])
def test_an_unclear_number_is_refused(values):
    with pytest.raises(RollcallError, match="f, line 2: x is"):
        parse_numbers(column(*values), "x", "f")


def test_choice_spellings():
    words = column("AYE", "For", "No.", "Not Guilty", "not_voting", "Abstain", None)
    assert parse_choices(words, "x", "f").to_list() == ["yea", "yea", "nay", "nay", "absent", "present", None]


CELLS = st.text(st.sampled_from('ab é漢,;"\n\t|'), min_size=1).map(lambda text: f"x{text}x")


@given(
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cells_survive_any_dialect(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("a", "b"), *rows])
    assert table_of(text.getvalue().encode(encoding), required=("a", "b")).drop("_line").rows() == rows


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(("cell", "line"), [("a, b", 100_003), ("a\nb", 100_004)])
def test_lines_are_counted_in_a_large_file_with_quotes(tmp_path, cell, line, ending):
    (tmp_path / "t.csv").write_bytes((f'id,text\n1,"{cell}"\n' + "2,a few words\n" * 100_000 + "3,é" + ending).encode())
    assert read_table(tmp_path / "t.csv").row(-1) == ("3", "é", line)
