"""Which bills and amendments are about the same thing, judged by their words."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.text.terms import tfidf

_WORDS_READ = 120
# Words that say what kind of measure it is, or what it does to its subject, and not what that subject is.
_FORMULAS = (
    r"(?i)congressional disapproval under chapter 8|united states( code)?|rules? submitted by|fiscal year|&#?\w+;"
    r"|\b(a joint resolution|amend|provid|prohibit|requir|establish|authori[tz]|limit|creat|modif|updat|extend|extensi"
    r"|continu|sunset|repeal|improv|increas|reduc|ensur|direct|allow|concerning|relat|regarding|certain|department"
    r"|secretary|program|supplemental|protect|report|transparen|accountab|reform|moderniz|standard|implement|clarif"
    r"|america|federal|national|title|strike|funds? )\w*"
)


def topic_vectors(texts: pl.Series, known: int) -> sparse.csr_matrix:
    """Return a row of unit length for each text. The first `known` texts decide which words are rare."""
    return tfidf(texts.str.head(12 * _WORDS_READ).str.replace_all(_FORMULAS, " "), known, _WORDS_READ)


def likeness(vectors: sparse.csr_matrix, row: int) -> np.ndarray:
    """Return every text's cosine with one of them."""
    return np.asarray(vectors @ vectors[row].toarray()[0])


def coverage(vectors: sparse.csr_matrix, row: int) -> np.ndarray:
    """Return the share of one text's weight that is in each text. A title of two words has a low cosine with any."""
    return np.asarray(vectors.sign() @ vectors[row].toarray()[0] ** 2)
