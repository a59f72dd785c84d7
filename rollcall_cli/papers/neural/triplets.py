"""Triplets: a bill and two members whose choices differ."""

import numpy as np
import torch
from torch import Tensor

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA

# In each pair the first choice is the one nearer to the bill: yea before not voting, and that before nay.
_PAIRS = np.array([(YEA, NOT_VOTING), (YEA, NAY), (NOT_VOTING, NAY)])


class Triplets:
    """Draws pairs of members for many roll calls at once, evenly among the pairs that differ."""

    def __init__(self, choices: np.ndarray, *, weighted: bool, device: torch.device) -> None:
        self.device = device
        self.counts = group_counts(choices, 3)
        self.starts = np.cumsum(self.counts, axis=1) - self.counts
        self.by_choice = np.argsort(np.where(choices < 0, 3, choices), axis=1, kind="stable")
        pairs = self.counts[:, _PAIRS[:, 0]] * self.counts[:, _PAIRS[:, 1]]
        self.bounds = np.cumsum(pairs, axis=1) / np.maximum(pairs.sum(axis=1, keepdims=True), 1)
        # A near-unanimous vote orders only its absentees, so weigh a vote by its share of differing pairs.
        weight = pairs.sum(axis=1) / self.counts.sum(axis=1) ** 2 if weighted else pairs.any(axis=1)
        self.weight = torch.tensor(weight / max(weight.mean(), 1e-12), dtype=torch.float32, device=device)

    def draw(self, size: int, random: np.random.Generator) -> Tensor:
        """Return members indexed by roll call, then positive or negative, then draw."""
        rows = np.arange(len(self.counts))[:, None, None]
        kind = (random.random((len(rows), size, 1)) >= self.bounds[:, None, :2]).sum(axis=2)
        choice = _PAIRS[kind].transpose(0, 2, 1)
        place = self.starts[rows, choice] + (random.random(choice.shape) * self.counts[rows, choice]).astype(int)
        return torch.tensor(self.by_choice[rows, np.minimum(place, self.by_choice.shape[1] - 1)], device=self.device)

    def loss(self, preference: Tensor, drawn: Tensor, rows: Tensor, margin: float) -> Tensor:
        """max(0, margin + d(bill, positive) - d(bill, negative)), with d the negative preference."""
        positive, negative = (preference.gather(1, drawn[rows, end]) for end in (0, 1))
        return (torch.relu(margin - positive + negative).mean(dim=1) * self.weight[rows]).mean()
