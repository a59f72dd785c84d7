"""`bills` and `backtest --fates`: what they say of how far bills get, and what they may know."""

import datetime as dt
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import statehouse

from rollcall_cli.evaluation.fate_scores import score_chances
from rollcall_cli.progress import SILENT
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.report.prospects import headline_lead, prospect_lines
from rollcall_cli.stages.common.prospects import load_prospects
from rollcall_cli.workspace.workspace import Workspace

DAY = dt.date(2023, 2, 1)


def moving(cli, day=DAY, *args):
    found = cli.json("bills", "--term", "2023", "--date", day, "--top", 100, *args)
    return {bill["bill_id"]: bill for bill in found["bills"]}


def reached(record, text, day=dt.date.max):
    return set(record["actions"].filter(pl.col("date") <= day, text=text)["bill_id"])


def test_scores_match_values_worked_out_by_hand():
    scores = score_chances(np.array([0.8, 0.4, 0.4, 0.0]), np.array([True, True, False, False]))
    assert scores == pytest.approx({"rate": 0.5, "mean": 0.4, "auc": 3.5 / 4, "skill": 1 - 0.14 / 0.25})


def test_a_backtest_writes_every_bill_and_finds_the_rule_that_was_planted(house, record, tmp_path):
    summary = house.json("backtest", "--fates", tmp_path / "fates.csv", "--first-year", 2023, "--last-year", 2023)
    fates = pl.read_csv(tmp_path / "fates.csv", try_parse_dates=True).join(record["bills"], on="bill_id")
    assert fates.height == summary["bills"] == statehouse.BILLS_A_YEAR
    assert (fates["as_of"] == fates["introduced"]).all()
    assert fates.select((pl.col("p_law") > 0) & (pl.col("p_law") < pl.col("p_chamber"))).to_series().all()
    party, road = pl.col("sponsor_id").replace(statehouse.PARTIES), pl.col("title").str.starts_with("Road")
    kinds = ((party == "Oak") & road, (party == "Oak") & ~road, party == "Pine")
    roads, casinos, minority = (fates.filter(kind)["p_chamber"].mean() for kind in kinds)
    assert roads > casinos > minority
    passed = fates["bill_id"].is_in(reached(record, statehouse.PATH[1])).to_numpy()
    first = summary["scores"][0]
    assert (first["point"], first["question"]) == ("introduction", "chamber")
    assert first["auc"] == pytest.approx(score_chances(fates["p_chamber"].to_numpy(), passed)["auc"])
    assert first["auc"] > first["baseline_auc"]


def test_bills_are_filtered_by_status_and_sorted_by_prospects(house, record):
    passed = reached(record, statehouse.PATH[1], DAY) - reached(record, statehouse.PATH[2], DAY)
    found = moving(house, DAY, "--status", "passed-one-chamber")
    assert set(found) == {bill for bill in passed if bill.endswith("2023")} != set()
    assert {bill["p_chamber"] for bill in found.values()} == {1}
    ranked = list(moving(house, dt.date(2023, 3, 10), "--sort", "prospects").values())
    chances = [bill["p_law"] for bill in ranked if bill["pending"]]
    assert [bill["p_law"] for bill in ranked[: len(chances)]] == sorted(chances, reverse=True)
    assert {(bill["status"], bill["p_law"]) for bill in ranked[len(chances) :]} == {("law", 1)}
    assert "out-of-committee" in house.error("bills", "--status", "asleep", status=2)


def test_a_bill_comes_with_the_usual_rate_and_its_reasons(house, record):
    earlier = record["bills"].filter(
        pl.col("term") < "2023", pl.col("sponsor_id").replace(statehouse.PARTIES) == "Pine"
    )
    passed = earlier["bill_id"].is_in(reached(record, statehouse.PATH[1])).sum()
    bills = moving(house, DAY, "--status", "introduced").values()
    bill = next(bill for bill in bills if bill["sponsor_party"] == "Pine")
    assert bill["usual_chamber"] == pytest.approx((passed + 0.5) / (earlier.height + 1))
    assert (
        bill["bills_like_it"] == f"{earlier.height} bills from the minority, in sessions that began from 2021 to 2022"
    )
    assert {"effect": "lowers", "text": "Its sponsor is in the minority"} in bill["reasons"]
    assert "Its sponsor is in the minority" in house("bills", bill["bill_id"], "--date", DAY).stdout


def test_a_stalled_bills_chance_falls_until_its_session_ends(house, record):
    stalled = moving(house, DAY).keys() - reached(record, statehouse.PATH[0])
    days = (DAY, dt.date(2023, 3, 20), dt.date(2023, 9, 1))
    early, late, over = ([bills[bill] for bill in stalled] for bills in (moving(house, day) for day in days))
    assert sum(bill["p_chamber"] for bill in early) > sum(bill["p_chamber"] for bill in late) > 0
    assert {(bill["status"], bill["p_chamber"], bill["p_law"]) for bill in over} == {("dead", 0, 0)}


@pytest.mark.parametrize("day", [DAY, dt.date(2022, 1, 20)])
def test_nothing_after_the_day_changes_a_forecast(house, tmp_path, day):
    """Later actions, cosponsors, ballots and bills are shuffled, and every undated fact of fate is replaced."""
    honest = load_prospects(Workspace(house.workspace), SILENT)
    corpus = honest.corpus

    def shuffled(table, date, *columns):
        early, late = (table.collect().filter((pl.col(date) > day) == is_late) for is_late in (False, True))
        late = late.with_columns(pl.col(name).shuffle(seed) for seed, name in enumerate(columns))
        return pl.concat([early, late]).lazy()

    held = corpus.rollcalls.select(pl.col("rollcall_id").cast(pl.Categorical), "date")
    filed = corpus.bills.select("bill_id", member_id=pl.lit("m0"), joined=pl.lit(None, pl.Date))
    signed = filed.select("bill_id", date=pl.lit(day + dt.timedelta(1)), text=pl.lit("Signed by the Governor"))
    scrambled = replace(
        corpus,
        actions=pl.concat([shuffled(corpus.actions, "date", "text", "bill_id"), signed.gather_every(3)]),
        cosponsors=pl.concat([shuffled(corpus.cosponsors, "joined", "member_id", "bill_id"), filed], how="diagonal"),
        ballots=shuffled(corpus.ballots.join(held, on="rollcall_id"), "date", "choice").drop("date"),
        bills=shuffled(corpus.bills, "introduced", "title", "sponsor_id").with_columns(
            latest_title=pl.lit("An act to repair roads"), committees=pl.lit(["Rules"])
        ),
        titles=filed.select("bill_id", date=day + dt.timedelta(1), title=pl.lit("Road repair"), short_title=None),
    )
    asked = corpus.bills.filter(term=str(day.year)).select("bill_id", day=day).collect()
    before = honest.of_bills(asked, with_reasons=True)
    assert before["p_law"].n_unique() > 20
    assert before.equals(Prospects(scrambled, tmp_path, "scrambled").of_bills(asked, with_reasons=True))


def test_a_change_of_majority_is_not_known_before_the_sessions_first_roll_call(house, tmp_path):
    corpus, opens = load_prospects(Workspace(house.workspace), SILENT).corpus, dt.date(2023, 1, 25)
    kept = replace(corpus, rollcalls=corpus.rollcalls.filter((pl.col("term") < "2023") | (pl.col("date") >= opens)))
    seats = corpus.terms.filter(member_id="m9").tail(1).drop("member_id").with_columns(start=opens, end=opens)
    newcomers = pl.LazyFrame({"member_id": ["n1", "n2", "n3"]}).join(seats, how="cross")
    newcomers = newcomers.with_columns(end=dt.date(2023, 12, 31)).select(corpus.terms.collect_schema().names())
    flipped = replace(kept, terms=pl.concat([corpus.terms, newcomers]))
    for day, is_same in ((dt.date(2023, 1, 20), True), (dt.date(2023, 2, 20), False)):
        asked = corpus.bills.filter(term="2023").select("bill_id", day=day).collect()
        first, second = (Prospects(each, tmp_path, "").of_bills(asked) for each in (kept, flipped))
        assert first.equals(second) == is_same


def test_a_bill_whose_record_stops_on_the_governors_desk_is_not_called_dead(house, record):
    stopped = reached(record, statehouse.PATH[3]).pop()
    prospects = load_prospects(Workspace(house.workspace), SILENT)
    actions = prospects.corpus.actions.filter((pl.col("bill_id") != stopped) | (pl.col("text") != statehouse.PATH[3]))
    prospects = Prospects(replace(prospects.corpus, actions=actions), house.workspace, "")
    bill = prospects.of_bills(pl.DataFrame({"bill_id": stopped, "day": dt.date(2025, 1, 1)})).row(0, named=True)
    assert (bill["status"], bill["pending"], bill["p_chamber"], bill["p_law"]) == ("passed both", False, 1, None)
    assert prospect_lines(bill) == ["No prospects: the bill's record stops before it was signed or vetoed."]
    assert prospects.outcomes().filter(bill_id=stopped)["law"].item() is None


def test_a_reason_never_points_against_its_own_fact(house):
    for bill in moving(house, dt.date(2023, 2, 20)).values():
        for reason in bill["reasons"] or []:
            if waited := re.search(r"no further for (\d+)", reason["text"]):
                assert int(waited[1]) > 10
            if "opposed it" in reason["text"]:
                assert reason["text"].startswith(("Only", "Nobody")) == (reason["effect"] == "raises")


def test_a_bill_that_stalled_on_the_floor_is_not_announced_as_taken_up():
    stalled = {"pending": True, "resolution": False, "p_chamber": 0.04, "p_chamber_from_record": 0.04, "p_law": 0.01}
    assert headline_lead(stalled, "HB 1", "record").startswith("HB 1 was taken up, but is now unlikely to get a vote")
    assert headline_lead(stalled, "HB 1", "schedule").startswith("HB 1 has been taken up")


def test_words_that_a_state_adds_to_a_title_in_committee_are_not_read(house, tmp_path):
    honest = load_prospects(Workspace(house.workspace), SILENT)
    passed = honest.timelines.bills.drop_nulls("chamber")["bill_id"].implode()
    tail = pl.when(pl.col("bill_id").is_in(passed)).then(
        pl.lit(", and, in connection therewith, making an appropriation.")
    )
    bills = honest.corpus.bills.with_columns(pl.col("title") + tail.otherwise(pl.lit("")))
    asked = bills.filter(term="2023").select("bill_id", day="introduced").collect()
    assert honest.of_bills(asked).equals(Prospects(replace(honest.corpus, bills=bills), tmp_path, "").of_bills(asked))


@pytest.mark.parametrize("trimmed", [("actions",), ("actions", "bills", "cosponsors")])
def test_records_that_keep_only_the_voted_bills_are_not_learned_from(cli, record, tmp_path, trimmed):
    voted = record["rollcalls"].filter(~pl.col("bill_id").str.contains(r"[1-5]-"))
    tables = record | {name: record[name].join(voted, on="bill_id", how="semi") for name in trimmed}
    statehouse.ingest(cli, tables, tmp_path / "data")
    pending = [bill for bill in moving(cli).values() if bill["pending"]]
    assert pending and all(
        bill["p_law"] is None and "bills that got no vote" in bill["no_prospects"] for bill in pending
    )
    assert "bills that got no vote" in cli.error("backtest", "--fates", tmp_path / "fates.csv", "--first-year", 2023)
    assert not (tmp_path / "fates.csv").exists()


def test_the_first_session_and_a_corpus_with_no_actions_say_why_they_have_no_prospects(house, ingested, tmp_path):
    first = house.json("bills", "hb1-2021", "--date", "2021-01-06")["bills"][0]
    assert (first["status"], first["p_chamber"]) == ("introduced", None)
    assert "no earlier session" in first["no_prospects"]
    assert "no bill histories" in ingested.error("backtest", "--fates", tmp_path / "fates.csv")
    assert "no bill histories" in ingested("bills", "--sort", "prospects").stdout
    assert "2021, 2022, 2023" in house.error("backtest", "--fates", tmp_path / "f.csv", "--first-year", 2030)
