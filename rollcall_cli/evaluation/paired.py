"""Two forecasts of the same ballots: each score's difference, with an interval."""

from typing import Any

import numpy as np

from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.evaluation import metrics

_DRAWS = 2000
_CELLS = len(CLASSES) ** 2


class Totals:
    """One forecast's sums for each roll call, from which any resample of the roll calls can be scored."""

    def __init__(
        self,
        rollcall: np.ndarray,
        actual: np.ndarray,
        predicted: np.ndarray,
        chances: np.ndarray | None,
        tally_errors: np.ndarray,
    ) -> None:
        """`tally_errors` has an entry for each roll call, and the others one for each ballot."""
        cell = rollcall.astype(np.int64) * _CELLS + actual.astype(np.int64) * len(CLASSES) + predicted
        self.confusion = np.bincount(cell, minlength=len(tally_errors) * _CELLS).reshape(-1, _CELLS).astype(float)
        self.tally_errors = tally_errors
        self.losses: dict[str, np.ndarray] = {}
        if chances is not None:
            self.losses["log_loss"] = np.bincount(rollcall, metrics.log_losses(actual, chances))
            self.losses["brier"] = np.bincount(rollcall, metrics.brier_scores(actual, chances))

    def scores(self, weights: np.ndarray) -> dict[str, float]:
        """Return the scores when each roll call counts as many times as its weight."""
        confusion = (weights @ self.confusion).reshape(len(CLASSES), len(CLASSES))
        ballots, support, f1 = confusion.sum(), confusion.sum(axis=1), metrics.f1_by_class(confusion)
        return {
            "accuracy": float(np.trace(confusion) / ballots),
            "f1_weighted": float(f1 @ support / ballots),
            "f1_macro": float(f1.mean()),
            **{name: float(weights @ losses / ballots) for name, losses in self.losses.items()},
            "tally_error": float(weights @ self.tally_errors / weights.sum()),
        }


def paired_differences(a: Totals, b: Totals) -> dict[str, dict[str, Any]]:
    """Return each score that both have: `a`, `b`, and a less b as its `mean`, `low` and `high`.

    The 95% interval is a bootstrap of whole roll calls, as members err together. Both are scored on each draw.
    One roll call gives no interval.
    """
    count, random = len(a.tally_errors), np.random.default_rng(0)
    of_a, of_b = a.scores(np.ones(count)), b.scores(np.ones(count))
    resamples = (np.bincount(random.integers(count, size=count), minlength=count).astype(float) for _ in range(_DRAWS))
    draws = [(a.scores(weights), b.scores(weights)) for weights in resamples]
    found = {}
    for name in (name for name in of_a if name in of_b):
        gaps = [first[name] - second[name] for first, second in draws]
        low, high = np.quantile(gaps, [0.025, 0.975]).tolist() if count > 1 else (None, None)
        found[name] = {"a": of_a[name], "b": of_b[name], "mean": of_a[name] - of_b[name], "low": low, "high": high}
    return found
