"""How many yeas a motion needs."""

import re
import unicodedata
from fractions import Fraction

import numpy as np

_NAMED = {"majority": "1/2", "simple": "1/2", "half": "1/2", "50%+1": "1/2", "twothirds": "2/3", "threefifths": "3/5"}
_NAMED |= {"threequarters": "3/4", "threefourths": "3/4"}
_LARGEST_DENOMINATOR = 10_000


def parse_fraction(text: str) -> str:
    """Read a threshold as people write it: 2/3, 2/3rds majority, two-thirds, 0.667 or 66.7%. Raises ValueError."""
    spelled = re.sub(r"\s|(?<=[a-z])-", "", unicodedata.normalize("NFKC", text).lower())
    spelled = re.sub(r"(?<=.)(majority|vote)$|(?<=\d)(rd|th)s?", "", spelled).replace("⁄", "/").replace(",", ".")
    spelled = _NAMED.get(spelled, spelled)
    if number := re.fullmatch(r"(\d+/[1-9]\d*|\d+|\d*\.(\d+))(%?)", spelled[:40]):
        scale = 100 if number[3] else 1
        fraction = Fraction(number[1]) / scale
        if "/" not in spelled:
            fraction = _unrounded(fraction, Fraction(1, scale * 10 ** len(number[2] or "")))
        if 0 < fraction <= 1 and fraction.denominator <= _LARGEST_DENOMINATOR:
            return f"{fraction.numerator}/{fraction.denominator}"
    raise ValueError(f"the threshold is {text[:60]!r}. Write a fraction such as 2/3 (as text, in a spreadsheet)")


def _unrounded(decimal: Fraction, last_digit: Fraction) -> Fraction:
    """A spreadsheet shows 2/3 as 0.666666667 or 66.7%, and people write 67%."""
    if abs(decimal - Fraction(2, 3)) < Fraction(1, 200):
        return Fraction(2, 3)
    simple = decimal.limit_denominator(12)
    is_rounded = last_digit <= Fraction(1, 1000) and abs(simple - decimal) < max(last_digit, Fraction(1, 10**9))
    return simple if is_rounded else decimal


def votes_needed(threshold: str, base: np.ndarray) -> np.ndarray:
    """Return the fewest yeas that carry, out of `base` members: more than half, or at least any other fraction."""
    fraction = Fraction(threshold)
    if fraction == Fraction(1, 2):
        return base // 2 + 1
    return np.maximum(-(-base * fraction.numerator // fraction.denominator), 1)
