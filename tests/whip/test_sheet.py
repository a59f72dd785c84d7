"""`predict --sheet`."""

import csv
import io
import shutil

import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip import sheet as sheets
from rollcall_cli.whip.context import CountContext


@pytest.fixture(scope="module")
def project(trained):
    return Project(trained.workspace)


def rows_of(path, encoding="utf-8", delimiter=","):
    text = io.StringIO(path.read_bytes().decode(encoding), newline="")
    return {row["member_id"]: row for row in csv.DictReader(text, delimiter=delimiter)}


def test_a_new_sheet_has_everyone_and_changes_no_figure(project, trained, tmp_path):
    count = trained.json("predict", "--bill", "AB 70", "--sheet", path := tmp_path / "sheet.csv")
    rows = rows_of(path)
    assert count["p_pass"] == project.predict("AB 70").p_pass and len(rows) == 30
    for member in count["members"]:
        row = rows[member["member_id"]]
        assert float(row["p_yea"]) == round(member["p_yea"], 3) and row["name"] == member["name"]
        assert row["position"] == row["owner"] == row["note"] == ""


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_csv_keeps_its_cells_encoding_and_delimiter(project, tmp_path, encoding, delimiter):
    lines = [
        ["phone", "member_id", "name", "position", "note", "p_yea"],
        ["007", "M01", "Our Fay", "Lean No", 'Said "déjà vu";\ncall the café, René', "0.5"],
        ["=1+1", "M02", "", "yea", " spaces ", "ask Sam"],
    ]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(lines)
    (path := tmp_path / "sheet.csv").write_bytes(text.getvalue().encode(encoding))
    count = project.predict("AB 70", sheet=path)
    assert count.members.equals(project.predict("AB 70", pins={"M01": "lean nay", "M02": "yea"}).members)
    rows = rows_of(path, encoding, delimiter)
    assert list(rows["M01"].values())[:5] == lines[1][:5] and rows["M01"]["p_yea"] != "0.5"
    assert list(rows["M02"].values())[:6] == lines[2]
    assert len(rows) == 30 and rows["M03"]["seat_status"] == "new" and count["sheet"]["added"] == 28
    once = path.read_bytes()
    project.predict("AB 70", sheet=path)
    assert path.read_bytes() == once and once.decode(encoding).count("\r\n") == 31


def test_a_workbook_keeps_its_formulas_formats_and_worksheets(project, tmp_path):
    project.predict("AB 70", sheet=(path := tmp_path / "sheet.xlsx"))
    book = openpyxl.load_workbook(path)
    page = book.active
    column = {cell.value: cell.column for cell in page[1]}
    page.cell(2, column["position"], "nay").fill = PatternFill("solid", "FFFF0000")
    page.cell(2, column["note"]).comment = Comment("Twice", "Sam")
    page["M1"], page["M2"] = "double", "=E2*2"
    book.create_sheet("Budget", 0)["A1"] = "=SUM(1,2)"
    book.save(path)
    count = project.predict("AB 70", sheet=path)
    assert count.p_pass == project.predict("AB 70", pins={page["A2"].value: "nay"}).p_pass
    book = openpyxl.load_workbook(path)
    page = book["Whip count"]
    assert page.cell(2, column["p_yea"]).value == 0 and page.cell(2, column["note"]).comment.text == "Twice"
    assert page.cell(2, column["position"]).fill.fgColor.rgb == "FFFF0000"
    assert (page["M2"].value, book["Budget"]["A1"].value, page.max_row) == ("=E2*2", "=SUM(1,2)", 31)


@pytest.mark.parametrize("thing", ["a chart", "a shape or a text box", "Sparkline"])
def test_a_workbook_that_would_lose_something_is_refused(project, tmp_path, thing):
    with xlsxwriter.Workbook(path := tmp_path / "sheet.xlsx") as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["member_id", "position"])
        if thing == "a chart":
            (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Sheet1!$A$1:$A$2"})
            page.insert_chart("D1", chart)
        elif thing == "Sparkline":
            page.add_sparkline("D1", {"range": "A1:B1"})
        else:
            page.insert_textbox("D1", "Ring Fay")
    before = path.read_bytes()
    with pytest.raises(RollcallError, match=thing):
        project.predict("AB 70", sheet=path)
    assert path.read_bytes() == before


def test_departures_are_marked_and_a_newcomers_name_stays_text(project, tmp_path):
    (path := tmp_path / "sheet.csv").write_text("member_id,name,position,note,p_yea\nM01,,nay,kept,0.4\nM02,,,,\n")
    roster = {"name": ["M02", "M03", "=cmd|calc"], "party": [None, None, "Harbor"]}
    count = project.predict("AB 70", sheet=path, roster=roster)
    rows = rows_of(path)
    assert list(rows["M01"].values()) == ["M01", "", "nay", "kept", "", "departed"]
    assert not count.members["pinned"].any() and count["sheet"]["departed"] == 1
    assert "'=cmd|calc" in {row["name"] for row in rows.values()}
    project.predict("AB 70", sheet=path)
    assert [row["seat_status"] for row in rows_of(path).values()].count("departed") == 1
    assert rows_of(path)["M01"]["seat_status"] == "seated"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_entries_stay_text_on_the_way_out_and_back(project, suffix):
    entries = {"M01": {"position": "lean nay", "owner": "@sam", "note": "=1+1"}}
    data = sheets.new_sheet(project.predict("AB 70")["members"], entries, suffix)
    (row,) = (row for row in sheets.read_rows(data, f"sheet{suffix}") if row["member_id"] == "M01")
    assert row.items() >= entries["M01"].items()
    if suffix == ".csv":
        assert b"'@sam,'=1+1" in data
    else:
        assert all(cell.data_type != "f" for row in openpyxl.load_workbook(io.BytesIO(data)).active for cell in row)


def test_a_sheet_that_is_open_or_saved_meanwhile_is_left_alone(project, saved, monkeypatch):
    path, lock = saved(text := "name,position\nAcorn,nay\n"), saved("", "~$table.csv")
    count = project.predict("AB 70", sheet=path)
    assert path.read_text() == text and not count["sheet"]["refreshed"] and count.members["pinned"].sum() == 1
    lock.unlink()
    counted = CountContext.count
    monkeypatch.setattr(CountContext, "count", lambda *given: path.write_text(text + "Quill,yea\n") and counted(*given))
    assert not project.predict("AB 70", sheet=path)["sheet"]["refreshed"]
    assert path.read_text() == text + "Quill,yea\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,position\nAcorn,maybe so\n", "row 2: position is 'maybe so'"),
        ("name,position\nNobody Atall,nay\n", "row 2: "),
        ("name,position\nAcorn, Fay,nay\n", "more cells than the header"),
        ('name,position\nAcorn,"nay\n', "Check the quotes"),
        ("bill,title\n1,Coal\n", "not a whip sheet"),
    ],
)
def test_a_faulty_sheet_is_refused_and_unchanged(project, saved, text, cause):
    with pytest.raises(RollcallError, match=cause):
        project.predict("AB 70", sheet=(path := saved(text)))
    assert path.read_text() == text


def test_a_file_that_was_read_for_something_else_is_no_sheet(project, saved, tmp_path):
    path = saved("name,position\nAcorn,nay\n")
    with pytest.raises(RollcallError, match="this command reads it"):
        project.predict("AB 70", sheet=path, pins=path)
    other = Project(tmp_path / "workspace")
    other.ingest(source := shutil.copytree(SAMPLE_DIR, tmp_path / "source"))
    with pytest.raises(RollcallError, match="`ingest` read it"):
        other.predict("AB 70", sheet=next(source.glob("*.csv")))
