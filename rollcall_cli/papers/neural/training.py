"""Adam with early stopping."""

import copy
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.data.view import View
from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Reporter

_FEWEST_BATCHES = 8


def train_early_stopping(
    network: nn.Module,
    batch_losses: Callable[[], Iterable[Tensor]],
    validation_loss: Callable[[], Tensor],
    *,
    learning_rate: float,
    epochs: int,
    patience: int,
    reporter: Reporter,
    description: str,
) -> dict[str, Any]:
    """Train until the validation loss stalls, keep the best epoch's weights, and return the losses."""
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], learning_rate, foreach=True)
    history: list[dict[str, float]] = []
    best_loss, best_epoch, best_weights = math.inf, 0, network.state_dict()
    for epoch in reporter.track(range(1, epochs + 1), description, epochs):
        network.train()
        losses = []
        for loss in batch_losses():
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            # The losses are read only once an epoch, because reading one makes a GPU wait.
            losses.append(loss.detach())
        network.eval()
        with torch.no_grad():
            validation = float(validation_loss())
        if not math.isfinite(validation):
            raise RollcallError(f"The loss is no longer a number at epoch {epoch}. Lower --learning-rate.")
        history.append({"epoch": epoch, "train": float(torch.stack(losses).mean()), "validation": validation})
        if validation < best_loss:
            best_loss, best_epoch, best_weights = validation, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_weights)
    return {"best_epoch": best_epoch, "losses": history}


def fit_and_validation_rows(view: View) -> tuple[np.ndarray, np.ndarray]:
    """Return the places in `view.training` to fit on and to validate on; all of them, if none is set aside."""
    aside = np.isin(view.training, view.rows("validation"))
    return np.flatnonzero(~aside), np.flatnonzero(aside | ~aside.any())


def batch_count(rows: int, size: int) -> int:
    """Return the number of batches in an epoch. A small legislature gets smaller ones, to have enough steps."""
    return min(max(rows // size, _FEWEST_BATCHES), rows)


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {f"weights.{name}": value.cpu().numpy() for name, value in network.state_dict().items()}


def floats(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.tensor(array, dtype=torch.float32, device=device)


def standardized(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Scale columns by the mean and spread of the `reference` rows; one that is constant there becomes 0."""
    spread = values[reference].std(axis=0)
    return (values - values[reference].mean(axis=0)) / np.where(spread > 1e-6, spread, np.inf)
