"""Documents as the vectors that topic discovery reads. Labels play no part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.preprocessing import normalize

from rollcall_cli.papers.documents.collection import headings, whole_texts
from rollcall_cli.papers.documents.options import TopicsOptions
from rollcall_cli.papers.documents.words import committee_words, content_words
from rollcall_cli.text.tfidf import Tfidf, latent_axes

_TERMS = 20_000
# When TF-IDF weights are themselves the autoencoder's input, only this many terms are kept.
_DENSE_TERMS = 2000
_LATENT = 100


@dataclass(frozen=True)
class Inputs:
    titles: np.ndarray
    bodies: np.ndarray
    terms: list[str]
    counts: sparse.csr_array
    weights: sparse.csr_array


def make_inputs(
    documents: pl.DataFrame,
    language: str,
    options: TopicsOptions,
    encode: Callable[[Sequence[str]], np.ndarray] | None,
) -> Inputs:
    texts = whole_texts(documents)
    words = [content_words(text, language) for text in texts]
    tfidf = Tfidf.fit(words, _TERMS)
    weights = tfidf.weights(words)
    # The seed is fixed so that every one of --runs reads the same inputs.
    axes = latent_axes(weights, _LATENT, seed=0)
    if encode is None:
        titles = tfidf.weights([content_words(title, language) for title in headings(documents)]) @ axes
    else:
        titles = encode(headings(documents))

    if options.bodies == "tfidf":
        parts = [_centered(Tfidf.fit(words, _DENSE_TERMS).weights(words).astype(np.float32).toarray())]
    elif encode is None:
        parts = [_centered(weights @ axes)]
    else:
        parts = [_centered(encode(texts))]
        if options.bodies == "both":
            parts.append(0.5 * _centered(weights @ axes))
    committees = [committee_words(names) for names in documents["committees"]]
    parts.append(0.5 * Tfidf.fit(committees, 200).weights(committees).toarray())
    bodies = normalize(np.hstack(parts, dtype=np.float32))
    # The paper takes dot products of raw [CLS] vectors.
    titles = titles if options.pooling == "cls" and encode else _centered(titles)
    return Inputs(titles.astype(np.float32), bodies, tfidf.terms, tfidf.counts(words), weights)


def _centered(vectors: np.ndarray) -> np.ndarray:
    """Keep only how each document's direction differs from the usual one."""
    unit = normalize(vectors)
    return normalize(unit - unit.mean(axis=0))
