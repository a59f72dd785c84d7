"""Running totals within many series at once. A total is made of its own series' earlier entries and nothing else."""

import numpy as np
from scipy import sparse


def firsts(*keys: np.ndarray) -> np.ndarray:
    """Mark the entries that differ in some key from the one before."""
    first = np.arange(len(keys[0])) == 0
    for key in keys:
        first[1:] |= key[1:] != key[:-1]
    return first


def add_up(values: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sum `values` over each stretch of `rows`. `starts` says where in `rows` the stretches begin."""
    ones = np.ones(len(rows), values.dtype)
    return sparse.csr_matrix((ones, rows, np.append(starts, len(rows))), (len(starts), len(values))) @ values


def accumulate(totals: np.ndarray, first: np.ndarray, fades: np.ndarray | None = None) -> None:
    """Add to each row, in place, the total before it times its fade. `first` marks where each series begins."""
    starts = np.flatnonzero(first)
    lengths = np.diff(starts, append=len(first))
    starts, longer = starts[np.argsort(-lengths)], len(starts) - np.cumsum(np.bincount(lengths))
    for step, count in enumerate(longer[1:-1].tolist(), 1):
        at = starts[:count] + step if count > 1 else starts[0] + step
        totals[at] += totals[at - 1] if fades is None else totals[at - 1] * fades[at]
