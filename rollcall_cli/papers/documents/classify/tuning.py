"""Grid search by cross-validation, which also turns a model's scores into probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.model_selection import ParameterGrid

from rollcall_cli.papers.documents.classify.folds import deal, set_aside
from rollcall_cli.papers.documents.classify.learners import Arrays, Kind, Setting
from rollcall_cli.progress import Reporter

FOLDS = 5
# The search fits each model many times, so it uses at most this many documents.
_SAMPLE = 3000


@dataclass(frozen=True)
class Tuned:
    setting: Setting
    accuracy: float  # It is measured in cross-validation.
    state: Arrays  # It holds the learner's own arrays, with the calibration's scale and shift.

    def probabilities(self, kind: Kind, features: Any) -> np.ndarray:
        return softmax(self.state["scale"] * kind.score(self.state, features) + self.state["shift"], axis=1)


def calibrate(scores: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray, float]:
    """Fit P = softmax(scale x score + shift) to held-out scores, and return both with the log loss.

    With two classes this is Platt's scaling. Weak priors keep separable scores from giving certainty.
    """
    truth = np.eye(scores.shape[1])[labels]

    def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
        scale, shift = values[0], values[1:]
        log_p = log_softmax(scale * scores + shift, axis=1)
        error = np.exp(log_p) - truth
        loss = -(truth * log_p).sum() + (0.1 * (scale - 1) ** 2 + 4 * shift @ shift) / 2
        return loss, np.r_[(error * scores).sum() + 0.1 * (scale - 1), error.sum(axis=0) + 4 * shift]

    start = np.r_[1.0, np.zeros(scores.shape[1])]
    found = minimize(objective, start, jac=True, bounds=[(0.01, None)] + [(None, None)] * scores.shape[1])
    return float(found.x[0]), found.x[1:], float(found.fun) / len(labels)


def tune(
    name: str,
    kind: Kind,
    features: Callable[[Setting], Any],
    grid: dict[str, tuple[float, ...]],
    labels: np.ndarray,
    classes: int,
    seed: int,
    reporter: Reporter,
) -> Tuned:
    """Choose the setting with the least held-out log loss, which is steadier than accuracy, and refit."""
    sample = np.flatnonzero(~set_aside(labels, max(0, 1 - _SAMPLE / len(labels)), seed))
    known, fold = labels[sample], deal(labels[sample], FOLDS, seed)
    trials = []
    for setting in reporter.track(list(ParameterGrid(kind.grid | grid)), f"Tuning {name}"):
        matrix, scores = features(setting)[sample], np.zeros((len(sample), classes))
        for held in (fold == number for number in np.unique(fold)):
            scores[held] = kind.score(kind.fit(matrix[~held], known[~held], classes, setting, seed), matrix[held])
        scale, shift, loss = calibrate(scores, known)
        accuracy = float(((scale * scores + shift).argmax(axis=1) == known).mean())
        trials.append((loss, Tuned(setting, accuracy, {"scale": np.array(scale), "shift": shift})))
    best = min(trials, key=lambda trial: trial[0])[1]
    state = kind.fit(features(best.setting), labels, classes, best.setting, seed)
    return Tuned(best.setting, best.accuracy, state | best.state)
