"""The stages through the command line, on the synthetic sample."""

import csv
import json
import subprocess
import sys

import polars as pl
import pytest
import torch

from rollcall_cli.sample import SAMPLE_DIR

QUICK = ("--encoder", "learned", "--epochs", 2)


def manifest(cli, stage):
    artifact = cli.json("status")["stages"][stage]["artifact"]
    return json.loads((cli.workspace / "artifacts" / stage / artifact / "manifest.json").read_text())


def test_the_demo_is_labelled_synthetic_and_beats_its_baselines(demo):
    assert "synthetic" in demo("demo").stdout
    scores = demo.json("evaluate")
    assert (
        scores["accuracy"]
        > scores["baselines"]["party-rule"]["accuracy"]
        > scores["baselines"]["always-yea"]["accuracy"]
    )
    assert {"yea_nay", "contested", "newcomers", "defectors", "motion:passage"} <= scores["slices"].keys()


def test_the_demo_leaves_another_corpus_alone(cli):
    cli("ingest", SAMPLE_DIR / "ballots.csv", SAMPLE_DIR / "rollcalls.csv")
    assert "holds another corpus" in cli.error("demo")


def test_accuracy_is_that_of_the_predictions_file(demo, tmp_path):
    scores = demo.json("evaluate", "--predictions", tmp_path / "p.csv")
    with (SAMPLE_DIR / "ballots.csv").open() as file:
        cast = {(row["rollcall_id"], row["member_id"]): row["choice"] for row in csv.DictReader(file)}
    with (tmp_path / "p.csv").open() as file:
        hits = [row["predicted"] == cast[row["rollcall_id"], row["member_id"]] for row in csv.DictReader(file)]
    assert (len(hits), sum(hits) / len(hits)) == (scores["ballots"], scores["accuracy"])
    assert demo.json("evaluate", "--from", tmp_path / "p.csv")["accuracy"] == scores["accuracy"]
    against = demo.json("evaluate", "--against", tmp_path / "p.csv")["differences"]["against"]["accuracy"]
    assert against == {"mean": 0, "low": 0, "high": 0}


@pytest.mark.slow
def test_the_same_seed_gives_the_same_bytes_in_another_process(demo):
    demo("train", *QUICK)
    demo("ratio")
    before = {stage: manifest(demo, stage)["outputs"] for stage in ("embed-bills", "train", "ratio")}
    script = (
        "from rollcall_cli.cli.main import app\n"
        "for args in (['embed-bills'], ['train', '--encoder', 'learned', '--epochs', '2'], ['ratio']):\n"
        f"    app([*args, '--force', '--workspace', {str(demo.workspace)!r}], standalone_mode=False)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.count("published") == 3
    if manifest(demo, "train")["environment"]["device"] == "cpu":
        assert {stage: manifest(demo, stage)["outputs"] for stage in before} == before
    demo("train", *QUICK, "--seed", 1)
    assert manifest(demo, "train")["outputs"] != before["train"]


@pytest.mark.skipif(torch.cuda.is_available() or torch.backends.mps.is_available(), reason="there is a GPU")
def test_without_a_gpu(demo):
    assert manifest(demo, "train")["environment"]["device"] == manifest(demo, "ratio")["environment"]["device"] == "cpu"
    for command in (
        ["train", *QUICK],
        ["ratio"],
        ["train", "--model", "forecaster"],
        ["train", "--model", "party-rule"],
    ):
        assert "Use --device cpu" in demo.error(*command, "--device", "cuda")


def test_an_encoder_folder_is_used_and_recorded(demo, tiny_encoder):
    demo("train", "--encoder", tiny_encoder, "--epochs", 1)
    assert len(manifest(demo, "train")["environment"]["encoder_revision"]) == 64


def test_an_unavailable_encoder_names_the_way_out(demo, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "`--encoder learned`" in demo.error("train", "--encoder", tmp_path / "empty")


@pytest.mark.parametrize("header", ["", "2 3\n"])
def test_word_vectors_from_a_file(demo, tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(header + "tax 1 0 0\nfarms 0 1 0.5\n")
    summary = demo.json("embed-bills", "--vectors", path)
    assert (summary["width"], summary["words"]) == (3, 2)
    path.write_text(header + "tax 1 0 0\nfarms 0 1")
    assert "not a whole GloVe or word2vec file" in demo.error("embed-bills", "--vectors", path)


def test_word_vectors_that_cannot_be_downloaded(demo, monkeypatch):
    def offline(name):
        raise OSError(name)

    monkeypatch.setattr("gensim.downloader.load", offline)
    message = demo.error("embed-bills", "--preset", "paper")
    assert "glove-wiki-gigaword-100" in message and "`corpus`, which needs no download" in message


def test_the_paper_preset_reaches_later_stages_and_can_be_overridden(demo):
    assert "not the paper's" in demo("train", "--preset", "paper", "--orient", *QUICK).stderr
    trained = manifest(demo, "train")["recipe"]["parameters"]
    assert (trained["learning_rate"], trained["context"], trained["orient"]) == (1e-4, False, True)
    demo("rank")
    demo("ratio", "--epochs", 2)
    assert manifest(demo, "ratio")["recipe"]["parameters"]["loss"] == "mse"
    assert demo.json("evaluate")["cut"] == "three-way"
    assert "not_voting" in demo.table("predictions")["predicted"]


@pytest.mark.parametrize("repair", ["heavy-self-loops", "weight-triplets", "context", "place-newcomers"])
def test_switching_a_repair_off_changes_the_ranking(demo, repair):
    rankings = []
    for flag in (f"--{repair}", f"--no-{repair}"):
        demo("train", *QUICK, flag)
        demo("rank")
        rankings.append(demo.table("rank"))
    assert not rankings[0].equals(rankings[1])


def test_preference_turns_with_the_majority(cli, tmp_path):
    """The majority backs every bill and the minority none; then they change places."""
    rows = ["rollcall_id,date,member_id,party,choice"]
    for number in range(60):
        year, first = (2020, 7) if number < 50 else (2021, 3)
        for seat in range(10):
            party = "A" if seat < first else "B"
            choice = "yea" if party == ("A" if year == 2020 else "B") else "nay"
            rows.append(f"r{number},{year}-01-{number % 28 + 1:02},{party}{seat},{party},{choice}")
    (tmp_path / "ballots.csv").write_text("\n".join(rows))
    result = cli("run", tmp_path / "ballots.csv", "--encoder", "learned", "--json")
    assert "There is no bill text" in result.stderr
    assert json.loads(result.stdout)["accuracy"] == 1
    assert cli.json("run", "--set", "train.orient=false")["accuracy"] == 0.4


def test_a_backtest_averages_its_windows_and_moves_nothing(demo, tmp_path):
    demo("run", "--model", "ideal-points")
    current = demo.json("evaluate")
    args = ("backtest", "--first-year", 2022, "--last-year", 2023, "--model", "ideal-points")
    result = demo.json(*args, "--predictions", tmp_path / "p.parquet")
    assert result["years"]["2023"]["accuracy"] == current["accuracy"]
    assert result["accuracy"] == pytest.approx(sum(year["accuracy"] for year in result["years"].values()) / 2)
    assert pl.read_parquet(tmp_path / "p.parquet").height == result["ballots"]
    assert demo.json("evaluate") == current


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["split", "--test-year", 1999], 1, "no roll call in the test period, 1999-01-01 to 1999-12-31"),
        (["split", "--test-year", 2021], 1, "no roll call in the training period"),
        (["split", "--chamber", "lords"], 1, "--chamber one of: assembly"),
        (["split", "--test-start", "soon"], 2, "--test-start of split cannot be 'soon'"),
        (["influence", "--n", 100], 2, "--n of influence cannot be 100"),
        (["influence", "--n", "nan"], 2, "--n of influence cannot be nan"),
        (["train", "--model", "oracle-9"], 2, "no model 'oracle-9'"),
        (["train", "--model", "forecaster", "--without", "luck"], 2, "no group 'luck'"),
        (["run", "--set", "train.colour=red"], 2, "train has no option 'colour'"),
        (["sweep", "train.preset=default,paper"], 2, "Give it with --preset"),
        (["backtest", "--first-year", 2020], 1, "has roll calls from 2021 to 2023"),
        (["export", "secrets", "-o", "x.csv"], 2, "no table 'secrets'"),
        (["export", "members", "-o", "x.doc"], 2, "Name a file ending in .csv"),
        (["rank", "--from", "nowhere.csv"], 1, "nowhere.csv does not exist"),
    ],
)
def test_errors(demo, args, status, message):
    assert message in demo.error(*args, status=status)


def test_users_text_stays_text(cli, tmp_path):
    name = "=[bold]x[/bold]\x1b[2J"
    rows = [
        {"rollcall_id": f"r{n}", "date": f"2020-01-{n + 1:02}", "member_id": member, "name": label, "choice": "yea"}
        for n in range(10)
        for member, label in (("a", name), ("b", "@b"))
    ]
    pl.DataFrame(rows).write_csv(tmp_path / "ballots.csv")
    cli("ingest", tmp_path / "ballots.csv")
    shown = cli("influence").stdout
    assert "=[bold]x[/bold]" in shown and "\x1b" not in shown
    cli("export", "members", "-o", tmp_path / "members.csv")
    assert pl.read_csv(tmp_path / "members.csv")["name"].to_list() == ["'=[bold]x[/bold]", "'@b"]
