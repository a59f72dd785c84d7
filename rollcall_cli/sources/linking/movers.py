"""Find who moved an amendment or a motion, among the members seated at that roll call."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from rollcall_cli.data.names import given_names_agree, words
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.motions import motion_of
from rollcall_cli.sources.linking.identity import Directory, Key
from rollcall_cli.sources.records import Mention, RollCall

_LONGEST_NAME = 3  # A name has at most this many words.
_ORDINALS = frozenset(["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"])
# What follows these names another amendment's author: "Porter Amendment to Canady Substitute".
_END_OF_NAME = frozenset(["of", "to", "amendment", "amendments", "amdt", "substitute", "as", "part", "en"])


_MOVED = re.compile(r"(?:Mr|Mrs|Ms|Miss)\.? (.{2,40}?) moved (.{,70})")
_SENATOR_MOVED = re.compile(r"Motion by Senator (.{2,30}?) (to (?:recommit|commit|refer|instruct))\b")
_SETTLED = re.compile(r"On (?:the )?motion (.{,70})")
# A suspension is moved by whoever manages the floor that day, which says nothing of the bill.
_NAMED_MOTIONS = ("recommit", "instruct", "table", "concur")


def name_movers(rollcalls: Sequence[RollCall], actions: pl.DataFrame) -> None:
    """Give a House motion its author line from the bill's actions: "Ms. Alder moved to recommit"."""
    wanted = {
        (rollcall.bill_id, rollcall.date.year, rollcall.number): rollcall
        for rollcall in rollcalls
        if rollcall.chamber == "house" and rollcall.motion in _NAMED_MOTIONS and not rollcall.author_line
    }
    actions = actions.drop_nulls("date").filter(
        pl.col("bill_id").is_in({bill_id for bill_id, _, _ in wanted} - {None}),
        pl.col("text").str.contains(r"^(M\w+\.? .* moved |On (the )?motion )"),
    )
    pending: dict[tuple[str, str], tuple[object, set[str]]] = {}
    for bill_id, day, text in actions.select("bill_id", "date", "text").iter_rows():
        if moved := _MOVED.match(text):
            key = bill_id, motion_of(moved[2])
            # Motions to instruct wait days for their votes. Any other from an earlier day has lapsed.
            since, names = pending.get(key, (day, set()))
            pending[key] = day, (names if since == day or key[1] == "instruct" else set()) | {moved[1]}
        elif settled := _SETTLED.match(text):
            motion = motion_of(settled[1])
            _, names = pending.pop((bill_id, motion), (day, set()))
            rollcall = wanted.get((bill_id, day.year, congress.roll_number(text)))
            if rollcall and rollcall.motion == motion and len(names) == 1:
                # "Miller, George (CA)" as the Clerk would have it.
                rollcall.author_line = re.sub(r"^([^,]+), ([^(]+)", r"\2 \1 ", names.pop())


def name_senate_motions(rollcalls: Sequence[RollCall], actions: pl.DataFrame) -> None:
    """Voteview says only "On the Motion". The bill's actions say which, and whose: "Motion by Senator Oak to..."."""
    wanted = {
        (rollcall.bill_id, rollcall.date, rollcall.number): rollcall
        for rollcall in rollcalls
        if rollcall.chamber == "senate" and rollcall.motion == "procedural" and not rollcall.author_line
    }
    actions = actions.filter(pl.col("text").str.starts_with("Motion by Senator ")) if wanted else actions.clear()
    for bill_id, day, text in actions.select("bill_id", "date", "text").iter_rows():
        rollcall = wanted.get((bill_id, day, congress.roll_number(text)))
        if rollcall and (moved := _SENATOR_MOVED.match(text)):
            rollcall.author_line, rollcall.motion = moved[1], motion_of(moved[2])


class MoverFinder:
    def __init__(self, directory: Directory, mentions: list[Mention], number_of: dict[Key, int]) -> None:
        self._directory, self._number_of = directory, number_of
        self._people = directory.people
        # Spaces are dropped, since "LaHood" is also written "La Hood".
        self._by_surname: dict[str, set[Key]] = defaultdict(set)
        for written, key in {(mention.last_name, key) for mention, key in zip(mentions, directory.keys, strict=True)}:
            for surname in (written, directory.people[key].last_name):
                self._by_surname["".join(words(surname))].add(key)

    def find(self, line: str, seated: np.ndarray, term: str | None) -> Key | None:
        """Return the one seated member that the line names first; None if there is none, or several."""
        tokens = [word for word in words(line) if word not in _ORDINALS]
        end = next((i for i, word in enumerate(tokens) if i and word in _END_OF_NAME), len(tokens))
        spans = [
            (start, stop)
            for start in range(min(end, _LONGEST_NAME))
            for stop in range(min(end, start + _LONGEST_NAME), start, -1)
        ]
        # A name that runs up to "of" or "Amendment" is the surname: "George Miller of California".
        for start, stop in sorted(spans, key=lambda span: span[1] != end):
            keys = list(self._by_surname.get("".join(tokens[start:stop]), ()))
            if state := _state(tokens[stop:]):
                keys = [key for key in keys if self._people[key].state in (state, "XX")]
            if state in congress.TERRITORIES:  # Delegates offer amendments even when they have no vote.
                keys = [key for key in keys if self._directory.was_seen(key, Mention("", None, term=term))]
            else:
                keys = [key for key in keys if self._number_of[key] in seated]
            if len(keys) > 1 and start:
                known = {key: f"{self._people[key].given_names} {self._people[key].name}" for key in keys}
                keys = [key for key in keys if given_names_agree(tokens[0], known[key])]
            if keys:
                return keys[0] if len(keys) == 1 else None
        return None


def _state(after_name: list[str]) -> str | None:
    if not after_name:
        return None
    if after_name[0] == "of":
        rest = [word for word in after_name[1:] if word != "the"]
        names = (" ".join(rest[:length]) for length in (3, 2, 1))
        return next((congress.STATE_CODES[name] for name in names if name in congress.STATE_CODES), None)
    code = after_name[0].upper()
    return code if code != "AS" and code in congress.STATE_CODES.values() else None
