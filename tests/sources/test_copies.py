"""A number that comes round again never replaces the earlier vote, and a corrected copy does."""

import datetime as dt
import json
import re

import pytest
from source_fixtures import read

from rollcall_cli.errors import RollcallError

SPLIT, UNANIMOUS, OTHER = "yea yea nay", "yea yea yea", "nay yea yea"


def table(*rollcalls):
    """Each roll call is its id, its date and three members' votes."""
    rows = [
        f"{key},{day},{name},{vote}"
        for key, day, votes in rollcalls
        for name, vote in zip("abc", votes.split(), strict=True)
    ]
    return {"votes.csv": "\n".join(["rollcall_id,date,member_id,choice", *rows])}


def year(number, count, votes=SPLIT):
    return [(n, dt.date(number, 3, n), votes) for n in range(1, count + 1)]


def held(result):
    return [(key, str(day)) for key, day in result.rows("rollcalls", "rollcall_id date")]


@pytest.mark.parametrize("votes", [SPLIT, UNANIMOUS])
def test_a_new_year_with_the_same_numbers_days_and_ballots_is_added(votes):
    result = read(table(*year(2025, 1, votes)), base=read(table(*year(2024, 2, votes))))
    assert held(result) == [("1", "2024-03-01"), ("2", "2024-03-02"), ("2025-1", "2025-03-01")]
    assert result.tally("warnings", "another day's vote")["examples"] == ["2025-1"]


def test_a_file_that_grows_each_week_replaces_only_its_own_votes():
    result = read(table(*year(2024, 3)))
    for count in (1, 2, 3, 3):
        result = read(table(*year(2025, count)), base=result)
    assert [key for key, _ in held(result)] == ["1", "2", "3", "2025-1", "2025-2", "2025-3"]


def test_a_corrected_ballot_reaches_the_right_year():
    result = read(table(*year(2025, 1)), base=read(table(*year(2024, 1))))
    result = read(table(*year(2025, 1, OTHER)), base=result)
    assert (result.choices("1")["a"], result.choices("2025-1")["a"], len(held(result))) == ("yea", "nay", 2)


def test_numbers_that_start_again_at_each_meeting_are_all_kept():
    result = None
    for day in ("2024-03-01", "2024-03-08", "2024-03-15"):
        result = read(table((1, day, UNANIMOUS)), base=result)
    assert [key for key, _ in held(result)] == ["1", "2024-1", "2024-03-15-1"]


@pytest.mark.parametrize(
    ("wrong", "others"),
    [("2052-03-03", False), ("2014-03-03", False), ("2024-03-13", False), ("2024-03-04", True)],
)
def test_a_corrected_date_replaces_the_wrong_one(wrong, others):
    right = year(2024, 6, UNANIMOUS if others else SPLIT)
    typed = [(key, wrong if key == 3 else day, votes) for key, day, votes in right]
    result = read(table(*right if others else right[2:3]), base=read(table(*typed)))
    assert held(result) == [(str(key), str(day)) for key, day, _ in right]


def test_two_sessions_that_sit_on_one_day_keep_their_own_votes():
    files = {"votes.csv": "rollcall_id,term,date,member_id,choice\n1,A,2024-03-01,a,yea\n1,B,2024-03-01,a,nay\n"}
    assert [key for key, _ in held(read(files, base=read(files)))] == ["A-1", "B-1"]


def test_a_table_may_correct_a_publishers_roll_call():
    division = {"DivisionId": 7, "Date": "2024-03-01", "Ayes": [{"MemberId": 1}], "Noes": []}
    files = {"fix.csv": "rollcall_id,date,member_id,choice\n7,2024-03-01,1,nay\n"}
    result = read(files, base=read({"7.json": json.dumps(division)}), chamber="commons")
    assert (held(result), result.choices("7")) == ([("7", "2024-03-01")], {"1": "nay"})


def test_a_scorecards_headings_may_come_round_again():
    def card(number):
        rows = "Name,Party,HB 1,HB 2\nAnn Alder,Red,Yes,No\nBo Birch,Blue,No,No\n"
        return {"card.csv": f",,{number}-03-01,{number}-03-02\n{rows}"}

    assert [day for _, day in held(read(card(2025), base=read(card(2024))))] == [
        f"{number}-03-0{day}" for number in (2024, 2025) for day in (1, 2)
    ]


def test_other_undated_votes_under_the_same_numbers_are_refused():
    def undated(votes):
        return {"votes.csv": re.sub(r"date,|2024-03-0.,", "", table(*year(2024, 3, votes))["votes.csv"])}

    with pytest.raises(RollcallError, match="no dates to tell them apart"):
        read(undated(OTHER), base=read(undated(SPLIT)))
    assert len(held(read(undated(SPLIT), base=read(undated(SPLIT))))) == 3


@pytest.mark.parametrize("one_file", [False, True])
def test_two_years_in_one_ingest_are_kept_as_if_one_were_added(one_file):
    old, new = year(2024, 2), year(2025, 1, OTHER)
    files = table(*old, *new) if one_file else table(*old) | {"later.csv": table(*new)["votes.csv"]}
    result = read(files)
    assert result.everything() == read(table(*new), base=read(table(*old))).everything()
    assert held(read(files, base=result)) == [("1", "2024-03-01"), ("2", "2024-03-02"), ("2025-1", "2025-03-01")]
