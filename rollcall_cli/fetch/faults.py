"""The ways in which a request fails, and which of them are worth another try."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import parsedate_to_datetime

import httpx

from rollcall_cli.errors import RollcallError

_LONGEST_WAIT = 600  # This is in seconds.
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)


class DownloadError(RollcallError):
    """This file cannot be had."""


class NotPublishedError(DownloadError):
    """The server has no such file."""


class UnavailableError(DownloadError):
    """The server is down or wants to be left alone, so its other files should not be asked for either."""


class TryAgainError(Exception):
    def __init__(self, fault: str, wait: float | None = None, final: type[DownloadError] = DownloadError) -> None:
        super().__init__(fault)
        self.wait, self.final = wait, final


@contextmanager
def network_faults() -> Iterator[None]:
    """The library's own errors are left behind, since they carry the request and so its key."""
    try:
        yield
    except (httpx.ConnectError, httpx.ProxyError) as error:
        raise TryAgainError(f"no connection ({error})", final=UnavailableError) from None
    except httpx.TimeoutException:
        raise TryAgainError("the server timed out", final=UnavailableError) from None
    except (httpx.TooManyRedirects, httpx.UnsupportedProtocol, httpx.InvalidURL):
        raise DownloadError("the address leads nowhere") from None
    except httpx.RequestError:
        raise TryAgainError("the transfer was cut off") from None


def check_status(response: httpx.Response) -> None:
    status = response.status_code
    fault = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in (404, 410):
        raise NotPublishedError(fault)
    if status in _PASSING_STATUSES:
        wait = retry_after(response.headers.get("Retry-After", ""), dt.datetime.now(dt.UTC))
        if wait and wait > _LONGEST_WAIT:
            raise UnavailableError(f"{fault} and asks for a pause of {wait / 60:.0f} minutes")
        raise TryAgainError(fault, wait, UnavailableError if status in (429, 503) else DownloadError)
    if status != 200:
        raise DownloadError(fault)


def retry_after(value: str, now: dt.datetime) -> float | None:
    """Return the seconds that a Retry-After header asks for. It holds a number or a date."""
    if value.strip().isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or dt.UTC) - now).total_seconds(), 0)
