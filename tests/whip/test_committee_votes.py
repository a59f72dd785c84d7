"""A committee's members, read from its votes. Every member and vote here is invented."""

import datetime as dt
from dataclasses import replace

import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.whip.committee_votes import named_votes


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """Members 0 to 2 sit on Farms. 3 stands in for 2 on March 5, and 4 replaces 0 from March 10."""
    folder, rows = tmp_path_factory.mktemp("state"), []
    for day in range(1, 21):
        farms = [4 if day >= 10 else 0, 1, 3 if day == 5 else 2]
        for body, members in (("floor", range(10)), ("Farms & Forests", farms), ("Schools", [5, 6, 7])):
            for member in members:
                choice = "nay" if member % 2 and day % 3 else "yea"
                rows.append((f"{body[:2]}{day}", f"2023-03-{day:02}", body, f"m{member}", "AB"[member % 2], choice))
    columns = ["rollcall_id", "date", "committee", "member_id", "party", "choice"]
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "votes.csv")
    project = Project(folder / "workspace")
    project.ingest(folder / "votes.csv")
    return project


@pytest.mark.parametrize(("day", "members"), [("2023-03-06", ["m0", "m1", "m2"]), (None, ["m1", "m2", "m4"])])
def test_a_committee_needs_no_roster_and_stands_as_it_did_on_the_day(state, day, members):
    count = state.predict(title="Hay", committee="farms", date=day)
    assert sorted(count.members["member_id"]) == members
    assert count["committee"] == {"name": "Farms & Forests", "source": "votes"}
    assert count["votes_needed"] == 2


def test_an_unknown_committee_is_refused_with_the_nearest(state):
    with pytest.raises(RollcallError, match="Did you mean Schools"):
        state.predict(title="Hay", committee="Shools")


def test_a_name_comes_from_the_wording_or_else_the_last_referral(state):
    corpus = load_corpus(state.workspace.current("ingest"))
    wordings = ["House Ways and Means Committee Action (DP)", "Senate Finance: Refer to the Committee on Rules", "Out"]
    votes = corpus.rollcalls.filter("committee").tail(3).collect()
    votes = votes.with_columns(result=pl.Series(wordings), committee_name=pl.lit(None, pl.String), bill_id=pl.lit("b"))
    actions = pl.LazyFrame(
        {
            "bill_id": "b",
            "date": [dt.date(2023, 3, 1), dt.date(2023, 3, 20)],
            "text": ["Referred to Committee on Energy", "Referred to Committee on Rules"],
        }
    )
    found = named_votes(replace(corpus, rollcalls=votes.lazy(), actions=actions), votes["chamber"][0], dt.date.max)
    assert sorted(found["name"]) == ["Energy", "Finance", "Ways and Means"]
