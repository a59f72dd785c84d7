"""Who is for a bill that nobody has scheduled, from clues that are written out by hand."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from rollcall_cli.data.backing import BACKING
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.ideas import EarlierBills, Idea, index_titles
from rollcall_cli.forecaster.precedents import from_arc, to_arc
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.unscheduled import Clues, as_members_stand

SETTINGS = ForecasterSettings()
MAJORITY, MINORITY = 0, 1
UNSEEN = np.full(2, np.nan)
BLANK = Clues(
    idea=Idea(),
    draft=False,
    sponsor_divides=0,
    sponsor=-1,
    stated=-1,
    cosponsors=np.zeros(2, int),
    seats=np.array([60, 40]),
    in_committee=UNSEEN,
    own_committee=False,
    other_chamber=UNSEEN,
    by_consent=False,
)
# A floor on which the majority backs 99 bills in 100.
FLOOR = Analogues(
    to_arc(np.array([[0.02, 0.02], [0.02, 0.98], [0.98, 0.02], [0.98, 0.98]])),
    np.array([0.005, 0.005, 0.4, 0.59]),
    np.arange(4),
)


def support(reported=False, **clues):
    ways = as_members_stand(FLOOR, replace(BLANK, **clues), SETTINGS, reported=reported)
    assert ways.weights.sum() == pytest.approx(1)
    return ways.weights @ from_arc(ways.arcs)


def earlier(*kinds):
    rows = [
        {"bill_id": f"{words}{number}", "words": words, "signers_0": first, "signers_1": second}
        for words, first, second in kinds
        for number in range(8)
    ]
    backing = pl.DataFrame(rows, BACKING)
    return EarlierBills(backing, index_titles(backing["words"]), SETTINGS)


def test_bills_that_never_had_a_vote_show_whose_idea_a_draft_is():
    bills = earlier(("To plant more orchards", 40, 0), ("To dredge the harbors", 0, 40), ("To honor nurses", 20, 20))
    orchards, harbors, nurses = (bills.idea_of(words, None) for words in ("Plant orchards", "Dredge harbors", "Nurses"))
    assert orchards.lean > 0.5 and harbors.lean < -0.5 and abs(nurses.lean) < 0.25
    assert nurses.divides < 0 < min(orchards.divides, harbors.divides)
    assert bills.idea_of("Zoning", None) == earlier().idea_of("Zoning", None) == Idea()


def test_a_bill_to_undo_something_is_told_from_one_to_bring_it_about():
    others = ((words, 20, 20) for words in ("Nurses", "Parks", "Mints", "Roads", "Dams", "Zoos"))
    ferries = (("To fund the coastal ferry service", 40, 0), ("To abolish the coastal ferry service", 0, 40))
    bills = earlier(*ferries, *others)
    assert bills.idea_of("Expand the coastal ferry service", None).lean > 1
    assert bills.idea_of("End the coastal ferry service", None).lean < -1


def test_a_drafts_sponsor_and_words_that_disagree_leave_the_sides_in_doubt():
    majority, minority = support(idea=Idea(lean=-1.5, divides=0.4), draft=True, sponsor=MAJORITY)
    assert 0.35 < majority < 0.7 and 0.35 < minority < 0.7


def test_fewer_cross_over_on_an_issue_that_always_divides_the_parties():
    usual, bitter = (support(idea=Idea(divides=divides), sponsor=MINORITY, stated=MINORITY) for divides in (0.3, 0.6))
    assert bitter[MAJORITY] < 0.6 * usual[MAJORITY]


def test_a_bill_is_not_its_own_precedent():
    bills = earlier(("To plant more orchards", 40, 0))
    own = pl.DataFrame([{"bill_id": "own", "words": "Dredge harbors", "signers_0": 0, "signers_1": 40}], BACKING)
    backing = pl.concat([bills.backing, own])
    bills = EarlierBills(backing, index_titles(backing["words"]), SETTINGS)
    assert bills.idea_of("Dredge harbors", "own") == Idea() and bills.idea_of("Dredge harbors", "another").lean < 0


@pytest.mark.parametrize("sponsor", [-1, MAJORITY, MINORITY])
def test_a_clear_issue_decides_the_sides_whoever_sponsors_it(sponsor):
    majority, minority = support(idea=Idea(lean=-3.5, divides=0.3), draft=True, sponsor=sponsor)
    assert majority < 0.25 and minority > 0.8
    assert support(idea=Idea(divides=-0.3), draft=True, sponsor=sponsor).min() > 0.85


def test_where_the_words_show_no_side_the_sponsor_or_the_user_does():
    divisive = Idea(divides=0.3)
    assert np.diff(support(idea=divisive, sponsor=MINORITY)) > 0.3 > -0.3 > np.diff(support(idea=divisive, sponsor=0))
    assert np.diff(support(idea=Idea(lean=4, divides=0.3), sponsor=MAJORITY, stated=MINORITY)) > 0.7


def test_more_support_elsewhere_never_lowers_a_partys_support_here():
    random = np.random.default_rng(0)
    for _ in range(50):
        clues = {"idea": Idea(random.normal(0, 2), random.normal(0, 0.2)), "sponsor": random.integers(-1, 2)}
        seen, place = random.random(2), random.choice(["in_committee", "other_chamber"])
        assert support(**clues, **{place: seen})[0] >= support(**clues, **{place: seen * [0.5, 1]})[0]


def test_a_party_line_elsewhere_is_repeated_and_a_committees_report_is_believed():
    line = np.array([0.0, 1.0])
    majority, minority = support(sponsor=MINORITY, other_chamber=line, in_committee=line, own_committee=True)
    assert majority < 0.1 and minority > 0.9
    assert support(sponsor=MINORITY, reported=True)[MAJORITY] > 0.9 > 0.75 > support(sponsor=MINORITY)[MAJORITY]


def test_signers_stay_when_their_party_does_not():
    nobody = np.zeros(2)
    assert support(cosponsors=np.array([12, 0]), in_committee=nobody, other_chamber=nobody)[MAJORITY] >= 0.9 * 12 / 60
