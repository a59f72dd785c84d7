"""Keeping a spreadsheet from running a user's text as a formula."""

import re

# Text that begins like this is a formula to a spreadsheet. Both Python and polars can read the pattern.
FORMULA_START = r"\s*[=+\-@]|[\t\r]"


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{text}" if re.match(FORMULA_START, text) else text
