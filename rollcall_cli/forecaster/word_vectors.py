"""Word vectors from the training period's own texts, so that a wetland is like a river though no word is shared."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import View, positions
from rollcall_cli.forecaster.wording import terms_of

_WORDS = 70  # of each text
_RAREST = 4  # texts that a word must be in
_WIDTH = 96


def fit_lexicon(view: View) -> dict[str, np.ndarray]:
    """Factorise the words' positive pointwise mutual information (Levy and Goldberg, 2014). Rare words weigh more."""
    from sklearn.utils.extmath import randomized_svd

    trained = view.agenda[: view.n_train]
    texts = pl.concat([view.bills["title"], trained["purpose"], trained["text"]]).drop_nulls().unique().sort()
    found = terms_of(texts, _WORDS, pairs=False)
    counts = found.group_by("term").len().filter(pl.col("len") >= _RAREST).sort("term")
    vectors = np.zeros((counts.height, 1))
    if counts.height:
        marks = _marks(found, counts["term"], len(texts))
        marks = sparse.diags(1 / np.sqrt(marks.getnnz(axis=1) + 1)) @ marks
        together = (marks.T @ marks).tocoo()
        total = np.bincount(together.row, together.data)
        context = total**0.75 / (total**0.75).sum()
        together.data = np.log(together.data / total[together.row] / context[together.col]).clip(0)
        axes, sizes, _ = randomized_svd(together.tocsr(), min(_WIDTH, counts.height), n_iter=2, random_state=0)
        vectors = unit(axes * np.sqrt(sizes)) * np.log(len(texts) / counts["len"].to_numpy())[:, None]
    return {"terms": np.frombuffer("\n".join(counts["term"]).encode(), np.uint8), "vectors": vectors.astype(np.float32)}


def meanings_of(texts: pl.Series, model: dict[str, np.ndarray]) -> np.ndarray:
    """Return a row of unit length for each text; of zeros, where none of its words is known."""
    terms = pl.Series(model["terms"].tobytes().decode().splitlines(), dtype=pl.String)
    return unit(_marks(terms_of(texts.fill_null(""), _WORDS, pairs=False), terms, len(texts)) @ model["vectors"])


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _marks(found: pl.DataFrame, terms: pl.Series, texts: int) -> sparse.csr_matrix:
    found = found.sort("row", "term")
    column = positions(found["term"], terms)
    cells = (found["row"].to_numpy()[column >= 0], column[column >= 0])
    return sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), (texts, len(terms)))
