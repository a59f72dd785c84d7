"""TextRank on summa's stems and stop words.

summa's own ranking stems each word every time it meets it and recounts each node's edges at every step, which
took most of `embed-bills`. This gives the same scores; a test holds it to that.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

_DAMPING = 0.85
_TOLERANCE = 1e-4
_MOST_SWEEPS = 100


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """Return the stem of a lower-case word, or "" for a stop word."""
    stemmer, stop_words = _english()
    return "" if word in stop_words else stemmer(word)


@lru_cache(maxsize=1)
def _english() -> tuple[Callable[[str], str], frozenset[str]]:
    from summa.preprocessing.snowball import SnowballStemmer
    from summa.preprocessing.stopwords import get_stopwords_by_language

    return SnowballStemmer("english").stem, frozenset(get_stopwords_by_language("english").split())


def textrank(words: list[str]) -> dict[str, float]:
    """Score each stem: s(i) = (1 - d) + d * sum of s(j) / degree(j), over the stems j that stand next to it."""
    stems = list(map(stem, words))
    node = {name: number for number, name in enumerate(dict.fromkeys(filter(None, stems)))}
    joined: list[dict[int, None]] = [{} for _ in node]
    for left, right in pairwise(stems):
        if left and right:
            joined[node[left]][node[right]] = joined[node[right]][node[left]] = None
    linked = [(i, tuple(neighbours), len(neighbours)) for i, neighbours in enumerate(joined) if neighbours]
    scores = [1 / len(node) if neighbours else 1 - _DAMPING for neighbours in joined]
    handed = [_DAMPING * score / max(len(neighbours), 1) for score, neighbours in zip(scores, joined, strict=True)]
    for _ in range(_MOST_SWEEPS):
        settled = True
        for i, neighbours, degree in linked:
            score = 1 - _DAMPING
            for j in neighbours:
                score += handed[j]
            if settled and abs(score - scores[i]) > _TOLERANCE:
                settled = False
            scores[i], handed[i] = score, _DAMPING * score / degree
        if settled:
            break
    return dict(zip(node, scores, strict=True))
