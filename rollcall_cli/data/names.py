"""Comparing and tidying names and short texts across sources."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

_WORD = re.compile(r"\w+")
# Accents, the optional vowel points of Hebrew and Arabic, and characters that are never seen.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200b-\u200f]")
_NOT_NAMES = frozenset(["rep", "sen", "del", "mr", "mrs", "ms", "dr", "jr", "sr", "ii", "iii", "iv"])
_SUFFIX = re.compile(r",? ((?:jr|sr|ii|iii|iv)\b\.?)", re.IGNORECASE)
_TITLE = re.compile(
    r"^(?:(?:the|rt|hon|honou?rable|rep|representative|sen|senator|congress(?:wo)?man|delegate|speaker|cllr|cm|ald|"
    r"councill?or|council ?(?:member|(?:wo)?man)|alder(?:wo)?man|assembly ?(?:member|(?:wo)?man)|"
    r"(?:deputy |vice )?mayor|commissioner|supervisor|mr|mrs|ms|dr|prof)(?:\.\s*|\s+))+(?=[^\W\d])",
    re.IGNORECASE,
)


@lru_cache(maxsize=65536)
def words(text: str | None) -> tuple[str, ...]:
    """The words of a name, without accents, case, punctuation or honorifics."""
    plain = (text or "").casefold().replace("'", "").replace("’", "")
    if plain.isascii():
        found = _WORD.findall(plain)
    else:
        # Turkish writes the capital of a dotless i as I. In Japanese and Hindi, marks are part of the letters.
        plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", plain)).replace("\u0131", "i")
        found = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain.casefold()).split()
    return tuple(word for word in found if word not in _NOT_NAMES)


def without_title(name: str) -> str:
    """ "Fay Acorn" from "Rep. Fay Acorn" or "Councillor Fay Acorn"."""
    return _TITLE.sub("", name.strip())


def given_first(name: str) -> str:
    """ "Ann Alder Jr. (NJ)" from "Rep. Alder, Ann, Jr. (NJ)", and "Ann ALDER" from "ALDER Ann"."""
    name, bracket, rest = without_title(name).partition("(")
    suffixes = _SUFFIX.findall(name)
    last, comma, given = _SUFFIX.sub("", name).partition(",")
    if not comma and not name.isupper():
        capitals = list(takewhile(lambda word: word.isupper() and len(word) > 2 and "." not in word, last.split()))
        last, given = " ".join(capitals), " ".join(last.split()[len(capitals) :])
    return " ".join([*without_title(given).split(), *last.split(), *suffixes, *(bracket + rest).split()])


@lru_cache(maxsize=65536)
def spelling_key(name: str | None) -> str:
    """What "Ann Alder", "Alder, Ann", "AnnAlder" and "Cllr Ann ALDER" have in common."""
    return "".join(words(given_first(name or "")))


def spelling_keys(name: str) -> list[str]:
    """Capitals may mark the surname or only be capitals, so "WANG Wei" is both Wei Wang and Wang Wei."""
    return [key for key in dict.fromkeys((spelling_key(name), spelling_key(name.lower()))) if key]


def surname(name: str | None) -> str | None:
    """From "Ash, Al", "ASH Al" or "Al Ash"."""
    if not name or "," in name:
        return name and name.partition(",")[0]
    parts = re.sub(r"\s*\(.*| ([JS]r|II|III)\.?$", "", name).split() or [name]
    capitals = [part for part in parts if part.isupper() and len(part) > 3 and "." not in part]
    return parts[-1] if name.isupper() or not capitals else " ".join(capitals)


def suffixes(name: str) -> tuple[str, ...]:
    """Such as Jr., which `words` leaves out and which may tell a son from his father."""
    return tuple(suffix.lower().rstrip(".") for suffix in _SUFFIX.findall(name))


def split_label(label: str) -> tuple[str, str]:
    """The surname and given names in a clerk's label: "Smith (NJ)", "Rep. Miller, George [D-CA-7]"."""
    bare = re.sub(r"^(Rep|Sen|Del|Resident Commissioner)\.? |\s*[(\[].*?[)\]]", "", label)
    last, _, given = bare.partition(",")
    return last.strip(), given.split(",")[0].strip()


def given_names_agree(written: str, known: str) -> bool:
    """Whether the first written name or initial starts like any known one."""
    first = words(written)[:1]
    return bool(first) and any(name.startswith(first[0]) for name in words(known))


def join_text(*parts: str | None) -> str | None:
    """The parts that say something new, as one line."""
    kept: list[str] = []
    for part in (" ".join(part.split()) for part in parts if part):
        if part and not any(part in earlier for earlier in kept):
            kept.append(part)
    return ": ".join(kept) or None
