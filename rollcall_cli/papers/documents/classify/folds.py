"""Dividing labelled documents so that each part has its share of each class."""

import numpy as np


def deal(labels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Return each document's fold. Classes are dealt round like cards, so a rare one is no obstacle."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    fold = np.empty(len(labels), int)
    fold[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds
    return fold


def set_aside(labels: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Mark about `share` of each class, leaving at least two of its documents unmarked."""
    marked = np.zeros(len(labels), bool)
    random = np.random.default_rng(seed)
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        marked[rows[: max(0, min(round(share * len(rows)), len(rows) - 2))]] = True
    return marked
