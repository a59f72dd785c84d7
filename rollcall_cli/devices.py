"""Choosing where torch computes, and making it repeatable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollcall_cli.errors import RollcallError

if TYPE_CHECKING:
    import torch


def choose_device(wanted: str) -> torch.device:
    """Return the device asked for; `auto` is the first of CUDA, MPS and the CPU that is there."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        wanted = next(name for name, there in present.items() if there)
    if not present[wanted]:
        raise RollcallError(
            f"--device {wanted} was asked for, but torch {torch.__version__} finds no such GPU here. "
            "Use --device cpu or --device auto."
        )
    return torch.device(wanted)


def describe_device(device: torch.device) -> str:
    import torch

    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


def seed_torch(seed: int) -> None:
    """Seed torch, and hold it to one thread.

    Sums split over threads round differently, so the result would depend on the machine's cores;
    the vote networks are too small to gain from more.
    """
    import torch

    torch.manual_seed(seed)
    torch.set_num_threads(1)
