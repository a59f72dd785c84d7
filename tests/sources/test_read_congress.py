"""The scraper's JSON, the clerks' XML, BILLSTATUS and the crosswalk."""

import datetime as dt
import json

import pytest
from source_fixtures import ALDER, BIRCH, BIRCH_NY, CEDAR, CROSSWALK, bill, clerk_xml, read, vote

from rollcall_cli.errors import RollcallError

SENATOR = {"id": "S901", "display_name": "Dogwood (I-VT)", "party": "I", "state": "VT"}
OTHER_SENATOR = {"id": "S902", "display_name": "Elm (R-ID)", "party": "R", "state": "ID"}


def test_a_vote_keeps_its_local_date_wording_and_raw_values():
    result = read({"data.json": vote()})
    assert result.rows("rollcalls", "rollcall_id chamber date bill_id motion question subject passed") == [
        ("h7-115.2017", "house", dt.date(2017, 3, 1), "hr12-115", "passage", "On Passage", "Ferry Act", True)
    ]
    assert result.rows("ballots", "member_id choice raw party") == [
        ("A900001", "nay", "Nay", "D"),
        ("B900002", "yea", "Yea", "R"),
        ("B900003", "absent", "Not Voting", "D"),
        ("C900004", "yea", "Yea", "R"),
    ]
    assert result.table("bills").is_empty()


def test_roll_calls_are_in_official_order_whatever_their_file_names():
    result = read({f"h{number}/data.json": vote(number) for number in (100, 9, 10)})
    assert result.table("rollcalls")["number"].to_list() == [9, 10, 100]
    assert result.table("ballots")["rollcall_id"].unique(maintain_order=True).to_list()[0] == "h9-115.2017"


@pytest.mark.parametrize(
    ("question", "motion"),
    [
        ("On Motion to Suspend the Rules and Concur in the Senate Amendment", "suspension"),
        ("On Motion to Table the Motion to Reconsider", "table"),
        ("PREVIOUS QUESTION ON MOTION TO INSTRUCT CONFEREES", "previous-question"),
        ("Recommit Conference Report with Instructions", "recommit"),
        ("On Agreeing to the Conference Report", "conference-report"),
        ("On Motion to Instruct Conferees", "instruct"),
        ("On Agreeing to the Senate Amendments", "concur"),
        ("On Agreeing to the Resolution, as Amended", "passage"),
        ("Passage, Objections of the President Notwithstanding", "veto-override"),
        ("On Consideration of the Resolution", "proceed"),
        ("On Motion that the Committee Rise", "adjourn"),
        ("On Approving the Journal", "journal"),
        ("On Closing Portions of the Conference", "procedural"),
    ],
)
def test_motions_are_normalised(question, motion):
    assert read({"v.json": vote(question=f"{question}: H R 12 Ferry Act")}).only("rollcalls")["motion"] == motion


@pytest.mark.parametrize(
    ("subject", "motion"),
    [
        ("Providing for consideration of H.R. 12", "rule"),
        ("WAIVING POINTS OF ORDER AGAINST H.R. 12", "rule"),
        ("Providing for the expenses of certain committees", "passage"),
    ],
)
def test_a_rule_is_told_from_other_resolutions(subject, motion):
    resolution = {"congress": 115, "type": "hres", "number": 3}
    text = vote(question="On Agreeing to the Resolution: H RES 3", subject=subject, bill=resolution)
    assert read({"v.json": text}).only("rollcalls")["motion"] == motion


@pytest.mark.parametrize(
    ("author", "mover"),
    [
        ("Birch of Texas Amendment No. 5", "B900002"),
        ("BIRCH (NY) (EN BLOC", "B900003"),
        ("ALDER", "A900001"),
        ("Second Van Cedar of Kansas Amendment", "C900004"),
        ("Alder Amendment to Van Cedar Substitute", "A900001"),
        ("Birch Amendment", None),
        ("Fir Amendment to Alder Substitute", None),
    ],
)
def test_the_mover_is_found_only_when_the_name_fits_one_seated_member(author, mover):
    text = vote(question="On Agreeing to the Amendment: Amendment 1", subject=None, amendment={"author": author})
    assert read({"v.json": text}).rows("rollcalls", "mover_id subject") == [(mover, author)]


def test_senate_cloture_has_its_fields_unswapped_and_needs_three_fifths_of_seats():
    text = vote(
        chamber="s",
        question="Motion to Invoke Cloture on the Elm Amdt. No. 4",
        subject="On the Cloture Motion H.R. 12",
        requires="3/5",
        result="Cloture Motion Rejected",
        votes={"Yea": [SENATOR, OTHER_SENATOR]},
    )
    result = read({"v.json": text, "people.csv": CROSSWALK})
    assert result.rows("rollcalls", "question motion threshold threshold_base passed mover_id") == [
        ("On the Cloture Motion", "cloture", "3/5", "seats", False, "S902")
    ]
    assert result.choices("s7-115.2017") == {"D900005": "yea", "S902": "yea"}


def test_trap_the_result_and_threshold_come_from_the_source():
    row = read({"v.json": vote(requires="2/3", result="Failed")}).only("rollcalls")
    assert (row["passed"], row["threshold"], row["threshold_assumed"]) == (False, "2/3", False)
    assert read({"v.json": vote(requires="unknown")}).only("rollcalls")["threshold_assumed"]


def test_trap_elections_quorum_calls_and_vacated_votes_are_skipped_with_a_count():
    ballot = [('name-id="A900001"', "Alder", "D", "OR", "Birch")]
    result = read(
        {
            "1.json": vote(1, category="quorum", votes={"Present": [ALDER]}),
            "2.json": vote(2, category="unknown", question="ELECTION OF SPEAKER", votes={"Birch": [ALDER]}),
            "3.xml": clerk_xml(ballot, number=3, totals="<totals-by-candidate/>"),
            "4.xml": clerk_xml([], number=4, kind=""),
            "7.json": vote(),
        }
    )
    assert result.only("rollcalls")["number"] == 7
    assert result.tally("skipped", "elections")["examples"] == ["h2-115.2017", "h3-115.2017"]
    assert result.tally("skipped", "quorum")["count"] == result.tally("skipped", "vacated")["count"] == 1


def test_trap_the_vice_president_breaks_a_tie_and_is_no_senator():
    result = read({"v.json": vote(chamber="s", votes={"Yea": ["VP", SENATOR], "Nay": [OTHER_SENATOR]})})
    assert result.only("rollcalls")["tie_break"] == "yea"
    assert result.rows("members", "member_id") == [("S901",), ("S902",)]


def test_trap_placeholder_ids_are_matched_by_name_or_kept_apart():
    ballots = [
        ('name-id="0000000"', "Alder", "D", "OR", "Yea"),  # her namesake was born in 1801
        ("", "Birch (TX)", "R", "TX", "Nay"),
        ('name-id="0000000"', "Fir", "R", "WA", "Nay"),
        ('name-id=""', "Gum", "R", "WA", "Yea"),
    ]
    result = read({"roll007.xml": clerk_xml(ballots), "people.csv": CROSSWALK})
    assert result.choices("h7-115.2017") == {"A900001": "yea", "B900002": "nay", "fir-wa": "nay", "gum-wa": "yea"}
    assert result.report["linked"]["ballots without an id matched by name"] == {"found": 2, "of": 4}
    assert result.tally("warnings", "fit no member")["examples"] == ["Fir (WA)", "Gum (WA)"]


def test_a_name_that_fits_two_members_is_not_guessed():
    crosswalk = CROSSWALK + "Birch,Eve,Eve Birch,1955-01-01,rep,TX,9,Democrat,B900006,,,\n"
    ballots = [("", "Birch (TX)", "R", "TX", "Nay"), ("", "Birch, Eve", "D", "TX", "Yea")]
    result = read({"roll007.xml": clerk_xml(ballots), "people.csv": crosswalk})
    assert result.choices("h7-115.2017") == {"B900006": "yea", "birch-tx": "nay"}
    assert result.tally("warnings", "several members")["examples"] == ["Birch (TX)"]


def test_trap_guilty_is_yea_and_an_unknown_value_is_an_error():
    result = read({"v.json": vote(votes={"Guilty": [ALDER], "Not Guilty": [BIRCH]})})
    assert result.choices("h7-115.2017") == {"A900001": "yea", "B900002": "nay"}
    with pytest.raises(RollcallError, match=r"v\.json: 'Yeah' .* not a known way to vote"):
        read({"v.json": vote(votes={"Yeah": [ALDER], "Nay": [BIRCH]})})


def test_trap_a_member_missing_from_the_roster_keeps_their_ballots():
    result = read({"v.json": vote(), "people.csv": CROSSWALK})
    assert result.choices("h7-115.2017")["C900004"] == "yea"
    assert result.tally("warnings", "missing from the roster")["examples"] == ["C900004"]


def test_trap_absence_and_presence_are_not_positions():
    votes = {"Aye": [ALDER], "No": [BIRCH], "Present": [BIRCH_NY], "Not Voting": [CEDAR]}
    assert list(read({"v.json": vote(votes=votes)}).choices("h7-115.2017").values()) == [
        "yea",
        "nay",
        "present",
        "absent",
    ]


def test_a_brace_in_a_name_does_not_confuse_the_voter_list():
    result = read({"v.json": vote(votes={"Yea": [ALDER | {"display_name": "Al}der"}, BIRCH]})})
    assert result.choices("h7-115.2017") == {"A900001": "yea", "B900002": "yea"}


def test_a_bill_keeps_its_titles_as_introduced_and_its_committees_of_referral():
    referral = {"acted_at": "2017-01-05T23:00:00-05:00", "text": "Referred."}
    text = bill(
        short_title="Later Act",
        titles=[
            {"type": "short", "as": "introduced", "is_for_portion": True, "title": "Dock Act"},
            {"type": "short", "as": "passed house", "title": "Later Act"},
            {"type": "official", "as": "introduced", "title": "To fund ferries."},
        ],
        subjects_top_term="Transportation and public works",
        summary={"date": "2017-04-01", "text": "Funds ferries."},
        actions=[referral, referral],
        committees=[
            {"committee": "House Boats", "activity": ["referral"]},
            {"committee": "House Rules", "activity": ["reporting"]},
            {"committee": "Senate Boats", "activity": ["referral"]},
        ],
        cosponsors=[
            {"thomas_id": "00071", "sponsored_at": "2017-01-09", "withdrawn_at": "2017-02-01"},
            {"thomas_id": "99", "name": "Birch, Cy", "state": "NY", "sponsored_at": "2017-01-10"},
        ],
    )
    result = read({"data.json": text, "people.csv": CROSSWALK})
    assert result.rows("bills", "title short_title latest_title policy_area committees sponsor_id") == [
        (
            "To fund ferries.",
            None,
            "An act to fund ferries.",
            "Transportation and Public Works",
            ["House Boats"],
            "B900002",
        )
    ]
    assert result.rows("cosponsors", "member_id joined withdrawn") == [
        ("A900001", dt.date(2017, 1, 9), dt.date(2017, 2, 1)),
        ("B900003", dt.date(2017, 1, 10), None),
    ]
    assert result.rows("actions", "date text") == [(dt.date(2017, 1, 5), "Referred.")]
    assert result.only("summaries")["latest_only"]


def billstatus(version, number=12, withdrawn=""):
    summary = "<actionDate>2017-01-05</actionDate><text><![CDATA[<p>Funds ferries &amp; docks.</p>]]></text>"
    committee = (
        "<item><name>Boats Committee</name><chamber>House</chamber>"
        "<activities><item><name>Referred to</name></item></activities></item>"
    )
    # The same roll call twice, once under the wrong session.
    votes = "".join(
        f"<recordedVote><rollNumber>7</rollNumber><sessionNumber>{n}</sessionNumber></recordedVote>" for n in (1, 2)
    )
    own = {
        1: f"<billType>HR</billType><billNumber>{number}</billNumber><recordedVotes>{votes}</recordedVotes>"
        f"<summaries><billSummaries><item>{summary}</item></billSummaries></summaries>"
        f"<committees><billCommittees>{committee}</billCommittees></committees>",
        3: f"<type>HR</type><number>{number}</number><summaries><summary>{summary}</summary></summaries>"
        f"<committees>{committee}</committees>",
    }[version]
    return f"""<billStatus><bill><relatedBills><item><number>99</number><title>Other</title></item></relatedBills>
    {own}<congress>115</congress><title>Later Act</title><policyArea><name>Taxation</name></policyArea>
    <titles><item><titleType>Official Title as Introduced</titleType><title>To fund ferries.</title></item>
    <item><titleType>Short Title(s) as Introduced for portions of this bill</titleType><title>Dock</title></item>
    <item><titleType>Short Title(s) as Introduced</titleType><title>Ferry Act</title></item></titles>
    <sponsors><item><bioguideId>B900002</bioguideId><fullName>Rep. Birch, Bo [R-TX-2]</fullName></item></sponsors>
    <cosponsors><item><bioguideId>A900001</bioguideId><sponsorshipDate>2017-01-09</sponsorshipDate>
    <sponsorshipWithdrawnDate>{withdrawn}</sponsorshipWithdrawnDate></item></cosponsors></bill></billStatus>"""


@pytest.mark.parametrize("version", [1, 3])
def test_trap_both_billstatus_schemas_link_from_the_votes_side(version):
    result = read({"b.xml": billstatus(version), "7.json": vote(), "8.json": vote(8, bill=None)})
    assert result.rows("bills", "bill_id title short_title policy_area committees sponsor_id") == [
        ("hr12-115", "To fund ferries.", "Ferry Act", "Taxation", ["House Boats"], "B900002")
    ]
    assert result.rows("summaries", "date text latest_only") == [(dt.date(2017, 1, 5), "Funds ferries & docks.", False)]
    assert result.report["linked"]["roll calls on a bill that has a record"] == {"found": 1, "of": 1}


def test_trap_a_roll_call_that_a_bill_lists_twice_is_kept_once():
    result = read({"b.xml": billstatus(1), "7.json": vote(), "copy/7.json": vote()})
    assert result.rows("rollcalls", "rollcall_id") == [("h7-115.2017",)]
    assert result.table("ballots").height == 4
    assert result.report["conflicts"]["count"] == 0


def test_billstatus_cosponsors_met_before_keep_their_dates():
    result = read({"a.xml": billstatus(3, 1), "b.xml": billstatus(3, 2), "c.xml": billstatus(3, 3, "2017-02-01")})
    joined = dt.date(2017, 1, 9)
    assert result.rows("cosponsors", "member_id joined withdrawn") == [
        ("A900001", joined, None),
        ("A900001", joined, None),
        ("A900001", joined, dt.date(2017, 2, 1)),
    ]


def test_billstatus_is_preferred_to_the_scrapers_copy():
    result = read({"a.xml": billstatus(3), "z.json": bill()})
    assert result.only("bills")["short_title"] == "Ferry Act"


def test_clerk_xml_gives_the_threshold_and_is_checked_against_its_totals():
    totals = "<totals-by-vote><yea-total>2</yea-total><nay-total>0</nay-total></totals-by-vote>"
    ballots = [('name-id="A900001"', "Alder", "D", "XX", "Aye")]
    result = read({"r.xml": clerk_xml(ballots, kind="2/3 RECORDED VOTE", totals=totals)})
    assert result.rows("rollcalls", "rollcall_id bill_id threshold passed") == [
        ("h7-115.2017", "hr12-115", "2/3", False)
    ]
    assert result.only("members")["state"] == "XX"
    assert result.tally("warnings", "declared totals")["examples"] == ["h7-115.2017 (1-0 counted, 2-0 declared)"]


def test_senate_xml_finds_the_bill_behind_an_amendment():
    members = "".join(
        f"<member><last_name>{name}</last_name><party>{party}</party><state>{state}</state>"
        f"<vote_cast>{cast}</vote_cast><lis_member_id>{lis}</lis_member_id></member>"
        for name, party, state, cast, lis in (
            ("Dogwood", "ID", "VT", "Yea", "S901"),
            ("Elm", "R", "ID", "Present, Giving Live Pair", "S902"),
        )
    )
    text = f"""<roll_call_vote><congress>115</congress><session>2</session><vote_number>31</vote_number>
    <vote_date>January 2, 2019,  05:48 PM</vote_date><question>On the Amendment</question>
    <vote_title>Dogwood Amdt. No. 4</vote_title><majority_requirement>1/2</majority_requirement>
    <vote_result>Amendment Agreed to</vote_result><document><document_type>S.Amdt.</document_type></document>
    <amendment><amendment_to_document_number>H.J.Res. 5</amendment_to_document_number>
    <amendment_purpose>No Statement of Purpose on File.</amendment_purpose></amendment>
    <count><yeas>1</yeas><nays/></count><tie_breaker><tie_breaker_vote>Yea</tie_breaker_vote></tie_breaker>
    <members>{members}</members></roll_call_vote>"""
    result = read({"v.xml": text, "people.csv": CROSSWALK})
    assert result.rows("rollcalls", "rollcall_id date bill_id subject mover_id tie_break") == [
        ("s31-115.2018", dt.date(2019, 1, 2), "hjres5-115", "Dogwood Amdt. No. 4", "D900005", "yea")
    ]
    assert result.rows("ballots", "member_id choice party") == [("D900005", "yea", "I"), ("S902", "present", "R")]


SWITCHER_YAML = """- id: {bioguide: A900001, thomas: '00071'}
  name: {first: Ann, last: Alder}
  terms:
  - type: rep
    start: '2017-01-03'
    end: '2019-01-03'
    state: OR
    party: Republican
    party_affiliations:
    - {start: '2017-01-03', end: '2017-06-01', party: Democrat}
    - {start: '2017-06-02', end: '2019-01-03', party: Republican}
"""


@pytest.mark.parametrize("as_json", [False, True])
def test_the_roster_gives_the_party_of_the_day_where_ballots_do_not(as_json):
    import yaml

    roster = json.dumps(yaml.safe_load(SWITCHER_YAML)) if as_json else SWITCHER_YAML
    ballots = "rollcall_id,date,member_id,choice\na,2017-05-01,A900001,yea\nb,2017-07-01,A900001,yea\n"
    result = read({"roster": roster, "ballots.csv": ballots})
    assert result.rows("ballots", "party") == [("D",), ("R",)]
    assert result.rows("members", "name party") == [("Ann Alder", "R")]
