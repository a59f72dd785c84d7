"""Keywords and their vectors."""

import numpy as np
import pytest

from rollcall_cli.text.keywords import keyword_vector, keywords
from rollcall_cli.text.tfidf import inverse_frequencies
from rollcall_cli.text.vectors import WordVectors


def test_keywords_and_their_vector():
    assert keywords("Clean water, water rights and water prices", 1) == ("water",)
    assert (keywords("Taxes", 15), keywords("", 15), keywords("of the 12", 15)) == (("taxes",), (), ())
    words = WordVectors(["tax", "farm"], np.array([[1.0, 0], [0, 1]]))
    idf = inverse_frequencies([["tax"], ["tax", "farm"], ["tax"]], words.words)
    assert idf == pytest.approx([1, 1 + np.log(2)])
    vector = keyword_vector("Tax tax farm barn", ["tax", "farm", "barn"], words, idf)
    assert vector == pytest.approx(np.array([2, 1 + np.log(2)]) / (3 + np.log(2)))
    assert keyword_vector("Tax tax farm", ["tax", "farm"], words, None).tolist() == [0.5, 0.5]


def test_textrank_gives_summas_scores():
    from summa.keywords import get_graph
    from summa.pagerank_weighted import pagerank_weighted

    from rollcall_cli.text.textrank import textrank
    from rollcall_cli.text.tokens import tokenize

    vocabulary = tokenize("tax taxes taxing the of and water farm farms credit école health veterans act to 法案")
    random = np.random.default_rng(0)
    for length in (1, 2, 3, 5, 8, 20, 60, 200):
        words = ["budget", *random.choice(vocabulary, length).tolist()]
        assert textrank(words) == pytest.approx(pagerank_weighted(get_graph(" ".join(words))), abs=1e-12)
    assert textrank(["the", "of"]) == {}
