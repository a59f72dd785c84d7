"""joint-gcn, its variants, the oracle and the baselines that read text."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from rollcall_cli.workspace.workspace import Workspace


def test_method_b_prefers_the_nearest_member(ingested, quick):
    ingested("run", "--model", "joint-gcn", "--set", "train.place_newcomers=false", *quick)
    workspace = Workspace(ingested.workspace)
    train, ranking = workspace.current("train"), workspace.current("rank").table("ranking")
    assert "influence" not in train.manifest.recipe.inputs
    arrays, first = train.arrays("model"), ranking.row(0, named=True)
    bill = arrays["bill_vectors"][train.table("rollcalls")["rollcall_id"].index_of(first["rollcall_id"])]
    member = arrays["member_vectors"][train.table("members")["member_id"].index_of(first["member_id"])]
    assert first["preference"] == pytest.approx(-((bill - member) ** 2).sum(), rel=1e-4)
    assert [name for name in arrays if "weight_ih" in name] == ["weights.text.lstm.weight_ih_l0"]


@pytest.mark.slow
def test_each_ablation_and_ratio_variant_is_another_model(ingested, quick):
    def points(*axes):
        return ingested.json("sweep", *axes, "--model", "joint-gcn", "--windows", 1, *quick)

    variants = points("ratio.variant=keywords,lstm,lstm-joined,cooccurrence")
    assert (variants["built"]["train"], variants["built"]["ratio"]) == (1, 4)
    ablations = points("train.graph=influence,none", "train.reader=lstm,bilstm")
    assert ablations["built"]["influence"] == 1
    assert len({point["shares_mse"] for point in variants["points"] + ablations["points"]}) == 8


def test_the_oracle_has_the_true_tallies_and_is_labelled(demo):
    assert "not a forecast" in demo("ratio", "--oracle").stderr
    scores = demo.json("evaluate", "--cut", "three-way")
    assert (scores["model"], scores["oracle"]) == ("influence-gcn (oracle)", True)
    assert scores["shares_mse"] == pytest.approx(0)
    for name, counts in scores["classes"].items():
        assert sum(row[name] for row in scores["confusion"].values()) == counts["support"]
    assert "An oracle" in demo("evaluate").stdout
    demo("ratio")
    assert not demo.json("evaluate")["oracle"]


@pytest.fixture(scope="module")
def topical(cli_at, tmp_path_factory):
    """Reds vote for coal and against solar, and Blues the reverse. Only the subject tells which a vote is."""
    folder = tmp_path_factory.mktemp("topical")
    subjects = ("Subsidise coal mines and oil wells", "Install solar panels near wind farms")
    topics = np.random.default_rng(0).integers(2, size=60)
    rows = [
        (f"v{n}", str(dt.date(2020, 1, 6) + dt.timedelta(days=7 * n)), subjects[topic], f"m{seat}", party, choice)
        for n, topic in enumerate(topics)
        for seat, party in enumerate(["Red"] * 6 + ["Blue"] * 4)
        for choice in ["yea" if (party == "Red") == (topic == 0) else "nay"]
    ]
    columns = ["rollcall_id", "date", "subject", "member_id", "party", "choice"]
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "ballots.csv")
    cli = cli_at(folder / "workspace")
    cli("ingest", folder / "ballots.csv")
    return cli


@pytest.mark.parametrize("model", ["text-ideal-points", "bert-transfer", "lstm-mlp", "lstm-party", "joint-gcn"])
def test_models_that_read_text_learn_from_it(topical, model):
    settings = ("train.learning_rate=0.02", "train.epochs=12", "train.tokens=6", "ratio.epochs=60")
    flags = [part for setting in settings for part in ("--set", setting)]
    scores = topical.json("backtest", "--model", model, "--encoder", "learned", *flags)
    assert scores["accuracy"] == 1 and scores["baselines"]["party-rule"]["accuracy"] < 0.9


def test_missing_inputs_are_never_replaced_in_silence(topical, quick):
    assert "there is no BERT" in topical("backtest", "--model", "bert-transfer", *quick).stderr
    assert "cosponsor graph has no edges" in topical("backtest", "--model", "lstm-gcn", *quick).stderr


def test_bert_transfer_reads_the_first_token_and_encodes_a_text_once(topical, monkeypatch):
    import torch

    from rollcall_cli.papers import transfer
    from rollcall_cli.text.encoders import Encoder

    seen = []

    class FirstTokenKnows:
        def encode(self, texts, output_value, show_progress_bar):
            seen.extend(texts)
            sign = [1.0 if "coal" in text else -1.0 for text in texts]
            return [torch.tensor([[value, 0.0], [-value, 1.0]]) for value in sign]  # their mean tells nothing

    monkeypatch.setattr(transfer, "load_encoder", lambda *_: Encoder(FirstTokenKnows(), "1"))
    for seed in (0, 1):
        assert topical.json("backtest", "--model", "bert-transfer", "--encoder", "toy", "--seed", seed)["accuracy"] == 1
    assert len(seen) == 2
