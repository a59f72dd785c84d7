"""The members whom a roll call's wording names: "Antrag der Minderheit Schwander", "Amendment by Ms Gysi".

Only the names of those seated are looked for, so the language of the rest does not matter.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from rollcall_cli.data.names import words
from rollcall_cli.data.view import View

_PIECE = re.compile(r"[^\s\-/,;:.()]+|[/,;:()]")  # A word, or a mark that ends a name.
_LONGEST_WORDING = 600  # In characters. A mover is named near the start.
_FEWER_GIVEN_NAMES = 0.9  # The end of the names that has this share of the other's variety, or less, is the given name.
_STEM = 4  # Languages that decline names keep about so many letters of them.
_IN_SUBJECT = 0.5  # The author of a bill need not be for every motion on it, so they count for less than a mover.


@dataclass(frozen=True)
class Roll:
    """The members' names, as words without accents or case."""

    names: list[tuple[str, ...]]
    surnames: list[tuple[str, ...]]

    @classmethod
    def of(cls, written: list[str], known: np.ndarray) -> "Roll":
        """Some rolls put the surname first. Given names repeat more, so the `known` members show which end is which."""
        names = [words(name) for name in written]
        sample = [name for name, is_known in zip(names, known, strict=True) if is_known and len(name) > 1]
        firsts, lasts = (len({name[end] for name in sample}) for end in (0, -1))
        start, end = int(firsts <= _FEWER_GIVEN_NAMES * lasts), -1 if lasts <= _FEWER_GIVEN_NAMES * firsts else None
        surnames = [
            words(text.partition(",")[0]) if "," in text else name[start:end] or name
            for text, name in zip(written, names, strict=True)
        ]
        return cls(names, surnames)

    @cached_property
    def _bearers(self) -> dict[str, set[int]]:
        bearers = defaultdict(set)
        for member, name in enumerate(self.names):
            for word in name:
                bearers[word].add(member)
        return dict(bearers)

    @cached_property
    def _by_stems(self) -> dict[tuple[str, ...], list[int]]:
        found: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for member, name in enumerate(self.names):
            if len(name) > 1:
                found[name[0][:_STEM], name[-1][:_STEM]].append(member)
        return dict(found)

    def named_in(self, wording: str, seated: np.ndarray) -> list[list[int]]:
        """Return, for each name in a wording, the seated members whom it fits."""
        pieces, found, place = _pieces(wording), [], 0
        while place < len(pieces):
            fitting = {member for member in self._bearers.get(pieces[place], ()) if seated[member]}
            start, place = place, place + 1
            while place < len(pieces) and (narrower := fitting & self._bearers.get(pieces[place], set())):
                fitting, place = narrower, place + 1
            said = set(pieces[start:place])
            if fitting := {member for member in fitting if said & set(self.surnames[member])}:
                # "Graf" is Maya Graf sooner than Edith Graf-Litscher.
                whole = {member for member in fitting if said >= set(self.surnames[member])}
                found.append(sorted(whole or fitting))
        return found or self.named_in_full(wording, seated)

    def named_in_full(self, wording: str, seated: np.ndarray) -> list[list[int]]:
        """The same for given name and surname together, whatever their endings: "senátora Marcela Chládka"."""
        stems = [piece[:_STEM] for piece in _pieces(wording)]
        pairs = pairwise(stems)
        fitting = ((*self._by_stems.get(pair, ()), *self._by_stems.get(pair[::-1], ())) for pair in pairs)
        return [here for members in fitting if (here := sorted({member for member in members if seated[member]}))]


def _pieces(wording: str) -> list[str]:
    """Return the words that could be part of a name, and an empty string for each of the others."""
    pieces = _PIECE.findall(wording[:_LONGEST_WORDING])
    return [word for piece in pieces for word in (len(piece) > 1 and not piece[0].islower() and words(piece)) or [""]]


def named_sides(view: View) -> np.ndarray:
    """Return, by roll call and member, 1 for one whose proposal a yes backs, and -1 for one whose proposal a no does.

    Namesakes share the 1 between them.
    """
    roll, sides = Roll.of(view.members["name"].to_list(), view.veteran), np.zeros(view.party.shape, np.float32)
    for row, (yes, no, subject) in enumerate(view.agenda.select("question", "meaning_no", "subject").iter_rows()):
        seated = view.seated[row]
        for_it = [[int(view.mover[row])]] if view.mover[row] >= 0 else roll.named_in(yes or "", seated)
        against_it = roll.named_in(no or "", seated)
        authors = [] if for_it or against_it else roll.named_in_full(subject or "", seated)
        for weight, names in ((1, for_it), (-1, against_it), (_IN_SUBJECT, authors)):
            for members in names:
                sides[row, members] += weight / len(members)
    return sides.clip(-1, 1) * view.seated
