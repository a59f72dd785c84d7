"""Logistic regression, an SVM and XGBoost, joined by class probability."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.models.protocol import part
from rollcall_cli.papers.documents.classify.features import Blocks, Encode, Features, fit_features
from rollcall_cli.papers.documents.classify.learners import LOGISTIC, SVM, TREES, Arrays, Setting
from rollcall_cli.papers.documents.classify.protocol import Prediction, most_probable
from rollcall_cli.papers.documents.classify.tuning import Tuned, tune
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.progress import Reporter

KINDS = {"logistic regression": LOGISTIC, "SVM": SVM, "XGBoost": TREES}
# How much the statistics weigh against the text: little for a subject, much for a forecast.
_STATISTICS: dict[str, tuple[float, ...]] = {"logistic regression": (0.15, 1), "SVM": (0.4, 1.5), "XGBoost": (1,)}


def learner_features(learner: str, blocks: Blocks, setting: Setting) -> Any:
    """Join the blocks that one learner reads.

    Learners that read the same features make the same mistakes, and their vote does no better than the
    best of them. So each has a reading of the text to itself, where there are several.
    """
    if "phrases" not in blocks:
        weights = {"word_vectors": 1.0}
    elif learner == "logistic regression":
        weights = {"phrases": 1, "word_vectors": 0.15}
    elif learner == "SVM":
        weights = {"sentences": 1} if "sentences" in blocks else {"word_vectors": 0.7, "latent": 0.7}
    else:
        weights = {"latent": 1}
    weights |= {"statistics": setting["statistics"], "committees": 0.5}
    parts = [blocks[name] * weight for name, weight in weights.items()]
    if "phrases" in weights:
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    return np.hstack([part.toarray() if sparse.issparse(part) else part for part in parts], dtype=np.float32)


def vote(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """P(class) = sum of weight x that learner's P(class), normalised. `probabilities` is learner x document x class."""
    total = np.tensordot(weights, probabilities, axes=1)
    return total / total.sum(axis=1, keepdims=True)


def vote_on_labels(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each learner gives its whole weight to its likeliest class. A tie goes to the earlier class."""
    return vote(np.eye(probabilities.shape[2])[probabilities.argmax(axis=2)], weights).argmax(axis=1)


@dataclass(frozen=True)
class WeightedVote:
    features: Features
    learners: dict[str, Tuned]
    encode: Encode | None

    @classmethod
    def fit(
        cls,
        documents: pl.DataFrame,
        labels: np.ndarray,
        classes: int,
        language: str,
        options: ClassifyOptions,
        encode: Encode | None,
        reporter: Reporter,
    ) -> "WeightedVote":
        features, blocks = fit_features(documents, classes, language, options, encode)
        learners = {}
        for name, kind in KINDS.items():
            inputs, grid = partial(learner_features, name, blocks), {"statistics": _STATISTICS[name]}
            learners[name] = tune(name, kind, inputs, grid, labels, classes, options.seed, reporter)
        return cls(features, learners, encode)

    @property
    def weights(self) -> np.ndarray:
        """Each learner's share of the sum of their accuracies in cross-validation."""
        accuracies = np.array([max(learner.accuracy, 1e-6) for learner in self.learners.values()])
        return accuracies / accuracies.sum()

    def _ballots(self, documents: pl.DataFrame) -> np.ndarray:
        blocks = self.features.blocks(documents, self.encode)
        return np.stack(
            [
                learner.probabilities(KINDS[name], learner_features(name, blocks, learner.setting))
                for name, learner in self.learners.items()
            ]
        )

    def probabilities(self, documents: pl.DataFrame) -> np.ndarray:
        return vote(self._ballots(documents), self.weights)

    def rivals(self, documents: pl.DataFrame) -> dict[str, Prediction]:
        probabilities = self._ballots(documents)
        return {
            "weighted vote on labels": Prediction(vote_on_labels(probabilities, self.weights)),
            "majority vote": Prediction(vote_on_labels(probabilities, np.ones(len(probabilities)))),
        } | {name: most_probable(chances) for name, chances in zip(self.learners, probabilities, strict=True)}

    def vocabulary(self) -> set[str]:
        return {*self.features.names["words"], *self.features.names.get("phrases", ())}

    def describe(self) -> dict[str, Any]:
        learners = {
            name: {"weight": float(weight), "accuracy": learner.accuracy, "setting": learner.setting}
            for (name, learner), weight in zip(self.learners.items(), self.weights, strict=True)
        }
        return {"members": learners, "statistics": self.features.names["statistics"]}

    def save(self) -> tuple[dict[str, Any], Arrays]:
        parts = {"features": self.features.arrays} | {name: learner.state for name, learner in self.learners.items()}
        arrays = {f"{part}.{key}": array for part, state in parts.items() for key, array in state.items()}
        return {"names": self.features.names, "members": self.describe()["members"]}, arrays

    @classmethod
    def load(cls, facts: dict[str, Any], arrays: Arrays, language: str, encode: Encode | None) -> "WeightedVote":
        learners = {
            name: Tuned(m["setting"], m["accuracy"], part(arrays, name)) for name, m in facts["members"].items()
        }
        return cls(Features(language, facts["names"], part(arrays, "features")), learners, encode)
