"""Publishers' own tables, read with no options. All people are invented."""

import datetime as dt

import pytest
from source_fixtures import read

from rollcall_cli.errors import RollcallError


def test_a_division_of_the_uk_commons():
    def division(number, title):
        return (
            f"Division Number: {number}\nDivision Date: 02/04/2019\n\n{title}\n\nAye Count: 2\nNoes Count: 1\n\n"
            'Members\n\n"Member","Party","Constituency","Vote","Proxy Member"\n'
            "Ann Alder,Labour,Eastmere,Aye,\nBo Birch,Labour,Calder,Teller - Noes,\nCy Cedar,Green,Orrin,Aye,\n"
            "Cy Cedar,Green,Orrin,No,\nDi Dock,Speaker,Thorn,No Vote Recorded,\n"
        )

    result = read({"b.csv": division(9, "Ferries, Docks and Piers Bill"), "a.csv": division(10, "Parks Bill")})
    day = dt.date(2019, 4, 2)
    assert result.rows("rollcalls", "number date subject") == [
        (9, day, "Ferries, Docks and Piers Bill"),
        (10, day, "Parks Bill"),
    ]
    assert list(result.choices("2019-04-02-9").values()) == ["yea", "nay", "present", "absent"]


def test_sessions_of_the_canadian_commons_each_with_an_index():
    vote = "Person ID,Member of Parliament,Political Affiliation,Member Voted,Paired\n"
    vote += "1,Ann Alder (Val (Nord)),Liberal,Yea,\n2,Bo Birch (Cove),NDP,,Paired\n3,Cy Cedar (Fen),NDP,Yea/Nay,\n"
    index = "Date,Vote Number,Vote Subject,Vote Result,Yeas,Nays,Paired,Bill Number\n{},1,Ferries,{},1,0,1,C-2\n"
    result = read(
        {
            "43/file_1.csv": vote,
            "43/votes.csv": index.format("2020-02-03 3:20:00 p.m.", "Agreed To"),
            "44/file_1.csv": vote,
            "44/votes.csv": index.format("2022-02-03", "Negatived"),
        }
    )
    assert result.rows("rollcalls", "rollcall_id date subject passed") == [
        ("43-file_1", dt.date(2020, 2, 3), "Ferries", True),
        ("44-file_1", dt.date(2022, 2, 3), "Ferries", False),
    ]
    assert result.choices("44-file_1") == {"1": "yea", "2": "absent", "3": "present"}
    assert result.rows("members", "name district party")[0] == ("Ann Alder", "Val (Nord)", "Liberal")


@pytest.mark.parametrize("index", ["file,date\nb.csv,{}\na.csv,{}", "id,date\nb,{}\na,{}", "vote_id,date\nb,{}\na,{}"])
def test_any_folder_with_a_file_for_each_vote_and_an_index(index):
    files = {"a.csv": "name,vote\nAl,yes\nBo,no\n", "b.csv": "name,vote\nAl,no\nBo,no\n"}
    result = read(files | {"index.csv": index.format("2024-01-15", "2024-02-15")})
    assert result.rows("rollcalls", "rollcall_id date") == [("b", dt.date(2024, 1, 15)), ("a", dt.date(2024, 2, 15))]


def test_brazils_chamber():
    votes = "idVotacao;dataHoraVoto;voto;deputado_id;deputado_nome;deputado_siglaPartido;deputado_siglaUf\n"
    votes += "7-1;2023-03-14T23:59:00;Sim;1;Ana Pedra;PT;BA\n7-1;2023-03-15T00:01:00;Obstrução;2;Bento Rio;PL;SP\n"
    votes += "7-2;2023-03-16T10:00:00;Não;1;Ana Pedra;PT;BA\n7-2;2023-03-16T10:00:00;Artigo 17;2;Bento Rio;PL;SP\n"
    alone = read({"v.csv": votes})
    assert alone.rows("rollcalls", "date") == [(dt.date(2023, 3, 14),), (dt.date(2023, 3, 16),)]
    assert alone.rows("ballots", "choice party") == [("yea", "PT"), ("present", "PL"), ("nay", "PT"), ("absent", "PL")]
    index = "id;data;siglaOrgao;aprovacao;votosSim;descricao\n7-1;2023-03-14;PLEN;1;1;Aprovado\n"
    index += "7-2;2023-03-16;CCJC;0;0;Rejeitado\n7-3;2023-03-16;PLEN;1;0;Aprovado\n"
    bills = "idVotacao;data;proposicao_titulo;proposicao_ementa\n7-1;2023-03-14;PL 7/2023;Balsas\n"
    assert read({"v.csv": votes, "i.csv": index, "p.csv": bills}).rows(
        "rollcalls", "committee passed bill_id subject"
    ) == [(False, True, "PL 7/2023", "Balsas"), (True, False, None, None)]


def test_govtrack_with_a_tie_broken():
    text = "Senate Vote #5 2023-02-14T14:05:00 - H.R. 91: Roads, Bridges and Ferries Act\n"
    text += "person,state,district,vote,name,party\n41,OH,,Yea,Sen. Ann Alder [D],Democrat\n"
    text += "42,TX,,Nay,Sen. Bo Birch [R],Republican\n--,--,--,Yea,Vice President,--\n"
    result = read({"v.csv": text})
    assert result.rows("rollcalls", "chamber date bill_id tie_break") == [
        ("senate", dt.date(2023, 2, 14), "hr91-118", "yea")
    ]
    assert result.rows("members", "member_id name") == [("41", "Ann Alder"), ("42", "Bo Birch")]


def test_legistar_is_dated_by_its_events():
    votes = "VoteId,VotePersonId,VotePersonName,VoteValueName,VoteResult,VoteEventItemId\n"
    votes += "1,7,Ann Alder,Affirmative,1,80\n2,8,Bo Birch,Negative,2,80\n3,7,Ann Alder,Nay,2,81\n"
    assert read({"v.csv": votes}).choices("80") == {"7": "yea", "8": "nay"}
    items = "EventItemId,EventItemEventId,EventItemTitle,EventItemPassedFlagName\n80,5,Ferries,Fail\n81,6,Docks,\n"
    events = "EventId,EventBodyName,EventDate\n5,Common Council,2023-05-17T00:00:00\n6,Finance,2023-05-18T00:00:00\n"
    assert read({"v.csv": votes, "i.csv": items, "e.csv": events}).rows("rollcalls", "date committee passed") == [
        (dt.date(2023, 5, 17), False, False),
        (dt.date(2023, 5, 18), True, None),
    ]


def test_toronto_votes_twice_in_a_minute_and_its_council_is_the_floor():
    text = "_id,Term,First Name,Last Name,Committee,Date/Time,Agenda Item #,Agenda Item Title,Motion Type,Vote,"
    text += "Result,Vote Description\n"
    votes = [("City Council", "Yes", "Majority"), ("City Council", "No", "Majority")]
    votes += [("Etobicoke York Community Council", "No", "Two-Thirds")]
    for n, (body, vote, needs) in enumerate(votes):
        text += f"{n},2022-2026,Ann,Alder,{body},2023-02-15 14:05 PM,EX2.1,Fares,Amend Item,{vote},,{needs} required\n"
    result = read({"t.csv": text})
    assert sorted(result.rows("rollcalls", "committee threshold")) == [(False, "1/2"), (False, "1/2"), (True, "2/3")]
    assert sorted(result.rows("ballots", "choice")) == [("nay",), ("nay",), ("yea",)]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("rcid,date,ccode,member,Country,vote", ["1,1,ALD,1", "2,1,BRV,2", "3,1,CRV,3", "4,1,DRU,8", "5,0,ELM,9"]),
        ("undl_id,date,ms_code,ms_name,ms_vote", ["1,ALD,Y", "2,BRV,A", "3,CRV,N", "4,DRU,X"]),
    ],
)
def test_the_un_general_assembly(header, rows):
    result = read({"un.csv": header + "".join(f"\n7,2001-11-29,{row}" for row in rows)})
    assert result.choices("7") == {"1": "yea", "2": "present", "3": "nay", "4": "absent"}
    assert result.rows("members", "name") == [("ALD",), ("BRV",), ("CRV",), ("DRU",)]


def test_both_lobbies_is_an_abstention_only_where_it_is_rare():
    text = "division,name,vote\n1,Al,Aye\n1,Bo,Aye\n1,Cy,No\n1,Al,No\n"
    assert read({"d.csv": text}).choices("1") == {"Al": "present", "Bo": "yea", "Cy": "nay"}
    with pytest.raises(RollcallError, match="two different ballots"):
        read({"d.csv": text + "1,Bo,No\n"})
