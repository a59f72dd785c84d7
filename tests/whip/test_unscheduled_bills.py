"""What is being voted on: bills that the leaders have not chosen, and amendments."""

import polars as pl
import pytest

from rollcall_cli.forecaster.model import Forecaster
from rollcall_cli.sample import SAMPLE_DIR

DRAFT = ("predict", "--title", "To expand public funding for crop insurance")
MAJORITY, MINORITY = "Fay Acorn", "Bo Walnut"


def test_a_draft_is_counted_as_members_stand_whoever_sponsors_it(trained):
    theirs, ours = (trained.json(*DRAFT, "--sponsor", sponsor) for sponsor in (MINORITY, MAJORITY))
    scheduled = trained.json(*DRAFT, "--sponsor", MINORITY, "--assume", "scheduled")
    assert (theirs["assumes"], ours["assumes"], scheduled["assumes"]) == ("as-it-stands", "as-it-stands", "scheduled")
    assert ours["headline"].endswith("needed, as members stand today.")
    assert scheduled["headline"].endswith("assuming the leaders choose to hold the vote.")


def test_the_user_may_say_whose_idea_it_is(trained):
    def shares(party):
        count = trained.json("predict", "--title", "To reform zoning", "--idea-of", party)
        assert count["idea_of"].lower() == party and "assuming it is an idea of" in count["headline"]
        return {row["party"]: row["expected_yeas"] / row["seats"] for row in count["parties"]}

    meadows, harbors = shares("meadow"), shares("harbor")
    assert meadows["Meadow"] > meadows["Harbor"] + 0.3 and harbors["Harbor"] > harbors["Meadow"] + 0.3
    assert "Give --idea-of one of" in trained.error(*DRAFT, "--idea-of", "Whigs")


def test_the_headline_says_when_nothing_shows_the_sides(trained):
    unknown = ("predict", "--title", "Zzyzx")
    blend, stated = trained.json(*unknown), trained.json(*unknown, "--idea-of", "Harbor")
    assert blend["idea_unclear"] and blend["headline"].endswith("though it is unclear which party would back it.")
    assert not stated["idea_unclear"] and "unclear" not in stated["headline"]


def test_a_scheduled_count_says_when_it_supposes_that_the_majority_has_come_round(trained):
    def is_cautioned(party):
        notes = trained.json(*DRAFT, "--idea-of", party, "--assume", "scheduled")["notes"]
        return any("won them over" in note for note in notes)

    assert is_cautioned("Harbor") and not is_cautioned("Meadow")


def test_a_sponsor_stays_with_a_bill_that_their_party_opposes(trained):
    count = trained.json(*DRAFT, "--sponsor", MAJORITY, "--idea-of", "Harbor")
    chances = {member["name"]: member["p_yea"] for member in count["members"] if member["party"] == "Meadow"}
    assert chances.pop(MAJORITY) > 0.6 > max(chances.values())


def test_a_floor_vote_shows_the_leaders_blessing_from_the_next_day(trained):
    after, before = (trained.json("predict", "--bill", "AB 68", *day) for day in ((), ("--date", "2023-10-31")))
    assert (after["assumes"], after["assumes_because"]) == ("scheduled", "record")
    assert (before["assumes"], before["assumes_because"]) == ("as-it-stands", "unscheduled")


def test_a_bill_of_a_past_term_says_so_first(trained):
    assert trained("predict", "--bill", "ab1-2021").stdout.startswith("AB 1 is from a term that has ended. Put to a")


def test_an_amendments_text_is_read_and_the_bill_keeps_its_own(trained, saved):
    asked = ("predict", "--bill", "AB 70", "--motion", "amendment", "--mover", MINORITY)
    plain, worded = trained.json(*asked), trained.json(*asked, "--text-file", saved("cut teacher pay by 5 percent"))
    assert worded["title"] == plain["title"] == trained.json("predict", "--bill", "AB 70")["title"]
    assert worded["members"] != plain["members"]


def test_new_votes_within_a_quarter_need_no_new_fit(cli, cli_at, tmp_path, monkeypatch):
    cli("ingest", SAMPLE_DIR)
    days = pl.read_csv(SAMPLE_DIR / "rollcalls.csv")["date"].unique().sort()
    earlier = cli.json(*DRAFT, "--date", days[-1])
    fresh = cli_at(tmp_path / "fresh")
    fresh("ingest", SAMPLE_DIR)
    expected = fresh.json(*DRAFT)
    monkeypatch.setattr(Forecaster, "fit", lambda *_: pytest.fail("fitted again"))
    later = cli.json(*DRAFT)
    assert later["model"]["rollcalls"] > earlier["model"]["rollcalls"]
    assert later["members"] == expected["members"]
