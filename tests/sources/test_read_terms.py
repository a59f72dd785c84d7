"""Later titles, terms and committees."""

import json
from datetime import date

import pytest
import yaml
from source_fixtures import ALDER, BIRCH, CROSSWALK, bill, read, vote

ACTIONS = [
    ("2017-03-01", "On motion to suspend the rules and pass the bill Agreed to by voice vote."),
    ("2017-06-05", "Passed Senate with an amendment and an amendment to the Title by Yea-Nay Vote. 60 - 39."),
    ("2017-07-01", "On motion that the House agree to the Senate amendments Failed by recorded vote: 1 - 2."),
    ("2017-08-09", "On motion that the House agree to the Senate amendments Agreed to by recorded vote: 2 - 1."),
    ("2017-08-20", "Became Public Law No: 115-1."),
]
TITLES = [
    ("short", "introduced", "Ferry Act"),
    ("short", "passed house", "Ferry Act"),
    ("short", "passed house", "Ferries and Docks Act"),
    # The House gave this one only by agreeing to the Senate's text.
    ("short", "passed house", "Health Act"),
    ("short", "passed senate", "Health Act"),
    ("short", "enacted", "Health Act"),
    ("short", "enacted", "Wellness Act"),
    ("short", "reported to senate", "Undated Act"),
    ("official", "amended by senate", "An act for health."),
]


def scraped_bill():
    titles = [{"type": kind, "as": stage, "title": title} for kind, stage, title in TITLES]
    titles.append({"type": "short", "as": "passed house", "title": "Part Act", "is_for_portion": True})
    return bill(titles=titles, actions=[{"acted_at": day, "text": text} for day, text in ACTIONS])


def billstatus():
    named = [(f"{kind.title()} Titles as {stage.title()}", title) for kind, stage, title in TITLES]
    named.append(("Short Titles as Passed House for portions of this bill", "Part Act"))
    titles = "".join(f"<item><titleType>{kind}</titleType><title>{title}</title></item>" for kind, title in named)
    actions = "".join(f"<item><actionDate>{day}</actionDate><text>{text}</text></item>" for day, text in ACTIONS[::-1])
    return f"""<billStatus><bill><type>HR</type><number>12</number><congress>115</congress>
    <titles>{titles}</titles><actions>{actions}</actions></bill></billStatus>"""


def legislator(bioguide, last, *terms):
    terms = [{"type": "rep", "state": "OR", "party": "Democrat"} | term for term in terms]
    return {"id": {"bioguide": bioguide}, "name": {"first": "Al", "last": last}, "terms": terms}


SWITCH = [
    {"start": "2017-01-03", "end": "2017-06-01", "party": "Democrat"},
    {"start": "2017-06-01", "end": "2019-01-03", "party": "Republican"},
]
ROSTER = [
    legislator(
        "A900001",
        "Alder",
        {"start": "2015-01-06", "end": "2017-01-03", "district": 1},
        {"start": "2017-01-03", "end": "2019-01-03", "district": 4, "party_affiliations": SWITCH},
    ),
    legislator("E900006", "Elm", {"start": "2019-01-03", "end": "2021-01-03", "district": 0}),
    legislator("F900007", "Fir", {"start": "1901-03-04", "end": "1903-03-03", "district": -1}),
]
NAMES = [
    {
        "type": "house",
        "name": "House Committee on Ferries",
        "thomas_id": "HSFE",
        "subcommittees": [{"name": "Docks", "thomas_id": "03"}],
    }
]
SEATS = {
    "HSFE": [
        {"name": "Bo Birch", "party": "majority", "rank": 1, "title": "Chair", "bioguide": "B900002"},
        {"name": "Gil Gum", "party": "minority", "rank": 1, "bioguide": "G900008"},
    ],
    "HSFE03": [{"name": "Bo Birch", "party": "majority", "rank": 1, "bioguide": "B900002"}],
}
TWO = {"Yea": [BIRCH], "Nay": [ALDER]}
VOTES = {"7.json": vote(7, TWO), "8.json": vote(8, TWO, date="2017-09-01T12:00:00-04:00")}


@pytest.mark.parametrize("record", [scraped_bill, billstatus])
def test_a_later_title_is_dated_by_the_stage_that_gave_it(record):
    first = read({"bill": record()})
    assert first.rows("titles", "date title short_title") == [
        (date(2017, 3, 1), None, "Ferries and Docks Act"),
        (date(2017, 6, 5), None, "Health Act"),
        (date(2017, 6, 5), "An act for health.", None),
        (date(2017, 8, 20), None, "Wellness Act"),
    ]
    assert read(VOTES, base=first).table("titles").equals(first.table("titles"))


def test_terms_come_from_the_roster_and_else_from_the_rolls():
    sponsor = {"bioguide_id": "B900002", "name": "Birch, Bo", "state": "TX", "district": "09"}
    files = {"roster.json": json.dumps(ROSTER), "bill.json": bill(sponsor=sponsor), "7.json": VOTES["7.json"]}
    whole = read(files | VOTES)
    assert whole.rows("terms", "member_id chamber start end state district party from_rolls") == [
        ("A900001", "house", date(2015, 1, 6), date(2017, 1, 2), "OR", "1", "D", False),
        ("A900001", "house", date(2017, 1, 3), date(2017, 5, 31), "OR", "4", "D", False),
        ("A900001", "house", date(2017, 6, 1), date(2019, 1, 2), "OR", "4", "R", False),
        ("B900002", "house", date(2017, 3, 1), date(2017, 9, 1), "TX", "9", "R", True),
        ("E900006", "house", date(2019, 1, 3), date(2021, 1, 2), "OR", "0", "D", False),
    ]
    # Elm is elected and has not voted. Fir left long ago.
    assert whole.rows("members", "member_id district") == [("A900001", "4"), ("B900002", "9"), ("E900006", "0")]
    added = read({"8.json": VOTES["8.json"]}, base=read(files))
    assert added.everything() == whole.everything()


def test_a_switch_of_party_splits_a_term_from_the_rolls():
    later = vote(8, {"Yea": [BIRCH | {"party": "D"}]}, date="2017-09-01T12:00:00-04:00")
    found = read({"7.json": vote(7, {"Yea": [BIRCH]}), "8.json": later, "people.csv": CROSSWALK})
    assert found.rows("terms", "start party") == [(date(2017, 3, 1), "R"), (date(2017, 9, 1), "D")]
    assert found.rows("members", "district party") == [("2", "D")]


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_committees_are_named_and_a_newer_list_replaces_the_older(dump):
    first = read({"a": dump(SEATS), "b": dump(NAMES)} | VOTES)
    assert first.table("committees").rows() == [
        ("HSFE", "House Committee on Ferries", "house", "B900002", "Chair"),
        ("HSFE", "House Committee on Ferries", "house", "G900008", None),
        ("HSFE03", "House Committee on Ferries, Subcommittee on Docks", "house", "B900002", None),
    ]
    assert ("G900008", "Gil Gum") in first.rows("members", "member_id name")
    assert read(VOTES, base=first).table("committees").equals(first.table("committees"))
    newer = read({"a": dump({"HSFE": SEATS["HSFE"][1:]})}, base=first)
    assert newer.rows("committees", "name member_id") == [("House Committee on Ferries", "G900008")]


def test_one_committee_file_asks_for_the_other():
    assert read({"a": json.dumps(SEATS)}).tally("warnings", "committees-current")["count"] == 2
    assert read({"a": json.dumps(NAMES)}).tally("skipped", "committee-membership")["count"] == 2


def test_a_floor_schedule_among_the_records_is_passed_over():
    schedule = {"schedule/20170227.xml": '<floorschedule congress-num="115"><category/></floorschedule>'}
    assert read(VOTES | schedule).report == read(VOTES).report
