"""One mistyped year moves no period, and a real gap between sessions is not taken for one."""

import datetime as dt

import pytest
from source_fixtures import read

from rollcall_cli.data.as_of import build_view
from rollcall_cli.data.misdated import misdated
from rollcall_cli.data.periods import choose_period
from rollcall_cli.options import SplitOptions

DAYS = [dt.date(2021, 1, 6) + dt.timedelta(days=10 * n) for n in range(30)]


def chamber(days, key="{}", term=""):
    rows = [f"{key.format(n)},{day},{term},{who},yea" for n, day in enumerate(days, 1) for who in "ab"]
    return read({"votes.csv": "\n".join(["rollcall_id,date,term,member_id,choice", *rows])})


def mistyped(years):
    return [day.replace(year=years.get(n, day.year)) for n, day in enumerate(DAYS, 1)]


@pytest.mark.parametrize(
    "years",
    [
        {15: 2052},
        {15: 2022},
        {15: 2020},
        {15: 1864},
        {1: 2012},
        {1: 2022},
        {30: 2023},
        {30: 2020},
        {29: 2025},
        {3: 2201, 9: 1969},
    ],
)
def test_a_mistyped_year_moves_neither_the_window_nor_a_term(years):
    result = chamber(mistyped(years))
    right = [day for n, day in enumerate(DAYS, 1) if n not in years]
    assert set(misdated(result.corpus.rollcalls)["rollcall_id"]) == set(map(str, years))
    assert choose_period(result.corpus, SplitOptions(open_ended=True)).test_start == right[-1] + dt.timedelta(days=1)
    assert result.rows("terms", "start end") == [(right[0], right[-1])] * 2
    assert result.tally("warnings", "year looks wrong")["count"] == len(years)
    assert result.table("rollcalls").height == len(DAYS)


def test_a_stray_is_found_without_numbers_to_go_by():
    assert misdated(chamber(mistyped({15: 2025}), key="{}th").corpus.rollcalls)["rollcall_id"].to_list() == ["15th"]


@pytest.mark.parametrize(
    ("days", "term"),
    [
        ([*DAYS[:28], DAYS[1], *DAYS[28:]], ""),  # a vote that was entered late
        ([*DAYS, dt.date(2022, 9, 1)], ""),  # the first vote after a long recess
        ([*DAYS, *(day.replace(year=2025) for day in DAYS[:4])], ""),  # a session after years with none
        ([dt.date(year, 9, 1) for year in range(1990, 2020, 2)], ""),  # one vote every other year
        ([*DAYS, dt.date(2022, 12, 1)], "2021-2022"),
        ([day.replace(year=2101) for day in DAYS], ""),
    ],
)
def test_real_gaps_are_left_alone(days, term):
    assert misdated(chamber(days, term=term).corpus.rollcalls).is_empty()


def test_a_vote_misdated_into_the_test_year_is_forecast_and_never_trained_on():
    rows = [
        f"{day.year}-{n},{day},{day.year},a,yea"
        for year in (2021, 2024)
        for n, day in enumerate(d.replace(year=year) for d in DAYS)
    ]
    corpus = read(
        {"votes.csv": "\n".join(["rollcall_id,date,term,member_id,choice", *rows, "late,2024-11-30,2021,a,nay"])}
    ).corpus
    tested, trained = (
        build_view(corpus, choose_period(corpus, options), 0).agenda
        for options in (SplitOptions(test_year=2024), SplitOptions(open_ended=True))
    )
    assert tested["rollcall_id"][-1] == "late" and "late" not in trained["rollcall_id"]
