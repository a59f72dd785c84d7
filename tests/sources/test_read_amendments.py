import json

import polars as pl
import pytest
from source_fixtures import ALDER, BIRCH, BIRCH_NY, CROSSWALK, bill, read, vote

from rollcall_cli.sources.conventions.amendments import house_purpose
from rollcall_cli.sources.read import read_sources

OFFERED = "An amendment numbered 8 printed in Part B of House Report 115-9 to bar tolls on ferries."
AFTERWARDS = [
    "Amendment sought to bar ferry tolls.",
    "Amendment bars ferry tolls.",
    "Amendment to bar ferry tolls.",
    "Amendment in the nature of a substitute numbered 5 printed in House Report 115-9 sought to bar ferry tolls.",
    "Amendment numbered 1 printed in House Report 115-9 bars ferry tolls.",
    "An amendment that sought to bar ferry tolls.",
    "Manager's amendment makes technical changes.",
    "As modified, the amendment bars ferry tolls.",
    "At the end of the bill, add the following: No tolls.",
    None,
]
ACTION = "On agreeing to the Birch amendment (A003) Failed by recorded vote: 1 - 2 (Roll no. 7)."
ON_AMENDMENT = {
    "question": "On Agreeing to the Amendment: Amendment 3 to H R 12",
    "amendment": {"number": 3, "author": "Birch of New York Amendment No. 8"},
}
LINKED = "amendment_id purpose mover_id"


def amendment(purpose=OFFERED, description=None, day="2017-03-01", **changes):
    record = {
        "amendment_id": "hamdt40-115",
        "congress": "115",
        "purpose": purpose,
        "description": description,
        "sponsor": {"bioguide_id": "B900003", "name": "Birch, Cy", "state": "NY", "type": "person"},
        "amends_bill": {"bill_id": "hr12-115"},
        "actions": [{"acted_at": f"{day}T23:30:00-05:00", "text": "Failed.", "roll": 7}],
    }
    return json.dumps(record | changes)


def billstatus(purpose=OFFERED, description=None, version=1, actions=()):
    own = "<billType>HR</billType><billNumber>12</billNumber>" if version == 1 else "<type>HR</type><number>12</number>"
    recorded = "<recordedVotes><recordedVote><rollNumber>7</rollNumber></recordedVote></recordedVotes>"
    voted = f"<text>{ACTION}</text>" if version == 1 else recorded
    newest_first = "".join(
        f"<item><actionDate>{day}</actionDate><text>{text}</text></item>" for day, text in reversed(actions)
    )
    return f"""<billStatus><bill>{own}<congress>115</congress><actions>{newest_first}</actions>
    <amendments><amendment><number>40</number><type>HAMDT</type>
    <purpose>{purpose or ""}</purpose><description>{description or ""}</description>
    <sponsors><item><bioguideId>B900003</bioguideId><fullName>Rep. Birch, Cy [D-NY-3]</fullName></item></sponsors>
    <actions><actions><item><actionDate>2017-03-01</actionDate>{voted}</item></actions></actions>
    </amendment></amendments></bill></billStatus>"""


def voteview(question, chamber="House", description=""):
    return {
        "members.csv": "congress,chamber,icpsr,state_abbrev,party_code,bioname,bioguide_id\n"
        f'115,{chamber},1,OR,100,"ALDER, Ann",A900001\n115,{chamber},2,TX,200,"BIRCH, Bo",B900002\n'
        f'115,{chamber},3,NY,100,"BIRCH, Cy",B900003\n',
        "rollcalls.csv": "congress,chamber,rollnumber,date,session,clerk_rollnumber,bill_number,"
        "vote_question,vote_desc\n"
        f"115,{chamber},5,2017-03-01,1,7,HR12,{question},{description}\n",
        "votes.csv": "congress,chamber,rollnumber,icpsr,cast_code\n"
        + "".join(f"115,{chamber},5,{icpsr},{code}\n" for icpsr, code in ((1, 6), (2, 6), (3, 1))),
    }


@pytest.mark.parametrize(
    ("text", "purpose"),
    [
        (OFFERED, "bar tolls on ferries"),
        ("An amendment, printed as amendment No. 5 in the Congressional Record of May 30, 1996 to cut X.", "cut X"),
        ("Part B amendment no. 5 printed in H. Rept. 107-178 to cut X.", "cut X"),
        ("An amdendment printed in subpart D of Part 1 of House Report 109-1 to cut X.", "cut X"),
        ("An amendment numbered 4 printed in House Report 114-5, as modified, to cut X.", "cut X"),
        ("An amendment to cut X. As modified, the amendment cuts Y.", "cut X"),
        ("An amendment to bar a penalty that is sought by a state.", "bar a penalty that is sought by a state"),
        ("An amendment in the nature of a substitute No. 2 to cut X.", "in the nature of a substitute to cut X"),
        ("An amendment numbered 4 printed in the Congressional Record.", None),
        *((text, None) for text in AFTERWARDS),
    ],
)
def test_only_wording_as_offered_is_a_purpose(text, purpose):
    assert house_purpose(text) == purpose


@pytest.mark.parametrize("record", [amendment, billstatus])
@pytest.mark.parametrize("offered", [OFFERED, None])
def test_the_later_wording_leaves_no_trace_whichever_field_holds_it(record, offered):
    corpora = [
        read({"7.json": vote(**ON_AMENDMENT), "record": record(*fields)}).everything()
        for later in (*AFTERWARDS[:3], None)
        for fields in ((offered, later), (later, offered))
    ]
    assert all(corpus == corpora[0] for corpus in corpora)
    assert {"hamdt40-115", offered and "bar tolls on ferries"} <= set(corpora[0]["rollcalls"][0])


@pytest.mark.parametrize("version", [1, 3])
def test_voteview_with_billstatus_gives_what_the_scrapers_files_give(version):
    scraped = read({"7.json": vote(**ON_AMENDMENT), "a.json": amendment()})
    fetched = read(voteview("On Agreeing to the Amendment") | {"b.xml": billstatus(version=version)})
    expected = [("hamdt40-115", "bar tolls on ferries", "B900003")]
    assert scraped.rows("rollcalls", LINKED) == fetched.rows("rollcalls", LINKED) == expected


@pytest.mark.parametrize(
    "changes",
    [
        {"day": "2018-03-01"},
        {"amendment_id": "samdt40-115"},
        {"day": "2017-06-01", "amends_bill": {"bill_id": "hr9-115"}},
    ],
)
def test_the_same_number_in_another_year_or_chamber_or_on_another_bill_is_not_linked(changes):
    result = read({"7.json": vote(**ON_AMENDMENT), "a.json": amendment(**changes)})
    assert result.rows("rollcalls", LINKED) == [(None, None, "B900003")]


def test_an_amendment_and_its_roll_call_may_be_added_in_either_order():
    votes, amendments = voteview("On Agreeing to the Amendment"), {"a.json": amendment()}
    for first, second in ((votes, amendments), (amendments, votes)):
        added = read(second, base=read(first))
        assert added.rows("rollcalls", LINKED) == [("hamdt40-115", "bar tolls on ferries", "B900003")]


def test_a_senate_motion_to_table_an_amendment_has_its_purpose_and_its_sponsor():
    tabling = vote(
        chamber="s",
        question="On the Motion to Table S.Amdt. 40 to H.R. 12 (Ferry Act)",
        subject="Alder Motion to Table Amdt. No. 40",
        amendment={"number": 40, "purpose": "To bar tolls."},
    )
    record = amendment("To bar tolls.", amendment_id="samdt40-115")
    assert read({"7.json": tabling}).rows("rollcalls", "amendment_id purpose") == [("samdt40-115", "bar tolls")]
    for votes in ({"7.json": tabling}, voteview("On the Motion to Table", "Senate")):
        assert read(votes | {"a.json": record}).rows("rollcalls", LINKED) == [("samdt40-115", "bar tolls", "B900003")]


@pytest.mark.parametrize(
    ("description", "purpose"), [("To bar tolls.", "bar tolls"), ("A bill to fund ferries.", None)]
)
def test_voteviews_description_is_a_purpose_only_when_it_is_an_amendments(description, purpose):
    assert read(voteview("On the Cloture Motion", "Senate", description)).only("rollcalls")["purpose"] == purpose


@pytest.mark.parametrize(
    ("named", "mover"), [("Mr. Birch (NY)", "B900003"), ("Mr. Birch, Bo", "B900002"), ("Mr. Birch", None)]
)
def test_the_bills_actions_name_who_moved_to_recommit(named, mover):
    actions = [
        ("2017-02-01", "Ms. Alder moved to recommit with instructions to Boats."),
        ("2017-03-01", f"{named} moved to recommit with instructions to Boats."),
        ("2017-03-01", "On motion to recommit with instructions Failed by recorded vote: 1 - 2 (Roll no. 7)."),
        ("2017-03-01", "Ms. Alder moved to recommit to Boats."),
    ]
    question = "On Motion to Recommit with Instructions"
    scraped = {
        "7.json": vote(question=question, votes={"Aye": [BIRCH_NY], "No": [ALDER, BIRCH]}),
        "b.json": bill(actions=[{"acted_at": day, "text": text} for day, text in actions]),
        "people.csv": CROSSWALK,
    }
    for files in (scraped, voteview(question) | {"b.xml": billstatus(actions=actions).replace("HAMDT", "SAMDT")}):
        assert read(files).only("rollcalls")["mover_id"] == mover


def test_real_purposes_do_not_give_away_the_result(real_data):
    """The 112th has the later wording in `description`, and the 115th in either field."""
    names = ("house/votes-112", "amendments/amendments-112", "house/votes-115", "bills/bills-115")
    corpus, _ = read_sources([real_data / f"us/{name}.tar.xz" for name in names])
    for _, held in corpus.rollcalls.filter(motion="amendment").collect().group_by("term"):
        assert held["purpose"].count() > 0.97 * held.height
        openings = held.group_by(pl.col("purpose").str.extract(r"^(\w+)")).agg(pl.len(), pl.col("passed").mean())
        # The later wording's opening tells the result 98 times in 100, and always guessing failure 72 times.
        told = sum(count * max(passed, 1 - passed) for _, count, passed in openings.rows())
        assert told < 0.85 * held.height


def test_a_bare_senate_motion_is_named_by_the_bills_actions():
    action = "Motion by Senator Alder to commit to Senate Committee on Finance rejected. Record Vote Number: 7."
    files = voteview("On the Motion", "Senate") | {"bill.xml": billstatus(actions=[("2017-03-01", action)])}
    assert read(files).rows("rollcalls", "motion mover_id") == [("recommit", "A900001")]
