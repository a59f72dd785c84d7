"""Splitting text into words."""

import re

# Letters of any alphabet. Digits are left out: bill numbers and years name a text, not a topic.
_WORD = re.compile(r"[^\W\d_]{2,}")


def tokenize(text: str) -> list[str]:
    return _WORD.findall(text.lower())
