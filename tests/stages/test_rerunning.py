"""What `run` remembers, and what it does again."""

import pytest

from rollcall_cli.stages.registry import CHAIN

QUICK = ("--encoder", "learned", "--epochs", 2)


def test_run_redoes_only_what_is_stale_with_its_last_options(demo):
    demo("train", *QUICK)
    demo("influence", "--n", 70)
    said = demo("run").stderr
    assert "embed-bills: nothing changed" in said and "train: published" in said
    stages = demo.json("status")["stages"]
    assert (stages["influence"]["changed"], stages["train"]["parameters"]["epochs"]) == ({"n": 70}, 2)


def test_a_period_given_to_run_replaces_what_it_remembers(demo):
    def period(*flags):
        split = demo.json("run", "--model", "always-yea", *flags)["split"]
        return split["train_start"], split["test_start"], split["test_end"]

    assert period("--test-year", 2023, "--train-years", 2)[:2] == ("2021-01-01", "2023-01-01")
    assert period("--train-start", "2021-06-01")[:2] == ("2021-06-01", "2023-01-01")
    assert period("--train-years", 1)[:2] == ("2022-01-01", "2023-01-01")
    assert period("--test-end", "2023-06-01") == ("2022-01-01", "2023-01-01", "2023-06-01")


def options(cli, stage):
    return cli.json("status")["stages"][stage]["changed"]


@pytest.mark.parametrize("command", [["influence"], ["run", "--model", "party-rule"]])
def test_a_stage_and_run_keep_options_by_one_rule(ingested, command):
    ingested(*command, "--n", 70)
    assert "keeps n=70" in ingested(*command, "--k", 2).stderr
    assert options(ingested, "influence") == {"n": 70, "k": 2}


def test_a_preset_gives_what_it_would_in_a_new_workspace(demo, ingested, tmp_path):
    demo("export", "similarity", "-o", tmp_path / "own.csv")
    demo("ratio", "--oracle")
    demo("influence", "--n", 70)
    demo("similarity", "--from", tmp_path / "own.csv")
    demo("train", "--model", "joint-gcn", "--graph", "none", "--margin", 2, "--epochs", 1)
    paper = ("--preset", "paper", "--vectors", "corpus", "--encoder", "learned")
    for workspace in (demo, ingested):
        workspace("run", *paper, "--set", "train.epochs=1", "--set", "ratio.epochs=1")
    for stage in CHAIN:
        assert options(demo, stage) == options(ingested, stage), stage
    assert options(demo, "ratio") == {"loss": "mse", "epochs": 1}


def test_the_default_preset_forgets_a_stages_options(ingested):
    ingested("train", "--model", "party-rule", "--seed", 3)
    ingested("train", "--model", "always-yea", "--preset", "default")
    assert options(ingested, "train") == {"model": "always-yea"}


def test_true_shares_are_kept_by_run_and_dropped_by_ratio(ingested):
    ingested("train", "--model", "party-rule")
    ingested("ratio", "--oracle")
    assert ingested.json("run")["oracle"]
    ingested("ratio")
    assert not ingested.json("run")["oracle"]
