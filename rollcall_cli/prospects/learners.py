"""A chance learned from named features: the mean, in log odds, of a logistic regression and boosted trees.

The regression is the steadier where few bills passed, and the trees find what holds only in combination.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import xgboost
from scipy import optimize, special

# One thread, because sums split over threads round differently, and the same records must give the same forecast.
_TREES = {"objective": "binary:logistic", "nthread": 1, "base_score": 0.5, "eta": 0.08, "max_depth": 6}
_TREES |= {"subsample": 0.7, "colsample_bytree": 0.25, "reg_lambda": 10, "max_bin": 32}
_ROUNDS = 100
_PENALTY = 40.0
_ITERATIONS = 40
# Added to a feature's spread, so that one which hardly varied in training cannot swing a forecast.
_LEAST_SPREAD = 0.1
_MOST_DEVIATIONS = 5.0


def logistic_weights(x: Any, y: np.ndarray, weights: np.ndarray, offset: Any, penalty: float) -> np.ndarray:
    """Minimise the weighted log loss of `x @ b + offset`, plus penalty * |b|² / 2. `x` may be sparse."""

    def loss(b: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ b + offset
        value = weights @ (np.logaddexp(0, odds) - y * odds) + penalty * (b @ b) / 2
        return value, x.T @ (weights * (special.expit(odds) - y)) + penalty * b

    if not x.shape[1]:
        return np.zeros(0)
    return optimize.minimize(
        loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}
    ).x


@dataclass(frozen=True)
class Chance:
    level: float  # This is the log odds of the rate in the training rows.
    regression: pl.DataFrame  # Its columns are feature, center, spread and weight.
    trees: bytes  # They are in XGBoost's own format, which holds no code.

    @classmethod
    def fit(
        cls, rows: pl.DataFrame, names: Sequence[str], rising: Collection[str], y: np.ndarray, weights: np.ndarray
    ) -> "Chance":
        """The trees may not lower the chance when one of the features in `rising` goes up."""
        level = float(special.logit((weights @ y + 0.5) / (weights.sum() + 1)))
        tamed = rows.select(map(_tamed, names))
        scales = pl.DataFrame(
            {"feature": names, "center": tamed.mean().row(0), "spread": tamed.std(ddof=0).row(0)},
            {"feature": pl.String, "center": pl.Float64, "spread": pl.Float64},
        ).with_columns(pl.col("spread") + _LEAST_SPREAD)
        scales = scales.drop_nulls()  # Those features are never known in this legislature.
        names, standard = scales["feature"].to_list(), _standardised(rows, scales)
        # The last column lets the regression move the level, and is large so that the penalty hardly holds it.
        x = np.column_stack([standard, np.full(rows.height, _MOST_DEVIATIONS)])
        *slopes, shift = logistic_weights(x, y, weights, level, _PENALTY)
        data = xgboost.QuantileDMatrix(
            _matrix(rows, names), y, weight=weights, feature_names=names, max_bin=_TREES["max_bin"], nthread=1
        )
        level_of_regression = level + shift * _MOST_DEVIATIONS
        data.set_base_margin(np.full(rows.height, level))
        booster = xgboost.train(_TREES | {"monotone_constraints": {n: 1 for n in names if n in rising}}, data, _ROUNDS)
        regression = scales.with_columns(weight=pl.Series(slopes, dtype=pl.Float64))
        return cls((level + level_of_regression) / 2, regression, bytes(booster.save_raw("ubj")))

    @cached_property
    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.trees))

    @property
    def names(self) -> list[str]:
        return self.regression["feature"].to_list()

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        by_regression = _standardised(rows, self.regression) @ self.regression["weight"].to_numpy()
        by_trees = self._booster.inplace_predict(_matrix(rows, self.names), predict_type="margin")
        return special.expit(self.level + (by_regression + by_trees) / 2)

    def contributions(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return each feature's part in each row's log odds, against those of an average training row."""
        data = xgboost.DMatrix(_matrix(rows, self.names), feature_names=self.names, nthread=1)
        by_trees = self._booster.predict(data, pred_contribs=True, approx_contribs=True)[:, :-1]
        by_regression = _standardised(rows, self.regression) * self.regression["weight"].to_numpy()
        return pl.DataFrame((by_regression + by_trees) / 2, self.names, orient="row")


def _tamed(name: str) -> pl.Expr:
    """Counts and spans of days have long tails, so the regression reads their logarithms."""
    value = pl.col(name).cast(pl.Float64)
    return value.sign() * value.abs().log1p()


def _standardised(rows: pl.DataFrame, scales: pl.DataFrame) -> np.ndarray:
    deviations = (rows.select(map(_tamed, scales["feature"])).to_numpy() - scales["center"].to_numpy()) / scales[
        "spread"
    ].to_numpy()
    return np.nan_to_num(deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS))


def _matrix(rows: pl.DataFrame, names: Sequence[str]) -> np.ndarray:
    return rows.select(pl.col(names).cast(pl.Float32)).to_numpy(order="c")
