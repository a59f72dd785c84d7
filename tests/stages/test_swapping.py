"""A user's table in place of a stage's output."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal


@pytest.mark.parametrize("stage", ["influence", "embed-bills", "similarity", "rank", "ratio"])
def test_an_exported_table_can_be_swapped_back_in(demo, tmp_path, stage):
    before = demo.table(stage)
    demo("export", stage, "-o", tmp_path / "own.csv")
    demo(stage, "--from", tmp_path / "own.csv")
    assert_frame_equal(demo.table(stage), before, check_dtypes=False)
    (tmp_path / "own.csv").unlink()
    assert demo.json("run", "--set", "train.epochs=1", "--device", "cpu", "--seed", 0)["swapped"] == [stage]


def test_swapped_shares_decide_the_cut(demo, tmp_path):
    demo.table("ratio").with_columns(yea=1, nay=0, not_voting=0).write_csv(tmp_path / "shares.csv")
    demo("ratio", "--from", tmp_path / "shares.csv")
    scores = demo.json("evaluate")
    assert scores["accuracy"] == scores["baselines"]["always-yea"]["accuracy"]


@pytest.mark.parametrize(
    ("stage", "spoil", "message"),
    [
        ("influence", lambda t: t.with_columns(member_a=pl.lit("nobody")), "line 2: member_a 'nobody' is not a member"),
        ("influence", lambda t: t.with_columns(weight=-1), "line 2: weight '-1' is outside"),
        ("influence", lambda t: t.drop("weight"), "has no column weight"),
        ("similarity", lambda t: t.with_columns(neighbor_id=pl.lit("r307")), "not a roll call of the training period"),
        ("embed-bills", lambda t: t.drop("keywords").head(5), "lacks 302 roll calls"),
        ("rank", lambda t: t.head(-1), "lacks 1 ballots"),
        ("rank", lambda t: pl.concat([t, t.head(1)]), "is there twice"),
        ("ratio", lambda t: t.with_columns(yea=0.0, nay=0.0), "do not add up to 1"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(demo, tmp_path, stage, spoil, message):
    spoil(demo.table(stage)).write_csv(tmp_path / "own.csv")
    assert message in demo.error(stage, "--from", tmp_path / "own.csv")
    assert demo.json("evaluate")["reused"]


def test_a_swapped_table_has_no_options_that_had_no_part_in_it(demo, tmp_path):
    own, graph = tmp_path / "own.csv", tmp_path / "graph.graphml"
    demo("influence", "--n", 70)
    demo("export", "influence", "-o", own)
    assert "Ignored, because the table comes from a file: k" in demo("influence", "--from", own, "--k", 2).stderr
    assert demo.json("status")["stages"]["influence"]["parameters"] == {"source": str(own), "n": None, "k": None}
    demo("analyze", "--graphml", graph)
    assert 'attr.name="n"' not in graph.read_text() and "own.csv" in graph.read_text()
    next(
        demo.workspace.glob(f"artifacts/influence/{demo.json('influence', '--from', own)['artifact']}/edges*")
    ).unlink()
    assert demo.json("mend", "influence")["mended"]


@pytest.mark.parametrize("model", ["influence-gcn", "ideal-points", "forecaster"])
def test_a_model_scored_against_itself_differs_by_nothing(demo, tmp_path, model):
    demo("run", "--model", model)
    demo("evaluate", "--predictions", tmp_path / "p.csv")
    scores = demo.json("evaluate", "--against", tmp_path / "p.csv")
    shown = {name: value for name, value in scores["against"].items() if value is not None}
    assert shown == pytest.approx({name: scores[name] for name in shown}, abs=1e-6)
    # Only a network has shares that its ballots do not add up to.
    assert ("tally_mae" in shown) == (model != "influence-gcn")
    assert all(gap == {"mean": 0, "low": 0, "high": 0} for gap in scores["differences"]["against"].values())
