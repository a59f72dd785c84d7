"""`sweep` and `reproduce`."""

import re

import pytest

from rollcall_cli.evaluation import published
from rollcall_cli.experiments import parallel
from rollcall_cli.options import TrainOptions
from rollcall_cli.stages.plan import Plan

RULES = "train.model=always-yea,party-rule,ideal-points"
YEARS = ("--first-year", 2022, "--last-year", 2023)


def test_a_grid_builds_only_what_its_axes_change(ingested, quick):
    command = ("sweep", "influence.n=50,70", "evaluate.cut=two-way,three-way", "--windows", 1, *quick)
    first = ingested.json(*command)
    assert [tuple(point["settings"].values()) for point in first["points"]] == [
        (n, cut) for n in ("50", "70") for cut in ("two-way", "three-way")
    ]
    assert {stage: first["built"][stage] for stage in ("embed-bills", "influence", "train", "evaluate")} == {
        "embed-bills": 1,
        "influence": 2,
        "train": 2,
        "evaluate": 4,
    }
    assert first["idle_axes"] == []
    alone = ingested.json("backtest", "--n", 70, "--cut", "three-way", "--windows", 1, *quick)
    assert first["points"][3]["accuracy"] == alone["accuracy"]
    assert "Artifacts built: none" in ingested(*command).stdout


def test_an_axis_that_the_model_does_not_use_is_named(ingested):
    axes = ("train.model=always-yea,party-rule", "influence.n=50,70", "train.margin=0.5,1", "influence.k=2")
    warnings = [line for line in ingested("sweep", *axes, "--windows", 1).stderr.splitlines() if "no forecast" in line]
    assert [line.split()[1] for line in warnings] == ["influence.n", "train.margin"]


def test_an_interrupted_sweep_resumes(ingested, monkeypatch):
    evaluate = parallel._evaluate

    def stop_at_the_fifth(workspace, corpus, index, plan):
        if index == 4:
            raise KeyboardInterrupt
        return evaluate(workspace, corpus, index, plan)

    with monkeypatch.context() as patch:
        patch.setattr(parallel, "_evaluate", stop_at_the_fifth)
        ingested("sweep", RULES, *YEARS, status=130)
    resumed = ingested.json("sweep", RULES, *YEARS)
    assert resumed["built"]["evaluate"] == 2
    assert resumed["points"][1]["accuracy"] == resumed["points"][1]["baselines"]["party-rule"]["accuracy"]


@pytest.mark.slow
def test_two_jobs_give_the_serial_result(ingested, tmp_path):
    other = ingested.copy(tmp_path / "other")
    assert other.json("sweep", RULES, *YEARS, "--jobs", 2) == ingested.json("sweep", RULES, *YEARS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sweep", "n=50,60"], "STAGE.OPTION=VALUE"),
        (["sweep", "influence.m=1"], "no option 'm'"),
        (["sweep", "influence.n="], "has no values"),
        (["sweep", "influence.n=50,many"], "cannot be 'many'"),
        (["sweep", "influence.n=50", "influence.n=60"], "given twice"),
        (["sweep", "split.test_year=2022,2023"], "--first-year"),
        (["sweep", "train.model=party-rule,tarot"], "no model 'tarot'"),
        (["sweep", RULES, "--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"], "either --jobs or --scheduler"),
        (["reproduce", "table-9"], "no table 'table-9'"),
        (["reproduce", "--width", 1], "--width"),
        (["reproduce", "--format", "csv"], "holds one table"),
        (["sweep", RULES, "--seeds", 0], "--seeds cannot be 0"),
        (["backtest", "--format", "latex", "--json"], "Choose one"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(ingested, arguments, message):
    assert message in ingested.error(*arguments, status=2)
    assert not (ingested.workspace / "artifacts" / "train").exists()


@pytest.mark.slow
def test_reproduce_sets_every_published_table_beside_ours(ingested, quick):
    flags = ("--vectors", "corpus", "--width", 50, "--width", 12, "--windows", 1, *quick)
    result = ingested.json("reproduce", *flags)
    tables = result["tables"]
    assert list(tables) == [name for name in published.NAMES if name != "neighbors"]  # That one is of the US House.
    assert result["departures"]["embed-bills.vectors"] == "corpus" and result["departures"]["bert"] == "learned"

    rows = {name: {row["label"]: row for row in table.get("rows", ())} for name, table in tables.items()}
    method_a, method_b = rows["comparison"]["A"], rows["comparison"]["B"]
    assert method_a["published"] == {"accuracy": 0.8046, "f1": 0.7808}
    assert method_a["gain"]["mean"] == pytest.approx(method_a["accuracy"] - method_b["accuracy"])
    assert method_a["shares_mse"] == rows["n-by-k"]["n = 60, k = 3"]["shares_mse"]
    assert [row["label"] for row in tables["comparison"]["rows"] if row["oracle"]] == [
        "Oracle: B given the true shares"
    ]
    assert [row["published"]["accuracy"] for row in tables["width"]["rows"]] == [0.8019, None]
    assert sum(band["share"] for band in tables["agreement"]["bands"]) == pytest.approx(1)

    for name, model, steps in (("gap", method_a, 6), ("joint-gap", method_b, 4)):
        printed, *later = tables[name]["rows"]
        assert (printed["accuracy"], printed["sees_future"]) == (model["accuracy"], False)
        assert [(row["sees_future"], row["published"]["accuracy"]) for row in later] == [(True, None)] * steps
        assert sum(row["gain"]["mean"] for row in later) == pytest.approx(later[-1]["accuracy"] - model["accuracy"])
        assert later[-1]["shares_mse"] == 0 and later[-2]["shares_mse"] != later[-3]["shares_mse"]
        assert later[1]["baselines"] != later[0]["baselines"]  # They are scored without the newcomers too.
    assert ingested("reproduce", "joint-gap", *flags, "--format", "csv").stdout.count("(sees the future)") == 4

    done = ingested("reproduce", "comparison", "agreement", *flags)
    printed, titles = done.stdout, " ".join(table["title"] for table in tables.values())
    assert not re.search(r"\b[AB]\b", printed + done.stderr + titles)
    line = next(line for line in printed.splitlines() if line.startswith("influence-gcn  "))
    assert line.split()[1:3] == ["80.46%", f"{method_a['accuracy']:.2%}"]
    assert all(words in printed for words in ("party-rule", "40.37%", "Unlike the papers' preset", "US House"))


def test_the_ladder_climbs_from_the_paper_to_the_defaults():
    first, *_, last = (Plan("paper").set_all(row.settings) for row in published.TABLES["ladder"].rows)
    for stage in ("similarity", "train", "ratio", "evaluate"):
        assert first.options(stage) == Plan("paper").options(stage)
    for stage in ("similarity", "ratio", "evaluate"):
        assert last.options(stage) == Plan().options(stage)
    assert last.set("train", preset="default", encoder=TrainOptions.encoder).options("train") == TrainOptions()


def test_an_option_that_an_axis_overrides_gets_a_warning(ingested):
    result = ingested("sweep", "split.train_years=1,2", "--train-years", 3, "--model", "always-yea", "--windows", 1)
    assert "split.train_years is being swept, so the single value given for it is not used" in result.stderr
