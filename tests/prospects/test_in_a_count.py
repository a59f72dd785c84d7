"""Prospects in `predict`, its page, `--save` and `track`."""

import datetime as dt

import polars as pl
import pytest
import statehouse

from rollcall_cli.whip import ledger

DAY = dt.date(2023, 2, 1)


@pytest.fixture(scope="module")
def live(record, cli_at, tmp_path_factory):
    """The house in the middle of its third session."""
    folder = tmp_path_factory.mktemp("live")
    return statehouse.ingest(cli_at(folder / "workspace"), statehouse.until(record, DAY), folder / "data")


@pytest.fixture(scope="module")
def ranked(live):
    return live.json("bills", "--status", "introduced", "--sort", "prospects", "--date", DAY, "--top", 100)["bills"]


def predict(cli, *args):
    return cli.json("predict", "--date", DAY + dt.timedelta(1), *args)


def test_the_headline_answers_both_questions_with_the_figures_that_bills_gives(live, ranked, tmp_path):
    bill = ranked[-1]
    count = predict(live, "--bill", bill["bill_id"], "--assume", "scheduled", "--html", tmp_path / "count.html")
    assert (count["status"], count["p_chamber"], count["p_law"]) == ("introduced", bill["p_chamber"], bill["p_law"])
    assert (
        " is unlikely to get a vote: " in count["headline"] and ". If it comes to a vote in the " in count["headline"]
    )
    assert bill["reasons"][0]["text"].split()[-1] in (tmp_path / "count.html").read_text(encoding="utf-8")


def test_a_bill_is_no_likelier_to_pass_its_chamber_than_to_win_the_vote(live, ranked):
    count = predict(live, "--bill", ranked[0]["bill_id"], "--position", "Oak=nay", "--position", "Pine=nay")
    assert count["p_law"] <= count["p_chamber"] == count["p_pass"] < 0.2 < count["prospects"]["p_chamber_from_record"]
    assert "unlikely to get a vote" in count["headline"]


def test_a_draft_has_prospects_that_follow_its_sponsor_and_its_title(live):
    drafts = (("Road repair", "m0"), ("Casino licence", "m0"), ("Casino licence", "m9"))
    counts = [predict(live, "--title", title, "--sponsor", sponsor) for title, sponsor in drafts]
    road, casino, minority = (count["prospects"]["p_chamber_from_record"] for count in counts)
    assert road > casino > minority > 0
    assert 0 < predict(live, "--title", "Ferry fares")["p_law"] < 1


def test_saved_prospects_are_scored_when_the_bills_fate_comes_in(live, ranked, record, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "now", lambda: dt.datetime.combine(DAY, dt.time(20), dt.UTC))
    cli = live.copy(tmp_path / "workspace")
    enacted = record["actions"].filter(pl.col("text") == statehouse.PATH[-1])["bill_id"]
    winner = next(bill["bill_id"] for bill in ranked if bill["bill_id"] in enacted)
    counts = [predict(cli, "--bill", bill_id, "--save") for bill_id in (winner, ranked[-1]["bill_id"])]
    waiting = cli.json("track")
    assert waiting["fate_scores"] == [] and [len(entry["fate"]) for entry in waiting["entries"]] == [2, 2]
    statehouse.ingest(cli, record, tmp_path / "later")
    chamber, law = cli.json("track")["fate_scores"]
    assert (law["question"], law["kind"], law["entries"]) == ("law", "forecast", 2)
    assert law["brier"] == pytest.approx(((1 - counts[0]["p_law"]) ** 2 + counts[1]["p_law"] ** 2) / 2)
    assert chamber["question"] == "chamber" and "becomes law" in cli("track").stdout


def test_a_corpus_with_no_histories_gets_a_count_and_one_line_on_why_it_has_no_prospects(cli, record, tmp_path):
    statehouse.ingest(cli, {name: table for name, table in record.items() if name != "actions"}, tmp_path / "data")
    shown = cli("predict", "--bill", "hb1-2023").stdout
    assert "chance to pass" in shown and shown.count("no bill histories") == 1
