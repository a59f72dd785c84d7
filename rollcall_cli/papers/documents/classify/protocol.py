"""What every classifier offers. Classes are numbered; their names are kept beside the model."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Prediction:
    predicted: np.ndarray
    probabilities: np.ndarray | None = None


def most_probable(probabilities: np.ndarray) -> Prediction:
    return Prediction(probabilities.argmax(axis=1), probabilities)


class Classifier(Protocol):
    def probabilities(self, documents: pl.DataFrame) -> np.ndarray:
        """Return a row a document and a column a class."""

    def vocabulary(self) -> set[str]:
        """Return the terms that it learned from."""

    def describe(self) -> dict[str, Any]:
        """Say what training chose."""

    def save(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Return the whole state, as JSON values and plain arrays."""
