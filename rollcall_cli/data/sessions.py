"""When each legislative session began and ends, as far as could be told on a given day.

A session is a `term` of the corpus: the stretch after which a bill that has not passed is dead. Congress's
dates are fixed by law. No source gives a state's, so they are inferred from that state's earlier sessions.
"""

import datetime as dt
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import polars as pl

_SPECIAL = re.compile(r"\d.*(x|s\d|ss|special|extra)")
_YEAR = re.compile(r"(19|20)\d\d")
# Bills are filed up to this long before the year in which their session opens.
_PREFILING = dt.timedelta(days=60)
# With no earlier session to go by, a session is given the longest that a state's runs.
_LONGEST_YEARS = 2
# A session that has moved no bill for this long, after the time at which it usually stops, has adjourned.
_QUIET = dt.timedelta(days=45)
_SPECIAL_SESSION = dt.timedelta(days=14)


@dataclass(frozen=True)
class Session:
    term: str
    busy_days: list[dt.date]  # These are the days on which a bill was introduced, reported or passed, in order.

    @cached_property
    def legislature(self) -> str:
        """A state's code. It is empty for Congress, and where the source names none."""
        return re.split(r"[^a-z]", self.term.lower())[0]

    @cached_property
    def special(self) -> bool:
        return bool(_SPECIAL.search(self.term.lower()))

    @cached_property
    def is_congress(self) -> bool:
        if self.term.isdecimal():
            return 0 <= self.busy_days[0].year - _congress_opens(self.term) <= 2
        return self.legislature == "us"

    @cached_property
    def year(self) -> int:
        """The year in which it opened."""
        if named := _YEAR.search(self.term):
            return int(named[0])
        if self.term.isdecimal() and self.is_congress:
            return _congress_opens(self.term)
        return (self.busy_days[0] + _PREFILING).year

    def last_busy(self, day: dt.date) -> dt.date:
        return self.busy_days[max(bisect_right(self.busy_days, day) - 1, 0)]


class Calendar:
    """The sessions of a corpus. What it says of a day rests on nothing later than that day."""

    def __init__(self, bills: pl.DataFrame, steps: pl.DataFrame) -> None:
        moves = steps.filter(pl.col("step").is_in(["reported", "passed"])).join(bills, on="bill_id")
        busy = pl.concat([bills.select("term", date="introduced"), moves.select("term", "date")]).drop_nulls()
        days = busy.group_by("term").agg(pl.col("date").unique().sort())
        sessions = sorted((Session(*row) for row in days.rows()), key=lambda session: (session.year, session.term))
        self.sessions = {session.term: session for session in sessions}

    def due(self, session: Session, day: dt.date) -> dt.date:
        """Return the day on which a session can be expected to stop work, going by the ones before it."""
        if session.is_congress:
            return dt.date(session.year + 2, 1, 3)
        if session.special:
            return session.busy_days[0] + _SPECIAL_SESSION
        earlier = [other for other in self._regular(session, day) if other.year < session.year]
        if not earlier:
            return dt.date(session.year + _LONGEST_YEARS, 1, 1)
        usual_length = median_low(other.last_busy(day) - dt.date(other.year, 1, 1) for other in earlier)
        return dt.date(session.year, 1, 1) + usual_length

    def ended(self, session: Session, day: dt.date) -> dt.date | None:
        """Return the day on which a session stopped work, or None if on `day` it might still pass a bill."""
        if session.is_congress:
            return due if (due := self.due(session, day)) <= day else None
        last_busy = session.last_busy(day)
        is_quiet = day - last_busy > _QUIET
        if session.special:
            return last_busy if is_quiet else None
        is_replaced = any(session.year < other.year <= day.year for other in self._regular(session, day))
        return last_busy if is_replaced or (is_quiet and day > self.due(session, day)) else None

    def _regular(self, session: Session, day: dt.date) -> list[Session]:
        """The regular sessions of the same legislature that have begun by `day`."""
        begun = (other for other in self.sessions.values() if other.busy_days[0] <= day)
        return [other for other in begun if other.legislature == session.legislature and not other.special]


def _congress_opens(number: str) -> int:
    return 1787 + 2 * int(number)
