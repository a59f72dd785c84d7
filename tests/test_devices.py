"""Training on a GPU, as far as it can be checked without one."""

import pytest
import torch
from pretend_gpu import PretendGPU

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


@pytest.mark.parametrize("model", ["influence-gcn", "joint-gcn", "lstm-gcn", "lstm-deepwalk"])
def test_a_vote_model_finds_the_gpu_and_gives_the_cpus_scores(demo, gpu, model):
    run = ("run", "--model", model, "--encoder", "learned", *(part for q in QUICK for part in ("--set", q)))
    on_cpu = demo.json(*run, "--device", "cpu")
    with gpu:
        on_gpu = demo.json(*run, "--device", "auto")
    assert on_gpu["artifact"] != on_cpu["artifact"]
    assert on_gpu["accuracy"] == on_cpu["accuracy"]
    assert gpu.backward_passes > 0


def test_training_waits_for_the_gpu_each_epoch_and_not_each_step(demo, gpu):
    counts = []
    for epochs in (1, 3):
        with PretendGPU("mps") as counted:
            assert demo.json("train", "--encoder", "learned", "--tokens", 4, "--epochs", epochs)["device"] == "mps"
        counts.append((counted.backward_passes, counted.waits))
    (few_steps, few_waits), (steps, waits) = counts
    assert (steps - few_steps, waits - few_waits) == (2 * 8, 2 * 2)  # the training and validation losses


@pytest.mark.parametrize(
    "command",
    [
        ("topics", "--clusters", 3, "--pretrain-epochs", 1, "--compare"),
        ("classify", "--model", "tfidf-encoder", "--max-length", 16, "--max-train", 32, "--compare"),
        ("classify", "--model", "tfidf-encoder", "--max-length", 16, "--max-train", 32, "--tune-layers", "all"),
    ],
)
def test_a_document_model_trains_on_the_gpu(cli, gpu, tiny_encoder, command, monkeypatch):
    monkeypatch.setattr("rollcall_cli.documents.topics.centers.STARTS", 2)
    name, *options = command
    bills = (SAMPLE_DIR / "bills.csv", "--text-column", "title", "--label-column", "policy_area")
    with gpu:
        summary = cli.json(name, *bills, "--encoder", tiny_encoder, "--epochs", 2, *options)
    assert summary["device"] == "mps"
    assert gpu.backward_passes > 0
