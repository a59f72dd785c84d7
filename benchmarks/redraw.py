"""Time the board's redraw in a real browser: python benchmarks/redraw.py WORKSPACE BILL

A redraw runs from the moment that a position is chosen until the frame with the new count has been painted. It includes
saving the entry to disk. The processor time of the server and the whole browser is given too, since it holds on a busy
machine. The work is done on a copy of the workspace, so no entry is left behind.
"""

import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page, sync_playwright

from rollcall_cli import Project

ROUNDS = 40
POSITIONS = ("yea", "lean yea", "lean nay", "nay", "absent")
TRAINING_MS = 600_000
CHOOSE_AND_TIME = """(control, position) => new Promise((resolve) => {
  const started = performance.now();
  const afterPaint = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  new MutationObserver(afterPaint).observe(document.querySelector(".scoreboard"), { childList: true });
  control.value = position;
  control.dispatchEvent(new Event("change"));
})"""


def processor_ms() -> float:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return 1000 * sum(sum(process.cpu_times()[:2]) for process in processes)


def time_redraws(page: Page, label: str, draw: random.Random) -> None:
    controls = draw.sample(page.query_selector_all(".members select:not(.entered)"), ROUNDS)
    entered, started = page.locator(".seats rect").count(), processor_ms()
    times = [control.evaluate(CHOOSE_AND_TIME, draw.choice(POSITIONS)) for control in controls]
    spent = (processor_ms() - started) / ROUNDS
    assert page.locator(".seats rect").count() == entered + ROUNDS, "an entry did not reach the page"
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{label}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, processor time {spent:.0f} ms")


def main(workspace: str, bill: str) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        copy = shutil.copytree(workspace, Path(folder, "workspace"), ignore=shutil.ignore_patterns("whip-board"))
        project, draw = Project(copy), random.Random(0)
        count = project.predict(bill)
        with project.board(no_browser=True) as board:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_viewport_size({"width": 1440, "height": 1100})
            page.goto(board.url)
            page.goto(board.url.partition("#")[0] + "#" + urlencode({"chamber": count.chamber, "bill": count.bill_id}))
            page.wait_for_selector("#path[aria-busy=false]", timeout=TRAINING_MS)
            time_redraws(page, "As the page opens", draw)
            page.get_by_role("button", name="Show all").click()
            time_redraws(page, f"With all {count.members.height} rows shown", draw)


if __name__ == "__main__":
    main(*sys.argv[1:])
