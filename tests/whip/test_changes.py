"""`predict --since` and `--suggest-cosponsors`, and the reasons to call a member."""

import datetime as dt
import re
import shutil
from dataclasses import replace

import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.whip import vote_counter
from rollcall_cli.whip.reasons import quoted

SIGNED = pl.read_csv(SAMPLE_DIR / "cosponsors.csv", try_parse_dates=True)
BILLS = pl.read_csv(SAMPLE_DIR / "bills.csv", try_parse_dates=True)


@pytest.fixture(scope="module")
def cli(trained, tmp_path_factory):
    return trained.copy(tmp_path_factory.mktemp("changes") / "workspace")


@pytest.fixture(scope="module")
def project(cli):
    return Project(cli.workspace)


def test_the_count_then_is_that_days_and_the_causes_add_up(project):
    day = BILLS.filter(bill_id="ab70-2023")["introduced"].item() + dt.timedelta(1)
    count = project.predict("AB 70", since=day, pins={"M01": "absent"})
    since, then = count["since"], project.predict("AB 70", date=day)
    assert (since["then"]["p_pass"], since["now"]["p_pass"]) == (then.p_pass, count.p_pass)
    causes = {cause["cause"]: cause["expected_yeas"] for cause in since["causes"]}
    assert sum(causes.values()) == pytest.approx(count.expected_yeas - then.expected_yeas)
    assert causes["entries"] == pytest.approx(count.expected_yeas - project.predict("AB 70").expected_yeas)
    signed = set(SIGNED.filter(pl.col("joined") >= day, bill_id="ab70-2023")["member_id"])
    assert {member["member_id"] for member in since["new_cosponsors"]} == signed != set()
    assert causes["cosponsors"] > 0
    assert [(m["p_yea"], m["cause"]) for m in since["moved"] if m["member_id"] == "M01"] == [(0, "entries")]


def test_with_no_news_only_the_users_entries_move_the_count(project, cli, saved):
    days = {"date": "2023-12-05", "since": "2023-12-05"}
    since = project.predict("AB 70", **days)["since"]
    assert since["then"] == since["now"] and since["moved"] == [] and since["new_rollcalls"] == 0
    pins = saved("member,position\nM01,absent\n")
    shown = cli("predict", "--bill=AB 70", "--date=2023-12-05", "--since=2023-12-05", "--pin", pins).stdout
    assert "Your own entries" in shown and "New votes" not in shown


@pytest.mark.parametrize(("since", "cause"), [("2023-12-06", "after --date"), ("2023-01-01", "was introduced on")])
def test_a_day_with_no_count_is_refused(project, since, cause):
    with pytest.raises(RollcallError, match=cause):
        project.predict("AB 70", date="2023-12-05", since=since)


def test_those_to_ask_have_not_signed_and_are_not_opposed(project, cli):
    def asked(**told):
        count = project.predict("AB 70", suggest_cosponsors=True, top=30, **told)
        return [member["member_id"] for member in count["suggested_cosponsors"]], count

    everyone, count = asked()
    signed = {count["sponsor"]["member_id"], *SIGNED.filter(bill_id="ab70-2023")["member_id"]}
    assert set(everyone) == set(count.members["member_id"]) - signed
    assert count["suggested_cosponsors"][0]["party"] == count["sponsor"]["party"]
    assert asked(pins={everyone[0]: "lean nay"})[0] == everyone[1:]
    assert "Whom to ask to cosponsor" in cli("predict", "--title=Teacher pay", "--suggest-cosponsors").stdout


def test_every_vote_that_a_reason_cites_is_in_the_record(project):
    ballots = project.table("ballots").cast({"rollcall_id": pl.String})
    ballots = ballots.join(project.table("rollcalls").select("rollcall_id", "date"), on="rollcall_id")
    counts = project.predict(file={"bill_id": [f"ab{number}-2023" for number in range(60, 71)]})["forecasts"]
    cited = [
        (member, found)
        for count in counts
        for member in count["defectors"]
        if (found := re.fullmatch(r"(.*?) (yea|nay) .* \((.*), roll call (.*)\)", member["reason"]))
    ]
    assert {found[1] for _, found in cited} == {"Voted", "Broke ranks to vote"}
    for member, found in cited:
        vote = ballots.filter(rollcall_id=found[4], party=member["party"]).filter(
            pl.col("choice").is_in(["yea", "nay"])
        )
        own = vote.filter(member_id=member["member_id"]).row(0, named=True)
        assert (own["choice"], own["date"]) == (found[2], dt.datetime.strptime(found[3], "%d %B %Y").date())
        alike = (vote["choice"] == found[2]).mean()
        assert (alike <= 0.4) == found[0].startswith("Broke") and ("with their party" not in found[0] or alike >= 0.6)


def test_a_new_issue_gives_no_reason(project):
    defectors = project.predict(title="Zeppelin moorings", idea_of="Harbor")["defectors"]
    assert {member["reason"] for member in defectors} == {""}


def test_a_title_is_shortened_by_its_formula():
    title = "To amend the Internal Revenue Code of 1986 to make permanent the credit for planting apple trees."
    assert quoted(title) == "“…to make permanent the credit for planting apple trees”"


def test_a_signer_counts_where_no_signature_has_a_date(tmp_path, monkeypatch):
    source = shutil.copytree(SAMPLE_DIR, tmp_path / "source", ignore=shutil.ignore_patterns("cosponsors.csv"))
    undated = SIGNED.lazy().with_columns(joined=pl.lit(None, pl.Date), withdrawn=pl.lit(None, pl.Date))
    monkeypatch.setattr(vote_counter, "load_corpus", lambda ingest: replace(load_corpus(ingest), cosponsors=undated))
    (project := Project(tmp_path / "workspace")).ingest(source)
    asked = {"title": "To repeal regulations on coal plants", "sponsor": "M01", "assume": "scheduled"}
    doubter = min(project.predict(**asked)["members"], key=lambda member: abs(member["p_yea"] - 0.4))
    count = project.predict(cosponsor=doubter["member_id"], **asked)
    assert count.members.filter(member_id=doubter["member_id"])["p_yea"].item() > doubter["p_yea"] + 0.25
    assert project.predict("AB 70")["cosponsors"] == SIGNED.filter(bill_id="ab70-2023").height
    assert project.predict("AB 70", date="2023-12-05")["cosponsors"] == 0
