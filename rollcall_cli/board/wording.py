"""The command line's notes and errors, reworded for a page that has no flags."""

import re

_REWORDINGS = (
    (r"what is pinned for", "your entries for"),
    (r"--position (.+?)=(yea|nay|split)", r"the position entered for \1 (\2)"),
    (r"\bthe pins\b", "your entries"),
    (r"Say \w+ with --idea-of[^.]*", "Choose the party under “Idea of”"),
    (r"use --assume [a-z-]+", "change the choice under “Counted”"),
    (r"(give|See) --idea-of[^.]*", "choose the party under “Idea of”"),
    (r"(?<=\. )choose", "Choose"),
)
_COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|`rollcall ")


def without_flags(message: str) -> str:
    """Name the page's own control where it has one, and drop any other sentence that tells what to type."""
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    sentences = re.split(r"(?<=[.?]) (?=[A-Z`-])", message)
    return " ".join(sentence for sentence in sentences if not _COMMAND_LINE.search(sentence))
