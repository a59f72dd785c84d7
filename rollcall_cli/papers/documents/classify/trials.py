"""Which documents train and which are scored, and the scores of all trials together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.classify.folds import deal, set_aside
from rollcall_cli.papers.documents.classify.protocol import Prediction
from rollcall_cli.papers.documents.scores import auc, class_scores

_HELD_OUT = 0.2
# Two classes must each have this many documents: one to score, and two for cross-validation.
_LEAST = 3


@dataclass(frozen=True)
class Result:
    # These are the true labels of the scored documents.
    labels: list[str]
    # These are the classes that the models were trained on.
    classes: list[str]
    predictions: dict[str, Prediction]


def check_classes(labels: pl.Series, source: str) -> None:
    counts = labels.value_counts(name="count").sort("count", labels.name, descending=True)
    if counts.height == 1:
        raise RollcallError(
            f"{source} has one class to train on, {labels[0]!r}, and a classifier needs two or more. "
            "Add documents of another class, or check which column holds the labels."
        )
    if counts.height == 0 or counts["count"][1] < _LEAST:
        raise RollcallError(
            f"{source} has {len(labels):,} documents to train on, in {counts.height:,} classes. A classifier needs "
            f"two classes with at least {_LEAST} each. Add documents, or check which column holds the labels."
        )


def held_out_parts(labels: pl.Series, folds: int | None, seed: int) -> list[np.ndarray]:
    """Mark the documents to score in each trial: each fold in turn, or else one fifth."""
    values = labels.to_numpy()
    if folds is None:
        return [set_aside(values, _HELD_OUT, seed)]
    if folds > len(values):
        raise RollcallError(f"There are {len(values)} labelled documents, too few for --folds {folds}. Give fewer.")
    fold = deal(values, folds, seed)
    return [fold == number for number in range(folds)]


def score_results(results: Sequence[Result]) -> dict[str, dict[str, Any]]:
    """Labels are scored over all trials together. AUC is the trials' mean, since each has its own model."""
    labels: dict[str, list[str]] = defaultdict(list)
    predicted: dict[str, list[str]] = defaultdict(list)
    areas: dict[str, list[float]] = defaultdict(list)
    for result in results:
        for name, prediction in result.predictions.items():
            labels[name] += result.labels
            predicted[name] += [result.classes[number] for number in prediction.predicted]
            area = (
                None
                if prediction.probabilities is None
                else auc(result.labels, result.classes, prediction.probabilities)
            )
            areas[name] += [] if area is None else [area]
    return {
        name: {"auc": float(np.mean(areas[name])) if areas[name] else None} | class_scores(labels[name], guesses)
        for name, guesses in predicted.items()
    }
