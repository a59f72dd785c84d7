"""Where the clusters start."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from rollcall_cli.progress import SILENT, Reporter

STARTS = 20
# Centres are fitted on at most this many documents. More would cost minutes and hardly move them.
_SAMPLE = 10_000
# The documents are first cut into this many pieces for each cluster that is wanted.
_PIECES = 3


def kmeans(vectors: np.ndarray, clusters: int, seed: int, starts: int = STARTS) -> np.ndarray:
    count = vectors.shape[0]
    # Copies of one text can leave a cluster empty. The caller reports the topics that remain.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = KMeans(clusters, n_init=starts, random_state=seed)
        if count <= _SAMPLE:
            return model.fit_predict(vectors)
        return model.fit(vectors[np.random.default_rng(seed).choice(count, _SAMPLE, replace=False)]).predict(vectors)


def merged_kmeans(vectors: np.ndarray, clusters: int, seed: int, reporter: Reporter = SILENT) -> np.ndarray:
    """Cut the documents into small pieces and join the most alike, then take a consensus of such starts.

    Plain k-means prefers clusters of one size, so it splits a large formulaic topic (rules for debate)
    and lumps small ones together. Joining by the cosine of the pieces' means takes no account of size.
    """
    count = len(vectors)
    # Only the leading components are kept, since later ones reflect wording more than subject.
    components = min(clusters + 6, *vectors.shape)
    # The library also computes shares of variance, which may be 0 / 0 and are not used here.
    with np.errstate(divide="ignore", invalid="ignore"):
        reduced = normalize(PCA(components, random_state=seed).fit_transform(vectors))
    pieces = min(count, clusters * _PIECES)
    seeds = reporter.track(np.random.default_rng(seed).integers(2**31, size=STARTS), "Choosing a start")
    starts = [join_pieces(reduced, kmeans(reduced, pieces, start, 1), clusters) for start in seeds]
    columns = np.stack(starts, axis=1) + clusters * np.arange(STARTS)
    rows = np.arange(0, columns.size + 1, STARTS, dtype=np.int32)
    membership = sparse.csr_array((np.ones(columns.size), columns.ravel().astype(np.int32), rows))
    return kmeans(membership, clusters, seed)


def join_pieces(vectors: np.ndarray, piece: np.ndarray, clusters: int) -> np.ndarray:
    """Join the two pieces whose means have the highest cosine, until only `clusters` remain."""
    piece = np.unique(piece, return_inverse=True)[1]
    sums = np.zeros((piece.max() + 1, vectors.shape[1]))
    np.add.at(sums, piece, vectors)
    joined = np.arange(len(sums))
    while len(sums) > clusters:
        unit = normalize(sums)
        cosine = unit @ unit.T
        cosine[np.tril_indices(len(sums))] = -np.inf
        kept, gone = np.unravel_index(cosine.argmax(), cosine.shape)
        sums[kept] += sums[gone]
        sums = np.delete(sums, gone, axis=0)
        joined = np.where(joined == gone, kept, joined - (joined > gone))
    return joined[piece]
