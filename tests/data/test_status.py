import datetime as dt

import polars as pl
import pytest

from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.status import status_on


def corpus_of(histories):
    """Each bill's id with its actions, as "date text". The first action's date is that of introduction."""
    bills, actions = [], []
    for bill_id, history in histories.items():
        dated = [(dt.date.fromisoformat(line[:10]), line[11:]) for line in history]
        name, term = bill_id.split("-")
        kind = name.rstrip("0123456789")
        bills.append({"bill_id": bill_id, "term": term, "measure_type": kind, "introduced": dated[0][0]})
        actions += [{"bill_id": bill_id, "date": day, "text": text} for day, text in dated if text]
    tables = {name: schema.to_frame(eager=False) for name, schema in SCHEMAS.items()}
    tables["bills"] = pl.LazyFrame(bills, SCHEMAS["bills"])
    tables["actions"] = pl.LazyFrame(actions, SCHEMAS["actions"])
    return Corpus(**tables)


def statuses(corpus, day):
    return dict(status_on(corpus, dt.date.fromisoformat(day)).select("bill_id", "status").rows())


CONGRESS = [
    ("2017-01-10 Referred to the House Committee on Agriculture.", "introduced"),
    ("2017-02-01 Ordered to be Reported by Voice Vote.", "out of committee"),
    ("2017-03-01 Rule H. Res. 9 passed House.", "out of committee"),
    ("2017-03-02 On passage Failed by recorded vote: 200 - 220 (Roll no. 5).", "out of committee"),
    ("2017-04-01 On passage Passed by recorded vote: 220 - 200 (Roll no. 9).", "passed one chamber"),
    ("2017-04-02 Passed/agreed to in House: On passage Passed by recorded vote.", "passed one chamber"),
    ("2017-04-03 Received in the Senate.", "passed one chamber"),
    ("2017-05-01 Passed Senate without amendment by Unanimous Consent.", "passed both"),
    ("2017-05-10 Vetoed by President.", "vetoed"),
    ("2017-06-01 Became Public Law No: 115-1.", "law"),
]
STATE = [
    ("2023-01-10 Introduced In House - Assigned to Finance", "introduced"),
    ("2023-01-20 House Committee on Finance Postpone Indefinitely", "dead"),
    ("2023-01-21 House Committee on Finance Refer Amended to House Committee of the Whole", "out of committee"),
    ("2023-02-01 House Second Reading Passed - No Amendments", "out of committee"),
    ("2023-02-02 House Third Reading Passed - No Amendments", "passed one chamber"),
    ("2023-02-03 Introduced In Senate - Assigned to Finance", "passed one chamber"),
    ("2023-03-01 Senate Third Reading Passed - No Amendments", "passed both"),
    ("2023-03-02 Signed by the President of the Senate", "passed both"),
    ("2023-03-10 House Date Signed by Governor", "passed both"),
    ("2023-03-11 Veto V3", "vetoed"),
    ("2023-03-12 Secretary of State Chapter 65", "vetoed"),
    ("2023-03-20 Veto overridden", "vetoed"),
    ("2023-03-21 Chapter 65", "law"),
]


@pytest.mark.parametrize(("bill_id", "history"), [("hr1-115", CONGRESS), ("hb1-zz2023", STATE)])
def test_each_day_has_the_status_that_its_actions_had_reached(bill_id, history):
    corpus = corpus_of({bill_id: [line for line, _ in history]})
    assert [statuses(corpus, line[:10])[bill_id] for line, _ in history] == [status for _, status in history]
    assert statuses(corpus, "2016-12-31") == {}


def test_a_bill_dies_with_its_congress_and_an_adopted_resolution_does_not():
    corpus = corpus_of(
        {
            "hr1-115": ["2017-01-10 Introduced in House"],
            "hr2-115": ["2017-01-10 Introduced in House", "2018-12-28 Presented to President."],
            "hr3-115": ["2017-01-10 "],
            "hres1-115": ["2017-01-10 On agreeing to the resolution Agreed to by voice vote."],
        }
    )
    settled = {"hr3-115": None, "hres1-115": "passed one chamber"}
    assert statuses(corpus, "2019-01-02") == {"hr1-115": "introduced", "hr2-115": "passed both", **settled}
    assert statuses(corpus, "2019-01-03") == {"hr1-115": "dead", "hr2-115": "passed both", **settled}
    assert statuses(corpus, "2019-06-01") == {"hr1-115": "dead", "hr2-115": "passed both", **settled}


def test_a_bill_that_passed_both_but_was_never_sent_to_be_signed_dies():
    history = ["2017-01-10 Passed House.", "2017-02-01 Received in the Senate.", "2017-03-01 Passed Senate."]
    assert statuses(corpus_of({"hr1-115": history}), "2019-06-01") == {"hr1-115": "dead"}


def test_a_concurrent_resolution_is_followed_through_both_chambers():
    corpus = corpus_of(
        {
            "hcr1-zz2015": ["2015-01-14 Adopted And Transmitted", "2015-01-15 Referred To Committee On Finance"],
            "scr1-zz2015": ["2015-01-14 Adopted", "2015-01-14 Received In House", "2015-01-15 Adopted And Returned"],
            "sr1-zz2015": ["2015-01-14 Adopted As Amended"],
        }
    )
    assert list(statuses(corpus, "2015-02-01").values()) == ["passed one chamber", "passed both", "passed one chamber"]


@pytest.mark.parametrize(("earlier_ended", "in_august"), [("2021-05-10", "dead"), ("2022-05-10", "introduced")])
def test_a_states_bills_carry_over_only_where_its_earlier_sessions_ran_two_years(earlier_ended, in_august):
    corpus = corpus_of(
        {
            "hb1-zz2021": ["2021-01-10 First reading", f"{earlier_ended} Bill was passed"],
            "hb1-zz2023": ["2023-01-10 First reading"],
            "hb2-zz2023": ["2023-01-10 First reading", "2023-05-12 Bill was passed"],
        }
    )
    assert statuses(corpus, "2023-05-20")["hb1-zz2023"] == "introduced"
    assert statuses(corpus, "2023-08-01")["hb1-zz2023"] == in_august
    assert statuses(corpus, "2023-01-10")["hb1-zz2021"] == "dead"
