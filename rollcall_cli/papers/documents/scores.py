"""Scores of a clustering and of a classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics


def cluster_scores(labels: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """Accuracy is under the best one-to-one matching of clusters to labels."""
    table = metrics.cluster.contingency_matrix(labels, clusters)
    return {
        "accuracy": float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels)),
        "nmi": float(metrics.normalized_mutual_info_score(labels, clusters)),
        "ari": float(metrics.adjusted_rand_score(labels, clusters)),
    }


def class_scores(labels: Sequence[str], predicted: Sequence[str]) -> dict[str, Any]:
    """Macro F1 is the mean over the classes that occur among the labels or the predictions."""
    names = sorted({*labels, *predicted})
    columns = metrics.precision_recall_fscore_support(labels, predicted, labels=names, zero_division=0)
    return {
        "accuracy": float(metrics.accuracy_score(labels, predicted)),
        "f1_macro": float(columns[2].mean()),
        "classes": {
            name: {"precision": float(precision), "recall": float(recall), "f1": float(f1), "support": int(support)}
            for name, precision, recall, f1, support in zip(names, *columns, strict=True)
        },
    }


def auc(labels: Sequence[str], classes: Sequence[str], probabilities: np.ndarray) -> float | None:
    """Return the mean AUC of each class against the rest, over the classes for which it is defined."""
    truth = np.array(labels)[:, None] == np.array(classes)
    defined = np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0))
    areas = [metrics.roc_auc_score(truth[:, column], probabilities[:, column]) for column in defined]
    return float(np.mean(areas)) if areas else None
