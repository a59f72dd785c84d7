"""Soft assignment to centres, and the sharper target that trains it."""

import numpy as np
import torch
from torch import Tensor, nn


def group_means(code: Tensor, group: np.ndarray, clusters: int) -> Tensor:
    """Return each group's mean code. An empty group's is the origin."""
    member = nn.functional.one_hot(torch.as_tensor(group, device=code.device).long(), clusters).to(code.dtype)
    return member.T @ code / member.sum(dim=0).clamp(min=1)[:, None]


def squared_distances(code: Tensor, centers: Tensor) -> Tensor:
    # The square is multiplied out, since a table of differences would hold documents x clusters x width numbers.
    return (code.square().sum(1, keepdim=True) - 2 * code @ centers.T + centers.square().sum(1)).clamp(min=0)


def student_t(code: Tensor, centers: Tensor) -> Tensor:
    """q(i,j) is proportional to 1 / (1 + |code(i) - centre(j)|^2)."""
    closeness = 1 / (1 + squared_distances(code, centers))
    return closeness / closeness.sum(dim=1, keepdim=True)


def sharpen(q: Tensor) -> Tensor:
    """p(i,j) is proportional to q(i,j)^2 / (sum over i of q(i,j)). It is a target, so it has no gradient."""
    weight = q.detach().square() / q.detach().sum(dim=0)
    return weight / weight.sum(dim=1, keepdim=True)


def divergence(target: Tensor, log_probability: Tensor) -> Tensor:
    """Return KL(target, probability), averaged over documents."""
    return nn.functional.kl_div(log_probability, target, reduction="batchmean")
