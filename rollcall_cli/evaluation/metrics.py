"""Scores of predicted ballots. Arguments are flat arrays with an entry a ballot, unless they say otherwise."""

from typing import Any

import numpy as np

from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA

CALIBRATION_BINS = 10


def classification(actual: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    """Accuracy and F1 over the three classes. A class never seen or predicted has an F1 of 0."""
    size = len(CLASSES)
    confusion = np.bincount(actual.astype(int) * size + predicted, minlength=size**2).reshape(size, size)
    hits, support, claimed = np.diag(confusion), confusion.sum(axis=1), confusion.sum(axis=0)
    f1 = f1_by_class(confusion)
    return {
        "accuracy": float(hits.sum() / support.sum()),
        "f1_weighted": float(f1 @ support / support.sum()),
        "f1_macro": float(f1.mean()),
        "classes": {
            name: {
                "precision": float(hits[index] / max(claimed[index], 1)),
                "recall": float(hits[index] / max(support[index], 1)),
                "f1": float(f1[index]),
                "support": int(support[index]),
            }
            for index, name in enumerate(CLASSES)
        },
        "confusion": {
            name: dict(zip(CLASSES, row, strict=True)) for name, row in zip(CLASSES, confusion.tolist(), strict=True)
        },
    }


def f1_by_class(confusion: np.ndarray) -> np.ndarray:
    return 2 * np.diag(confusion) / np.maximum(confusion.sum(axis=1) + confusion.sum(axis=0), 1)


def log_losses(actual: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """-ln of the probability given to what happened, for each ballot."""
    given = probabilities[np.arange(len(actual)), actual].astype(np.float64)
    return -np.log(np.maximum(given, 1e-15))


def brier(actual: np.ndarray, probabilities: np.ndarray) -> float:
    return float(brier_scores(actual, probabilities).mean())


def brier_scores(actual: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Each ballot's squared error of the probabilities, summed over the three classes: 0 at best, 2 at worst."""
    errors = probabilities.astype(np.float64) - (actual[:, None] == np.arange(len(CLASSES)))
    return (errors**2).sum(axis=1)


def calibration(actual: np.ndarray, p_yea: np.ndarray) -> list[dict[str, float]]:
    """The mean `p_yea` and the share who voted yea, in each tenth of the scale that has ballots."""
    place = np.minimum((p_yea * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    count, forecast, observed = (np.bincount(place, w, CALIBRATION_BINS) for w in (None, p_yea, actual == YEA))
    return [
        {
            "bin": int(b),
            "ballots": int(count[b]),
            "forecast": float(forecast[b] / count[b]),
            "observed": float(observed[b] / count[b]),
        }
        for b in np.flatnonzero(count).tolist()
    ]


def calibration_error(bins: list[dict[str, float]]) -> float:
    """ECE: the gap between forecast and observed, averaged over bins by their ballots."""
    gaps = [abs(entry["forecast"] - entry["observed"]) for entry in bins]
    return float(np.average(gaps, weights=[entry["ballots"] for entry in bins]))


def pooled_calibration_error(bins: list[dict[str, float]]) -> float | None:
    """The ECE of several periods' ballots taken together, in which errors of opposite sign cancel."""
    gaps = np.zeros(CALIBRATION_BINS)
    for entry in bins:
        gaps[int(entry["bin"])] += entry["ballots"] * (entry["forecast"] - entry["observed"])
    return float(np.abs(gaps).sum() / sum(entry["ballots"] for entry in bins)) if bins else None


def apre(actual: np.ndarray, predicted: np.ndarray) -> float | None:
    """APRE = (losing-side votes - errors) / losing-side votes, on yeas and nays. Takes matrices.

    Its zero is a forecaster told the winning side of every vote, so a true forecast can fall below it.
    """
    losing = np.minimum((actual == YEA).sum(axis=1), (actual == NAY).sum(axis=1)).sum()
    errors = (((actual == YEA) | (actual == NAY)) & (actual != predicted)).sum()
    return float(1 - errors / losing) if losing else None


def resampled_mean(totals: np.ndarray, ballots: np.ndarray, draws: int = 2000) -> dict[str, float]:
    """A mean per ballot with its 95% interval. Roll calls are resampled whole, as members err together."""
    random = np.random.default_rng(0)
    picks = (random.integers(len(totals), size=len(totals)) for _ in range(draws))
    low, high = np.quantile([totals[pick].sum() / ballots[pick].sum() for pick in picks], [0.025, 0.975])
    return {"mean": float(totals.sum() / ballots.sum()), "low": float(low), "high": float(high)}
