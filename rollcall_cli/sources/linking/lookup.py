"""Finding the member or the bill that someone typed."""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from rollcall_cli.data.names import split_label, without_title, words
from rollcall_cli.errors import BillError, RollcallError, UnknownBillError
from rollcall_cli.sources.conventions.congress import STATE_CODES

Member = Mapping[str, Any]  # It has member_id and name, and may have party and state.
_LISTED = 8
# "of New Jersey", "(New Jersey)", "(D-New Jersey)" and the newspapers' "D-N.J."
_STATE_PLACES = r"(?<=\bof )[\w ]+$|(?<=[(-])[\w ]+(?=\))|(?<=\b[A-Z]-)[A-Z][\w. ]+"
_NEWSPAPERS = {"fla": "FL", "wva": "WV", "miss": "MS", "ala": "AL"}
# How the full name begins, where a nickname is not simply its first letters.
NICKNAMES = {"bill": "will", "bob": "rob", "chuck": "charl", "charlie": "charl", "dave": "dav", "dick": "rich"}
NICKNAMES |= {"rick": "rich", "jim": "james", "joe": "jos", "liz": "eliz", "mike": "mich", "steve": "ste(v|phen)"}
NICKNAMES |= {"tom": "thom", "tony": "ant", "andy": "andr", "jerry": "jer", "gerry": "ger", "ted": "theo"}
_DISTRICT = re.compile(r"(?<=[A-Z]{2})-?(\d+|AL)\b")  # It matches the district in NJ04 or WY-AL.
_PARTY_WORDS = {"d": ("dem", "democrat", "democratic"), "r": ("gop", "republican"), "i": ("ind", "independent")}


class NoSuchMemberError(RollcallError):
    """Nobody fits, as opposed to several."""

    near_misses: Sequence[str] = ()


class MemberIndex:
    """Finds members by id or name. A state or party narrows a name: "Smith (NJ)", "Rep. Fay Acorn (D-N.J.)"."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._initials = {party for member in members for party in words(member.get("party"))}
        self._having: dict[str, set[int]] = defaultdict(set)  # A key is an id, or a word of a name.
        for place, member in enumerate(members):
            for key in (member["member_id"].casefold(), *words(member["name"])):
                self._having[key].add(place)

    def find(self, wanted: str, *, among: str = "sitting member") -> int:
        """Return the place of the one member who fits."""
        spelled = re.sub(_STATE_PLACES, lambda state: state_code(state[0]), without_title(wanted))
        district = found[1].lstrip("0") if (found := _DISTRICT.search(spelled)) else ""
        spelled = _DISTRICT.sub("", spelled)
        typed = {word for word in _words(spelled) if not word.isdigit()}
        # A letter is a middle initial if it stands within the name, or is no party's.
        parties = self._initials.intersection(words(re.sub(r"(?<=\w )[A-Z]\.? (?=[A-Z][a-z])", "", spelled)))
        telling = {word for word in typed - {"of"} if len(word) > 1 or word in parties}
        bare = set(words(" ".join(split_label(without_title(wanted)))))
        tests = (
            lambda m: m["member_id"] == wanted,
            lambda m: m["member_id"].casefold() == wanted.strip().casefold(),
            lambda m: set(words(m["name"])) in (typed, set(words(wanted))),
            lambda m: typed == set(words(m["name"])[-1:]),
            lambda m: typed & set(words(m["name"])[-1:]) and telling <= _description(m),
            lambda m: typed & set(words(m["name"])) and telling <= _description(m),
            lambda m: _by_nickname(m, telling),
            # A tag such as (D-NJ) is passed over where it could describe nobody in this chamber.
            lambda m: (
                bare == set(words(m["name"])) and not any((typed - bare) & _description(o) for o in self._members)
            ),
        )
        keys = (wanted.strip().casefold(), *typed, *words(wanted))
        candidates = sorted({place for key in keys for place in self._having.get(key, ())})
        for test in tests:
            matches = [place for place in candidates if test(self._members[place])]
            # Districts are redrawn, so one only settles a tie.
            matches = [place for place in matches if self._members[place].get("district") == district] or matches
            if len(matches) == 1:
                return matches[0]
            if matches:
                more = f" and {len(matches) - _LISTED} more" if len(matches) > _LISTED else ""
                listed = "; ".join(_label(self._members[place]) for place in matches[:_LISTED])
                raise RollcallError(f"{wanted!r} fits several members. Give one's id: {listed}{more}.")
        near = self._nearest(wanted)
        remedy = f"Did you mean {' or '.join(near)}?" if near else "`rollcall export members -o FILE` lists everyone."
        error = NoSuchMemberError(f"No {among} is called {wanted!r}. {remedy}")
        error.near_misses = near
        raise error

    def _nearest(self, wanted: str) -> list[str]:
        spellings: dict[str, list[Member]] = defaultdict(list)
        for member in self._members:
            name = words(member["name"])
            for spelling in {" ".join(sorted(name)), " ".join(name[-1:]), member["member_id"].casefold()}:
                spellings[spelling].append(member)
        bare = words(" ".join(split_label(without_title(wanted))[::-1]))
        # The surname alone finds a member who was typed under a nickname.
        tried = (" ".join(sorted(bare)), *bare[-1:])
        close = (spelling for text in tried for spelling in difflib.get_close_matches(text, spellings, 3, cutoff=0.75))
        return list(dict.fromkeys(_label(member) for spelling in close for member in spellings[spelling]))[:4]


def find_member(members: Sequence[Member], wanted: str, *, among: str = "sitting member") -> int:
    return MemberIndex(members).find(wanted, among=among)


def _by_nickname(member: Member, typed: set[str]) -> bool:
    """Newspapers write Chris Smith and Tom Reed for the records' Christopher and Thomas."""
    name, others = words(member["name"]), typed - _description(member)
    if len(others) != 1 or len(name) < 2 or name[-1] not in typed or name[0] in typed:
        return False
    given = next((word for word in name if len(word) > 1), "")  # This skips an initial, as in F. James Sensenbrenner.
    short, full = sorted((others.pop(), given), key=len)
    return len(short) > 1 and bool(re.match(f"{short}|{NICKNAMES.get(short, short)}", full))


def _words(text: str | None) -> tuple[str, ...]:
    """Mississippi's code would be dropped as a title."""
    return words(re.sub(r"\bMS\b(?!\.)", "Mississippi", text or ""))


def _description(member: Member) -> set[str]:
    party = words(member.get("party"))
    spelled_out = (word for letter, known in _PARTY_WORDS.items() if {letter, *known} & {*party} for word in known)
    return {*words(member["name"]), *_words(member.get("state")), *party, *spelled_out}


def state_code(state: str) -> str:
    """Return a US state's postal code for its name, and anything else as it is."""
    written = state.strip().lower()
    if written.endswith(".") and (short := re.sub(r"[. ]", "", written)):  # N.J., Calif.
        started = [code for name, code in STATE_CODES.items() if name.replace(" ", "").startswith(short)]
        code = short.upper() if short.upper() in STATE_CODES.values() else _NEWSPAPERS.get(short)
        return code or (started[0] if len(started) == 1 else state)
    return STATE_CODES.get(written, state)


def _label(member: Member) -> str:
    return f"{member['name']} ({', '.join(filter(None, map(member.get, ('party', 'state', 'member_id'))))})"


def find_bill(bill_ids: pl.Series, wanted: str, term: str | None) -> str:
    """Return a bill's id from the id itself or from its number, such as "H.R. 1", in the given term."""
    if bill_ids.index_of(wanted) is not None:
        return wanted
    number = re.search(r"[1-9][0-9]*", wanted)
    alike = bill_ids.filter(bill_ids.str.contains(number[0], literal=True)) if number else bill_ids
    if (exact := alike.filter(alike.str.to_lowercase() == wanted.strip().lower())).len():
        return exact[0]
    typed = re.sub(r"(?<=[a-z])-?0*(?=\d)", "", re.sub(r"[\s.]", "", wanted.lower()), count=1)
    plain = alike.str.to_lowercase().str.replace_all(r"[\s.]", "").str.replace_all(r"([a-z])0+(\d)", "${1}${2}")
    for candidate in (typed, f"{typed}-{term}".lower()):
        if (found := alike.filter(plain == candidate)).len():
            return found[0]
    same_number = alike.filter(plain.str.starts_with(f"{typed}-")).unique().sort().to_list()
    if same_number:
        missing = f"has no {wanted!r} in the term being forecast ({term})" if term else "does not name its terms"
        raise RollcallError(f"The corpus {missing}. Give a full id, such as {' or '.join(same_number[-3:])}.")
    of_term = bill_ids.filter(bill_ids.str.ends_with(f"-{term}"))
    candidates = {
        bill_id.removesuffix(f"-{term}").lower(): bill_id for bill_id in (of_term if len(of_term) else bill_ids)
    }
    close = difflib.get_close_matches(typed.removesuffix(f"-{term}"), candidates, 3, cutoff=0.7)
    nearest = f" Did you mean {' or '.join(candidates[text] for text in close)}?" if close else ""
    example = f", such as {bill_ids[-1]}" if len(bill_ids) and not close else ""
    raise (BillError if close else UnknownBillError)(
        f"The corpus has no bill {wanted!r}.{nearest}",
        f"Give an id{example}, ingest the bill's record, or describe it with --title and --sponsor.",
    )
