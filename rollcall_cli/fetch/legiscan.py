"""A state's sessions, through the operations getDatasetList and getDataset of LegiScan's API.

The key travels in the query, so the address as sent is never shown or stored.
"""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import msgspec

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.fetch.cache import Slot, Version
from rollcall_cli.fetch.download import Downloader, check_partial, public_address
from rollcall_cli.fetch.faults import DownloadError, TryAgainError, UnavailableError, check_status
from rollcall_cli.fetch.plan import KEY_VARIABLE, Remote
from rollcall_cli.files import limits
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.conventions.congress import STATE_CODES
from rollcall_cli.workspace.hashes import hash_file

_DEFAULT_YEARS = 6
_LOGGERS = ("httpx", "httpcore.http11", "httpcore.http2")  # These loggers would write out addresses and headers.


class _Listed(msgspec.Struct):
    session_id: int
    year_start: int
    year_end: int
    dataset_hash: str
    access_key: str


class _Dataset(msgspec.Struct):
    zip: bytes  # The JSON holds it in base64.


class _Alert(msgspec.Struct):
    message: str = ""


class _Answer(msgspec.Struct):
    status: str
    alert: _Alert = msgspec.field(default_factory=_Alert)
    datasetlist: list[_Listed] = []
    dataset: _Dataset | None = None


def parse_states(text: str) -> list[str]:
    """Read `MI`, `mi,oh` or `New Hampshire`."""
    codes = [STATE_CODES.get(part.strip().lower(), part.strip().upper()) for part in text.split(",")]
    if not set(codes) <= {"US", *STATE_CODES.values()}:
        raise UsageError(f"--state cannot be {text!r}. Give postal codes, such as MI or MI,OH.")
    return list(dict.fromkeys(codes))


def parse_years(text: str) -> range:
    span = re.fullmatch(r"(\d{4})(?:\s*[-–]\s*(\d{4}))?", text.strip())
    if not span or not (years := range(int(span[1]), int(span[2] or span[1]) + 1)):
        raise UsageError(f"--years cannot be {text!r}. Write it as 2023 or 2019-2022.")
    return years


def read_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch(r"[\w-]+", key, re.ASCII):
        fault = "holds more than letters and digits" if key else "is not set"
        raise UsageError(f"{KEY_VARIABLE} {fault}. Set it to your key, which is free at https://legiscan.com/legiscan.")
    return key


@contextmanager
def kept_out_of_logs(key: str) -> Iterator[None]:
    def hide(record: logging.LogRecord) -> bool:
        record.msg, record.args = record.getMessage().replace(key, "KEY"), ()
        return True

    with ExitStack() as filters:
        for logger in map(logging.getLogger, _LOGGERS):
            logger.addFilter(hide)
            filters.callback(logger.removeFilter, hide)
        yield


class LegiScan:
    def __init__(self, downloader: Downloader, url: str, key: str, reporter: Reporter) -> None:
        self._downloader, self._url, self._key, self._reporter = downloader, url, key, reporter
        self._listed: dict[str, _Listed] = {}

    def sessions(self, state: str, years: range | None) -> list[Remote]:
        """Return the sessions that touch those years, or the last six years that LegiScan has."""
        try:
            answer = self._downloader.persist(state, lambda: self._ask(op="getDatasetList", state=state))
        except DownloadError as error:
            raise RollcallError(
                f"Cannot list the sessions of {state} at {public_address(self._url)}: {error}. "
                f"Check {KEY_VARIABLE} and your monthly allowance of queries, or try later."
            ) from None
        listed = sorted(answer.datasetlist, key=lambda session: (session.year_start, session.session_id))
        if not listed:
            raise RollcallError(f"LegiScan lists no sessions of {state}. Check --state.")
        last = max(session.year_end for session in listed)
        years = years or range(last - _DEFAULT_YEARS + 1, last + 1)
        remotes = []
        for session in listed:
            if session.year_end >= years[0] and session.year_start <= years[-1]:
                file = f"{state}-{session.year_start}-{session.session_id}.zip"
                remotes.append(Remote("legiscan", f"{self._url}?op=getDataset&id={session.session_id}", file=file))
                self._listed[remotes[-1].name] = session
        if not remotes:
            raise RollcallError(f"LegiScan has {state} from {listed[0].year_start} to {last} only. Change --years.")
        return remotes

    def get(self, remote: Remote, *, force: bool = False) -> bool:
        """LegiScan suspends keys that download a dataset again, so one whose hash is known is not asked for."""
        session = self._listed[remote.name]
        slot = Slot(self._downloader.folder, remote.name, public_address(remote.url))
        kept = slot.kept()
        if kept and kept.etag == session.dataset_hash and not force:
            return False

        def attempt() -> None:
            answer = self._ask(op="getDataset", id=session.session_id, access_key=session.access_key)
            slot.begin(Version(slot.url))
            slot.partial.write_bytes(answer.dataset.zip if answer.dataset else b"")
            check_partial(slot, remote)

        self._reporter.note(f"Downloading {remote.name}…")
        self._downloader.persist(remote.name, attempt)
        version = Version(slot.url, session.dataset_hash, sha256=hash_file(slot.partial))
        slot.finish(version)
        return kept is None or kept.sha256 != version.sha256

    def _ask(self, **query: str | int) -> _Answer:
        body = bytearray()
        with self._downloader.client.stream("GET", self._url, params={"key": self._key, **query}) as response:
            check_status(response)
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > limits.MAX_FILE_BYTES:
                    raise DownloadError(f"it is larger than {limits.MAX_FILE_BYTES >> 30} GB")
        try:
            answer = msgspec.json.decode(body, type=_Answer, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise TryAgainError("the answer is cut off, or is not LegiScan's") from None
        if answer.status != "OK":
            # A wrong key or a spent allowance. More queries would only be refused too.
            raise UnavailableError(f"LegiScan answered {answer.alert.message.replace(self._key, 'KEY')[:200]!r}")
        return answer
