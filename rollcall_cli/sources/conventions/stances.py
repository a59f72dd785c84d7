"""What the words of a whip list mean: a member's stance, and a party's position."""

import re
from contextlib import suppress
from functools import lru_cache

from rollcall_cli.data.known import LEAN_NAY, LEAN_YEA
from rollcall_cli.sources.conventions.choices import choice_of

PIN_WORDS = "Write yea, nay, lean yea, lean nay, absent, undecided, or the chance of a yea from 0 to 1."
_UNDECIDED = re.compile(
    "|u|und|un(decided|known|clear|sure|certain|declared|committed)|neutral|toss ?up|on the fence|tbd|pending"
    "|no (position|comment|response|answer|reply)|not (contacted|sure|known|stated)|unstated|persuadable"
    "|non ?committal|(declined|refused) to (comment|say|answer)|(did|will|has|would) not (say|said|respond|reply)"
    "|((has|expressed|voiced|raised) )?(serious )?(concern(s|ed)|reservations)|wavering|(still )?reviewing"
)
# Records of votes file "Other", "Conflict" and "Paired" with the absent. On a whip list they may mean anything.
_WILL_NOT_VOTE = re.compile(
    r"(will (be )?)?(absent|excused|away|out of town|on leave|recus(e|ed|al)"
    r"|(vot(e|es|ing) )?present|abst(ain\w*|ention))"
    r"|(excused )?absence|not voting|nv|(will not|won'?t) vote|will miss( the)?( vote)?"
)
_SIDE_WORDS = {
    "yea": r"yea|(in )?support(s|ed|ing|ive|er)?|pro|favou?rs?|backs?|\+|✓|✔",
    "nay": r"nay|oppos(e|es|ed|ing)|opponent|con|anti|✗|✘",
}
_LEANING = re.compile(
    r"\b((undecided (but )?)?lean(s|ing)?( towards?| to)?|likely( to)?|probabl[ey]|potentially|soft)\b/?|\?$"
)
_FIRM = "(firm|hard|solid|strong|definite|committed|confirmed|public|will|vot(e|es|ing))(ly)?"
_FIRMLY = re.compile(f"^{_FIRM} (vote )?| {_FIRM}$| (the )?(bill|measure)$")


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[\s_().,:!*–—-]", " ", text.casefold()).split())


@lru_cache(maxsize=1024)
def is_undecided(text: str | None) -> bool:
    """Also a cell that is blank but for marks, and "Undecided/Unclear"."""
    return all(_UNDECIDED.fullmatch(_plain(part)) for part in re.split(r"[/?]| or ", text or ""))


@lru_cache(maxsize=1024)
def pin_of(text: str) -> float | None:
    """Return the chance of a yea if the member votes, or None for one who will not. Else raise ValueError."""
    word = text.strip().casefold()
    # "Concerns or lean no" and "Support or lean yes" are as firm as their weaker half.
    halves = {half for half in _plain(word).split(" or ") if not is_undecided(half)}
    sides = {_side(_FIRMLY.sub("", _LEANING.sub("", half).strip())) for half in halves}
    leans = " or " in word or _LEANING.search(_plain(word))
    # A number's signs and points are its own: -1 and 0.1 are not the word 1.
    if not re.search(r"\d", word) and len(sides) == 1 and (side := sides.pop()):
        return {"yea": LEAN_YEA, "nay": LEAN_NAY}[side] if leans else float(side == "yea")
    if _WILL_NOT_VOTE.fullmatch(_plain(re.sub(r"\(.*\)", "", word))):
        return None
    with suppress(ValueError):
        chance = float(word.removesuffix("%").replace(",", ".")) / (100 if word.endswith("%") else 1)
        if 0 <= chance <= 1:
            return chance
    raise ValueError(f"{text[:60]!r} is not a member's position. {PIN_WORDS}")


def is_stance(text: str) -> bool:
    try:
        pin_of(text)
    except ValueError:
        return is_undecided(text)
    return True


def party_position_of(text: str) -> str:
    """Return yea, nay or split. Else raise ValueError."""
    word = text.strip().casefold()
    if position := word if word == "split" else _side(word):
        return position
    raise ValueError(f"{text[:60]!r} is not a party's position. Write yea, nay or split.")


def _side(word: str) -> str | None:
    return next((side for side, words in _SIDE_WORDS.items() if re.fullmatch(words, choice_of(word) or word)), None)
