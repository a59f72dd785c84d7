"""Whole columns of texts as stems and pairs of stems, for telling which share their wording."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import positions
from rollcall_cli.text.tokens import WORD

_STEM = 6  # This many letters are enough to join "prohibit" to "prohibiting" and "prohibition".
_EMPTY = """a an and any are as at be been by for from has have in into is it its of on or other such that the their
this to under which with would act bill amendment numbered printed purposes report part house page insert section"""


def stem_of(word: pl.Expr) -> pl.Expr:
    return word.str.strip_suffix("s").str.head(_STEM)


def terms_of(texts: pl.Series, words: int, *, pairs: bool = True) -> pl.DataFrame:
    """Return (row, term) for the distinct terms among the first `words` words of each text."""
    word = pl.col("term")
    found = (
        texts.to_frame("term")
        .with_row_index("row")
        # Digits are left out: bill numbers and years name a text, not a topic.
        .with_columns(word.str.head(12 * words).str.to_lowercase().str.extract_all(WORD).list.head(words))
        .filter(word.list.len() > 0)
        .explode("term")
        .filter(~word.is_in(_EMPTY.split()))
        .with_columns(stem_of(word))
    )
    if pairs:
        followed = pl.col("row") == pl.col("row").shift(-1)
        found = pl.concat(
            [found, found.select("row", pl.when(followed).then(word + " " + word.shift(-1))).drop_nulls()]
        )
    return found.unique()


def tfidf(texts: pl.Series, training: int, words: int) -> sparse.csr_matrix:
    """Return a row of unit length for each text. Only the first `training` of them decide the weights."""
    texts = texts.fill_null("")
    distinct = texts.unique(maintain_order=True)
    row = positions(texts, distinct)
    counted = int(row[:training].max()) + 1
    terms = terms_of(distinct, words).with_columns(column=pl.col("term").rank("dense") - 1).sort("row", "column")
    text, column = terms["row"].to_numpy(), terms["column"].to_numpy()
    seen = np.bincount(column, text < counted, 1)
    weight = np.log((1 + counted) / (0.5 + seen))[column]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    return sparse.csr_matrix((weight.astype(np.float32), (text, column)), (len(distinct), len(seen)))[row]
