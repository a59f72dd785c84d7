"""The forecaster's parts, and the whole on the sample and on real votes."""

import shutil
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.forecaster import model, rollcall_features
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.kernels import Process
from rollcall_cli.forecaster.learners import Trees
from rollcall_cli.models.catalog import FEATURE_GROUPS
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.common import model_inputs
from rollcall_cli.text.cooccurrence import cooccurrence_vectors


def ledger_of(days, rows_with_ballots):
    days = np.array(days)
    return History.for_forecasts(SimpleNamespace(days=days), None, np.zeros((rows_with_ballots, 1), np.int8))


def test_running_sums_fade_by_sitting_day_and_stop_before_the_day():
    history, values = ledger_of([1, 1, 2, 90, 90], 5), np.array([1.0, 3, 10, 100, 1000])
    assert history.sums(values, np.arange(5), 1).tolist() == [0, 0, 4, 12, 12]
    assert history.sums(values, np.arange(5), 1, np.array([0, 1, 1, 0, -1])).tolist() == [0, 0, 3, 0.5, 0]
    assert history.last(np.arange(5), np.array([True, True, False, True, True])).tolist() == [-1, -1, 1, 1, 1]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-1, 2), st.integers(-9, 9)), min_size=1), st.data())
def test_running_sums_equal_plain_ones(rollcalls, data):
    days, keys, values = map(np.array, zip(*sorted(rollcalls), strict=True))
    known = np.searchsorted(days, data.draw(st.sampled_from(days.tolist())), side="right")
    sums = ledger_of(days, known).sums(values[:known], np.arange(len(days)), np.inf, keys)
    for row, total in enumerate(sums):
        assert total == values[:known][((days < days[row]) & (keys == keys[row]) & (keys >= 0))[:known]].sum()


def test_a_process_forecasts_each_roll_call_from_the_rows_it_may_read():
    random = np.random.default_rng(0)
    places, targets = random.random(9), random.random((8, 2))
    kernel = np.exp(-np.abs(places[:, None] - places))
    process = Process.of(kernel[:8, :8], 0.3, targets)
    for readable in (0, 3, 8):
        known = slice(readable)
        expected = kernel[8, known] @ np.linalg.solve(kernel[known, known] + 0.3 * np.eye(readable), targets[known])
        assert process.forecast(kernel[8:, :8], np.array([readable]))[0] == pytest.approx(expected, abs=1e-6)


def test_words_that_keep_the_same_company_are_alike():
    topics = {"protect water fish": ("river", "wetland"), "lower income rates": ("taxes", "levies")}
    titles = [f"{word} {company} {n}" for company, words in topics.items() for word in words for n in range(4)]
    found = cooccurrence_vectors(pl.Series(titles), width=2, seed=0)  # There is a direction for each topic.
    river, wetland, levies = (found.matrix[found.index[word]] for word in ("river", "wetland", "levies"))
    assert (river @ wetland, river @ levies) == pytest.approx((1, 0), abs=1e-3) and "zebra" not in found.index


def test_saved_trees_pick_their_features_by_name():
    random = np.random.default_rng(0)
    features = {"noise": random.random(200), "signal": random.random(200)}
    trees = Trees.fit(features, features["signal"] > 0.5, np.zeros_like, np.ones(200), [5])
    shuffled = {"added": features["noise"], "signal": features["signal"], "noise": features["noise"]}
    assert trees.shifts(shuffled).tolist() == trees.shifts(features).tolist()
    assert np.mean((trees.shifts(shuffled) > 0) == (features["signal"] > 0.5)) > 0.95


def test_a_saved_forecaster_that_reads_an_unknown_feature_is_refused(ingested, monkeypatch):
    ingested("run", "--model", "forecaster")
    # A copy: a key that is deleted and put back comes last, which would reorder the features of later tests' fits.
    fewer = {name: phrase for name, phrase in rollcall_features._PHRASES.items() if name != "tax"}
    monkeypatch.setattr(rollcall_features, "_PHRASES", fewer)
    monkeypatch.setattr(model_inputs, "_last_fit", {})
    assert "says_tax" in ingested.error("rank", "--force")


def test_a_forecaster_of_another_design_is_trained_again_with_a_note(ingested, monkeypatch):
    before = ingested.json("run", "--model", "forecaster")
    monkeypatch.setattr(model, "DESIGN", model.DESIGN + 1)
    monkeypatch.setattr(model_inputs, "_last_fit", {})
    assert "trained again" in ingested("rank", "--force").stderr
    assert ingested.json("run")["log_loss"] == pytest.approx(before["log_loss"])


def beats_baselines(scores):
    return all(
        scores["log_loss"] < baseline["log_loss"] and scores["accuracy"] >= baseline["accuracy"]
        for baseline in scores["baselines"].values()
    )


@pytest.fixture(scope="module")
def with_every_group(demo_original, tmp_path_factory):
    """One year's training leaves earlier votes for the careers."""
    cli = demo_original.copy(tmp_path_factory.mktemp("groups") / "workspace")
    return cli, cli.json("run", "--model", "forecaster", "--train-years", 1)


@pytest.mark.parametrize("setting", ["train.graph_model=true", *(f"train.without={group}" for group in FEATURE_GROUPS)])
def test_each_feature_group_is_used_and_can_be_done_without(with_every_group, tmp_path, setting):
    original, whole = with_every_group
    changed = original.copy(tmp_path / "copy").json("run", "--set", setting, "--set", "train.epochs=2")
    assert beats_baselines(whole) and beats_baselines(changed)
    assert changed["log_loss"] != whole["log_loss"]


def test_what_was_learned_under_one_majority_serves_under_the_next(cli, tmp_path):
    folder = shutil.copytree(SAMPLE_DIR, tmp_path / "swapped")
    ballots, members, rollcalls = (pl.read_csv(folder / f"{name}.csv") for name in ("ballots", "members", "rollcalls"))
    swapped = pl.col("party").replace({"Meadow": "Harbor", "Harbor": "Meadow"})
    ballots.join(members, "member_id").join(rollcalls, "rollcall_id").select(
        *ballots.columns, party=pl.when(pl.col("date") >= "2023").then(swapped).otherwise("party")
    ).write_csv(folder / "ballots.csv")
    usual, changed = (cli.json("run", f, "--model", "forecaster", "--test-year", 2023) for f in (SAMPLE_DIR, folder))
    assert beats_baselines(changed)
    assert 0 < abs(changed["log_loss"] - usual["log_loss"]) < 0.03


@pytest.mark.parametrize("rollcalls", [2, 5, 30])
def test_a_tiny_chamber_with_no_parties_or_text(cli, tmp_path, rollcalls):
    rows = [
        f"r{n},2020-01-{n + 1:02},m{seat},{'yea' if seat else 'nay'}" for n in range(rollcalls) for seat in range(3)
    ]
    (tmp_path / "ballots.csv").write_text("rollcall_id,date,member_id,choice\n" + "\n".join(rows))
    scores = cli.json("run", tmp_path / "ballots.csv", "--model", "forecaster")
    # One roll call to learn from leaves even odds, whose log loss is 0.693.
    assert scores["log_loss"] < 0.72 and (scores["accuracy"] >= 2 / 3 or rollcalls == 2)
    count = cli.json("predict", "--title", "Anything")
    assert count["p_pass"] > 0.5 and any("no bill text" in note for note in count["notes"])


@pytest.mark.parametrize(
    ("sources", "split"),
    [
        (["us/senate", "us/legislators"], ["--test-year", 2018]),
        (["other/michigan-2019-2022.tar.xz"], ["--chamber", "senate", "--test-year", 2022, "--train-years", 1]),
        (["other/european-parliament.tar.xz"], ["--test-start", "2025-07-01"]),
    ],
)
@pytest.mark.slow
def test_other_legislatures(cli, real_data, sources, split):
    scores = cli.json("run", *(real_data / source for source in sources), "--model", "forecaster", *split)
    assert beats_baselines(scores)
