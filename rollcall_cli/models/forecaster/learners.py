"""Three learners whose fitted state is plain arrays, so that a saved model holds no code."""

from collections.abc import Callable, Sequence

import numpy as np
import xgboost
from scipy import optimize, sparse, special
from sklearn.ensemble import ExtraTreesRegressor

Arrays = dict[str, np.ndarray]
_MISSING = -99.0  # below every feature, so a forest's split can set the missing apart


def logit(p: np.ndarray, edge: float = 0.002) -> np.ndarray:
    return special.logit(np.clip(p, edge, 1 - edge))


def fit_logistic(features: sparse.csr_matrix, shares: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """Fit shares between 0 and 1, which scikit-learn's classifier does not take. The intercept comes last."""
    shape = (features.shape[1] + 1, shares.shape[1])
    transposed, weights = features.T.tocsr(), weights[:, None]
    start = np.zeros(shape)
    start[-1] = logit(np.average(shares, axis=0, weights=weights[:, 0]))
    # The intercept is stored scaled, to make its curvature like the other coefficients'.
    scale = 4 / np.sqrt(len(shares))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        step = flat.reshape(shape)
        margin = features @ step[:-1] + start[-1] + scale * step[-1]
        error = weights * (special.expit(margin) - shares)
        value = (weights * (np.logaddexp(0, margin) - shares * margin)).sum() + penalty * (step[:-1] ** 2).sum() / 2
        return value, np.vstack([transposed @ error + penalty * step[:-1], scale * error.sum(axis=0)]).ravel()

    options = {"maxiter": 40, "maxcor": 4}
    step = optimize.minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options).x.reshape(shape)
    step[-1] *= scale
    return (start + step).astype(np.float32)


def apply_logistic(features: sparse.csr_matrix, coefficients: np.ndarray) -> np.ndarray:
    """Return log odds."""
    return features @ coefficients[:-1] + coefficients[-1]


def fit_boosted(
    features: np.ndarray,
    target: np.ndarray,
    level: Callable[[np.ndarray], np.ndarray],
    weights: np.ndarray,
    rounds: Sequence[int],
    **settings: float,
) -> np.ndarray:
    """Boost shifts in log odds, and return XGBoost's own serialisation as bytes.

    `level` gives the log odds that the shifts are added to. It is asked again, with the shifts so far,
    before each stretch of `rounds`.
    """
    # One thread: sums split over threads round differently, and a seed must give one result.
    fixed = {"objective": "binary:logistic", "max_bin": 48, "nthread": 1, "base_score": 0.5}
    data = xgboost.QuantileDMatrix(features, target, weight=weights, max_bin=48, nthread=1)
    booster, shifts, done = None, np.zeros(target.shape), 0
    for count in rounds:
        if booster is not None:
            fresh = (done, booster.num_boosted_rounds())
            shifts += booster.inplace_predict(features, iteration_range=fresh, predict_type="margin").reshape(
                target.shape
            )
            done = fresh[1]
        data.set_base_margin(level(shifts))
        booster = xgboost.train(fixed | settings, data, count, xgb_model=booster)
    assert booster is not None
    return np.frombuffer(booster.save_raw("ubj"), np.uint8)


def apply_boosted(features: np.ndarray, model: np.ndarray) -> np.ndarray:
    """Return the shifts in log odds."""
    return xgboost.Booster(model_file=bytearray(model)).inplace_predict(features, predict_type="margin")


def contributions(features: np.ndarray, model: np.ndarray) -> np.ndarray:
    """Return each feature's part in each row's shift (SHAP values)."""
    booster = xgboost.Booster(model_file=bytearray(model))
    return booster.predict(xgboost.DMatrix(features), pred_contribs=True)[:, :-1]


def gains(model: np.ndarray, names: list[str]) -> dict[str, float]:
    """Return each feature's share of a boosted model's total gain, largest first."""
    gain = xgboost.Booster(model_file=bytearray(model)).get_score(importance_type="total_gain")
    return {names[int(key[1:])]: gain[key] / sum(gain.values()) for key in sorted(gain, key=gain.get, reverse=True)}


def fit_forest(features: np.ndarray, targets: np.ndarray, weights: np.ndarray, trees: int, seed: int) -> Arrays:
    forest = ExtraTreesRegressor(trees, min_samples_leaf=4, max_features=0.25, random_state=seed)
    fitted = [tree.tree_ for tree in forest.fit(np.nan_to_num(features, nan=_MISSING), targets, weights).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in fitted[:-1])])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in fitted]
    return {
        "roots": roots,
        "children": np.vstack([np.where(c < 0, -1, c + root) for c, root in zip(children, roots, strict=True)]),
        "feature": np.concatenate([tree.feature for tree in fitted]),
        "threshold": np.concatenate([tree.threshold for tree in fitted]),
        "value": np.vstack([tree.value[..., 0] for tree in fitted]).astype(np.float32),
    }


def apply_forest(features: np.ndarray, forest: Arrays) -> np.ndarray:
    features = np.nan_to_num(features, nan=_MISSING)
    node = np.tile(forest["roots"], len(features))
    row = np.repeat(np.arange(len(features)), len(forest["roots"]))
    walking = np.arange(len(node))
    # A child comes after its parent and a leaf has none, so every walk ends.
    while len(walking := walking[forest["children"][node[walking]].min(axis=1) > node[walking]]):
        at = node[walking]
        right = features[row[walking], forest["feature"][at]] > forest["threshold"][at]
        node[walking] = forest["children"][at, right.astype(int)]
    return forest["value"][node].reshape(len(features), len(forest["roots"]), -1).mean(axis=1)
