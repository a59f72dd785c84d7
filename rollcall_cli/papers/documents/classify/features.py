"""The blocks of features that the members of the vote read. Everything is fitted on training documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.papers.documents.classify.learners import Arrays
from rollcall_cli.papers.documents.classify.statistics import statistics_matrix, statistics_table
from rollcall_cli.papers.documents.collection import whole_texts
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.papers.documents.words import committee_words, content_words, phrases
from rollcall_cli.text.tfidf import Tfidf, latent_axes
from rollcall_cli.text.vectors import word_vectors

Encode = Callable[[Sequence[str]], np.ndarray]
Blocks = dict[str, Any]

_STANDARDIZED = ("word_vectors", "statistics", "sentences", "latent")


@dataclass(frozen=True)
class Features:
    language: str
    # These name the columns of each block: words, phrases, committees and statistics.
    names: dict[str, list[str]]
    arrays: Arrays

    def blocks(self, documents: pl.DataFrame, encode: Encode | None) -> Blocks:
        return self._standardized(self._raw(documents, encode))

    def _raw(self, documents: pl.DataFrame, encode: Encode | None) -> Blocks:
        texts = whole_texts(documents)
        words = self._weights("words", [content_words(text, self.language) for text in texts])
        blocks = {
            "word_vectors": weighted_mean(words, self.arrays["word_vectors"]),
            "statistics": statistics_matrix(statistics_table(documents), self.names["statistics"]),
            "committees": self._weights("committees", [committee_words(c) for c in documents["committees"]]),
        }
        if "phrases" in self.names:
            blocks["phrases"] = self._weights("phrases", [phrases(text, self.language) for text in texts])
            blocks["latent"] = blocks["phrases"] @ self.arrays["latent_axes"]
        if encode:
            blocks["sentences"] = encode(texts)
        return blocks

    def _weights(self, name: str, tokens: list[list[str]]) -> sparse.csr_array:
        return Tfidf(self.names[name], self.arrays[f"{name}_idf"]).weights(tokens)

    def _standardized(self, blocks: Blocks) -> Blocks:
        """Give each dense block a mean squared length of 1. An unknown value becomes the mean."""
        return blocks | {
            name: np.nan_to_num((blocks[name] - self.arrays[f"{name}_mean"]) * self.arrays[f"{name}_gain"])
            for name in _STANDARDIZED
            if name in blocks
        }


def weighted_mean(weights: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Return the sum of TF-IDF x word vector over the sum of TF-IDF; zero where no word is known."""
    return weights @ vectors / np.maximum(weights.sum(axis=1), 1e-12)[:, None]


def fit_features(
    documents: pl.DataFrame, classes: int, language: str, options: ClassifyOptions, encode: Encode | None
) -> tuple[Features, Blocks]:
    texts = whole_texts(documents)
    words = [content_words(text, language) for text in texts]
    vectors = word_vectors(options.vectors, words, seed=options.seed)
    fitted = {
        "words": Tfidf.fit([[word for word in document if word in vectors.index] for document in words]),
        "committees": Tfidf.fit([committee_words(names) for names in documents["committees"]]),
    }
    arrays = {"word_vectors": vectors.matrix[[vectors.index[word] for word in fitted["words"].terms]]}
    if options.own_features:
        tokens = [phrases(text, language) for text in texts]
        fitted["phrases"] = Tfidf.fit(tokens, 60_000)
        width = min(100, 26 + 2 * classes)
        arrays["latent_axes"] = latent_axes(fitted["phrases"].weights(tokens), width, options.seed)
    names = {name: tfidf.terms for name, tfidf in fitted.items()}
    arrays |= {f"{name}_idf": tfidf.idf for name, tfidf in fitted.items()}
    features = Features(language, names | {"statistics": statistics_table(documents[:1]).columns}, arrays)
    raw = features._raw(documents, encode)
    for name in (name for name in _STANDARDIZED if name in raw):
        arrays[f"{name}_mean"], arrays[f"{name}_gain"] = standardization(raw[name])
    return features, features._standardized(raw)


def standardization(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean, and the gain that gives the columns equal variances summing to 1."""
    known = np.ma.masked_invalid(values.astype(np.float64))
    spread = known.std(axis=0).filled(0)
    varies = spread > 1e-7
    gain = np.divide(1, spread * np.sqrt(varies.sum()), out=np.zeros_like(spread), where=varies)
    return known.mean(axis=0).filled(0), gain
