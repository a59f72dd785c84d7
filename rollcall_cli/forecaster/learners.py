"""Boosted trees, whose fitted state is plain bytes, so that a saved model holds no code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xgboost
from scipy import special

Arrays = dict[str, np.ndarray]


def logit(p: np.ndarray, edge: float = 0.002) -> np.ndarray:
    return special.logit(np.clip(p, edge, 1 - edge))


@dataclass(frozen=True)
class Trees:
    """Shifts in log odds. Features are picked by name, so one that has moved or been added cannot be misread."""

    saved: np.ndarray  # This is XGBoost's own serialisation, which holds the features' names.

    @classmethod
    def fit(
        cls,
        features: Mapping[str, np.ndarray],
        target: np.ndarray,
        level: Callable[[np.ndarray], np.ndarray],
        weights: np.ndarray,
        rounds: Sequence[int],
        **settings: Any,
    ) -> "Trees":
        """`level` gives what the shifts are added to. It is asked, with the shifts so far, before each of `rounds`."""
        # One thread: sums split over threads round differently, and a seed must give one result.
        fixed = {"objective": "binary:logistic", "max_bin": 48, "nthread": 1, "base_score": 0.5}
        matrix = _matrix(features, list(features))
        data = xgboost.QuantileDMatrix(matrix, target, weight=weights, max_bin=48, nthread=1)
        booster, shifts, done = None, np.zeros(target.shape), 0
        for count in rounds:
            if booster is not None:
                fresh = (done, booster.num_boosted_rounds())
                shifts += booster.inplace_predict(matrix, iteration_range=fresh, predict_type="margin")
                done = fresh[1]
            data.set_base_margin(level(shifts))
            booster = xgboost.train(fixed | settings, data, count, xgb_model=booster)
        assert booster is not None
        booster.feature_names = list(features)
        return cls(np.frombuffer(booster.save_raw("ubj"), np.uint8))

    @cached_property
    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.saved))

    @property
    def names(self) -> list[str]:
        return list(self._booster.feature_names or ())

    def shifts(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        return self._booster.inplace_predict(_matrix(features, self.names), predict_type="margin")

    def contributions(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return each feature's part in each row's shift, along the path that the row takes."""
        data = xgboost.DMatrix(_matrix(features, self.names), feature_names=self.names, nthread=1)
        return self._booster.predict(data, pred_contribs=True, approx_contribs=True)[:, :-1]

    def gains(self) -> dict[str, float]:
        """Return each feature's share of the total gain, largest first."""
        gain = self._booster.get_score(importance_type="total_gain")
        return {name: gain[name] / sum(gain.values()) for name in sorted(gain, key=gain.get, reverse=True)}


def _matrix(features: Mapping[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    return np.ascontiguousarray(np.array([features[name] for name in names], np.float32).T)
