"""The one table of what a ballot's wording means. Matching is exact, so "Not Guilty" is never "Guilty"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache

from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.errors import UsageError
from rollcall_cli.files.cells import as_whole

NOT_SEATED = "out"

_WORDS = {
    "yea": "yea, yeas, aye, ayes, yay, yes, y, for, in favor, in favour, favor, favour, affirmative, guilty, content, "
    "yes vote, aye vote, yea vote, voted yes, voted aye, voted yea, voted for, "
    "ja, oui, pour, si, sim, a favor, voor, favorevole",
    "nay": "nay, nays, no, noe, noes, n, against, opposed, in opposition, negative, not guilty, not content, "
    "nay vote, voted no, voted nay, voted against, nein, nej, nei, non, contre, nao, en contra, tegen, contrario",
    "present": "present, abstain, abstains, abstained, abstaining, abstention, abstentions, present giving live pair, "
    "voted present, present not voting, pnv, both, enthaltung, enthalten, abstencion, abstencao, avstar, astenuto",
    "absent": "absent, absence, absences, not voting, non voting, nonvoting, nv, did not vote, didnt vote, dnv, "
    "not voted, no vote, no vote recorded, no show, not present, away, off dais, excused, unexcused, excused absence, "
    "unexcused absence, excused absent, absent excused, absent unexcused, leave of absence, paired, other, recused, "
    "recuse, recusal, conflict, conflict of interest, declared conflict, absent interest declared, invalid, "
    "not voting excused, not voting not excused, not voting absent, absent not voting, excused not voting, "
    "absent with leave, absent without leave, medical, bereavement, jury duty, maternity, paternity, parental, "
    "did not attend, not in attendance, no vote cast, not cast, not recorded, missed, missed vote, sick, apologies, "
    "exc, excused from voting, attendance excused, recused self, recusals, disqualified, out of room, "
    "unexcused absent, invalid vote, invalid ballot, void, spoilt, spoiled, "
    "nichtabgegeben, nicht abgegeben, ungultig, abwesend, non votant, ausente, franvarande, assente",
    NOT_SEATED: "not in office, not a member, not seated, not serving, not yet elected, ineligible, vacant, vacancy",
}
_MEANING_OF = {word: meaning for meaning, listed in _WORDS.items() for word in listed.split(", ")}
_HOW_CAST = re.compile(r" ((by )?proxy|remote(ly)?)$")
_TELLER = re.compile(r"^tell(?:ers?)? ?(?:for )?(?:the )?(?=aye|no)|(?<=\w) tellers?$")  # who counts with that side
# "Excused (illness)", unless what follows gives a side.
_WITH_REASON = re.compile(
    r"^(absent|excused|recused|abstain(?:ed)?) ?(?:[(:]| [-–] )(?!.*\b(?:yes|yea|aye|no|nay)\b)\D+$"
)
CODES_EXAMPLE = "--codes 'yea=1;nay=2;absent=0,3,4;out=5'"
BLANK = ""  # This is the code of an empty cell.


@lru_cache(maxsize=4096)
def _known(word: str) -> str | None:
    return _MEANING_OF.get(_plain(word))


def _plain(word: str) -> str:
    word = re.sub(r"(?<=[a-z])(?=Vote$)", " ", word)  # This splits a word such as "AyeVote".
    plain = _WITH_REASON.sub(r"\1", re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", word.lower())))
    return _TELLER.sub("", _HOW_CAST.sub("", re.sub(r"[\s_,.()*/-]+", " ", plain).strip()))


def choice_of(word: str) -> str | None:
    """The choice that a word stands for, whatever its case, accents and punctuation; None if it is unknown."""
    meaning = _known(word)
    return None if meaning == NOT_SEATED else meaning


def meaning_of(cell: str, codes: Mapping[str, str]) -> str | None:
    """A choice or NOT_SEATED. The user's codes come before the known words."""
    return codes.get(_code(cell)) or _known(cell)


def meanings_of(cells: Collection[str], codes: Mapping[str, str]) -> dict[str, str | None]:
    """The meaning of each of a table's words, which for "no vote" depends on the others.

    It is a nay beside "aye vote", an absence beside another word for nay, and otherwise unknown.
    """
    meanings = {cell: meaning_of(cell, codes) for cell in cells}
    doubtful = [cell for cell in cells if _plain(cell) == "no vote" and _code(cell) not in codes]
    if not any(meaning == "nay" and "tell" not in cell.lower() for cell, meaning in meanings.items()):
        is_nay = any(meaning == "yea" and _plain(cell).endswith(" vote") for cell, meaning in meanings.items())
        meanings |= dict.fromkeys(doubtful, "nay" if is_nay else None)
    return meanings


def _code(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").lower().split())
    return as_whole(re.sub(r"^'(.+)'$", r"\1", text))  # Weka's files quote each code.


def known_choice(word: str) -> str:
    if choice := choice_of(word):
        return choice
    raise ValueError(f"{word[:60]!r} is not a known way to vote")


def parse_codes(text: str | None) -> dict[str, str]:
    """Read "yea=1,2;absent=on leave;out=0" as a map from code to a choice or NOT_SEATED."""
    parts = re.split(r"(?i)(?:^|[;,\s]+)((?:not )?[a-z_-]+)\s*=", (text or "").strip())
    if parts[0]:
        raise UsageError(f"--codes cannot be {text!r}. Write each meaning and its codes, as in {CODES_EXAMPLE}.")
    codes: dict[str, str] = {}
    for word, listed in zip(parts[1::2], parts[2::2], strict=True):
        meaning = NOT_SEATED if word.lower() == NOT_SEATED else _known(word)
        if meaning is None:
            raise UsageError(f"--codes: {word!r} is not one of {', '.join(CHOICES)} or {NOT_SEATED}.")
        written = [_code(item).strip('"') for item in re.findall(r'\s*"[^"]*"|[^,;]+', listed) if item.strip()]
        for code in [*written, BLANK] if "blank" in written else written or [BLANK]:
            if codes.setdefault(code, meaning) != meaning:
                raise UsageError(f"--codes gives {code!r} two meanings: {codes[code]} and {meaning}.")
    # Spaces may also part the codes, as in "absent=0 3 4".
    pieces = {(piece, meaning) for code, meaning in codes.items() for piece in code.split() if not _known(piece)}
    uses = Counter(piece for piece, _ in pieces)
    return {piece: meaning for piece, meaning in pieces if uses[piece] == 1} | codes
