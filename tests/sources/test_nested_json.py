"""JSON that nests ballots inside votes: each publisher's layout, and anyone's lists of ayes and noes."""

import json

import pytest
from source_fixtures import read, vote

from rollcall_cli.errors import RollcallError


def dump(record):
    return {"answer.json": json.dumps(record)}


def mp(number, name, party="Red"):
    return {"MemberId": number, "Name": name, "Party": party, "MemberFrom": "Saltby", "ListAs": f"{name[4:]}, x"}


ANN, BOB, CYD, DEE = mp(1, "Ann Alder"), mp(2, "Bob Birch", "Blue"), mp(3, "Cyd Cedar"), mp(4, "Dee Dock")
DIVISION = {"DivisionId": 70, "Date": "2023-03-14T19:00:00", "Number": 5, "Title": "Canal Bill: Third Reading"}
DIVISION |= {"AyeCount": 2, "NoCount": 1, "Ayes": [ANN, CYD], "Noes": [CYD], "AyeTellers": None, "NoTellers": [BOB]}
DIVISION |= {"NoVoteRecorded": [DEE, BOB]}


def test_the_commons_count_tellers_with_their_side_and_both_lobbies_as_abstaining():
    search_page = [DIVISION | {"Ayes": [], "Noes": []}]
    result = read(dump(DIVISION) | {"search.json": json.dumps(search_page)})
    assert result.choices("70") == {"1": "yea", "2": "nay", "3": "present", "4": "absent"}
    assert result.rows("rollcalls", "chamber number motion") == [("commons", 5, "passage")]
    assert result.rows("members", "name party district")[1] == ("Bob Birch", "Blue", "Saltby")
    assert result.report["warnings"] == {} and result.tally("skipped", "without their lobbies")["count"] == 1


def test_the_lords_are_another_chamber():
    peers = (
        [{"memberId": 8, "name": "Lord Elm", "party": "Red"}],
        [{"memberId": 9, "name": "Lady Fir", "party": "Blue"}],
    )
    division = {"divisionId": 7, "date": "2023-03-14T00:00:00", "contents": peers[0], "notContents": peers[1]}
    result = read(dump([division | {"contentTellers": peers[0]}]))
    assert (result.only("rollcalls")["chamber"], result.choices("7")) == ("lords", {"8": "yea", "9": "nay"})


@pytest.mark.parametrize(("key", "wrap"), [("bioguideID", list), ("bioguideId", lambda ballots: {"item": ballots})])
def test_congress_gov_gives_the_clerks_id_so_the_scrapers_copy_is_the_same_vote(key, wrap):
    ballot = {key: "A900001", "firstName": "Ann", "lastName": "Alder", "voteCast": "No", "voteParty": "D"}
    record = {"congress": 115, "sessionNumber": 1, "rollCallNumber": 7, "startDate": "2017-03-01T23:30:00-05:00"}
    record |= {"legislationType": "HR", "legislationNumber": "12", "voteType": "2/3 Yea-And-Nay", "result": "Failed"}
    files = dump({"houseRollCallVoteMemberVotes": record | {"results": wrap([ballot])}})
    result = read(files)
    assert result.rows("rollcalls", "bill_id threshold passed") == [("hr12-115", "2/3", False)]
    assert (str(result.only("rollcalls")["date"]), result.choices("h7-115.2017")) == ("2017-03-01", {"A900001": "nay"})
    assert read(files | {"7.json": vote()}).table("rollcalls").height == 1


def propublica(*words, **changes):
    positions = [{"member_id": f"A90000{n}", "name": "Ann Alder", "vote_position": w} for n, w in enumerate(words)]
    record = {"congress": "115", "session": "2", "chamber": "Senate", "roll_call": "9", "date": "2018-02-01"}
    return dump({"status": "OK", "results": {"votes": {"vote": record | {"positions": positions} | changes}}})


def test_propublica():
    about = {"question": "On the Motion to Proceed", "vote_type": "3/5", "tie_breaker_vote": "Yea"}
    result = read(propublica("Yes", "No", "Speaker", bill={"bill_id": "s4-115"}, amendment={}, **about))
    assert list(result.choices("s9-115.2018").values()) == ["yea", "nay", "absent"]
    found = result.rows("rollcalls", "bill_id motion threshold threshold_base tie_break")
    assert found == [("s4-115", "proceed", "3/5", "seats", "yea")]
    assert read(propublica("Alder", question="Election of the Speaker")).tally("skipped", "elections")["count"] == 1
    with pytest.raises(RollcallError, match=r"answer\.json: 'Perhaps' is not a known way to vote"):
        read(propublica("Perhaps"))


BALLOTS = [{"option": "yes", "voter_name": "Alder"}, {"option": "no", "voter_name": "Birch"}]
VOTE = {"motion_text": "Third Reading", "start_date": "2023-02-14", "result": "fail", "votes": BALLOTS}
BILL = {"id": "ocd-bill/1", "identifier": "HB 1", "title": "Bridges"}
EXPORT = BILL | {"legislative_session": "2023", "jurisdiction_name": "Vermont", "chamber": "lower", "sponsors": []}
EXPORT |= {"votes": [VOTE | {"organization__classification": "lower"}]}


def test_open_states_api():
    ann = {"id": "ocd-person/1", "name": "Ann Alder", "party": "Democratic", "current_role": None}
    house = {"id": "ocd-organization/1", "classification": "lower"}
    held = VOTE | {"id": "ocd-vote/1", "organization": house, "votes": [BALLOTS[0] | {"voter": ann}, BALLOTS[1]]}
    bill = BILL | {"session": "2023", "jurisdiction": {"name": "Vermont"}, "from_organization": house, "votes": [held]}
    result = read(dump({"results": [bill | {"sponsorships": [{"name": "ALDER", "primary": True, "person": ann}]}]}))
    assert result.rows("rollcalls", "chamber bill_id motion passed") == [("vt-house", "hb1-vt2023", "passage", False)]
    assert result.choices("ocd-vote/1") == {"ocd-person/1": "yea", "birch-vt-house": "nay"}
    assert result.rows("members", "name party")[1] == ("Ann Alder", "D")
    assert result.rows("bills", "title sponsor_id") == [("Bridges", "ocd-person/1")]


def test_open_states_export_is_read_unless_its_csv_is_there_too():
    assert read(dump([EXPORT])).choices("ocd-bill/1/vote-1") == {"alder-vt-house": "yea", "birch-vt-house": "nay"}
    tables = {
        "votes.csv": "id,motion_text,start_date,organization_id,bill_id\nocd-vote/1,Passage,2023-02-14,o,ocd-bill/1\n",
        "vote_people.csv": "vote_event_id,option,voter_name\nocd-vote/1,yes,Alder\n",
    }
    assert read(dump([EXPORT]) | tables).rows("rollcalls", "rollcall_id") == [("ocd-vote/1",)]


DAY, AYES, NOES = {"date": "2024-01-15"}, ["Ann Alder", "Bo Birch"], ["Cy Cedar"]
WORDS = dict.fromkeys(AYES, "aye") | dict.fromkeys(NOES, "no")


@pytest.mark.parametrize(
    "document",
    [
        DAY | {"ayes": AYES, "noes": NOES},
        [DAY | {"id": 1, "yes_votes": AYES, "no_votes": NOES, "yeas": 2, "present": AYES + NOES}],
        {"meetings": [DAY | {"id": 4, "items": [{"title": "Roads", "votes": {"For": AYES, "Against": NOES}}]}]},
        {"data": {"division": DAY | {"Ayes": [{"name": name} for name in AYES], "Noes": [{"name": NOES[0]}]}}},
        {"rollcalls": [DAY | {"id": 1, "votes": [{"name": name, "vote": word} for name, word in WORDS.items()]}]},
        [DAY | {"id": 1, "votes": WORDS}],
        {"roll_call": DAY | {"ayes": AYES, "noes": NOES}},
        DAY | {"vote_id": 4, "votes": {"yes": AYES, "no": NOES}},
    ],
)
def test_anyones_lists(document):
    result = read(dump(document))
    assert str(result.only("rollcalls")["date"]) == DAY["date"]
    assert result.rows("ballots", "member_id choice") == [
        ("Ann Alder", "yea"),
        ("Bo Birch", "yea"),
        ("Cy Cedar", "nay"),
    ]


def test_one_members_record_is_not_taken_for_a_roll_call():
    record = {"id": 7, "name": "Alder", "party": "Red", "votes": [{"id": 1, "vote": "yes"}, {"id": 2, "vote": "no"}]}
    assert read(dump(record) | {"7.json": vote()}).rows("rollcalls", "rollcall_id") == [("h7-115.2017",)]


def test_votes_inside_bills_keep_their_bill_and_an_unknown_list_is_reported():
    held = DAY | {"id": 1, "ayes": AYES, "noes": [], "late": NOES}
    result = read(dump({"bills": [{"id": "HB1", "votes": [held, held]}, {"id": "HB2", "votes": [held]}]}))
    assert result.table("rollcalls")["bill_id"].to_list() == ["HB1", "HB1", "HB2"]
    assert result.tally("skipped", "name no way to vote")["examples"] == ["late"]
