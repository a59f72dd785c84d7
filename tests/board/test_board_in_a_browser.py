"""A user's week on the board, in a real browser. Its figures are held to those of `predict`."""

import csv
import datetime as dt
import json
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from rollcall_cli import Project
from rollcall_cli.report.page import chance
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip import ledger

expect = pytest.importorskip("playwright.sync_api").expect
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)

BILL = "ab70-2023"
MARKUP = '=1+1 <img src=x onerror="alert(1)">'


@pytest.fixture
def new_tab(browser):
    """Opens an address. A script error, a breach of the page's policy or a request elsewhere fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
    context.on("request", lambda sent: re.match(r"(blob:)?http://127\.0\.0\.1:|file:", sent.url) or faults.append(sent))

    def opened(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield opened
    context.close()
    assert not faults


@contextmanager
def board_that_is_killed(workspace):
    command = [sys.executable, "-m", "rollcall_cli", "board", "--no-browser", "--workspace", workspace]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def saved(page):
    expect(page.locator(".unsaved")).to_have_count(0)


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(option)
    saved(page)


def write(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def assert_shows(page, count):
    expect(page.locator("#headline")).to_have_text(count["headline"].replace("what is pinned for", "your entries for"))
    expect(page.locator("#yeas")).to_have_text(f"{count['expected_yeas']:.0f}")
    rows = page.eval_on_selector_all(
        "tr[data-member]", "rows => rows.map(row => [row.dataset.member, row.querySelector('.chance').textContent])"
    )
    assert dict(rows) == {one["member_id"]: chance(one["p_yea"], certain=one["pinned"]) for one in count["members"]}
    assert not re.search(r"--[a-z]", page.inner_text("body"))


def test_a_week_on_the_board(counted, new_tab, tmp_path, monkeypatch):
    project = Project(counted.workspace)
    first = project.predict(BILL)

    # On the first day: find the bill, enter what is known, and lose the process.
    with board_that_is_killed(counted.workspace) as url:
        page = new_tab(url)
        page.get_by_label("Search").fill("AB 70 2023")
        expect(page.locator("#found a")).to_have_count(1)
        page.locator("#found a").click()
        assert_shows(page, first)
        assert "key" not in page.url
        choose(page, "Position of Harbor members", "nay")
        choose(page, "Position of Fay Acorn", "nay")
        choose(page, "Position of Bo Bramble", "lean nay")
        write(page, "Owner of Bo Bramble", "Field desk")
        write(page, "Note on Bo Bramble", MARKUP)
        saved(page)
        expect(page.locator(".seats rect")).to_have_count(2)
        expect(page.locator("#calls section").first).to_contain_text(re.compile("Field desk.*Bo Bramble"))
        page.wait_for_selector("#path[aria-busy=false]")
        counted("gc")  # An idle board does not hold the workspace.
    known = {"positions": {"Harbor": "nay"}, "pins": {"Acorn": "nay", "Bramble": "lean nay"}}
    second = project.predict(BILL, no_board=True, goal="pass", **known)
    assert second.expected_yeas < first.expected_yeas - 3
    write(page, "Note on Fay Acorn", "Typed too late")
    expect(page.get_by_role("alert")).to_contain_text("The board has stopped")
    expect(page.locator(".unsaved")).to_have_value("Typed too late")
    page.close()

    # Three days later: new records, a restart, and everything is still there.
    counted("ingest", SAMPLE_DIR, "--force")
    later = ledger.now() + dt.timedelta(days=3)
    monkeypatch.setattr(ledger, "now", lambda: later)
    with project.board(no_browser=True) as board:
        page = new_tab(board.url)
        lost = round(first.expected_yeas) - round(second.expected_yeas)
        expect(page.locator(".watched .week")).to_contain_text(f"▼ {lost} yeas")
        page.locator(".watched a").click()
        assert_shows(page, second)
        assert_shows(page, counted.json("predict", "--bill", BILL))
        expect(page.get_by_label("Note on Bo Bramble")).to_have_value(MARKUP)
        expect(page.locator("#history li")).to_have_count(5)
        expect(page.get_by_role("img", name="From")).to_be_visible()

        # Follow the path by keyboard, read the member's record, and undo the entry.
        step = second.path[0]
        expect(page.locator("#path li button")).to_have_text([each["name"] for each in second.path])
        page.locator("#path li button").first.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile("on the issue.*roll call r.*move with"))
        page.keyboard.press("y")
        expect(page.locator("#running-count")).to_contain_text(f"{chance(step['p_pass'])} to pass")
        page.get_by_role("dialog").locator("textarea").fill("Closed in a hurry")
        page.keyboard.press("Escape")
        expect(page.locator("#history")).to_contain_text("Closed in a hurry")
        expect(page.locator("#path:focus-within")).to_have_count(1)
        page.locator("main").press("Control+z")
        page.locator("main").press("Control+z")
        assert_shows(page, second)

        # A colleague fills in the sheet.
        press(page, "Export the sheet")
        with downloaded(page, "CSV file").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["name"]: row for row in csv.DictReader(file)}
        assert (rows["Bo Bramble"]["position"], rows["Bo Bramble"]["note"]) == ("lean nay", f"'{MARKUP}")
        rows["Bo Bramble"]["position"] = "Support"
        with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows["Bo Bramble"], *(row.values() for row in rows.values())])
        page.locator("input[type=file]").set_input_files(tmp_path / "sheet.csv")
        expect(page.get_by_role("alert")).to_contain_text("Updated 1 member.")
        known["pins"]["Bramble"] = "yea"
        assert_shows(page, last := project.predict(BILL, no_board=True, **known))

        # On the eve of the vote: save the count, and publish it.
        press(page, "Save to track record")
        expect(page.get_by_role("alert")).to_contain_text("Saved to your track record")
        (entry,) = ledger.read(counted.workspace)[0].values()
        assert (entry.p_pass, entry.pins) == (last.p_pass, {"M01": 0, "M02": 1})
        press(page, "Publish")
        public = downloaded(page, "Download the page").read_text(encoding="utf-8")
        assert last.headline in public and not re.search("Field|onerror", public)
        press(page, "Publish")
        page.get_by_label("Include owners and notes").check()
        private = downloaded(page, "Download the page").read_text(encoding="utf-8")
        assert "Field desk" in private and "&lt;img src=x" in private

        page.set_viewport_size({"width": 360, "height": 740})
        assert page.locator("html").evaluate("page => page.scrollWidth") <= 360

        # Once a week has passed with no news, the list no longer reports that change.
        later += dt.timedelta(days=8)
        page.get_by_role("link", name="← Bills").click()
        expect(page.locator(".watched .week")).to_contain_text("Same yeas")


def test_two_tabs_on_a_draft_follow_each_other_and_overwrite_nothing(counted, new_tab):
    project = Project(counted.workspace)
    with project.board(no_browser=True) as board:
        one = new_tab(board.url)
        press(one, "Add a draft")
        one.get_by_label("Text").fill("This bill would repeal regulations on coal plants.")
        one.get_by_label("Title").fill(MARKUP)
        one.get_by_label("Sponsor (optional").fill("Acorn")
        press(one, "Count it")
        expect(one.locator("h1")).to_have_text(MARKUP)
        two = new_tab(one.url)
        two.get_by_label("Note on Fay Acorn").fill("From the second tab")
        choose(one, "Position of Bo Bramble", "absent")
        write(one, "Note on Fay Acorn", "From the first tab")
        expect(two.locator("#history")).to_contain_text("From the first tab")
        assert_shows(two, project.predict("draft-1"))
        two.get_by_label("Note on Fay Acorn").press("Enter")
        expect(two.get_by_role("alert")).to_contain_text("changed elsewhere, to “From the first tab”")
        two.get_by_label("Note on Fay Acorn").press("Enter")
        expect(one.get_by_label("Note on Fay Acorn")).to_have_value("From the second tab")
    (file,) = (counted.workspace / "whip-board").glob("*.json")
    values = [change["edits"][0]["value"] for change in json.loads(file.read_bytes())["changes"]]
    assert values == ["absent", "From the first tab", "From the second tab"]


def test_an_empty_workspace_says_how_to_get_records_and_the_browser_is_not_handed_the_key(cli, new_tab, monkeypatch):
    launched = []
    monkeypatch.setattr("webbrowser.open", launched.append)
    cli.workspace.mkdir()
    with Project(cli.workspace).board() as board:
        address, key = board.url.split("#key=")
        expect(new_tab(address).locator("main")).to_contain_text("Open the board with the link in the terminal")
        (launcher,) = cli.workspace.iterdir()
        assert launched == [launcher.as_uri()] and key not in launched[0] and launcher.stat().st_mode & 0o077 == 0
        page = new_tab(launched[0])
        expect(page.locator("main")).to_contain_text("rollcall ingest rollcall-data")
        press(page, "Try an invented legislature")
        expect(page.get_by_text("This is the synthetic sample")).to_be_visible()
    assert not launcher.exists()
