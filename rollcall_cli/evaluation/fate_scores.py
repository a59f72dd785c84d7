"""Scores of forecasts of how far bills get."""

import numpy as np
import polars as pl


def score_chances(chances: np.ndarray, happened: np.ndarray) -> dict[str, float]:
    """Score chances of an event that befell some of the bills and not others.

    `auc` is the chance that a bill which got so far is ranked above one which did not, with ties counted as half.
    `skill` is 1 - Brier score / the Brier score of giving every bill the true `rate`.
    """
    rate, successes = float(happened.mean()), int(happened.sum())
    ranks = pl.Series(chances).rank().to_numpy()
    auc = (ranks[happened].sum() - successes * (successes + 1) / 2) / (successes * (len(happened) - successes))
    skill = 1 - np.mean((chances - happened) ** 2) / (rate * (1 - rate))
    return {"rate": rate, "mean": float(chances.mean()), "auc": float(auc), "skill": float(skill)}
