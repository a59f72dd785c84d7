"""Tell which records are copies of one roll call, and which are other votes under a number that came round again.

A publisher's id names one vote for good. In a user's table, roll call 1 of one year is not roll call 1 of the next.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.misdated import misdated
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import IngestReport

Votes = dict[int, int]  # This holds each member's yea or nay on one roll call.
Days = dict[dt.date, list[int]]  # This holds the records that share one id, by their date.
_PUBLISHERS = ("legiscan", "openstates", "howtheyvote", "uk-parliament")
_FIRST_STAND_IN = dt.date(1900, 1, 1)  # Undated roll calls are given the days from this one on.
_MOST_CORRECTED = 0.2  # the share of its ballots that a corrected copy may change
_MOST_DAYS_MOVED = 31  # A date may be corrected by this many days, with nothing else to show that the vote is the same.


class Copies:
    def __init__(self, rollcalls: list[RollCall], earlier: Corpus | None, votes_on: Callable[[int], Votes]) -> None:
        """Under `--add`, the list starts with the roll calls of the `earlier` corpus."""
        self._rollcalls, self._votes_on = rollcalls, votes_on
        self._earlier = earlier.rollcalls.select(pl.len()).collect().item() if earlier else 0
        self._misdated = set(misdated(earlier.rollcalls).select("chamber", "date").rows()) if earlier else set()

    def groups(self, indexes: list[int], report: IngestReport) -> list[list[int]]:
        """Return the indexes of each roll call's records, and give different votes of a chamber different ids."""
        published: dict[tuple[str, str], list[int]] = defaultdict(list)
        by_id: dict[tuple[str, str], Days] = defaultdict(lambda: defaultdict(list))
        own_ids: dict[tuple[object, ...], str] = {}
        for index in indexes:
            rollcall = self._rollcalls[index]
            chamber, own = rollcall.chamber, rollcall.rollcall_id
            if rollcall.source in _PUBLISHERS or congress.ROLLCALL_ID.fullmatch(own):
                published[chamber, own].append(index)
                continue
            # Two sessions may sit on one day, and then only the term in front tells their votes apart.
            bare = _bare_id(rollcall)
            is_clear = own_ids.setdefault((chamber, bare, rollcall.date, index < self._earlier), own) == own
            by_id[chamber, bare if is_clear else own][rollcall.date].append(index)
        reread = [group for days in by_id.values() for group in days.values() if group[0] < self._earlier <= group[-1]]
        self._refuse_other_votes(reread)
        self._join_redated(list(by_id.values()), [self._rollcalls[group[0]].date for group in reread])
        tabled = []
        for group in (group for days in by_id.values() for group in days.values()):
            # A user's table may correct a publisher's roll call, under the publisher's id.
            first = self._rollcalls[group[0]]
            theirs = published.get((first.chamber, first.rollcall_id))
            if theirs and self._rollcalls[theirs[0]].date == first.date:
                theirs += group
            else:
                tabled.append(group)
        self._name(tabled, set(published), report)
        return [*published.values(), *tabled]

    def _refuse_other_votes(self, reread: list[list[int]]) -> None:
        """Where no date tells two records apart, their ballots and wording must bear out that they are one vote."""
        is_undated = any(rollcall.date == _FIRST_STAND_IN for rollcall in self._rollcalls[: self._earlier])
        others = [group[0] for group in reread if self._is_other_vote(group[0], group[-1], is_undated=is_undated)]
        if others:
            more = f" So do {len(others) - 1} more." if len(others) > 1 else ""
            raise RollcallError(
                f"The added roll call {self._rollcalls[others[0]].rollcall_id} has the id of an earlier one but seems "
                f"to be another vote, with no dates to tell them apart.{more} Give new votes ids of their own. "
                "If they are corrections, ingest the corrected files without --add."
            )

    def _is_other_vote(self, old: int, new: int, *, is_undated: bool) -> bool:
        before, after = self._rollcalls[old], self._rollcalls[new]
        stated = ((getattr(before, name), getattr(after, name)) for name in ("bill_id", "question", "subject"))
        is_reworded = any(one and other and one != other for one, other in stated)
        is_other_motion = before.motion != after.motion and "other" not in (before.motion, after.motion)
        had_no_id = str(before.date) in before.rollcall_id  # so that one was made of its day and its subject
        if is_other_motion and had_no_id:
            return True
        if not (is_undated or had_no_id or is_reworded or is_other_motion):
            return False
        were, are = self._votes_on(old), self._votes_on(new)
        both = were.keys() & are.keys()
        return not both or sum(were[member] != are[member] for member in both) > max(1, _MOST_CORRECTED * len(both))

    def _join_redated(self, tabled: list[Days], reread_days: list[dt.date]) -> None:
        """Join an earlier roll call to the added one that corrects its date. In doubt, both are kept."""
        pairs = [
            (days, old[0], new[-1])
            for days in tabled
            for old in days.values()
            if old[-1] < self._earlier
            for new in days.values()
            if new[0] >= self._earlier
        ]
        # Unanimous votes are all alike, so they show nothing.
        all_alike = all(self._is_alike(old, new) for _, old, new in pairs)
        all_alike = all_alike and any(len(set(self._votes_on(old).values())) > 1 for _, old, _ in pairs)
        first, last = min(reread_days, default=dt.date.max), max(reread_days, default=dt.date.min)
        for days, old, new in pairs:
            before, after = self._rollcalls[old], self._rollcalls[new]
            is_slip = abs(after.date - before.date).days <= _MOST_DAYS_MOVED and after.date.year == before.date.year
            was_wrong = (before.chamber, before.date) in self._misdated
            # If the roll calls around it were read again and it was not, the added file gives it another date.
            is_corrected = was_wrong or first <= before.date <= last or (all_alike and is_slip)
            is_open = before.date in days and days[after.date][0] >= self._earlier
            if is_corrected and is_open and self._is_alike(old, new):
                days[after.date] = days.pop(before.date) + days[after.date]

    def _is_alike(self, old: int, new: int) -> bool:
        before, after = self._rollcalls[old], self._rollcalls[new]
        same_matter = all(getattr(before, name) == getattr(after, name) for name in ("term", "bill_id", "subject"))
        return same_matter and self._votes_on(old) == self._votes_on(new)

    def _name(self, groups: list[list[int]], taken: set[tuple[str, str]], report: IngestReport) -> None:
        """An id stays with the vote that had it first. A later vote gets its year in front, or else its day."""
        for group in sorted(groups, key=lambda group: (group[0] >= self._earlier, self._rollcalls[group[0]].date)):
            first = self._rollcalls[group[0]]
            own = first.rollcall_id
            names = (own, f"{first.date.year}-{own}", f"{first.date}-{own}")
            name = next((name for name in names if (first.chamber, name) not in taken), names[-1])
            taken.add((first.chamber, name))
            if name != own:
                report.warn("roll calls with the id of another day's vote, kept with their year or day in front", name)
            for index in group:
                self._rollcalls[index].rollcall_id = name


def _bare_id(rollcall: RollCall) -> str:
    """Return the id without the day, year or term that was put in front to tell it from another."""
    for prefix in (rollcall.date, rollcall.date.year, rollcall.term):
        if prefix and rollcall.rollcall_id.startswith(f"{prefix}-"):
            return rollcall.rollcall_id.removeprefix(f"{prefix}-")
    return rollcall.rollcall_id
