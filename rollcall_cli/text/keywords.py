"""A bill's keywords by TextRank, and its vector from theirs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rollcall_cli.text.textrank import stem, textrank
from rollcall_cli.text.tokens import tokenize
from rollcall_cli.text.vectors import WordVectors


@lru_cache(maxsize=100_000)  # Neighbouring windows of a backtest share most of their texts.
def keywords(text: str, count: int) -> tuple[str, ...]:
    """Return the top words by TextRank; equal ranks keep the order of the text."""
    words = tokenize(text)
    rank = textrank(words)
    candidates = filter(stem, dict.fromkeys(words))
    return tuple(sorted(candidates, key=lambda word: -round(rank[stem(word)], 3))[:count])


def keyword_vector(text: str, chosen: Sequence[str], vectors: WordVectors, idf: np.ndarray | None) -> np.ndarray:
    """Return the mean of the keywords' vectors, weighted by TF-IDF unless `idf` is None."""
    known = [word for word in chosen if word in vectors.index]
    if not known:
        return np.zeros(vectors.matrix.shape[1], np.float32)
    rows = [vectors.index[word] for word in known]
    counts = Counter(tokenize(text))
    weights = None if idf is None else idf[rows] * [counts[word] for word in known]
    return np.average(vectors.matrix[rows], axis=0, weights=weights).astype(np.float32)


@dataclass(frozen=True)
class Embedder:
    """Turns texts into vectors. `embed-bills` fits one, and `predict` applies it to a draft."""

    vectors: WordVectors
    idf: np.ndarray | None
    keywords: int

    def embed(self, texts: Iterable[str | None]) -> np.ndarray:
        """Return a row for each text. It is all zeros where there is no text, or no keyword is known."""
        listed = [text or "" for text in texts]
        found = {t: keyword_vector(t, keywords(t, self.keywords), self.vectors, self.idf) for t in set(listed)}
        return np.stack([found[text] for text in listed])
