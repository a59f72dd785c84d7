"""Long tables of votes as parliaments, councils and researchers publish them. All people are invented."""

import datetime as dt
import io
import json
import re

import polars as pl
import pytest
from source_fixtures import BALLOTS, read, write

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError, UsageError

JAN, FEB = dt.date(2024, 1, 15), dt.date(2024, 2, 20)
CAST = [(1, "Ann Alder", "Red", "yes"), (1, "Bo Birch", "Blue", "no"), (1, "Cy Cedar", "Red", "yes")]
CAST += [(2, "Ann Alder", "Red", "no"), (2, "Bo Birch", "Blue", "yes"), (2, "Cy Cedar", "Red", "abstain")]
CHOICES = ["yea", "nay", "yea", "nay", "yea", "present"]


def table(header, row):
    """The six ballots. `row` may use n, day, name, first, last, m, party, vote and i."""
    lines = [header]
    for i, (n, name, party, vote) in enumerate(CAST):
        first, last = name.split()
        fields = {"n": n, "day": (JAN, FEB)[n - 1], "name": name, "party": party, "vote": vote}
        lines.append(row.format(**fields, first=first, last=last, m=i % 3 + 1, i=i + 10))
    return "\n".join(lines) + "\n"


def check(result):
    assert [day for (day,) in result.rows("rollcalls", "date")] == [JAN, FEB]
    assert [choice for (choice,) in result.rows("ballots", "choice")] == CHOICES
    assert result.rows("members", "name party") == [("Ann Alder", "Red"), ("Bo Birch", "Blue"), ("Cy Cedar", "Red")]


def test_a_research_data_set_of_the_bundestag(cli, tmp_path):
    text = "vote_id,vote_date,vote_title,id_de_parliament,lastname,firstname,elecper,party_group,party_text,vote\n"
    people = ["9000,Alder,Ann,6,A,A", "9001,Birch,Bo,6,B,B", "9002,Cedar,Cy,6,A,A", "9003,Dogwood,Di,6,B,B"]
    for n, votes in enumerate([("yes", "no", "excused absence", "yes"), ("no", "abstain", "yes", "unexcused absence")]):
        text += "".join(
            f"{601 + n},1970-02-0{n + 1},Ferry law {n},{p},{v}\n" for p, v in zip(people, votes, strict=True)
        )
    found = cli.json("ingest", write(tmp_path / "in", {"v.csv": text}))
    assert (found["rollcalls"], found["members"]) == (2, 4)
    assert dict(cli.table("ballots")["choice"].value_counts().rows()) == {"yea": 3, "nay": 2, "present": 1, "absent": 2}
    assert cli.table("members").select("member_id", "name", "party").row(0) == ("9000", "Ann Alder", "A")
    assert cli.table("rollcalls").select("subject", "term").row(1) == ("Ferry law 1", "6")


@pytest.mark.parametrize("codes", ["yea=yes;nay=no;absent=on leave", "absent=On  Leave"])
def test_codes_have_spaces_and_only_unknown_words_need_one(cli, tmp_path, codes):
    rows = "r1,2024-01-15,alder,yes\nr1,2024-01-15,birch,no\nr1,2024-01-15,cedar,on leave\n"
    folder = write(tmp_path / "in", {"v.csv": "rollcall_id,date,member_id,choice\n" + rows})
    assert re.search(r"v\.csv, line 4: .*'on leave' with --codes", " ".join(cli.error("ingest", folder).split()))
    found = cli.json("ingest", folder, "--codes", codes)
    assert (found["rollcalls"], found["members"], found["choices"]) == (1, 3, {"yea": 1, "nay": 1, "not_voting": 1})


@pytest.mark.parametrize(
    ("word", "choice"),
    [("Recused", "absent"), ("no_show", "absent"), ("EXCUSED", "absent"), ("abstain", "present"), ("Não", "nay")],
)
def test_usual_words_are_known(word, choice):
    assert read({"b.csv": f"{BALLOTS}v2,2024-02-01,kim,Red,{word}\n"}).choices("v2")["kim"] == choice


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("poll_id,poll_date,politician,fraction,vote", "{n},{day},{name},{party},{vote}"),
        ("Poll ID;Date;Voter;Faction;Vote", "{n};{day};{name};{party};{vote}"),
        ("division,date,mp,party,ballot", "{n},{day},{name},{party},{vote}"),
        ("vote,date,voter,group,option", "{n},{day},{name},{party},{vote}"),
        ("vote_event_id,date,voter_id,voter_name,group,option", "{n},{day},{m},{name},{party},{vote}"),
        ("vote_id,date,bill,legislator,party,vote", "{i},{day},HB{n},{name},{party},{vote}"),
        (
            "Date,Agenda Item #,First Name,Last Name,Party,Vote,Result",
            "{day},EX{n}.1,{first},{last},{party},{vote},Carried",
        ),
        ("MeetingDate,Agenda Description,Councillor,Party,Decision", "{day},Item {n},{name},{party},{vote}"),
        ("Session,Vote Number,Date,Member of Parliament,Caucus,Member Voted", "44,{n},{day},{name},{party},{vote}"),
        ("date,name,party,vote", "{day},{name},{party},{vote}"),
    ],
)
def test_common_names_need_no_mapping(header, row):
    check(read({"t.csv": table(header, row)}))


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        ("scrutin,jour,élu,groupe,sens", "{n},{day},{name},{party},{vote}",
         "rollcall_id=scrutin;date=jour;member_id=élu;party=groupe;choice=sens"),
        ("Sitting No,Q,Date,Who,Party,How", "{n},1,{day},{name},{party},{vote}",
         "rollcall_id=Sitting No+Q; name=Who; choice=How"),
        ("session,bill,motion,date,name,party,vote", "1,HB1,step {n},{day},{name},{party},{vote}",
         "rollcall_id=session,bill,motion"),
        ("id,y,m,d,given,family,party,choice,cast", "{n},2024,{day.month},{day.day},{first},{last},{party},x,{vote}",
         "rollcall_id=id;date=y+m+d;name=given+family;choice=cast"),
        ("member_id,date,party,name,vote", "{n},{day},{party},{name},{vote}", "rollcall_id=member_id;member_id=name"),
    ],
)  # fmt: skip
def test_columns_are_mapped(header, row, columns):
    check(read({"t.csv": table(header, row)}, columns=columns))


@pytest.mark.parametrize(
    ("ballots", "row", "header", "keys", "columns"),
    [
        ("division,mp,party,ballot", "{n}", "division", ("1", "2"), None),
        ("poll_id,mp,party,ballot", "{n}", "id", ("1", "2"), None),
        ("ref,mp,party,ballot", "{n}", "ref", ("1", "2"), "rollcall_id=ref"),
        ("ref,mp,party,ballot", "{n}", "key", ("1", "2"), "rollcall_id=ref|key"),
        ("session,vote_no,mp,party,ballot", "9,{n}", "session,vote_no", ("9,1", "9,2"), None),
        ("session,bill,motion,mp,party,ballot", "9,HB1,step {n}", "session,bill,motion",
         ("9,HB1,step 1", "9,HB1,step 2"), None),
        ("session,bill,motion,mp,party,ballot", "9,HB1,step {n}", "session,bill,motion",
         ("9,HB1,step 1", "9,HB1,step 2"), "rollcall_id=session+bill+motion"),
    ],
)  # fmt: skip
def test_a_second_table_gives_dates_titles_and_results(ballots, row, header, keys, columns):
    about = f"{header},date,title,result\n{keys[1]},{FEB},Docks,Rejected\n{keys[0]},{JAN},Ferries,Agreed to\n"
    result = read({"a.csv": about, "b.csv": table(ballots, row + ",{name},{party},{vote}")}, columns=columns)
    check(result)
    assert result.rows("rollcalls", "subject passed") == [("Ferries", True), ("Docks", False)]


def test_three_tables_of_a_database():
    files = {
        "votes.csv": table("id,poll_id,politician_id,vote", "{i},{n},{m},{vote}"),
        "polls.csv": f"id,label,date\n1,Ferries,{JAN}\n2,Docks,{FEB}\n",
        "people.csv": "id,name,party\n1,Ann Alder,Red\n2,Bo Birch,Blue\n3,Cy Cedar,Red\n",
    }
    check(result := read(files))
    assert result.rows("rollcalls", "subject") == [("Ferries",), ("Docks",)]


def test_a_column_for_each_way_to_vote():
    header = "Wahlperiode,Sitzungnr,Abstimmnr,Datum,Fraktion/Gruppe,Name,Vorname,ja,nein,Enthaltung,nichtabgegeben"
    text = table(header, "20,{n},1,{day},{party},{last},{first},{vote}")
    check(read({"t.csv": text.replace("yes", "1,0,0,0").replace(",no", ",0,1,0,0").replace("abstain", "0,0,1,0")}))


def test_minutes_that_list_the_ayes_and_the_noes():
    text = (
        f'date,item,ayes,noes,abstain\n{JAN},1,"Ann Alder, Cy Cedar",Bo Birch,\n{FEB},1,Bo Birch,Ann Alder,Cy Cedar\n'
    )
    check(read({"t.csv": text, "m.csv": "name,party\nAnn Alder,Red\nBo Birch,Blue\nCy Cedar,Red\n"}))


def test_a_file_for_each_roll_call():
    files = {
        f"{day}.csv": f"Division Number: {n}\n\nMember,Party,Vote\n"
        + "".join(",".join(row[1:]) + "\n" for row in CAST if row[0] == n)
        for n, day in ((1, JAN), (2, FEB))
    }
    check(read(files))
    check(read(files, columns="rollcall_id=file;date=file"))


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"meta": {"page": 1}, "data": rows}])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_records_are_a_table(wrap, indent):
    rows = [
        {"poll": {"id": n, "date": str((JAN, FEB)[n - 1])}, "politician": name, "party": party, "vote": vote}
        for n, name, party, vote in CAST
    ]
    check(read({"t.json": json.dumps(wrap(rows), indent=indent)}))


def test_every_sheet_is_read_or_listed():
    import xlsxwriter

    frame = pl.read_csv(table("division,date,mp,party,vote", "{n},{day},{name},{party},{vote}").encode())
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as workbook:
        frame[:3].write_excel(workbook, "January")
        frame[3:].write_excel(workbook, "February")
        pl.DataFrame({"source": ["the clerk"], "page": [3]}).write_excel(workbook, "Notes")
    check(result := read({"t.xlsx": buffer.getvalue()}))
    assert result.tally("skipped", "sheets")["examples"][0].endswith("t.xlsx, sheet Notes")


def test_numbers_that_start_again_each_session_are_other_roll_calls():
    check(
        result := read({"t.csv": table("session,roll_call,date,name,party,vote", "{n},7,{day},{name},{party},{vote}")})
    )
    assert result.rows("rollcalls", "rollcall_id") == [("1-7",), ("2-7",)]


@pytest.mark.parametrize(
    ("header", "row", "beside", "filled"),
    [
        ("scrutin,elu,sens", "{n},{name},{vote}", {}, "scrutin elu sens"),
        ("scrutin,elu,sens", "{n},{name},{vote}", {"m.csv": "name,party\nAnn Alder,Red\n"}, "scrutin elu sens"),
        ("rollcall_id,date,who,choice", "{n},{day},{name},{vote}", {}, "who"),
        ("q,member_id,name,party,how", "{n},{m},{name},{party},{vote}", {}, "q how"),
        ("bill,member,how", "HB{n},{name},{vote}", {}, "bill how"),
        ("bill,title,who,how", "HB{n},Act {n},{name},{vote}", {}, "bill who how"),
    ],
)
def test_an_unknown_table_is_refused_with_a_line_to_fill_in(cli, tmp_path, header, row, beside, filled):
    before = cli.json("ingest", write(tmp_path / "first", {"b.csv": BALLOTS}))
    folder = write(tmp_path / "in", {"t.csv": table(header, row)} | beside)
    for add in ([], ["--add"]):
        message = " ".join(cli.error("ingest", folder, *add).split())
        assert "t.csv" in message and header.replace(",", ", ") in message and "no ballots" not in message
    assert cli.table("ballots").height == before["ballots"]
    blanks = re.search("--columns '(.*?)'", message)[1].split(";")
    line = ";".join(blank.replace("COLUMN", column) for blank, column in zip(blanks, filled.split(), strict=False))
    found = cli.json("ingest", folder, "--columns", line)
    assert (found["rollcalls"], found["members"], found["choices"]) == (2, 3, {"yea": 3, "nay": 2, "not_voting": 1})


def test_a_wrong_mapping_is_explained():
    with pytest.raises(UsageError, match="sens is not one of our columns"):
        read({"b.csv": BALLOTS}, columns="sens=choice")
    with pytest.raises(RollcallError, match=r"title of heading, which .*b\.csv"):
        read({"b.csv": BALLOTS}, columns="title=heading")


def test_two_roll_calls_taken_for_one_are_refused_until_a_column_parts_them():
    files = {"t.csv": table("bill,date,reading,name,vote", "HB1,2024-01-15,{n},{name},{vote}")}
    with pytest.raises(RollcallError, match=r"line 5: .* on line 2.*--columns 'rollcall_id=COLUMN\+COLUMN'"):
        read(files)
    assert read(files, columns="rollcall_id=bill_id+date+reading").table("rollcalls").height == 2


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("Mon, Jan 15, 2024", JAN),
        ("Monday 15 January 2024 at 14:05", JAN),
        ("Mon, 15 Jan 2024 14:05:00 GMT", JAN),
        ("Mon Jan 15 14:05:00 2024", JAN),
        ("1/15/24", JAN),
        ("1/15/68", dt.date(1968, 1, 15)),
        ("1/15/48", dt.date(1948, 1, 15)),
        ("15-Jan-48", dt.date(1948, 1, 15)),
    ],
)
def test_dates(written, day):
    assert read({"b.csv": f'rollcall_id,date,name,vote\n1,"{written}",a,y\n'}).only("rollcalls")["date"] == day


def test_a_date_in_the_future_is_reported():
    result = read({"b.csv": "rollcall_id,date,name,vote\n1,2204-01-15,a,y\n"})
    assert result.tally("warnings", "future")["examples"] == ["1 (2204-01-15)"]


def named(*sittings, column="name"):
    rows = (f'{n},"{name}",yes\n' for n, names in enumerate(sittings) for name in names)
    return {"b.csv": f"rollcall_id,{column},vote\n" + "".join(rows)}


@pytest.mark.parametrize("column", ["name", "member", "member_id"])
def test_one_name_in_several_forms_is_one_member(column):
    forms = ["ALDER, Ann", "Ann Alder", "Alder, Ann", "ALDER Ann", "Cllr Ann Alder"]
    result = read(named(*([form, "Bo Birch"] for form in forms), column=column))
    assert result.rows("members", "member_id last_name") == [("Ann Alder", "Alder"), ("Bo Birch", "Birch")]
    assert "ALDER Ann = Ann Alder" in result.tally("warnings", "mean one member")["examples"]


@pytest.mark.parametrize(
    "other", ["A. Alder", "Ann B. Alder", "Alder", "Alder Ann", "Ann Alder Jr.", "Ann Alder (R)", "Ann Adler"]
)
def test_names_that_may_be_one_are_reported_until_aliases_join_them(other, tmp_path):
    files = named(["Ann Alder", "Bo Alder"], [other, "Bo Alder"])
    assert read(files).tally("warnings", "may be one")["examples"] == [f"Ann Alder / {other}"]
    aliases = write(tmp_path, {"a.csv": f"name,member_id\n{other},Ann Alder\n"}) / "a.csv"
    assert read(files, aliases=str(aliases)).rows("members", "name") == [("Ann Alder",), ("Bo Alder",)]


def test_two_who_vote_together_are_two_whatever_their_names():
    assert read(named(["Ann Alder", "Alder, Ann"])).table("members").height == 2
    result = read({"b.csv": "rollcall_id,name,district,vote\n1,Alder,3,y\n1,Alder,9,n\n1,Birch,4,y\n2,Birch,5,n\n"})
    assert result.choices("1") == {"Alder (3)": "yea", "Alder (9)": "nay", "Birch": "yea"}
    assert result.choices("2") == {"Birch": "nay"}


def test_a_roster_and_a_later_ingest_may_write_names_their_own_way():
    first = read(named(["Ann Alder"]) | {"m.csv": 'name,party\n"ALDER, Ann",Red\n'})
    later = read({"b.csv": 'rollcall_id,name,vote\n7,"Alder, Ann",no\n'}, base=first)
    assert later.rows("ballots", "member_id party") == [("Ann Alder", "Red")] * 2


def test_control_characters_never_reach_the_terminal(cli, tmp_path):
    name = "Ann\x1b[2J\x07\x9b \u202eAlder"
    for text in (f"rollcall_id,name,vote\n1,{name},y\n", f"date,{name},Bo,Cy\n2024-01-15,y,n,y\n"):
        result = cli("ingest", write(tmp_path / "in", {"b.csv": text}))
        assert "Ann Alder" in result.output and not re.search("[\x1b\x07\x9b\u202e]", result.output)
        assert cli.table("members")["name"][0] == "Ann Alder"


def test_our_own_csv_files_read_back(cli, cli_at, tmp_path):
    text = "rollcall_id,date,member_id,party,choice\n-1,2024-01-15,=Al,+Europa,yea\n-1,2024-01-15,@bo,Blue,nay\n"
    cli("ingest", write(tmp_path / "in", {"b.csv": text}))
    (out := tmp_path / "out").mkdir()
    for name in ("ballots", "rollcalls", "members"):
        cli("export", name, "-o", out / f"{name}.csv")
    assert "'=Al" in (out / "ballots.csv").read_text()
    (again := cli_at(tmp_path / "again"))("ingest", out)
    for name in ("ballots", "rollcalls", "members"):
        assert again.table(name).rows() == cli.table(name).rows()


def test_the_library_takes_frames_and_dicts(tmp_path):
    ballots = pl.DataFrame({"q": [1, 1, 2, 2], "who": ["a", "b"] * 2, "how": [1, 2, 2, 9]})
    about = pl.DataFrame({"q": [1, 2], "date": [JAN, FEB]})
    columns, codes = {"rollcall_id": "q", "member_id": "who", "choice": "how"}, {"yea": 1, "nay": 2, "absent": [0, 9]}
    result = Project(tmp_path).ingest([ballots, about], columns=columns, codes=codes)
    assert result["choices"] == {"yea": 1, "nay": 2, "not_voting": 1}
    assert result["chambers"][0]["last"] == str(FEB)
