"""Words of English and Chinese text."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from rollcall_cli.errors import RollcallError
from rollcall_cli.text.tokens import tokenize, words_and_pairs

_HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff]")


def detect_language(texts: Sequence[str]) -> str:
    """Return zh if a fifth of the letters are Chinese characters, each of which says as much as several."""
    sample = "".join(text[:300] for text in texts[:: max(1, len(texts) // 1000)])
    return "zh" if 5 * len(_HAN.findall(sample)) > sum(map(str.isalpha, sample)) else "en"


@cache
def _chinese() -> tuple[Callable[[str], list[str]], frozenset[str]]:
    try:
        import rjieba
        import stopwordsiso
    except ImportError as error:
        raise RollcallError(
            "Chinese text needs a word segmenter, which is an extra. "
            'Run `pip install ".[chinese]"` in the folder that rollcall was installed from.'
        ) from error
    return rjieba.cut, frozenset(stopwordsiso.stopwords("zh")) | ENGLISH_STOP_WORDS


def content_words(text: str, language: str) -> list[str]:
    """Return the words in order, without stop words, numbers and punctuation."""
    if language == "en":
        return [word for word in tokenize(text) if word not in ENGLISH_STOP_WORDS]
    cut, stop_words = _chinese()
    return [word for word in cut(text.lower()) if word not in stop_words and any(map(str.isalpha, word))]


def feature_words(text: str, language: str) -> list[str]:
    """Return the content words and, in Chinese, their characters: most words are too rare to learn from."""
    words = content_words(text, language)
    return words + [character for word in words if len(word) > 1 for character in _HAN.findall(word)]


def phrases(text: str, language: str) -> list[str]:
    """Return the terms of a text. English keeps every word and pair, as style ("we show") tells as much as subject."""
    return feature_words(text, language) if language == "zh" else words_and_pairs(text)


def committee_words(names: str | None) -> list[str]:
    """Committees are compared by the words of their names, which outlast renaming and cross chambers."""
    return [word for word in content_words(names or "", "en") if word not in ("house", "senate", "committee")]
