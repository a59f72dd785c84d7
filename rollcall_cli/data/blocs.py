"""Who governs on the day of a vote. Sides are relative to that, so a change of majority is no surprise."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from rollcall_cli.data.vocabulary import NAY, YEA

GOVERNING, OPPOSITION = 0, 1
_FEWEST_FOR_A_PARTY = 3  # Fewer members than this cannot show which party a new name continues.

# The Vice President's party organises an evenly divided US Senate.
_VICE_PRESIDENTS = ((1953, "R"), (1961, "D"), (1969, "R"), (1977, "D"), (1981, "R"), (1993, "D"),
                    (2001, "R"), (2009, "D"), (2017, "R"), (2021, "D"), (2025, "R"))  # fmt: skip
_TABLE_ENDS = dt.date(2029, 1, 20)


def vice_presidents_party(day: dt.date) -> str | None:
    """Return None for a day outside the table."""
    place = bisect_right([dt.date(year, 1, 20) for year, _ in _VICE_PRESIDENTS], day)
    return _VICE_PRESIDENTS[place - 1][1] if place and day < _TABLE_ENDS else None


def group_counts(group: np.ndarray, groups: int, where: np.ndarray | None = None) -> np.ndarray:
    """Count, for each roll call, the members in each group (of those marked in `where`)."""
    counts = [((group == g) if where is None else (group == g) & where).sum(axis=1) for g in range(groups)]
    return np.stack(counts, axis=1)


def party_affinity(choices: np.ndarray, party: np.ndarray, parties: int) -> np.ndarray:
    """Return, by member and party, the votes cast with that party's majority less those against it."""
    stance = (choices == YEA).astype(np.float32) - (choices == NAY)
    line = np.sign(group_counts(party, parties, choices == YEA) - group_counts(party, parties, choices == NAY))
    return stance.T @ line.astype(np.float32)


def find_sides(
    party: np.ndarray, affinity: np.ndarray, casting_vote: Sequence[int], previous: int = -1
) -> tuple[np.ndarray, np.ndarray]:
    """Return each seat's side, and each roll call's governing party (-1 where none has a majority).

    Where two parties hold nine seats in ten, the other members join whichever of them they voted
    with more in training. A tie goes to the party of `casting_vote`, else to the last one to govern.
    """
    side = np.where(party >= 0, OPPOSITION, -1).astype(np.int8)
    governing = np.full(len(party), -1, np.int16)
    seats = group_counts(party, affinity.shape[1])
    for row, bloc in enumerate(party):
        if row and casting_vote[row] == casting_vote[row - 1] and np.array_equal(bloc, party[row - 1]):
            side[row], governing[row] = side[row - 1], governing[row - 1]
            continue
        order = np.argsort(-seats[row], kind="stable")
        leader, total = order[0], seats[row].sum()
        if len(order) > 1 and seats[row, order[:2]].sum() >= 0.9 * total:
            first, second = order[:2]
            lean = affinity[:, first] - affinity[:, second]
            unattached = (bloc >= 0) & (bloc != first) & (bloc != second) & (lean != 0)
            bloc = np.where(unattached, np.where(lean > 0, first, second), bloc)
            lead = (bloc == first).sum() - (bloc == second).sum()
            tie_goes_to = casting_vote[row] if casting_vote[row] >= 0 else previous
            leader = second if lead < 0 or (lead == 0 and tie_goes_to == second) else first
        elif 2 * seats[row, leader] <= total:
            continue
        governing[row] = previous = leader
        side[row, bloc == leader] = GOVERNING
    return side, governing


def lineages(party: np.ndarray, parties: int) -> np.ndarray:
    """Return, by roll call and party, the party that it first sat as: itself, unless it has changed its name.

    A new party continues an old one if most of its returning members come from that one, and most of that one's
    returning members have joined it. This is decided from the seats up to the day, once it has a few members.
    """
    origin, result = np.arange(parties), np.empty((len(party), parties), np.int16)
    settled, before = np.zeros(parties, bool), np.full(party.shape[1], -1)
    for row, now in enumerate(party):
        if not row or not np.array_equal(now, party[row - 1]):
            large = np.bincount(now[now >= 0], minlength=parties) >= _FEWEST_FOR_A_PARTY
            returning = (now >= 0) & (before >= 0)
            for new in np.flatnonzero(large & ~settled):
                came_from = np.bincount(origin[before[returning & (now == new)]], minlength=parties)
                old = came_from.argmax()
                if 2 * came_from[old] > max(came_from.sum(), (origin[before[returning]] == old).sum()):
                    origin[new] = old
            settled |= large
            before = np.where((now >= 0) & settled[now], now, before)
        result[row] = origin
    return result
