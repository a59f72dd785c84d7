"""`fetch`: checking its options, and downloading a Congress or a state."""

import datetime as dt
from functools import partial
from pathlib import Path
from typing import Any

from rollcall_cli.errors import UsageError
from rollcall_cli.fetch import legiscan, plan
from rollcall_cli.fetch.folder import downloading, fetch_files
from rollcall_cli.progress import Reporter
from rollcall_cli.workspace.outputs import STDOUT

_SECONDS_IN_A_DAY = 86_400
_MOST_RETRIES = 100


def run_fetch(
    folder: Path,
    reporter: Reporter,
    *,
    congress: str | int | None,
    chamber: plan.Chamber | None,
    week: str | dt.date | None,
    state: str | None,
    years: str | int | None,
    bills: bool,
    timeout: float,
    retries: int,
    force: bool,
    **urls: str | None,
) -> dict[str, Any]:
    """Fill the folder, and return what became of each file. `urls` holds a mirror's address, or None, by publisher."""
    if folder == STDOUT:
        raise UsageError("fetch writes many files, so they cannot go to stdout. Give --output a folder.")
    addresses = plan.Addresses(**urls)
    if not 0 < timeout <= _SECONDS_IN_A_DAY:
        raise UsageError(f"--timeout cannot be {timeout:g}. Give more than 0 seconds, and at most a day.")
    if not 0 <= retries <= _MOST_RETRIES:
        raise UsageError(f"--retries cannot be {retries}. Give 0 to {_MOST_RETRIES}.")

    if state is not None:
        if (congress, chamber, week, bills) != (None, None, None, True):
            raise UsageError("--state gets whole sessions: leave out --congress, --chamber, --week and --no-bills.")
        states, span = legiscan.parse_states(state), None if years is None else legiscan.parse_years(str(years))
        url, key = addresses.join("legiscan", ""), legiscan.read_key()
        with legiscan.kept_out_of_logs(key), downloading(folder, timeout, retries, reporter) as downloader:
            service = legiscan.LegiScan(downloader, url, key, reporter)
            remotes = [remote for code in states for remote in service.sessions(code, span)]
            return {"states": states} | fetch_files(remotes, folder, partial(service.get, force=force), reporter)

    if years is not None:
        raise UsageError("--years goes with --state. For Congress, give --congress.")
    today = plan.today()
    congresses = plan.parse_congresses(None if congress is None else str(congress), today)
    remotes = plan.plan_downloads(congresses, chamber, addresses, today, bills=bills, week=_day(week))
    if bills and congresses[0] < plan.FIRST_BILLSTATUS:
        reporter.warn(f"govinfo has no bill records before Congress {plan.FIRST_BILLSTATUS}: those votes have none.")
    with downloading(folder, timeout, retries, reporter) as downloader:
        return {"congresses": congresses} | fetch_files(remotes, folder, partial(downloader.get, force=force), reporter)


def _day(week: str | dt.date | None) -> dt.date | None:
    from rollcall_cli.files.cells import date_of

    try:
        return None if week is None else date_of(str(week))
    except ValueError:
        raise UsageError(f"--week cannot be {week!r}. Give any day of the week, as in 2025-03-10.") from None
