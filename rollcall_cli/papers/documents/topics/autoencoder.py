"""The autoencoder over bodies, which every deep model here starts from."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from rollcall_cli.progress import Reporter

LEARNING_RATE = 1e-3
_BATCH = 256
# Pretraining takes at least this many steps, because a small collection has few batches in an epoch.
_PRETRAINING_STEPS = 300


class Autoencoder(nn.Module):
    def __init__(self, inputs: int, widths: Sequence[int]) -> None:
        super().__init__()
        sizes = [inputs, *widths]
        self.encoder = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes))
        self.decoder = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(reversed(sizes)))

    def encode(self, bodies: Tensor) -> list[Tensor]:
        """Return each layer's output. The last is the code."""
        return _through(self.encoder, bodies)

    def reconstruction_loss(self, code: Tensor, bodies: Tensor) -> Tensor:
        return nn.functional.mse_loss(_through(self.decoder, code)[-1], bodies)


def _through(layers: nn.ModuleList, values: Tensor) -> list[Tensor]:
    outputs = []
    for depth, layer in enumerate(layers, 1):
        values = layer(values).relu() if depth < len(layers) else layer(values)
        outputs.append(values)
    return outputs


def pretrain(bodies: Tensor, widths: Sequence[int], epochs: int, seed: int, reporter: Reporter) -> Autoencoder:
    torch.manual_seed(seed)
    model = Autoencoder(bodies.shape[1], widths).to(bodies.device)
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    batch_size = max(8, min(_BATCH, len(bodies) * epochs // _PRETRAINING_STEPS))
    for _ in reporter.track(range(epochs), "Pretraining the autoencoder"):
        for rows in torch.randperm(len(bodies)).split(batch_size):
            batch = bodies[rows]
            optimizer.zero_grad()
            model.reconstruction_loss(model.encode(batch)[-1], batch).backward()
            optimizer.step()
    return model
