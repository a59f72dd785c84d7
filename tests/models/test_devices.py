"""Training on a GPU, as far as it can be checked without one."""

import pytest
import torch
from pretend_gpu import PretendGPU

from rollcall_cli.devices import choose_device
from rollcall_cli.sample import SAMPLE_DIR

QUICK = ("train.epochs=2", "train.tokens=4", "ratio.epochs=3")


@pytest.fixture
def gpu(monkeypatch):
    """MPS, since its rules are CUDA's and one more."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    return PretendGPU("mps")


def test_the_stand_in_refuses_what_a_gpu_would(gpu):
    with gpu:
        there = torch.ones(2, device="mps")
        assert (there * 2).cpu().numpy().tolist() == [2, 2]
        for fault in (lambda: there + torch.ones(2), there.numpy, there.double, lambda: torch.ones(3)[there.long()]):
            with pytest.raises(AssertionError):
                fault()


@pytest.mark.parametrize(
    ("model", "dense_above"), [("influence-gcn", 0), ("influence-gcn", 1), ("joint-gcn", 0), ("lstm-gcn", 0)]
)
def test_a_vote_model_finds_the_gpu_and_gives_the_cpus_scores(demo, gpu, tiny_encoder, model, dense_above, monkeypatch):
    # The sample's graphs are all dense; a real chamber's graph of bills is not.
    monkeypatch.setattr("rollcall_cli.papers.neural.layers._DENSE_ABOVE", dense_above)
    run = ("run", "--model", model, "--encoder", tiny_encoder, *(part for q in QUICK for part in ("--set", q)))
    on_cpu = demo.json(*run, "--device", "cpu")
    with gpu:
        on_gpu = demo.json(*run, "--device", "auto")
    assert on_gpu["artifact"] != on_cpu["artifact"]
    assert on_gpu["accuracy"] == on_cpu["accuracy"]
    assert gpu.backward_passes > 0


def test_bills_are_encoded_on_the_gpu(demo, gpu, tiny_encoder):
    with gpu:
        summary = demo.json("train", "--model", "bert-transfer", "--encoder", tiny_encoder, "--tokens", 4)
    assert summary["device"] == "mps" and gpu.waits > 0


@pytest.mark.parametrize("model", ["influence-gcn", "joint-gcn", "lstm-deepwalk"])
def test_training_waits_for_the_gpu_each_epoch_and_not_each_step(demo, gpu, model):
    counts = []
    for epochs in (1, 2):
        with PretendGPU("mps") as counted:
            demo("train", "--model", model, "--encoder", "learned", "--tokens", 4, "--epochs", epochs)
        counts.append((counted.backward_passes, counted.waits))
    steps, waits = (two - one for one, two in zip(*counts, strict=True))
    assert 0 < waits < steps == 8


def test_a_full_gpu_is_reported_as_such(demo, monkeypatch):
    def refuse(*args, **kwargs):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB")

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", refuse)
    assert "The GPU is out of memory" in demo.error("train", "--encoder", "never-loaded")


@pytest.mark.parametrize(
    "command",
    [
        ("topics", "--clusters", 3, "--pretrain-epochs", 1, "--compare"),
        ("classify", "--model", "tfidf-encoder", "--max-length", 16, "--max-train", 32, "--compare"),
        ("classify", "--model", "tfidf-encoder", "--max-length", 16, "--max-train", 32, "--tune-layers", "all"),
    ],
)
def test_a_document_model_trains_on_the_gpu(cli, gpu, tiny_encoder, command, monkeypatch):
    monkeypatch.setattr("rollcall_cli.papers.documents.topics.centers.STARTS", 2)
    name, *options = command
    bills = (SAMPLE_DIR / "bills.csv", "--text-column", "title", "--label-column", "policy_area")
    with gpu:
        summary = cli.json(name, *bills, "--encoder", tiny_encoder, "--epochs", 2, *options)
    assert summary["device"] == "mps"
    assert gpu.backward_passes > 0


def test_one_of_several_gpus_can_be_chosen(ingested, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert choose_device("cuda:1") == torch.device("cuda", 1)
    assert "cuda:0 to cuda:1" in ingested.error("train", "--model", "party-rule", "--device", "cuda:2")
    assert "ran on the CPU" in ingested("train", "--model", "party-rule", "--device", "cuda:1").stderr
    assert "cuda:N" in ingested.error("train", "--device", "gpu1", status=2)


def test_ideal_points_on_a_gpu_are_the_cpus_and_a_small_job_stays_on_the_cpu(ingested, gpu):
    with gpu:
        auto, there = (ingested.json("ideal-points", "--end", 2021, "--device", name) for name in ("auto", "mps"))
    assert (auto["device"], there["device"]) == ("cpu", "mps")
    for column in ("dim1", "dim2", "dim1_low"):
        expected = [member[column] for member in auto["members"]]
        assert [member[column] for member in there["members"]] == pytest.approx(expected, abs=0.02)
