"""The three kinds of model in the vote. Each is fitted into plain arrays, and scores from them."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

Arrays = dict[str, np.ndarray]
Setting = dict[str, float]


@dataclass(frozen=True)
class Kind:
    grid: dict[str, tuple[float, ...]]
    # It takes the features, labels, number of classes, setting and seed.
    fit: Callable[[Any, np.ndarray, int, Setting, int], Arrays]
    score: Callable[[Arrays, Any], np.ndarray]  # It returns a column for each class. Higher is likelier.


def _one_against_rest(labels: np.ndarray, classes: int) -> Iterator[tuple[int, np.ndarray]]:
    """Yield the two-class problems. A rare class may be missing from a fold, and two classes need one."""
    for label in range(1 if classes == 2 else 0, classes):
        if (wanted := labels == label).any() and not wanted.all():
            yield label, wanted


def _linear(weights: np.ndarray, bias: np.ndarray) -> Arrays:
    if len(bias) == 2:
        weights[:, 0], bias[0] = -weights[:, 1], -bias[1]
    return {"weights": weights, "bias": bias}


def _fit_logistic(features: Any, labels: np.ndarray, classes: int, setting: Setting, seed: int) -> Arrays:
    weights, bias = np.zeros((features.shape[1], classes), np.float32), np.full(classes, -10.0)
    features = sparse.csr_matrix(features, dtype=np.float64)
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    # The dual has a variable a document, which is far fewer than there are terms.
    model = LogisticRegression(C=setting["C"], solver="liblinear", dual=True, tol=0.01, random_state=seed)
    # A fit that has not converged is still useful, and cross-validation will show if it is poor.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for label, wanted in _one_against_rest(labels, classes):
            model.fit(features, wanted)
            weights[:, label], bias[label] = model.coef_[0], model.intercept_[0]
    return _linear(weights, bias)


def _fit_svm(features: np.ndarray, labels: np.ndarray, classes: int, setting: Setting, seed: int) -> Arrays:
    gamma = 0.5 / max(float(features.var(axis=0).sum()), 1e-9)
    kernel = rbf_kernel(features, gamma=gamma).astype(np.float64)
    weights, bias = np.zeros((len(features), classes), np.float32), np.full(classes, -2.0)
    for label, wanted in _one_against_rest(labels, classes):
        model = SVC(C=setting["C"], kernel="precomputed").fit(kernel, wanted)
        weights[model.support_, label], bias[label] = model.dual_coef_[0], model.intercept_[0]
    support = weights.any(axis=1)
    return _linear(weights[support], bias) | {"support": features[support], "gamma": np.array(gamma)}


def _score_svm(state: Arrays, features: np.ndarray) -> np.ndarray:
    return rbf_kernel(features, state["support"], gamma=float(state["gamma"])) @ state["weights"] + state["bias"]


def _fit_trees(features: np.ndarray, labels: np.ndarray, classes: int, setting: Setting, seed: int) -> Arrays:
    import xgboost

    objective = (
        {"objective": "multi:softprob", "num_class": classes} if classes > 2 else {"objective": "binary:logistic"}
    )
    parameters = objective | {
        "max_depth": int(setting["depth"]),
        "learning_rate": 0.05 if classes == 2 else 0.15,
        "colsample_bytree": 0.3,
        "subsample": 0.8,
        # With many classes some are rare, and a leaf could never gather the usual weight from them.
        "min_child_weight": 1 if classes == 2 else 0.3,
        "max_bin": 32,
        "seed": seed,
    }
    booster = xgboost.train(parameters, xgboost.DMatrix(features, labels), 150 if classes == 2 else 60)
    return {"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)}


def _score_trees(state: Arrays, features: np.ndarray) -> np.ndarray:
    import xgboost

    booster = xgboost.Booster(model_file=bytearray(state["booster"].tobytes()))
    margin = booster.predict(xgboost.DMatrix(features), output_margin=True)
    return margin if margin.ndim == 2 else np.stack([-margin, margin], axis=1)


LOGISTIC = Kind({"C": (3, 30)}, _fit_logistic, lambda state, x: x @ state["weights"] + state["bias"])
SVM = Kind({"C": (1, 4)}, _fit_svm, _score_svm)
TREES = Kind({"depth": (3, 5)}, _fit_trees, _score_trees)
