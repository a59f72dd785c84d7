"""TF-IDF whose whole state is a list of terms and an array, so that it is saved without pickle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

# A term that only one document uses teaches nothing, unless there are so few documents that most terms are like that.
_FEW_DOCUMENTS = 50
_MOST_TERMS = 200_000


def inverse_frequencies(documents: Sequence[list[str]], terms: Sequence[str]) -> np.ndarray:
    """Return idf = 1 + ln((1 + documents) / (1 + documents with the term)), for each term."""
    frequency = _document_frequency(documents)
    return 1 + np.log((1 + len(documents)) / (1 + np.array([frequency[term] for term in terms])))


@dataclass(frozen=True)
class Tfidf:
    terms: list[str]
    idf: np.ndarray

    @classmethod
    def fit(cls, documents: Sequence[list[str]], limit: int = _MOST_TERMS, *, keep_rare: bool = False) -> "Tfidf":
        """Choose the terms and weigh them. Beyond `limit`, those with the greatest summed TF-IDF are kept."""
        least = 1 if keep_rare else _least_frequency(len(documents))
        terms = sorted(term for term, count in _document_frequency(documents).items() if count >= least)
        fitted = cls(terms, inverse_frequencies(documents, terms))
        if len(terms) <= limit:
            return fitted
        kept = np.sort(np.argsort(-fitted.weights(documents).sum(axis=0), kind="stable")[:limit])
        return cls([terms[column] for column in kept], fitted.idf[kept])

    def counts(self, documents: Sequence[list[str]]) -> sparse.csr_array:
        from sklearn.feature_extraction.text import CountVectorizer

        if not self.terms:
            return sparse.csr_array((len(documents), 0))
        counter = CountVectorizer(analyzer=list, vocabulary=self.terms, dtype=np.float64)
        return sparse.csr_array(counter.transform(documents))

    def weights(self, documents: Sequence[list[str]]) -> sparse.csr_array:
        """Return (1 + ln count) x idf, each row scaled to length 1."""
        from sklearn.preprocessing import normalize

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


def _document_frequency(documents: Sequence[list[str]]) -> Counter[str]:
    return Counter(term for document in documents for term in set(document))


def _least_frequency(documents: int) -> int:
    return 2 if documents >= _FEW_DOCUMENTS else 1


def latent_axes(weights: sparse.csr_array, width: int, seed: int) -> np.ndarray:
    """Return the leading axes of latent semantic analysis, a column each."""
    from sklearn.decomposition import TruncatedSVD

    if weights.shape[1] <= width:
        return np.eye(weights.shape[1], dtype=np.float32)
    # The library also divides to get a share of variance, which is not used here.
    with np.errstate(divide="ignore", invalid="ignore"):
        svd = TruncatedSVD(min(width, weights.shape[0]), random_state=seed).fit(weights.astype(np.float32))
    return np.ascontiguousarray(svd.components_.T)
