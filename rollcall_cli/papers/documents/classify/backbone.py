"""A pretrained encoder whose upper layers are tuned. The output of the frozen layers is computed once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from rollcall_cli.errors import RollcallError

_CACHE_BYTES = 4 * 2**30


class _Reached(Exception):
    """Stops a forward pass at the first tuned layer."""


@dataclass(frozen=True)
class Snapshot:
    """The tuned layers' weights at one moment, and the pooled outputs already computed with them."""

    weights: dict[str, Tensor]
    pooled: dict[str, Tensor] = field(default_factory=dict)


class Backbone:
    def __init__(self, model: Any, tokenizer: Any, tune_layers: int | str, max_length: int, pooling: str) -> None:
        self.model, self.tokenizer, self.pooling = model, tokenizer, pooling
        self.max_length = max_length
        self.cache: dict[str, Tensor] = {}
        self._cached_bytes = 0
        depth = model.config.num_hidden_layers
        self.frozen = 0 if isinstance(tune_layers, str) else max(0, depth - tune_layers)
        model.requires_grad_(not self.frozen)
        if self.frozen:
            self._owner, self._attribute = _layer_list(model, depth)
            self._layers = getattr(self._owner, self._attribute)
            self._layers[self.frozen :].requires_grad_(True)
        self.tuned = {name: value for name, value in model.named_parameters() if value.requires_grad}
        self.pretrained = self.snapshot()

    @property
    def device(self) -> torch.device:
        return self.model.device

    def snapshot(self) -> Snapshot:
        return Snapshot({name: value.detach().cpu().clone() for name, value in self.tuned.items()})

    @torch.no_grad()
    def restore(self, snapshot: Snapshot) -> None:
        for name, value in self.tuned.items():
            value.copy_(snapshot.weights[name])

    def pooled(self, texts: Sequence[str], *, training: bool = False) -> Tensor:
        batch = self._tokens(texts)
        if not self.frozen:
            states = self.model.train(training)(**batch).last_hidden_state
        else:
            states = self._frozen_states(texts)
            if self.tuned:
                with self._upper_layers(states):
                    states = self.model.train(training)(**batch).last_hidden_state
        if self.pooling == "cls":
            return states[:, 0]
        mask = batch["attention_mask"][..., None]
        return (states * mask).sum(dim=1) / mask.sum(dim=1)

    def _tokens(self, texts: Sequence[str]) -> Any:
        batch = self.tokenizer(
            list(texts),
            max_length=self.max_length,
            truncation=True,
            padding=True,
            padding_side="right",
            return_tensors="pt",
        )
        return batch.to(self.device)

    def _frozen_states(self, texts: Sequence[str]) -> Tensor:
        fresh: dict[str, Tensor] = {}
        if missing := [text for text in dict.fromkeys(texts) if text not in self.cache]:
            batch = self._tokens(missing)
            # States are always rounded to half precision, so the result does not depend on whether they fit in memory.
            states = self._lower_layers(batch).half().cpu()
            for text, state, length in zip(missing, states, batch["attention_mask"].sum(dim=1), strict=True):
                fresh[text] = state[: int(length)].clone()
                if self._cached_bytes < _CACHE_BYTES:
                    self.cache[text] = fresh[text]
                    self._cached_bytes += fresh[text].nbytes
        rows = [fresh[text] if text in fresh else self.cache[text] for text in texts]
        return nn.utils.rnn.pad_sequence(rows, batch_first=True).to(self.device, torch.float32)

    @torch.no_grad()
    def _lower_layers(self, batch: Any) -> Tensor:
        if not self.tuned:
            return self.model.eval()(**batch).last_hidden_state
        seen = []

        def stop(layer: nn.Module, inputs: tuple[Any, ...]) -> None:
            seen.append(inputs[0])
            raise _Reached

        with self._layers[self.frozen].register_forward_pre_hook(stop), suppress(_Reached):
            self.model.eval()(**batch)
        return seen[0]

    @contextmanager
    def _upper_layers(self, states: Tensor) -> Iterator[None]:
        """Have the model's own forward pass, with its own masks, start from `states` at the first tuned layer."""
        upper = self._layers[self.frozen :]
        setattr(self._owner, self._attribute, upper)
        try:
            with upper[0].register_forward_pre_hook(lambda layer, inputs: (states, *inputs[1:])):
                yield
        finally:
            setattr(self._owner, self._attribute, self._layers)


def _layer_list(model: Any, depth: int) -> tuple[nn.Module, str]:
    for owner in model.modules():
        for attribute, child in owner.named_children():
            if isinstance(child, nn.ModuleList) and len(child) == depth:
                return owner, attribute
    raise RollcallError(
        f"The layers of a {model.config.model_type} encoder cannot be tuned apart. Use --tune-layers all."
    )
