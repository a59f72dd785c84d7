"""The pages in a real browser. Skipped without one, unless ROLLCALL_TEST_BROWSER names the one to use."""

import csv

import pytest

from rollcall_cli import Project
from rollcall_cli.report.week import week_page
from rollcall_cli.report.whip import whip_page

AWAY = '=Away, "Al"'


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page as a file, offline. A script error, or a request for anything else, fails the test."""
    file, faults, requests = tmp_path / "page.html", [], []
    page = browser.new_page(offline=True)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def opened(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert not faults and set(requests) == {file.as_uri()}


def shown(page):
    return page.eval_on_selector_all("#member-table tbody tr:visible", "rows => rows.map(row => row.cells[0].title)")


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_members_sort_by_chance_party_and_state(visit, forecast):
    page = visit(whip_page(forecast))
    assert shown(page) == ["Pledged", "Fresh", "Törn", AWAY, "Firm"]
    for column, expected in (
        ("Nay", ["Firm", "Fresh", "Törn", AWAY, "Pledged"]),
        ("Nay", ["Pledged", AWAY, "Fresh", "Törn", "Firm"]),
        ("State", ["Pledged", "Fresh", "Firm", AWAY, "Törn"]),  # district 9 before 10
        ("Party", ["Pledged", "Fresh", "Törn", "Firm", AWAY]),
    ):
        page.get_by_role("button", name=column).click()
        assert shown(page) == expected


def test_filters_work_together_and_a_printout_says_what_they_left_out(visit, forecast):
    page = visit(whip_page(forecast))
    page.get_by_role("searchbox").fill("torn")
    assert shown(page) == ["Törn"]
    page.get_by_role("searchbox").fill("")
    for menu, value, expected in (
        ("State", "North", ["Pledged", "Fresh", "Firm"]),
        ("Party", "Large", ["Pledged", "Fresh"]),
        ("Chance", "Leans yea", ["Fresh"]),
    ):
        page.get_by_role("combobox", name=menu).select_option(value)
        assert shown(page) == expected
    page.emulate_media(media="print")
    assert page.locator(".filters :visible").all_inner_texts() == ["1 of 5: Large, North, Leans yea"]


def test_the_csv_downloads_and_holds_no_formula(visit, forecast, week):
    rows = downloaded(visit(whip_page(forecast)), "CSV")
    assert [(row["name"], row["p_yea"]) for row in rows[:3]] == [
        ("Firm", "0.004"),
        ("Törn", "0.3"),
        (f"'{AWAY}", "0.1"),
    ]
    assert [row["title"] for row in downloaded(visit(week_page(week)), "this table")] == ["Orchard Act", "'@Ferry Act"]


def test_nothing_is_cut_off_on_a_phone_or_in_print(visit, forecast, week):
    forecast |= {"title": "Orchards" * 20, "members": forecast["members"] * 87}
    wider = "[...document.querySelectorAll('html, .scroll, .card')].filter(e => e.scrollWidth > e.clientWidth).length"
    taller = "[...document.querySelectorAll('.scroll')].filter(e => e.scrollHeight > e.clientHeight).length"
    for html in (whip_page(forecast), week_page(week)):
        page = visit(html)
        page.emulate_media(media="screen")
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate(wider) == 0
        assert page.locator(".lede").first.bounding_box()["y"] < 370
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 690, "height": 1000})  # A4, less its margins
        assert page.evaluate(wider) == page.evaluate(taller) == 0


def test_a_member_is_found_in_the_network(visit, ingested):
    ingested("influence")
    found = Project(ingested.workspace).network()
    member = found.members.row(0, named=True)
    page = visit(found.page())
    page.get_by_role("combobox", name="Find a member").fill(member["name"].upper())
    assert f"bloc {member['bloc']}. Closest" in page.inner_text("#said")
    ring = page.locator("#network .found circle")
    mark = page.locator(f'#network [data-member="{member["member_id"]}"]')
    assert f"{ring.get_attribute('cx')} {ring.get_attribute('cy')}" == mark.get_attribute("data-at")


def test_choosing_a_vote_redraws_it_and_the_figure_can_be_saved(visit, ingested):
    page = visit(Project(ingested.workspace).ideal_points(by="year", start=2022).page())
    first_line = page.get_attribute("#cut", "d")
    page.select_option("#choose-vote", index=20)
    yeas = page.locator('#ballots [fill="#009e73"]').count()
    assert page.text_content("#tally").startswith(f"{yeas}–") and page.get_attribute("#cut", "d") != first_line
    with page.expect_download() as download:
        page.locator("figure:has(#vote)").get_by_role("link", name="Save as SVG").click()
    assert page.text_content("#tally") in download.value.path().read_text(encoding="utf-8")
