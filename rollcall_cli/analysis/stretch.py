"""Which roll calls to study, as --chamber, --start, --end and --term give them."""

import datetime as dt
from dataclasses import dataclass

from rollcall_cli.errors import UsageError

DayOrYear = dt.date | str | int


@dataclass(frozen=True)
class Stretch:
    """What is not given does not narrow the roll calls. Without a chamber, the one with the most seats is meant."""

    start: dt.date | None = None
    end: dt.date | None = None
    term: str | None = None
    chamber: str | None = None

    @classmethod
    def of(
        cls, start: DayOrYear | None, end: DayOrYear | None, term: str | None = None, chamber: str | None = None
    ) -> "Stretch":
        first, last = _day("--start", start, "01-01"), _day("--end", end, "12-31")
        if first and last and first > last:
            raise UsageError(f"--start {first} is after --end {last}.")
        return cls(first, last, term, chamber)


def _day(flag: str, given: DayOrYear | None, day_of_year: str) -> dt.date | None:
    if given is None:
        return None
    text = str(given)
    try:
        return dt.date.fromisoformat(f"{text}-{day_of_year}" if len(text) == 4 else text)
    except ValueError as error:
        raise UsageError(f"{flag} cannot be {text!r}. Write a year, or a day as YYYY-MM-DD.") from error
