"""What readers produce, before people are identified and duplicates are merged."""

import datetime as dt
import re

import msgspec


class Mention(msgspec.Struct, frozen=True, gc=False):
    """A person as one record names them. `identity.py` decides which mentions are the same member."""

    scheme: str  # This says whose id it is, such as bioguide, lis, thomas, icpsr or legiscan.
    id: str | None  # It is None where the source has no id, or only a placeholder.
    name: str | None = None
    last_name: str | None = None
    state: str | None = None
    party: str | None = None
    district: str | None = None
    # Where a name without an id is looked for.
    chamber: str | None = None
    term: str | None = None


class Service(msgspec.Struct, frozen=True):
    """A stretch of time in one seat and one party, both days included. Undated, it starts at `date.min`."""

    chamber: str
    start: dt.date
    end: dt.date
    state: str | None
    party: str | None
    district: str | None = None
    caucus: str | None = None  # This is the party that an independent sits with.


class Person(msgspec.Struct):
    """An entry of a roster or crosswalk."""

    scheme: str
    id: str
    name: str | None = None
    last_name: str | None = None
    state: str | None = None
    district: str | None = None
    party: str | None = None
    aliases: list[tuple[str, str]] = []  # Each is a scheme and an id in it.
    given_names: str = ""  # First name, middle name and nickname serve to tell namesakes apart.
    born: int | None = None
    service: list[Service] = []
    on_roster: bool = True  # It is False for someone who is known only from an earlier ingest.


class RollCall(msgspec.Struct, kw_only=True):
    """A row of the corpus's `rollcalls`, with what is needed to check and order it."""

    rollcall_id: str
    chamber: str
    committee: bool = False
    term: str | None = None
    number: int | None = None
    date: dt.date
    bill_id: str | None = None
    measure_type: str | None = None
    motion: str = "other"
    question: str | None = None
    subject: str | None = None
    mover_id: str | None = None
    threshold: str = "1/2"
    threshold_base: str = "voting"
    threshold_assumed: bool = True
    result: str | None = None
    passed: bool | None = None
    tie_break: str | None = None
    source: str
    amendment_id: str | None = None
    purpose: str | None = None
    copy_of: str | None = None
    meaning_no: str | None = None
    committee_name: str | None = None

    mover: int | None = None  # This is the number of a mention, where the source identifies the mover.
    author_line: str | None = None  # Some sources only name the mover, as in "McCaul of Texas Amendment No. 5".
    declared: tuple[int, int] | None = None  # This is the source's own count of yeas and nays.
    # This sorts the roll calls of one day. It is the second at which the vote was held, where that is known.
    order: int = 0
    wording: str | None = None  # This keeps the source's own words for the motion, where `question` is rebuilt.


class Amendment(msgspec.Struct):
    """A row of `amendments`: an amendment, and one roll call held on it."""

    amendment_id: str
    bill_id: str | None
    chamber: str
    date: dt.date
    number: int
    purpose: str | None
    sponsor: int | None  # This is the number of a mention.


class Bill(msgspec.Struct, kw_only=True):
    """A row of `bills` with its dated records. Dates are ISO text, parsed later in bulk."""

    bill_id: str
    term: str | None = None
    measure_type: str | None = None
    number: str | None = None
    introduced: str | None = None
    title: str | None = None
    short_title: str | None = None
    latest_title: str | None = None
    policy_area: str | None = None
    committees: list[str] = []
    source: str
    updated: str = ""  # Of two records from one kind of source, the later is kept.

    sponsor: int | None = None  # This is the number of a mention.
    # Each is a mention, the day joined and the day withdrawn.
    cosponsors: list[tuple[int, str | None, str | None]] = []
    summaries: list[tuple[str | None, str, bool]] = []  # Each is a date, a text and `latest_only`.
    actions: list[tuple[str | None, str]] = []  # Each is a date and a text.
    # Each title that it took later has a date, the title and a short title.
    titles: list[tuple[str, str | None, str | None]] = []


def second_of_day(timestamp: str | None) -> int:
    """Return a roll call's `order`, from any text that holds a time."""
    match = re.search(r"[T ](\d\d?):(\d\d)(?::(\d\d))? ?(?:([AaPp])\.?[Mm])?", timestamp or "")
    if match is None:
        return 0
    hour = int(match[1]) % 12 + 12 * (match[4] in "Pp") if match[4] else int(match[1])
    return hour * 3600 + int(match[2]) * 60 + int(match[3] or 0)
