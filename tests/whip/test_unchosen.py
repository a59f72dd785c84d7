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
