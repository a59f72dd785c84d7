"""Word vectors from the company that words keep, so that a wetland is like a river though no word is shared."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import positions
from rollcall_cli.text.terms import stem_of, terms_of
from rollcall_cli.text.tokens import WORD
from rollcall_cli.text.vectors import WordVectors

_WORDS_READ = 70  # Only the start of each text is read.
_RAREST = 4  # A word must be in this many texts, unless there are few.
_FEW_TEXTS = 200
_CONTEXT_SMOOTHING = 0.75


def cooccurrence_vectors(texts: pl.Series, width: int, seed: int) -> WordVectors:
    """Factorise the positive pointwise mutual information of stems that share a text (Levy and Goldberg, 2014).

    Every word gets the vector of its stem, at unit length.
    """
    from sklearn.utils.extmath import randomized_svd

    texts = texts.drop_nulls().unique().sort()
    found = terms_of(texts, _WORDS_READ, pairs=False).sort("row", "term")
    rarest = _RAREST if len(texts) > _FEW_TEXTS else 1
    stems = found.group_by("term").len().filter(pl.col("len") >= rarest)["term"].sort()
    if stems.is_empty():
        return WordVectors([], np.zeros((0, width), np.float32))
    column = positions(found["term"], stems)
    cells = (found["row"].to_numpy()[column >= 0], column[column >= 0])
    marks = sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), (len(texts), len(stems)))
    marks = sparse.diags(1 / np.sqrt(marks.getnnz(axis=1) + 1, dtype=np.float32)) @ marks
    together = (marks.T @ marks).tocoo()
    total = np.bincount(together.row, together.data)
    context = total**_CONTEXT_SMOOTHING / (total**_CONTEXT_SMOOTHING).sum()
    together.data = np.log(together.data / total[together.row] / context[together.col]).clip(0).astype(np.float32)
    axes, sizes, _ = randomized_svd(together.tocsr(), min(width, len(stems)), n_iter=2, random_state=seed)
    vectors = np.pad(axes * np.sqrt(sizes), ((0, 0), (0, width - len(sizes))))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9

    words = texts.str.to_lowercase().str.extract_all(WORD).explode().drop_nulls().unique().sort()
    row = positions(pl.select(stem_of(pl.lit(words))).to_series(), stems)
    return WordVectors(words.filter(row >= 0).to_list(), vectors[row[row >= 0]].astype(np.float32))
