"""Votes worded only by their number, one vote on many bills, and undated signers. The records are invented."""

import datetime as dt

import polars as pl
from source_fixtures import read

from rollcall_cli.data.as_of import build_view
from rollcall_cli.data.periods import Period

FIRST = dt.date(2021, 2, 1)


def session(votes, signers=(0,)):
    """Each vote is its bill, day, number and yeas of eight, and the action that its bill records on that day."""
    tables = {
        "people": ["people_id,name,role,party", *(f"{n},Pat Number{n},Rep,{'DR'[n < 5]}" for n in range(8))],
        "bills": ["bill_id,session_id,bill_number,url"],
        "history": ["bill_id,date,sequence,action"],
        "rollcalls": ["bill_id,roll_call_id,date,chamber,description,yea,nay"],
        "sponsors": ["bill_id,people_id,position"],
        "votes": ["roll_call_id,people_id,vote"],
    }
    for key, (bill, day, number, yeas, action) in enumerate(votes, 1):
        date = FIRST + dt.timedelta(day)
        tables["bills"].append(f"{bill},1,HB{bill},https://legiscan.com/GA/bill/HB{bill}/2021")
        tables["sponsors"] += [f"{bill},{n},{place}" for place, n in enumerate(signers, 1)]
        tables["history"].append(f"{bill},{FIRST},0,Introduced")
        tables["history"].append(f"{bill},{date},{key},{action}")
        tables["rollcalls"].append(f"{bill},{key},{date},House,House Vote #{number},{yeas},{8 - yeas}")
        tables["votes"] += [f"{key},{n},{1 if n < yeas else 2}" for n in range(8)]
    return read({f"GA/2021/{name}.csv": "\n".join(rows) + "\n" for name, rows in tables.items()})


def earlier(action):
    return [(n, n, n, 6, action) for n in range(1, 11)]


def test_a_bare_vote_is_read_as_earlier_ones_turned_out_whichever_way_it_goes():
    for yeas, action in ((7, "House Passed/Adopted"), (1, "Motion to suspend rules did not prevail")):
        rollcalls = session([*earlier("House Passed/Adopted"), (11, 11, 11, yeas, action)]).table("rollcalls")
        assert rollcalls["motion"].to_list() == ["other"] * 10 + ["passage"]
        assert rollcalls.select("question", "threshold_base").row(-1) == ("Passage", "seats")


def test_a_wording_that_has_mostly_meant_something_else_stays_unread():
    rollcalls = session([*earlier("Motion to suspend rules"), (11, 11, 11, 7, "House Passed")]).table("rollcalls")
    assert set(rollcalls["motion"]) == {"other"}


def test_a_calendar_is_learned_from_once_and_forecast_for_each_bill():
    calendars = [(10 * day + n, day, day, 8, "House Passed") for day in range(1, 7) for n in range(3)]
    result = session(calendars)
    assert result.table("rollcalls")["copy_of"].to_list()[:6] == [None, "1", "1", None, "4", "4"]
    assert result.table("rollcalls")["question"][-1] == "Calendar of bills"
    last_day = FIRST + dt.timedelta(6)
    period = Period("ga-house", False, FIRST, last_day, last_day, "all", "frozen", "as-of")
    agenda = build_view(result.corpus, period, seed=0).agenda
    assert agenda.group_by(pl.col("role") == "test").len().sort("role")["len"].to_list() == [5, 3]


def test_undated_cosponsors_do_not_reach_a_model():
    last_day = FIRST + dt.timedelta(10)
    period = Period("ga-house", False, FIRST, last_day, last_day, "all", "live", "as-of")
    downloads = [session(earlier("House Passed"), signers).corpus for signers in ((0,), (0, 5, 6))]
    before, after = (build_view(corpus, period, seed=0) for corpus in downloads)
    assert downloads[1].cosponsors.collect().height == 20 and not after.cosponsored.any()
    assert after.signatures.equals(before.signatures) and after.agenda.equals(before.agenda)
