"""When each legislative session began and ends, as far as could be told on a given day.

A session is a `term` of the corpus: the stretch after which a bill that has not passed is dead. Congress's
dates are fixed by law. No source gives a state's, so they are inferred from that state's earlier sessions.
"""

import datetime as dt
import re
from dataclasses import dataclass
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
_SCHEMA = {
    "term": pl.String,
    "legislature": pl.String,
    "year": pl.Int32,
    "special": pl.Boolean,
    "due": pl.Date,
    "ended": pl.Date,
}


@dataclass
class Session:
    term: str
    legislature: str  # a state's code; empty for Congress and where the source names none
    year: int  # in which it opened
    special: bool
    first_bill: dt.date
    last_move: dt.date  # the last day on which a bill was introduced, reported or passed


def sessions_on(bills: pl.DataFrame, steps: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """List the sessions begun by `day`: term, legislature, year, special, `due` and `ended`.

    `due` is the day on which the session can be expected to stop work, and rests on earlier sessions alone.
    `ended` is the day on which it did, and is null while it may still pass a bill.
    """
    sessions = _begun(bills, steps, day)
    rows = []
    for session in sessions:
        regular = [other for other in sessions if other.legislature == session.legislature and not other.special]
        due, ended = _congress_ends(session, day) if _is_congress(session) else _state_ends(session, regular, day)
        rows.append((session.term, session.legislature, session.year, session.special, due, ended))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _begun(bills: pl.DataFrame, steps: pl.DataFrame, day: dt.date) -> list[Session]:
    moves = steps.filter(pl.col("step").is_in(["reported", "passed"]), pl.col("date") <= day)
    spans = (
        bills.filter(pl.col("introduced") <= day, pl.col("term").is_not_null())
        .join(moves.group_by("bill_id").agg(moved=pl.col("date").max()), on="bill_id", how="left")
        .group_by("term")
        .agg(first=pl.col("introduced").min(), last=pl.max_horizontal("introduced", "moved").max())
    )
    sessions = [
        Session(term, _legislature(term), _year(term, first), bool(_SPECIAL.search(term.lower())), first, last)
        for term, first, last in spans.rows()
    ]
    return sorted(sessions, key=lambda session: (session.year, session.first_bill, session.term))


def _legislature(term: str) -> str:
    return re.split(r"[^a-z]", term.lower())[0]


def _year(term: str, first_bill: dt.date) -> int:
    if named := _YEAR.search(term):
        return int(named[0])
    if term.isdecimal() and 0 <= first_bill.year - _congress_opens(term) <= 2:
        return _congress_opens(term)
    return (first_bill + _PREFILING).year


def _congress_opens(number: str) -> int:
    return 1787 + 2 * int(number)


def _is_congress(session: Session) -> bool:
    return session.legislature == "us" or (session.term.isdecimal() and session.year == _congress_opens(session.term))


def _congress_ends(session: Session, day: dt.date) -> tuple[dt.date, dt.date | None]:
    end = dt.date(session.year + 2, 1, 3)
    return end, end if day >= end else None


def _state_ends(session: Session, regular: list[Session], day: dt.date) -> tuple[dt.date, dt.date | None]:
    if session.special:
        due = session.first_bill + _SPECIAL_SESSION
        is_past_due = True
    else:
        due = _usual_end(session, [other for other in regular if other.year < session.year])
        is_past_due = day > due
    successor = next((other for other in regular if other.year > session.year), None)
    is_replaced = successor is not None and not session.special and day.year >= successor.year
    is_quiet = day - session.last_move > _QUIET
    return due, session.last_move if is_replaced or (is_quiet and is_past_due) else None


def _usual_end(session: Session, earlier: list[Session]) -> dt.date:
    """The day as far into this session as the earlier ones usually ran."""
    if not earlier:
        return dt.date(session.year + _LONGEST_YEARS, 1, 1)
    usual = median_low(other.last_move - dt.date(other.year, 1, 1) for other in earlier)
    return dt.date(session.year, 1, 1) + usual
