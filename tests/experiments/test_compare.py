"""`compare`, `--seeds` and `--format`."""

import csv
import io
import statistics

import numpy as np
import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.cli.typeset import Grid, print_grid
from rollcall_cli.evaluation.paired import Totals, paired_differences
from rollcall_cli.experiments.case_study import closest_threshold, readings_of_agreement


@pytest.fixture(scope="module")
def kept(ingested_original, tmp_path_factory):
    """`rule` forecasts 2022 and 2023, `yea` 2023 and `early` 2022. The latest backtest is a rerun of `rule`."""
    cli = ingested_original.copy(tmp_path_factory.mktemp("compare") / "workspace")
    runs = {
        "rule": ("party-rule", 2022, 2023),
        "yea": ("always-yea", 2023, 2023),
        "early": ("ideal-points", 2022, 2022),
    }
    for name in (*runs, "rule"):
        model, first, last = runs[name]
        cli("backtest", "--model", model, "--first-year", first, "--last-year", last)
        cli("keep", "backtest", "--name", name)
    return cli


@pytest.mark.parametrize("other", ["rule", "backtest", "rule.csv"])
def test_a_run_does_not_differ_from_itself(kept, other, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept("export", "predictions", "--artifact", "rule", "-o", "rule.csv")
    found = kept.json("compare", "rule", other)
    assert list(found["differences"]) == ["accuracy", "f1_weighted", "f1_macro", "log_loss", "brier", "tally_error"]
    assert {score[key] for score in found["differences"].values() for key in ("mean", "low", "high")} == {0}
    assert (found["members"], found["rollcalls"], found["ballots_changed"]) == ([], [], 0)
    assert found["options"] == (None if other == "rule.csv" else {})


def test_runs_are_compared_on_what_they_share_and_score_as_in_their_backtests(kept, tmp_path):
    project = Project(kept.copy(tmp_path / "copy").workspace)
    yea, rule = (project.backtest(model=model, first_year=2023) for model in ("always-yea", "party-rule"))
    found = project.compare("rule", yea)
    assert f"the {yea.ballots:,} that they share" in found.warnings[0]
    assert found.options["train.model"] == {"a": "party-rule", "b": "always-yea"}
    assert found.options["split.test_year"] == {"a": [2022, 2023], "b": 2023}
    for name, a, b, *_ in found.scores.rows():
        assert [a, b] == pytest.approx([(run.whip | run.summary)[name] for run in (rule, yea)])
    assert found.baselines == pytest.approx({"always-yea": yea.accuracy, "party-rule": rule.accuracy})
    assert found.differences["accuracy"]["low"] == pytest.approx(rule.differences["always-yea"]["accuracy"]["low"])
    for table in (found.members, found.rollcalls):
        assert table["contribution"].sum() == pytest.approx(rule.accuracy - yea.accuracy)
        assert table["net"][0] == table["net"].max()
    assert project.compare(yea, "rule").members["member_id"][0] == found.members["member_id"][0]


def test_the_member_and_the_vote_that_make_the_difference_are_named(kept):
    project = Project(kept.workspace)
    cast = project.table("ballots").filter(pl.col("rollcall_id").is_in(["r1", "r2"]), choice="yea")
    right = cast.select("rollcall_id", "member_id", predicted=pl.lit("yea"))
    wrong = right.with_columns(predicted=pl.Series(["nay"] + ["yea"] * (right.height - 1)))
    found = project.compare(right, wrong)
    assert found.differences["accuracy"]["mean"] == pytest.approx(1 / right.height)
    assert found.differences["tally_error"]["mean"] == -0.5 and "log_loss" not in found.differences
    assert [(row["member_id"], row["net"]) for row in found["members"]] == [(right["member_id"][0], 1)]
    assert [row["rollcall_id"] for row in found["rollcalls"]] == [right["rollcall_id"][0]]


def test_what_cannot_be_compared_is_refused(kept, tmp_path):
    assert "share no ballots" in kept.error("compare", "yea", "early")
    assert "a kept name (early, rule, yea)" in kept.error("compare", "rule", "rules")
    assert "has no evaluate artifact" in kept.error("compare", "rule", "ingest")
    assert "does not exist" in kept.error("compare", "rule", tmp_path / "mine.csv")
    for rows, fault in (("r1,nobody,yea", "line 2: .* no ballot"), ("r1,M01,yea\nr1,M01,nay", "line 3: .* twice")):
        (tmp_path / "mine.csv").write_text(f"rollcall_id,member_id,predicted\n{rows}\n", encoding="utf-8")
        assert pl.Series([kept.error("compare", "rule", tmp_path / "mine.csv")]).str.contains(fault).item()


def test_the_interval_holds_the_true_difference_about_95_times_in_100(monkeypatch):
    monkeypatch.setattr("rollcall_cli.evaluation.paired._DRAWS", 100)
    random, rollcall, held = np.random.default_rng(0), np.repeat(np.arange(60), 20), 0
    for _ in range(60):
        # The members of a roll call err together, at a rate of 0.2 or 0.3 on average.
        a, b = (random.random(1200) < random.uniform(0, most, 60)[rollcall] for most in (0.4, 0.6))
        totals = (Totals(rollcall, np.zeros(1200, int), errs.astype(int), None, np.zeros(60)) for errs in (a, b))
        found = paired_differences(*totals)["accuracy"]
        held += found["low"] < 0.1 < found["high"]
    assert 52 <= held < 60


def test_each_of_several_seeds_is_the_run_that_seed_gives(ingested, quick):
    flags = ("--windows", 1, "--model", "lstm-party", *quick)
    alone = [ingested.json("backtest", *flags, "--seed", seed)["log_loss"] for seed in (3, 4)]
    flags = (*flags, "--seed", 3, "--seeds", 2)
    both = ingested.json("backtest", *flags)
    assert [(run["seed"], run["log_loss"]) for run in both["seeds"]["runs"]] == [(3, alone[0]), (4, alone[1])]
    assert both["log_loss"] == alone[0] != alone[1]
    assert both["seeds"]["spread"]["log_loss"]["sd"] == pytest.approx(abs(alone[0] - alone[1]) / 2**0.5)
    rows = list(csv.DictReader(io.StringIO(ingested("backtest", *flags, "--format", "csv").stdout)))
    assert [row["Seed"] for row in rows] == ["3", "4", "Mean", "SD"]
    assert float(rows[0]["Accuracy (%)"]) == pytest.approx(100 * both["accuracy"], abs=0.005)

    (point,) = ingested.json("sweep", "evaluate.cut=two-way", *flags)["points"]
    assert point["log_loss"] == pytest.approx(statistics.mean(alone)) and point["seeds"] == both["seeds"]
    assert "| Accuracy | SD |" in ingested("sweep", "evaluate.cut=two-way", *flags, "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("output_format", "line"),
    [
        ("markdown", r"| =a\_b \| \<i\> \[5%\] \& \\x{} | -0.5 |"),
        ("csv", r"'=a_b | <i> [5%] & \x{},-0.5"),
        ("latex", r"=a\_b \textbar{} \textless{}i\textgreater{} {[}5\%{]} \& \textbackslash{}x\{\} & -0.5 \\"),
    ],
)
def test_text_stays_text_in_every_format(output_format, line, capsys):
    print_grid(Grid("Title", ("Name", "Gain"), [("=a_b | <i>\n[5%] & \\x{}", "-0.5")]), output_format)
    assert line in capsys.readouterr().out.splitlines()


def test_the_readings_of_the_case_study_by_hand():
    # Of ten votes, two members share four yeas and three nays, the first alone votes yea twice, and one vote is
    # held before the second is seated.
    choices = np.array([(0, 0)] * 4 + [(1, 1)] * 3 + [(0, 1)] * 2 + [(0, -1)])
    found = [alike[0, 1] for alike in readings_of_agreement(choices).values()]
    assert found == pytest.approx([700 / 9, 400 / 9, 400 / 6])
    assert closest_threshold(np.array([[95, 90, 70.5], [70.5, 50, 40]]), np.array([2, 0])) == 71


def test_the_case_study_needs_its_members(kept):
    assert "ten members of the US House" in kept.error("reproduce", "neighbors")
