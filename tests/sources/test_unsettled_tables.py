"""What a table does not settle is refused or asked, never guessed. All people are invented."""

import pytest
from source_fixtures import read, write
from typer.testing import CliRunner

from rollcall_cli.cli import questions
from rollcall_cli.cli.main import app
from rollcall_cli.errors import RollcallError, UsageError

NO_HEADER = {"a.csv": "Ana Pedra,Sim,PT\nBento Rio,Não,PL\n", "b.csv": "Ana Pedra,Não,PT\nBento Rio,Não,PL\n"}


def test_a_first_ballot_is_never_taken_for_the_header():
    with pytest.raises(RollcallError, match=r"(?s)no header row.*name=COLUMN.*party=COLUMN.*Ana Pedra \| Sim \| PT"):
        read(NO_HEADER)
    result = read(NO_HEADER, columns="rollcall_id=file;name=column_1;choice=column_2;party=column_3")
    assert result.choices("a") == {"Ana Pedra": "yea", "Bento Rio": "nay"}


def test_a_terminal_asks_and_prints_the_options_that_repeat_the_answers(cli, tmp_path, monkeypatch):
    folder = write(tmp_path / "in", {"t.csv": "q,qui,bloc,sens\n1,Al,Red,P\n1,Bo,Blue,C\n2,Al,Red,C\n2,Bo,Blue,C\n"})
    monkeypatch.setattr(questions, "can_ask", lambda: True)
    answers = "q\nwho?\nqui\nsens\nnone\nbloc\nnone\nnay\nyea\n"
    result = CliRunner().invoke(app, ["ingest", str(folder), "--workspace", str(cli.workspace)], input=answers)
    assert result.exit_code == 0, result.output
    assert """--columns 'rollcall_id=q;name=qui;choice=sens;party=bloc' --codes 'nay="C";yea="P"'""" in result.stderr
    assert cli.table("ballots")["party", "choice"].rows()[:2] == [("Red", "yea"), ("Blue", "nay")]


def test_a_dry_run_shows_each_column_and_word_and_writes_nothing(cli, tmp_path):
    folder = write(tmp_path / "in", {"t.csv": "division,mp,age,vote\n1,Al,40,Aye\n1,Bo,50,invalid vote\n"})
    found = cli.json("ingest", folder, "--dry-run")
    assert found["tables"][0]["columns"] == {"division": "rollcall_id", "mp": "name", "age": None, "vote": "choice"}
    assert [tuple(word.values()) for word in found["words"]] == [("Aye", "yea", 1), ("invalid vote", "absent", 1)]
    assert "age not read" in " ".join(cli("ingest", folder, "--dry-run").stdout.split())
    assert not cli.workspace.exists()


@pytest.mark.parametrize("codes", ["yea=1;nay=2", "yea=1;nay=2;absent=0"])
def test_traits_among_numbered_votes_are_never_read_as_votes(codes):
    files = {"m.csv": "name,cabinet,V1,V2,V3,french\nAl,1,1,2,1,0\nBo,0,2,2,1,1\n"}
    with pytest.raises(RollcallError, match=r"cabinet, french may hold votes.*'votes=COLUMN\.\.COLUMN'"):
        read(files, codes=codes)
    assert read(files, codes=codes, columns="votes=V1..V3").table("rollcalls").height == 3


def test_a_column_of_blocs_is_never_lost():
    files = {"m.csv": "V1,V2,V3,V4\nAldoria,Other,1,6\nBrevany,WP,6,6\nCorvenia,WP,6,1\n"}
    with pytest.raises(RollcallError, match="'1', '6' with --codes"):
        read(files)
    with pytest.raises(RollcallError, match="'name=COLUMN;party=COLUMN'"):
        read(files, codes="yea=1;nay=6")
    result = read(files, codes="yea=1;nay=6", columns="name=V1;party=V2")
    assert result.rows("members", "name party")[1] == ("Brevany", "WP")


def test_no_vote_is_read_by_the_words_beside_it():
    def choices(*words):
        rows = "".join(f"1,m{n},{word}\n" for n, word in enumerate(words))
        return list(read({"t.csv": "division,mp,vote\n" + rows}).choices("1").values())

    assert choices("aye_vote", "no_vote", "unexcused absent") == ["yea", "nay", "absent"]
    assert choices("Yes", "No vote", "No") == ["yea", "absent", "nay"]
    with pytest.raises(RollcallError, match="'No vote' with --codes"):
        choices("Yes", "No vote")


def test_a_flag_is_no_name_and_bill_identifier_is_the_bill():
    result = read({"t.csv": "vote_id,bill_identifier,member_id,member,vote\n1,HB 1,a,1,y\n1,HB 1,b,1,n\n"})
    assert result.rows("members", "name") == [("a",), ("b",)]
    assert result.only("rollcalls")["bill_id"] == "HB 1"


def test_a_member_who_changes_party_has_two_rows():
    result = read({"m.csv": "name,party,HB 1,HB 2\nAl Ash,R,Y,\nBo Birch,D,N,N\nAl Ash,D,,N\n"})
    assert [party for who, party in result.rows("ballots", "member_id party") if who == "Al Ash"] == ["R", "D"]


def undated(ids, **options):
    rows = "".join(f"{key},a,y\n" for key in ids.split())
    return " ".join(read({"t.csv": "rollcall_id,member_id,choice\n" + rows}, **options).table("rollcalls")[:, 0])


def test_undated_roll_calls_go_by_year_and_number():
    assert undated("2025-2 2025-1 2024-10 2024-9") == "2024-9 2024-10 2025-1 2025-2"
    assert undated("2/2025 1/2025 10/2024") == "10/2024 1/2025 2/2025"


@pytest.mark.parametrize("ids", ["2-1 1-2 1-1", "HB9 SB7 HB5 HB3 HB1"])
def test_an_order_that_the_numbers_do_not_bear_out_is_asked_for(ids):
    with pytest.raises(RollcallError, match="--order oldest-first or --order newest-first"):
        undated(ids)
    assert undated(ids, order="oldest-first") == ids
    assert undated(ids, order="newest-first").split() == ids.split()[::-1]


def members(*names):
    rows = "".join(f"{n},{name},y\n" for n, name in enumerate(names))
    return read({"t.csv": "rollcall_id,name,vote\n" + rows}).table("members").height


@pytest.mark.parametrize(
    "names",
    [
        ("榛木\u3000杏子", "榛木 杏子", "榛木杏子"),
        ("Işıl İğdeli", "IŞIL İĞDELİ"),
        ("Νίκος Παππάς", "ΝΙΚΟΣ ΠΑΠΠΑΣ"),
        ("Jo Weiß", "JO WEISS"),
        ("김 민수", "김민수"),
        ("Al De Witt", "Al DeWitt", "AL  DEWITT"),
    ],
)
def test_case_and_spacing_make_no_second_member(names):
    assert members(*names) == 1


@pytest.mark.parametrize("names", [("राम सिंह", "रमा सिंह"), ("かき ゆう", "がき ゆう")])
def test_a_mark_that_is_part_of_a_letter_makes_another_name(names):
    assert members(*names) == 2


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Анна Ольхова", "Борис Берёзин"]),
        ("cp1254", ["Işıl Dağcı", "Şebnem Ağaçlı"]),
        ("cp1250", ["Jiří Dvořák", "Łukasz Żółć"]),
    ],
)
def test_an_uncertain_encoding_is_asked_for(encoding, names):
    files = {"t.csv": ("rollcall_id,name,vote\n" + "".join(f"1,{name},y\n" for name in names)).encode(encoding)}
    with pytest.raises(RollcallError, match="--encoding"):
        read(files)
    assert [name for (name,) in read(files, encoding=encoding).rows("members", "name")] == names
    with pytest.raises(UsageError, match="not a known encoding"):
        read(files, encoding="klingon")


def test_windows_1252_reads_and_says_so():
    result = read({"t.csv": "rollcall_id,name,vote\n1,José Muñoz,y\n".encode("cp1252")})
    assert result.only("members")["name"] == "José Muñoz"
    assert result.tally("warnings", "--encoding")["examples"][0].startswith("José, Muñoz in ")
