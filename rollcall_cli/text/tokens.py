"""Splitting text into words."""

import re
from itertools import pairwise

# Letters of any alphabet. Digits are left out: bill numbers and years name a text, not a topic.
WORD = r"[^\W\d_]{2,}"
_WORD = re.compile(WORD)


def tokenize(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def words_and_pairs(text: str) -> list[str]:
    """Return the words, and then each pair of neighbouring words."""
    words = tokenize(text)
    return words + [f"{first} {second}" for first, second in pairwise(words)]
