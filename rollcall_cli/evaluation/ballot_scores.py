"""A model's whole report for one test period, beside the baselines."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, class_shares
from rollcall_cli.data.vocabulary import CLASSES, YEA
from rollcall_cli.evaluation import metrics
from rollcall_cli.evaluation.slices import slices
from rollcall_cli.models.baselines import BASELINES
from rollcall_cli.models.protocol import Inputs, Ranking, mean_shares
from rollcall_cli.options import TrainOptions
from rollcall_cli.progress import SILENT

HEADLINE = ("accuracy", "f1_weighted", "f1_macro", "log_loss", "brier", "ece", "apre", "shares_mse", "tally_mae")


def baseline_rankings(view: View) -> dict[str, Ranking]:
    inputs = Inputs(view)
    return {name: rule.rank(inputs, rule.fit(inputs, TrainOptions(), SILENT)) for name, rule in BASELINES.items()}


def implied_shares(ranking: Ranking, seated: np.ndarray) -> np.ndarray:
    if ranking.probabilities is not None:
        return mean_shares(ranking.probabilities, seated)
    assert ranking.predicted is not None
    return class_shares(np.where(seated, ranking.predicted, -1))


def score(actual: np.ndarray, ranking: Ranking, shares: np.ndarray | None = None) -> dict[str, Any]:
    """Score one model's test matrices. Scores of probabilities are None where it gives none."""
    assert ranking.predicted is not None
    seated = actual >= 0
    shares = implied_shares(ranking, seated) if shares is None else shares
    share_errors = shares - class_shares(actual)
    scores = dict.fromkeys(HEADLINE) | metrics.classification(actual[seated], ranking.predicted[seated])
    scores |= {
        "apre": metrics.apre(actual, ranking.predicted),
        "shares_mse": float((share_errors**2).mean()),
        "tally_mae": float(np.abs(share_errors[:, YEA] * seated.sum(axis=1)).mean()),
    }
    if ranking.probabilities is not None:
        chances = ranking.probabilities[seated]
        bins = metrics.calibration(actual[seated], chances[:, YEA])
        scores |= {
            "log_loss": float(metrics.log_losses(actual[seated], chances).mean()),
            "brier": metrics.brier(actual[seated], chances),
            "ece": metrics.calibration_error(bins),
            "calibration": bins,
        }
    return scores


def totals_by_rollcall(actual: np.ndarray, rankings: Mapping[str, Ranking]) -> pl.DataFrame:
    """Return each roll call's counts, and for each ranking its `hits:NAME` and `loss:NAME`."""
    seated = actual >= 0
    row = np.nonzero(seated)[0]
    columns = {"ballots": seated.sum(axis=1)}
    columns |= {f"actual_{name}": (actual == index).sum(axis=1) for index, name in enumerate(CLASSES)}
    for name, ranking in rankings.items():
        columns[f"hits:{name}"] = ((ranking.predicted == actual) & seated).sum(axis=1)
        if ranking.probabilities is not None:
            losses = metrics.log_losses(actual[seated], ranking.probabilities[seated])
            columns[f"loss:{name}"] = np.bincount(row, losses, len(actual))
    return pl.DataFrame(columns)


def differences(totals: pl.DataFrame) -> dict[str, dict[str, dict[str, float]]]:
    """Return the model's accuracy and log loss less each rival's, with intervals."""
    rivals = [name.removeprefix("hits:") for name in totals.columns if name.startswith("hits:")]
    return {
        rival: {
            metric: metrics.resampled_mean(
                (totals[f"{kind}:model"] - totals[f"{kind}:{rival}"]).to_numpy(), totals["ballots"].to_numpy()
            )
            for metric, kind in (("accuracy", "hits"), ("log_loss", "loss"))
            if {f"{kind}:model", f"{kind}:{rival}"} <= set(totals.columns)
        }
        for rival in rivals
        if rival != "model"
    }


def tally_scores(totals: pl.DataFrame) -> dict[str, float | None]:
    """Score the 90% intervals and the chances of passing, for a model that gives them."""
    scores = ("interval_coverage", "interval_width", "passage_brier", "passage_brier_base_rate")
    if "p_pass" not in totals.columns:
        return dict.fromkeys(scores)
    passed = pl.col("passed").cast(pl.Float64)
    values = (
        pl.col("actual_yea").is_between("low", "high"),
        pl.col("high") - pl.col("low"),
        (pl.col("p_pass") - passed) ** 2,
        (pl.col("base_rate") - passed) ** 2,
    )
    return totals.select(v.mean().alias(name) for name, v in zip(scores, values, strict=True)).row(0, named=True)


def slice_scores(view: View, actual: np.ndarray, rankings: Mapping[str, Ranking]) -> dict[str, dict[str, Any]]:
    hits = {name: np.asarray(ranking.predicted == actual) for name, ranking in rankings.items()}
    return {
        name: {
            "ballots": int(mask.sum()),
            "accuracy": float(hits["model"][mask].mean()),
            "baselines": {rival: float(hits[rival][mask].mean()) for rival in BASELINES},
        }
        for name, mask in slices(view, actual).items()
        if mask.any()
    }


def mean_over_years(years: Sequence[Mapping[str, Any]], keys: Sequence[str]) -> dict[str, float | None]:
    """Return each score's unweighted mean over the years that have it."""
    known = {key: [year[key] for year in years if year[key] is not None] for key in keys}
    return {key: fmean(values) if values else None for key, values in known.items()}
