"""A bill's trail, in a synthetic statehouse whose minority follows its members on the committee."""

import datetime as dt
import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

START, BILLS, SEATS = dt.date(2022, 1, 3), 150, 15
A_DAY = dt.date(2023, 5, 1)
PARTIES = ["Red"] * 9 + ["Blue"] * 6
COMMITTEE = (0, 1, 2, 9, 10)


def write_statehouse(folder, scrambled_from=dt.date.max):
    """Each bill goes through a House committee, the House and the Senate. Blue opposes every third in all three."""
    rollcalls, ballots, bills, noise = [], [], [], random.Random(0)
    opposed = random.Random(1).sample(range(BILLS), BILLS // 3)
    for bill in range(BILLS):
        first = START + dt.timedelta(4 * bill)
        bills.append({"bill_id": f"hb{bill}", "title": "Roads", "introduced": first, "sponsor_id": f"house{bill % 9}"})
        for step, (chamber, seats) in enumerate(
            [("house", COMMITTEE), ("house", range(SEATS)), ("senate", range(SEATS))]
        ):
            day, name = first + dt.timedelta(step + 1), f"r{bill}-{step}"
            vote = {"date": day, "chamber": f"zz-{chamber}", "committee": step == 0, "bill_id": f"hb{bill}"}
            rollcalls.append({"rollcall_id": name, "motion": "passage"} | vote)
            for seat in seats:
                yea = noise.random() < 0.5 if day >= scrambled_from else seat < 9 or bill not in opposed
                member = {"member_id": f"{chamber}{seat}", "party": PARTIES[seat]}
                ballots.append({"rollcall_id": name, "choice": "yea" if yea else "nay"} | member)
    folder.mkdir()
    for name, rows in (("rollcalls", rollcalls), ("ballots", ballots), ("bills", bills)):
        pl.DataFrame(rows).write_csv(folder / f"{name}.csv")
    return folder, opposed


def forecast(cli_at, folder, **scrambling):
    files, opposed = write_statehouse(folder / "files", **scrambling)
    cli, live = cli_at(folder / "workspace"), ("--information", "live", "--chamber", "zz-house")
    return cli, opposed, cli.json("run", files, "--model", "forecaster", "--test-year", 2023, *live)


@pytest.fixture(scope="module")
def statehouse(cli_at, tmp_path_factory):
    return forecast(cli_at, tmp_path_factory.mktemp("statehouse"))


def test_the_trail_has_the_committees_vote_by_side_and_by_member(statehouse):
    cli, opposed, scores = statehouse
    vote = cli.table("split").filter(bill_id=f"hb{opposed[0]}").row(0, named=True)
    seen = [vote[f"own_committee_{figure}"] for figure in ("governing", "opposition", "opposition_voters", "days_ago")]
    assert seen == [1, 0, 2, 1] and vote["sponsor_governs"] == 1
    assert vote["other_floor_governing"] is None  # The Senate votes a day later.
    assert (vote["committee_for"], vote["committee_against"]) == (["house0", "house1", "house2"], ["house10", "house9"])
    # Nothing else tells the opposed bills from the rest.
    assert scores["accuracy"] > 0.98 > 0.9 > scores["baselines"]["always-yea"]["accuracy"]


def test_votes_anywhere_from_a_day_on_change_no_forecast_up_to_that_day(statehouse, cli_at, tmp_path):
    clis = statehouse[0], forecast(cli_at, tmp_path, scrambled_from=A_DAY)[0]
    one, other = (cli.table("rank").join(cli.table("split")["rollcall_id", "date"], "rollcall_id") for cli in clis)
    early = pl.col("date") <= A_DAY
    assert_frame_equal(one.filter(early), other.filter(early), check_row_order=False)
    assert one.filter(early).height and not one.filter(~early).equals(other.filter(~early))
