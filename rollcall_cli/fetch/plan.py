"""Which files make up a Congress, and where their publishers keep them. Light enough for `--help`."""

import datetime as dt
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from rollcall_cli.errors import UsageError

Chamber = Literal["house", "senate"]
FIRST_BILLSTATUS = 108
KEY_VARIABLE = "LEGISCAN_API_KEY"
DEFAULT_TIMEOUT, DEFAULT_RETRIES = 60.0, 4
# A new Congress's files appear days or weeks after it begins. Later than this, a missing one is a fault.
_YOUNG = dt.timedelta(days=180)
# Within its first month, a Congress has both roll calls and bills. Its rarer measures may take longer.
_NEW = dt.timedelta(days=30)
_WEEK = dt.timedelta(days=7)

# A simple resolution never leaves its own chamber; every other measure can reach both floors.
_SHARED_TYPES = ("hr", "s", "hjres", "sjres", "hconres", "sconres")
_OWN_TYPE = {"house": "hres", "senate": "sres"}
_VOTEVIEW_COLUMNS = {
    "members": ("congress", "icpsr", "bioname"),
    "rollcalls": ("congress", "rollnumber", "date"),
    "votes": ("congress", "rollnumber", "icpsr", "cast_code"),
}
_SPAN = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?(?:\s*[-–]\s*(\d{1,4})(?:st|nd|rd|th)?)?")
ADDRESSES = {
    "voteview": "https://voteview.com/static/data/out",
    "govinfo": "https://www.govinfo.gov/bulkdata",
    "legislators": "https://unitedstates.github.io/congress-legislators",
    "schedule": "https://docs.house.gov/floor",
    "legiscan": "https://api.legiscan.com",
}


class Addresses:
    """Base addresses: as given, else from the environment, else the publisher's. A mirror keeps the layout."""

    def __init__(self, **given: str | None) -> None:
        self._given = given

    def join(self, publisher: str, path: str) -> str:
        base = self._given.get(publisher)
        if base is None:
            base = os.environ.get(f"ROLLCALL_{publisher.upper()}_URL") or ADDRESSES[publisher]
        try:
            parts = urlsplit(base.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or "?" in base or "#" in base:
            # The address is not repeated, as it may hold a password or a key.
            raise UsageError(f"--{publisher}-url must be a folder's http:// or https:// address, with no ? or #.")
        return f"{base.strip().rstrip('/')}/{path}"


@dataclass(frozen=True)
class Remote:
    publisher: str  # This is a key of ADDRESSES, and names the folder that its files go to.
    url: str
    columns: tuple[str, ...] = ()  # A CSV file's header must have these.
    unpublished: str | None = None  # This is said if there is no such file. It is None where there must be one.
    # If so, an error page with status 200 is taken to mean that there is no such file.
    likely_unpublished: bool = False
    needed: bool = True  # If not, even a failure does not stop the other downloads.
    file: str | None = None  # This names the file where the address does not end in its name.

    @property
    def name(self) -> str:
        return f"{self.publisher}/{self.file or self.url.rpartition('/')[2]}"


def today() -> dt.date:
    return dt.date.today()


def congress_on(day: dt.date) -> int:
    """A Congress begins on 3 January of an odd year, and the first began in 1789."""
    return ((day - dt.timedelta(days=2)).year - 1787) // 2


def parse_congresses(text: str | None, today: dt.date) -> list[int]:
    """Read `118`, `117-119` or `115,117-118`. The default is enough for four years of training."""
    sitting = congress_on(today)
    if text is None:
        return list(range(sitting - 2, sitting + 1))
    chosen: set[int] = set()
    for part in text.lower().split(","):
        span = _SPAN.fullmatch(part.strip())
        if not span:
            raise UsageError(f"--congress cannot be {text!r}. Write it as 118, 117-119 or 115,117-118.")
        first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= sitting:
            raise UsageError(
                f"--congress cannot be {part.strip()!r}: Congresses run from 1 to {sitting}. "
                "Give their numbers rather than years, the earlier one first."
            )
        chosen.update(range(first, last + 1))
    return sorted(chosen)


def monday_of(day: dt.date) -> dt.date:
    return day - dt.timedelta(days=day.weekday())


def plan_schedule(day: dt.date, addresses: Addresses, *, needed: bool = True) -> Remote:
    """Return the House's floor schedule for the week of that day."""
    monday = monday_of(day)
    return Remote(
        "schedule",
        addresses.join("schedule", f"Download.aspx?file=/billsthisweek/{monday:%Y%m%d}/{monday:%Y%m%d}.xml"),
        unpublished=f"The House has no floor schedule for the week of {monday}: a recess, or not posted yet.",
        likely_unpublished=True,
        needed=needed,
    )


def plan_downloads(
    congresses: Sequence[int],
    chamber: Chamber | None,
    addresses: Addresses,
    today: dt.date,
    *,
    bills: bool = True,
    week: dt.date | None = None,
) -> list[Remote]:
    def remote(publisher: str, path: str, congress: int = 0, *, optional: bool = False, **more: Any) -> Remote:
        note = f"{publisher} has no {path}; going on without it." if optional else None
        if congress > congress_on(today - _YOUNG):
            note = f"Congress {congress} is not published yet, or only in part, at {publisher}; going on without it."
        likely = congress > congress_on(today - (_YOUNG if optional else _NEW))
        return Remote(publisher, addresses.join(publisher, path), unpublished=note, likely_unpublished=likely, **more)

    chambers = [chamber] if chamber else list(_OWN_TYPE)
    # The JSON has the dated party history that the CSV lacks, and reads far quicker than the YAML.
    remotes = [remote("legislators", f"legislators-{which}.json") for which in ("current", "historical")]
    remotes += [
        remote("legislators", f"{which}-current.json", optional=True, needed=False)
        for which in ("committees", "committee-membership")
    ]
    party_columns = ("party_code", "party_name")
    remotes.append(remote("voteview", "parties/HSall_parties.csv", optional=True, needed=False, columns=party_columns))
    remotes += [
        remote("voteview", f"{table}/{name[0].upper()}{congress:03}_{table}.csv", congress, columns=columns)
        for congress in congresses
        for name in chambers
        for table, columns in _VOTEVIEW_COLUMNS.items()
    ]
    remotes += [
        remote("govinfo", f"BILLSTATUS/{n}/{kind}/BILLSTATUS-{n}-{kind}.zip", n, optional=kind not in ("hr", "s"))
        for n in congresses
        if bills and n >= FIRST_BILLSTATUS
        for kind in (*_SHARED_TYPES, *(_OWN_TYPE[name] for name in chambers))
    ]
    if week:
        remotes.append(plan_schedule(week, addresses))
    elif "house" in chambers and congress_on(today) in congresses:
        remotes += [plan_schedule(day, addresses, needed=False) for day in (today, today + _WEEK)]
    return remotes
