"""A whip count in a sentence, at the terminal, and on the pages of `predict --html` and `upcoming --html`."""

import pytest
from lxml import html

from rollcall_cli.cli import whip
from rollcall_cli.report.sentence import headline
from rollcall_cli.report.week import week_page
from rollcall_cli.report.whip import whip_page
from rollcall_cli.sample import SAMPLE_DIR

HOSTILE = '</title><script>alert(1)</script><img src=x onerror="alert(2)">'


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def test_the_terminal_and_the_page_lead_with_the_same_sentence(forecast, capsys):
    sentence = (
        "The bill has a 25% chance to pass, with about 2 yeas (90% range: 1 to 3) and 3 needed, "
        "assuming the leaders choose to hold the vote and what is pinned for 1 member (a fair sample)."
    )
    data = "Data: roll calls up to 2 January 2024, from LegiScan."
    page = html.fromstring(whip_page(forecast))
    assert texts(page, "//h1/following-sibling::*[1]") == [sentence]
    assert texts(page, "//header//li") == ["Caution: orchards are new.", "The roll is old."]
    assert texts(page, "//*[@class='why']") == ["Voted nay on hb4."] and data in page.text_content()
    whip.show(forecast)
    printed = capsys.readouterr().out
    assert printed.startswith(sentence) and data in printed and "Voted nay on hb4." in printed
    assert "Pledged" not in printed
    whip.show(forecast, everyone=True)
    assert "Pledged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bill_id": "hjres5-115", "chamber": "house", "p_pass": 0.8}, "H.J.Res. 5 has an 80% chance"),
        ({"bill_id": "hr5-2024", "p_pass": 0}, "HR 5 has less than a 1% chance"),
        ({"bill_id": "sb12-mi2021"}, "SB 12 has"),
        ({"bill_id": "a10-0204"}, "a10-0204 has"),
        ({"bill_id": "s1-115", "chamber": "senate", "motion": "cloture"}, "Cloture on S. 1 has"),
        ({"motion": "amendment", "p_pass": 1}, "The amendment to the bill has more than a 99% chance"),
        ({"assumes": "as-it-stands"}, "needed, as members stand today"),
        ({"positions": {"D": "nay", "Large": "split"}}, "vote, most Democrats vote nay, Large members are split and"),
        ({"committee": {"name": "Rules"}}, "to pass in the Rules committee (inferred from floor votes)"),
    ],
)
def test_the_sentence_names_the_vote_and_what_is_assumed(forecast, change, words):
    assert words in headline(forecast | change)


def test_a_week_says_a_shared_caveat_once_and_lists_what_was_left_out(week):
    page = html.fromstring(week_page(week))
    assert texts(page, "//header/p[@class='lede']")[0].startswith("Of 2 votes, 1 is likely to pass. The closest: The")
    assert texts(page, "//ul[@class='caveats']/li") == ["The roll is old.", "Caution: orchards are new."]
    assert texts(page, "//table[@id='week-table']//td[2]") == ["25%", ">99%"]
    assert texts(page, "//ul[@class='left-out']/li") == ["HB ___ <b>Bridges It has no number yet.", "HB 9"]
    assert "Nothing on this schedule" in week_page(week | {"forecasts": [], "model": None, "source": None})


def test_the_terminal_says_which_of_several_votes_a_caveat_is_about(week, capsys):
    whip.show_many(week["forecasts"][::-1])
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Of 2 votes, 1 is likely to pass. The closest: The bill has a 25% chance")
    assert lines[-3:-1] == ["- Caution: orchards are new. (Orchard Act)", "- The roll is old."]


def test_seats_run_from_the_keenest_to_the_most_opposed(forecast):
    page = html.fromstring(whip_page(forecast))
    seats = page.xpath("//svg[@class='seats']/circle")
    assert [seat.get("class") for seat in seats] == ["yea pinned", "lean-yea", "toss-up", "absent", "nay"]
    assert float(seats[0].get("cx")) < 0 < float(seats[-1].get("cx"))
    assert seats[0].findtext("title") == "Pledged (Large): yea 100%, nay 0%"
    assert seats[-1].findtext("title") == "Firm (Small): yea <1%, nay >99%"
    assert "Synthetic" not in page.body.text_content()


def test_the_tally_is_cut_at_the_votes_needed(forecast):
    page = html.fromstring(whip_page(forecast))
    bars = page.xpath("//svg[@class='tally']/rect")
    assert [bar.get("class") for bar in bars] == ["nay", "nay", "yea", "yea outside"]
    heights = [float(bar.get("height").rstrip("%")) for bar in bars]
    assert heights[1] == pytest.approx(2 * heights[0], abs=0.02)
    assert page.find_class("guide")[0].get("x1") == "50.0%"  # between 2 and 3, on an axis of 0 to 5
    assert texts(page, "//strong") == ["25%", "2", "3"]


def test_a_large_chambers_bars_never_straddle_the_votes_needed(forecast):
    spread = {"tally": [0] * 150 + [1 / 200] * 200 + [0] * 86, "votes_needed": 218, "interval": [160, 339]}
    page = html.fromstring(whip_page(forecast | spread))
    assert texts(page, "//rect[@class='nay']")[-1] == "214 to 217 yeas: 2.0%"
    assert texts(page, "//rect[@class='yea']")[0] == "218 to 221 yeas: 2.0%"


def test_a_simulated_certainty_is_not_shown_as_one(forecast):
    assert texts(html.fromstring(whip_page(forecast | {"p_pass": 1.0})), "//strong")[0] == ">99%"


def test_predict_writes_what_it_prints_and_a_script_stays_text(cli, tmp_path):
    cli("ingest", SAMPLE_DIR)
    title = f"To lower income taxes {HOSTILE}"
    assert "--html" in cli.error("predict", "--title", title, "--html", tmp_path / "pins.csv", status=2)
    count = cli.json("predict", "--title", title, "--html", tmp_path / "whip.html")
    page = html.parse(tmp_path / "whip.html").getroot()
    assert texts(page, "//h1") == [title]
    assert len(page.xpath("//script")) == 1 and not page.xpath("//img | //*[@src]")
    assert "Synthetic sample" in page.body.text_content()
    assert texts(page, "//strong")[1:] == [f"{count['expected_yeas']:.0f}", str(count["votes_needed"])]
    assert len(page.xpath("//svg[@class='seats']/circle")) == len(count["members"])
    assert len(page.xpath("//table[@id='similar-table']/tbody/tr")) == len(count["similar"]) > 0
