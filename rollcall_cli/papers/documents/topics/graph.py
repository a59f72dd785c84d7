"""The title graph. It is sparse throughout, so memory grows with the documents, not their pairs."""

import numpy as np
import torch
from scipy import sparse

from rollcall_cli.progress import SILENT, Reporter

# At most this many cells of the similarity matrix are in memory at one time.
_BLOCK_CELLS = 2**25


def title_graph(titles: np.ndarray, neighbors: int, reporter: Reporter = SILENT) -> sparse.csr_array:
    """Join each title to its nearest by dot product, weighted by it, in both directions."""
    count = len(titles)
    neighbors = min(neighbors, count - 1)
    vectors = torch.tensor(titles, dtype=torch.float32)
    step = max(1, _BLOCK_CELLS // count)
    weights, columns = np.empty((count, neighbors), np.float32), np.empty((count, neighbors), np.int64)
    for start in reporter.track(range(0, count, step), "Joining titles"):
        block = vectors[start : start + step] @ vectors.T
        block.diagonal(start).fill_(-torch.inf)
        nearest = block.topk(neighbors, dim=1)
        # A negative weight could make a degree negative, and its root undefined.
        weights[start : start + step] = nearest.values.clamp(min=0).numpy()
        columns[start : start + step] = nearest.indices.numpy()
    rows = np.repeat(np.arange(count), neighbors)
    directed = sparse.csr_array((weights.ravel(), (rows, columns.ravel())), shape=(count, count))
    return directed.maximum(directed.T)


def propagation(graph: sparse.csr_array, own_share: float | None) -> sparse.csr_array:
    """Return D^-1/2 (A + L) D^-1/2, where L holds the self-loops and D the degrees of A + L.

    A self-loop weighs `own_share` of its node's degree, or 1 if that is None. With a weight of 1 a
    document has about a tenth of the say in its own topic at each layer.
    """
    degree = graph.sum(axis=1)
    loops = np.ones_like(degree) if own_share is None else degree * own_share / (1 - own_share)
    loops = np.where(loops > 0, loops, 1)
    scale = sparse.diags_array((degree + loops) ** -0.5)
    return (scale @ (graph + sparse.diags_array(loops)) @ scale).astype(np.float32).tocsr()
