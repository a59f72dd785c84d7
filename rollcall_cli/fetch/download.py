"""Downloading one file: retried, resumed, checked, and only then put in its place."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import httpx
from msgspec.structs import replace
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from rollcall_cli.fetch.cache import Slot, Version
from rollcall_cli.fetch.checks import DamagedFileError, NotDataError, check_content
from rollcall_cli.fetch.faults import (
    DownloadError,
    NotPublishedError,
    TryAgainError,
    check_status,
    network_faults,
)
from rollcall_cli.fetch.plan import Remote
from rollcall_cli.files import limits
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.hashes import hash_file

T = TypeVar("T")
_BACK_OFF = wait_exponential(max=60)  # The waits are 1, 2, 4 seconds and so on.
_STEP = 1 << 16  # The progress bar moves a step for this many bytes.


class Downloader:
    def __init__(self, client: httpx.Client, folder: Path, retries: int, reporter: Reporter) -> None:
        self.client, self.folder, self._retries, self._reporter = client, folder, retries, reporter

    def get(self, remote: Remote, *, force: bool = False) -> bool:
        """Bring the file up to date, and return whether its content changed."""
        slot = Slot(self.folder, remote.name, public_address(remote.url))
        kept = slot.kept()
        if force:
            slot.discard()
        version = self.persist(remote.name, lambda: self._attempt(remote, slot, None if force else kept))
        return kept is None or version.sha256 != kept.sha256

    def persist(self, what: str, attempt: Callable[[], T]) -> T:
        """Try until it works or the retries are spent."""

        def announce(state: RetryCallState) -> None:
            self._reporter.note(f"{what}: {_fault(state)}. Trying again in {state.upcoming_sleep:.0f} s.")

        retrying = Retrying(
            retry=retry_if_exception_type(TryAgainError),
            stop=stop_after_attempt(self._retries + 1),
            wait=_pause,
            before_sleep=announce,
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(network_faults()(attempt))
        except TryAgainError as error:
            raise error.final(str(error)) from None

    def _attempt(self, remote: Remote, slot: Slot, kept: Version | None) -> Version:
        version, framed = self._request(remote, slot, kept)
        if version is kept:
            return version
        check_partial(slot, remote)
        digest = hash_file(slot.partial)
        if remote.columns and not framed:
            # With no declared length, a table cut between two rows looks whole. A second copy shows it.
            slot.discard()
            version, _ = self._request(remote, slot, None)
            if hash_file(slot.partial) != digest:
                slot.discard()
                raise TryAgainError("two copies of the table differ, so one is cut off")
        version = replace(version, sha256=digest)
        slot.finish(version)
        return version

    def _request(self, remote: Remote, slot: Slot, kept: Version | None) -> tuple[Version, bool]:
        """Fill the partial file, unless `kept` is still current. Also say whether its end was declared."""
        begun = slot.begun()
        offset = slot.partial.stat().st_size if begun else 0
        if begun:
            conditions = {"Range": f"bytes={offset}-", "If-Range": begun.range_validator}
        else:
            conditions = {"If-None-Match": kept.etag, "If-Modified-Since": kept.modified} if kept else {}
        headers = {name.encode(): value.encode() for name, value in conditions.items() if value}
        with self.client.stream("GET", remote.url, headers=headers) as response:
            if response.status_code == 304 and kept:
                slot.discard()
                return kept, True
            if begun and response.status_code in (206, 416):
                self._receive(response, slot, offset, _rest_of(response, slot, begun, offset))
                return begun, True
            check_status(response)
            # Ranges count packed bytes and the file holds unpacked ones, so a packed body cannot resume.
            version = Version(slot.url, response.headers.get("ETag"), response.headers.get("Last-Modified"))
            slot.begin(Version(slot.url) if _is_packed(response) else version)
            length = response.headers.get("Content-Length", "")
            size = int(length) if length.isdecimal() and not _is_packed(response) else None
            self._receive(response, slot, 0, size)
            return version, bool(length) or "Transfer-Encoding" in response.headers

    def _receive(self, response: httpx.Response, slot: Slot, offset: int, size: int | None) -> None:
        def steps() -> Iterator[None]:
            with slot.partial.open("ab") as file:
                for chunk in response.iter_bytes():
                    before = file.tell()
                    if max(before + len(chunk), size or 0) > limits.MAX_FILE_BYTES:
                        raise DownloadError(f"it is larger than {limits.MAX_FILE_BYTES >> 30} GB")
                    file.write(chunk)
                    file.flush()
                    yield from [None] * (file.tell() // _STEP - before // _STEP)

        label = f"{'Resuming' if offset else 'Downloading'} {slot.name}"
        total = None if size is None else max(size // _STEP - offset // _STEP, 1)
        try:
            for _ in self._reporter.track(steps(), label + (f", {size / 1e6:.1f} MB" if size else ""), total):
                pass
        except DownloadError:
            slot.discard()
            raise
        if size is not None and slot.partial.stat().st_size != size:
            raise TryAgainError("the transfer was cut off")


def _fault(state: RetryCallState) -> Any:
    return state.outcome and state.outcome.exception()


def _pause(state: RetryCallState) -> float:
    """Wait as long as the server asks, or else twice as long as the last time."""
    asked = _fault(state).wait
    return _BACK_OFF(state) if asked is None else asked


def check_partial(slot: Slot, remote: Remote) -> None:
    """Discard a download that is not the whole of what was asked for."""
    try:
        check_content(slot.partial, remote)
    except (NotDataError, DamagedFileError) as fault:
        slot.discard()
        # An error page is how some publishers say 404, and also how they say that they are down.
        if isinstance(fault, NotDataError) and remote.likely_unpublished and not slot.target.exists():
            raise NotPublishedError(str(fault)) from None
        raise TryAgainError(str(fault)) from None


def public_address(url: str) -> str:
    """Leave out a mirror's user name and password, which must reach neither the disk nor a log."""
    return re.sub(r"(?<=://)[^/]*@", "", url, count=1)


def _is_packed(response: httpx.Response) -> bool:
    return response.headers.get("Content-Encoding", "identity") != "identity"


def _rest_of(response: httpx.Response, slot: Slot, begun: Version, offset: int) -> int:
    """Return the whole file's size if the response continues the partial file; else start it over."""
    span = re.fullmatch(rf"bytes {offset}-\d+/(\d+)", response.headers.get("Content-Range", ""))
    if not span or _is_packed(response) or response.headers.get("ETag", begun.etag) != begun.etag:
        slot.discard()
        raise TryAgainError("the server cannot continue the partial file", wait=0)
    return int(span[1])
