"""`fetch`: bring a folder of records up to date. It makes no artifact; `ingest` reads the folder."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from filelock import FileLock, Timeout

from rollcall_cli import __version__
from rollcall_cli.errors import RollcallError
from rollcall_cli.fetch.cache import HIDDEN
from rollcall_cli.fetch.download import Downloader, public_address
from rollcall_cli.fetch.faults import DownloadError, NotPublishedError, UnavailableError
from rollcall_cli.fetch.plan import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Addresses, Remote, plan_schedule
from rollcall_cli.progress import SILENT, Reporter

STATES = ("downloaded", "unchanged", "unpublished", "skipped", "failed")


@contextmanager
def downloading(folder: Path, timeout: float, retries: int, reporter: Reporter) -> Iterator[Downloader]:
    with _locked(folder), _client(timeout) as client:
        yield Downloader(client, folder, retries, reporter)


def fetch_files(
    remotes: Sequence[Remote], folder: Path, get: Callable[[Remote], bool], reporter: Reporter
) -> dict[str, Any]:
    """Get every file that can be had, and say what became of each. One failure does not stop the rest."""
    files, said = [], set()
    unavailable: dict[str, DownloadError] = {}
    for remote in remotes:
        path, url = folder / remote.name, public_address(remote.url)
        fault = unavailable.get(remote.publisher)
        if fault is None:
            try:
                state = "downloaded" if get(remote) else "unchanged"
            except DownloadError as error:
                fault = error
        if isinstance(fault, UnavailableError):
            unavailable[remote.publisher] = fault
        if isinstance(fault, NotPublishedError) and remote.unpublished:
            state = "unpublished"
            if path.exists():
                reporter.warn(f"{url} is no longer published. The earlier copy is kept.")
            elif remote.unpublished not in said:
                said.add(remote.unpublished)
                (reporter.note if remote.publisher == "schedule" else reporter.warn)(remote.unpublished)
        elif fault:
            state = "failed" if remote.needed else "skipped"
            if not remote.needed:
                reporter.warn(f"Going on without {url}: {fault}.")
        size = path.stat().st_size if path.is_file() else None
        file = {"file": remote.name, "publisher": remote.publisher, "url": url, "state": state}
        files.append(file | {"reason": fault and str(fault), "bytes": size})
    counts = {state: sum(file["state"] == state for file in files) for state in STATES}
    return {"folder": str(folder), **counts, "files": files}


def fetch_schedule(day: dt.date, folder: Path, *, url: str | None = None, reporter: Reporter = SILENT) -> Path | None:
    """Bring the House's floor schedule for that day's week up to date. A week of recess has none."""
    remote = plan_schedule(day, Addresses(schedule=url))
    with downloading(folder, DEFAULT_TIMEOUT, DEFAULT_RETRIES, reporter) as downloader:
        summary = fetch_files([remote], folder, downloader.get, reporter)
    if message := failures(summary):
        raise RollcallError(message)
    return folder / remote.name if (folder / remote.name).is_file() else None


def failures(summary: dict[str, Any]) -> str | None:
    """What to tell the user of the files that failed, if any did."""
    groups: dict[tuple[str, str], list[str]] = {}
    for file in summary["files"]:
        if file["state"] == "failed":
            groups.setdefault((file["publisher"], file["reason"]), []).append(file["url"])
    if not groups:
        return None
    lines = "".join(
        f"\n  {urls[0]}{f' and {len(urls) - 1} more' if len(urls) > 1 else ''}: {reason}"
        for (_, reason), urls in groups.items()
    )
    flags = " or ".join(dict.fromkeys(f"--{publisher}-url" for publisher, _ in groups))
    return (
        f"{summary['failed']} of {len(summary['files'])} files could not be fetched:{lines}\n"
        f"The others, and any earlier copies, are kept. Run this again to resume, or name a mirror with {flags}."
    )


def _client(timeout: float) -> httpx.Client:
    # Only unpacked transfers can be resumed, and govinfo wants the accepted types to be named.
    accepted = "application/zip, application/json, application/xml, text/csv, */*;q=0.5"
    headers = {"User-Agent": f"rollcall/{__version__}", "Accept": accepted, "Accept-Encoding": "identity"}
    try:
        return httpx.Client(timeout=timeout, follow_redirects=True, headers=headers)
    except (ValueError, ImportError, httpx.InvalidURL) as error:
        raise RollcallError(f"Cannot use the proxy: {error}. Check HTTPS_PROXY and ALL_PROXY.") from error


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise RollcallError(f"{folder} is a file. Give --output a folder.")
    (folder / HIDDEN).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / HIDDEN / "lock").acquire(timeout=0)
    except Timeout as error:
        raise RollcallError(f"Another fetch is writing to {folder}. Let it finish, or change --output.") from error
    with lock:
        yield
