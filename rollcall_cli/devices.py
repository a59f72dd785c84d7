"""Choosing where torch computes, and making it repeatable on the CPU."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Reporter

if TYPE_CHECKING:
    import torch

_GPUS = ("cuda", "mps")


def choose_device(wanted: str) -> torch.device:
    """Return the device asked for; `auto` is the first of CUDA, MPS and the CPU that is there."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        wanted = next(name for name, there in present.items() if there)
    kind, _, index = wanted.partition(":")
    if not present[kind]:
        raise RollcallError(
            f"--device {wanted} was asked for, but torch {torch.__version__} finds no such GPU here. "
            "Use --device cpu or --device auto."
        )
    if index and int(index) >= (count := torch.cuda.device_count()):
        raise RollcallError(
            f"--device {wanted} was asked for, but torch finds {count} CUDA GPU{'s' * (count != 1)} here. "
            f"They are numbered from cuda:0{f' to cuda:{count - 1}' if count > 1 else ''}."
        )
    return torch.device(kind, int(index)) if index else torch.device(kind)


def check_device(wanted: str) -> None:
    """Refuse a GPU that is not there before any work, even for a model that has no use for it."""
    if wanted.startswith(_GPUS):
        choose_device(wanted)


def warn_if_unused(wanted: str, used: str, reporter: Reporter) -> None:
    if wanted.startswith(_GPUS) and not used.startswith(_GPUS):
        reporter.warn(f"This model has no network to put on --device {wanted}; it ran on the CPU.")


def is_out_of_memory(error: BaseException) -> bool:
    """CUDA and MPS each say so in a RuntimeError."""
    return isinstance(error, RuntimeError) and "out of memory" in str(error)


def describe_device(device: torch.device) -> str:
    import torch

    return f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


def seed_torch(seed: int) -> None:
    """Seed torch, and hold it to one thread.

    Sums split over threads round differently, so the result would depend on the machine's cores;
    the vote networks are too small to gain from more.
    """
    import torch

    torch.manual_seed(seed)
    torch.set_num_threads(1)
