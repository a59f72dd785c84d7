"""The similarity graph over bills. Edges lead only to training bills."""

from dataclasses import dataclass

import numpy as np

_CHUNK = 1024


@dataclass(frozen=True)
class Edges:
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def centered(vectors: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Subtract the training bills' mean. A bill with no text keeps its zero vector, and so no edges."""
    has_text = np.asarray(vectors.any(axis=1))
    known = training[has_text[training]]
    return vectors - has_text[:, None] * vectors[known].mean(axis=0) if len(known) else vectors


def nearest(vectors: np.ndarray, rows: np.ndarray, training: np.ndarray, neighbors: int, measure: np.ndarray) -> Edges:
    """Join each of `rows` to its nearest `training` rows by cosine, or to all when `neighbors` is 0.

    Roll calls on one measure share a text and are not each other's neighbours. A cosine of zero or
    less makes no edge, since a GCN's degrees must be positive.
    """
    unit = unit_rows(vectors).astype(np.float32)
    keep = min(neighbors or len(training), len(training))
    parts = []
    for chunk in np.array_split(rows, -(-len(rows) // _CHUNK)):
        cosine = unit[chunk] @ unit[training].T
        cosine[measure[chunk, None] == measure[training]] = 0
        best = np.argpartition(-cosine, keep - 1, axis=1)[:, :keep]
        weight = np.take_along_axis(cosine, best, axis=1)
        row, place = np.nonzero(weight > 1e-6)
        parts.append((chunk[row], training[best[row, place]], weight[row, place]))
    source, target, weight = (np.concatenate(part) for part in zip(*parts, strict=True))
    order = np.lexsort((target, -weight, source))
    return Edges(source[order], target[order], weight[order])
