"""Each roll call as a bag of words and labels."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from rollcall_cli.models.forecaster.ledger import Ledger
from rollcall_cli.text.tokens import tokenize

_BUCKETS = 2**17  # hashed, so a model needs no vocabulary and a new word needs no special case
_WORDS = 60


@lru_cache(maxsize=50_000)
def _terms(text: str | None, keep_stop_words: bool = False) -> tuple[str, ...]:
    words = [w for w in tokenize(text or "") if keep_stop_words or w not in ENGLISH_STOP_WORDS][:_WORDS]
    return tuple(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


def _labels(row: dict[str, Any], kind: int, sponsor_side: int, without: frozenset[str]) -> Iterator[str]:
    yield f"kind {kind}"
    for name in ("motion", "measure_type", "threshold"):
        yield f"{name} {kind} {row[name]}"
    if "text" not in without:
        yield from (f"committee {kind} {name}" for name in row["committees"] or ())
        yield f"area {kind} {row['policy_area']}"
    if "sponsors" not in without:
        yield f"sponsor side {kind} {sponsor_side}"
        yield f"sponsor {kind} {sponsor_side} {row['sponsor_id']}"
        yield f"mover {kind} {row['mover_id']}"


def count_terms(ledger: Ledger, without: frozenset[str]) -> list[sparse.csr_matrix]:
    """Return the agenda's labels, its questions' words and its bills' words.

    A word is counted apart for each kind of motion: what draws yeas to a bill draws nays to recommitting it.
    """
    view = ledger.view
    columns = ("motion", "measure_type", "threshold", "committees", "policy_area", "sponsor_id", "mover_id")
    rows = view.agenda.select(*columns, "question", "subject", "text").to_dicts()
    sides, kinds = view.side_of(view.sponsor).tolist(), ledger.kind.tolist()
    labels = (_labels(row, kind, side, without) for row, kind, side in zip(rows, kinds, sides, strict=True))
    questions = (_terms(row["question"], True) for row in rows)
    texts = (
        [] if "text" in without else
        [f"{kind} {term}" for term in dict.fromkeys(_terms(row["subject"]) + _terms(row["text"]))]
        for row, kind in zip(rows, kinds, strict=True)
    )  # fmt: skip
    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)
    return [hasher.transform(bag) for bag in (labels, questions, texts)]


def fit_idf(counts: list[sparse.csr_matrix], n_train: int) -> np.ndarray:
    """Return each bucket's IDF in training; 0 for one never seen there."""
    seen = np.stack([np.bincount(block[:n_train].indices, minlength=_BUCKETS) for block in counts])
    return ((seen > 0) * (1 + np.log((1 + n_train) / (1 + seen)))).astype(np.float32)


def weigh(counts: list[sparse.csr_matrix], idf: np.ndarray) -> list[sparse.csr_matrix]:
    """Keep the buckets seen in training: labels as they are, words by TF-IDF at unit length."""
    # One more column, always zero, keeps a block with no words from being empty.
    used = [np.union1d(np.flatnonzero(row), [0]) for row in idf]
    labels, *words = (block[:, keep] for block, keep in zip(counts, used, strict=True))
    weighted = [normalize(b.multiply(row[keep]).tocsr()) for b, row, keep in zip(words, idf[1:], used[1:], strict=True)]
    return [labels.multiply(0.25 * (idf[0, used[0]] > 0)).tocsr(), *weighted]
