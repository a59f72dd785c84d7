"""TF-IDF whose whole state is a list of terms and an array, so that it is saved without pickle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

_FEW_DOCUMENTS = 50  # below this, a term that one document uses is kept


@dataclass(frozen=True)
class Tfidf:
    terms: list[str]
    idf: np.ndarray

    @classmethod
    def fit(cls, documents: Sequence[list[str]], limit: int = 200_000) -> "Tfidf":
        """idf = 1 + ln((1 + documents) / (1 + documents with the term)).

        Beyond `limit` terms, those with the greatest TF-IDF summed over the documents are kept.
        """
        frequency = Counter(term for document in documents for term in set(document))
        terms = sorted(term for term, count in frequency.items() if count >= _least_frequency(len(documents)))
        fitted = cls(terms, 1 + np.log((1 + len(documents)) / (1 + np.array([frequency[t] for t in terms]))))
        if len(terms) <= limit:
            return fitted
        kept = np.sort(np.argsort(-fitted.weights(documents).sum(axis=0), kind="stable")[:limit])
        return cls([terms[column] for column in kept], fitted.idf[kept])

    def counts(self, documents: Sequence[list[str]]) -> sparse.csr_array:
        if not self.terms:
            return sparse.csr_array((len(documents), 0))
        counter = CountVectorizer(analyzer=list, vocabulary=self.terms, dtype=np.float64)
        return sparse.csr_array(counter.transform(documents))

    def weights(self, documents: Sequence[list[str]]) -> sparse.csr_array:
        """Return (1 + ln count) x idf, each row scaled to length 1."""
        matrix = self.counts(documents)
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        return normalize(matrix) if self.terms else matrix


def has_terms(documents: Iterable[list[str]], count: int) -> bool:
    """Whether fitting on these `count` documents would keep any term. It reads no further than it must."""
    frequency: Counter[str] = Counter()
    for document in documents:
        frequency.update(set(document))
        if any(frequency[term] >= _least_frequency(count) for term in document):
            return True
    return False


def _least_frequency(documents: int) -> int:
    return 2 if documents >= _FEW_DOCUMENTS else 1


def latent_axes(weights: sparse.csr_array, width: int, seed: int) -> np.ndarray:
    """Return the leading axes of latent semantic analysis, a column each."""
    if weights.shape[1] <= width:
        return np.eye(weights.shape[1], dtype=np.float32)
    with np.errstate(divide="ignore", invalid="ignore"):  # it also computes a share of variance, unused here
        svd = TruncatedSVD(min(width, weights.shape[0]), random_state=seed).fit(weights.astype(np.float32))
    return np.ascontiguousarray(svd.components_.T)
