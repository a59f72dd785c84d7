"""The encoder's classical rivals, untuned: three models, each on counts and on TF-IDF."""

import warnings

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from rollcall_cli.papers.documents.classify.protocol import Prediction, most_probable
from rollcall_cli.papers.documents.collection import whole_texts
from rollcall_cli.papers.documents.words import feature_words
from rollcall_cli.text.tfidf import Tfidf


def bag_of_words_rivals(
    training: pl.DataFrame, labels: np.ndarray, test: pl.DataFrame, language: str, limit: int, seed: int
) -> dict[str, Prediction]:
    known, unknown = ([feature_words(text, language) for text in whole_texts(part)] for part in (training, test))
    tfidf = Tfidf.fit(known, limit)
    if not tfidf.terms:
        return {}
    predictions = {}
    # TF-IDF rows have length 1, so they need less smoothing and a weaker penalty than counts do.
    for features, transform, smoothing, c in (("counts", tfidf.counts, 1, 0.1), ("TF-IDF", tfidf.weights, 0.05, 1)):
        models = {
            "naive Bayes": MultinomialNB(alpha=smoothing),
            "logistic regression": LogisticRegression(C=10 * c),
            "SVM": LinearSVC(C=c, random_state=seed),
        }
        fitted_on, applied_to = (sparse.csr_matrix(transform(part)) for part in (known, unknown))
        for name, model in models.items():
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(fitted_on, labels)
            predictions[f"{name} on {features}"] = (
                Prediction(model.predict(applied_to))
                if name == "SVM"
                else most_probable(model.predict_proba(applied_to))
            )
    return predictions
