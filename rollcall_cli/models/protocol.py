"""What a vote model is handed, and what it gives back."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import polars as pl

from rollcall_cli.data.known import KnownMatrices
from rollcall_cli.data.view import View
from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.catalog import entry
from rollcall_cli.options import RatioOptions, TrainOptions
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.text.vectors import WordVectors


@dataclass(frozen=True)
class Inputs:
    """The view, and the outputs of the stages that the model's catalog entry asks for."""

    view: View
    influence: np.ndarray | None = None  # It has a row and a column for each member.
    words: WordVectors | None = None
    bill_vectors: np.ndarray | None = None  # It has a row for each roll call of the agenda.
    similarity: Edges | None = None
    # Under `live`, this has every row's choices, though never while fitting. A forecast may read earlier days only.
    live: np.ndarray | None = None
    known: KnownMatrices | None = None  # A conditional forecast is told this of the test roll calls. Fitting never is.
    reporter: Reporter = SILENT
    ties: np.ndarray | None = None  # Member by member: how far the graph's pairs move together, from -1 to 1.
    purpose_vectors: np.ndarray | None = None  # For each roll call, the vector of its amendment's purpose, or zeros.
    live_abstentions: pl.DataFrame | None = None  # With `live`: those of the test period, as in `View.abstentions`.


@dataclass
class Fit:
    """A trained model as plain data. `member_vectors` and `bill_vectors`, if there, share a space."""

    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)  # These must be JSON values.
    summary: dict[str, Any] = field(default_factory=dict)  # This is shown to the user.
    environment: dict[str, Any] = field(default_factory=lambda: {"device": "cpu"})
    scratch: dict[str, Any] = field(default_factory=dict)  # `rank` and `ratio` share work here. It is never stored.


@dataclass(frozen=True)
class Ranking:
    """Matrices over `view.test` and all members; values for members not seated are ignored."""

    preference: np.ndarray  # A member with a higher one is likelier to vote yea.
    probabilities: np.ndarray | None = None  # Its last axis runs over CLASSES.
    predicted: np.ndarray | None = None  # A model gives it only if it is not simply the likeliest class.


@dataclass(frozen=True)
class Shares:
    shares: np.ndarray  # It has a row for each of `view.test` and a column for each of CLASSES.
    tally: dict[str, np.ndarray] = field(default_factory=dict)  # Its keys are expected_yeas, low, high and p_pass.
    fit: Fit = field(default_factory=Fit)  # This holds a model that was trained for the shares alone.


class VoteModel(Protocol):
    def fit(self, inputs: Inputs, options: TrainOptions, reporter: Reporter) -> Fit: ...

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking: ...

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares: ...


def load_model(name: str) -> VoteModel:
    module, _, attribute = entry(name).location.partition(":")
    return getattr(importlib.import_module(f"rollcall_cli.{module}"), attribute)()


def mean_shares(probabilities: np.ndarray, seated: np.ndarray) -> np.ndarray:
    """Return the shares that each roll call's ballot probabilities add up to."""
    return (probabilities * seated[..., None]).sum(axis=1, dtype=np.float64) / seated.sum(axis=1, keepdims=True)


def part(arrays: Mapping[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    """Return the arrays that were stored as `prefix.NAME`, each under its NAME."""
    # The items are copied first, as another thread may be adding to them.
    stored = list(arrays.items())
    return {name.removeprefix(f"{prefix}."): array for name, array in stored if name.startswith(f"{prefix}.")}
