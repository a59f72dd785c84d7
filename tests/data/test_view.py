"""What a model is told of a bill, on a corpus small enough to check by eye."""

import datetime as dt
from dataclasses import replace

import polars as pl
import pytest

from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.periods import choose_period
from rollcall_cli.models.baselines import PartyRule
from rollcall_cli.models.protocol import Inputs
from rollcall_cli.options import SplitOptions, TrainOptions
from rollcall_cli.progress import SILENT

EVE, DAY = dt.date(2021, 3, 1), dt.date(2021, 3, 2)
OLD = dt.date(2020, 2, 1)
VOTES = [  # bill, day, motion, threshold, then each seat's party and choice
    ("old", OLD, "passage", "1/2", {"a": "X yea", "b": "X yea", "c": "Z nay"}),
    ("both", OLD, "passage", "1/2", {"a": "X yea", "b": "X absent", "c": "Z yea"}),
    ("new", DAY, "recommit", "1/2", {"a": "X yea", "b": "Z nay", "n": "Z present"}),
    ("new", DAY, "passage", "1/2", {"a": "X nay", "b": "Z yea", "n": "Z yea"}),
    ("both", DAY, "concur", "1/2", {"a": "X yea", "b": "Z yea", "n": "Z yea"}),
    (None, DAY, "suspension", "2/3", {"a": "X yea", "b": "Z yea", "n": "Z yea"}),
]
TABLES = {
    "rollcalls": [
        {"rollcall_id": f"r{n}", "chamber": "house", "committee": False, "bill_id": v[0], "date": v[1]}
        | {"motion": v[2], "threshold": v[3]}
        for n, v in enumerate(VOTES)
    ],
    "ballots": [
        {"rollcall_id": f"r{n}", "member_id": member, "party": cast[0], "choice": cast[2:]}
        for n, vote in enumerate(VOTES)
        for member, cast in vote[4].items()
    ],
    "bills": [
        {"bill_id": "new", "title": "As introduced", "latest_title": "An act", "sponsor_id": "b", "introduced": EVE},
        {"bill_id": "both", "title": "Twice voted", "sponsor_id": "a", "introduced": OLD},
    ],
    "summaries": [
        {"bill_id": "new", "date": EVE, "text": "Before", "latest_only": False},
        {"bill_id": "new", "date": DAY, "text": "That day", "latest_only": False},
        {"bill_id": "both", "date": EVE, "text": "The only one kept", "latest_only": True},
    ],
    "cosponsors": [
        {"bill_id": "new", "member_id": "a", "joined": EVE, "withdrawn": DAY},
        {"bill_id": "new", "member_id": "n", "joined": DAY},
        {"bill_id": "both", "member_id": "b", "joined": OLD, "withdrawn": EVE},
    ],
    "actions": [
        {"bill_id": "new", "date": EVE, "text": "Ordered to be Reported by the Yeas and Nays: 20 - 5."},
        {"bill_id": "new", "date": EVE, "text": "Substitute agreed to by recorded vote: 2 - 1 (Roll no. 9)."},
        {"bill_id": "new", "date": DAY, "text": "Ordered to be Reported by the Yeas and Nays: 13 - 12."},
    ],
}
CORPUS = Corpus(**{name: pl.LazyFrame(TABLES.get(name, []), schema) for name, schema in SCHEMAS.items()})


def view_of(**options):
    return build_view(CORPUS, choose_period(CORPUS, SplitOptions(**options)), seed=0)


def test_the_view_has_seats_but_no_test_ballots():
    view = view_of()
    assert view.members["member_id"].to_list() == ["a", "b", "c", "n"]
    assert view.choices.tolist() == [[0, 0, 1, -1], [0, 2, 0, -1]]
    assert view.veteran.tolist() == [True, True, True, False]
    assert reveal(CORPUS, view)[2].tolist() == [0, 1, -1, 2]


def test_party_and_majority_are_those_of_the_day():
    view = view_of()
    assert [view.parties[party] for party in view.governing[[0, 2]]] == ["X", "Z"]
    assert view.side[[0, 2]].tolist() == [[0, 0, 1, -1], [1, 0, -1, 0]]


def test_a_bill_is_read_as_it_stood_the_day_before():
    view = view_of()
    bill = view.agenda.row(3, named=True)
    assert (bill["text"], bill["committee_nays"], bill["did_substitute"]) == ("As introduced. Before", 5, 0)
    assert view.cosponsored[[3, 4]].tolist() == [[True, False, False, False], [False] * 4]
    assert view.agenda["text"][4] == "Twice voted"
    assert view_of(text="latest").agenda["text"].to_list()[3:5] == [
        "An act. That day",
        "Twice voted. The only one kept",
    ]


def view_with(name, rows):
    corpus = replace(CORPUS, **{name: pl.LazyFrame(rows, SCHEMAS[name])})
    return build_view(corpus, choose_period(corpus, SplitOptions()), seed=0)


@pytest.mark.parametrize(("renamed", "title"), [(EVE, "Health insurance markets"), (DAY, "As introduced")])
def test_a_vehicle_goes_by_its_title_of_the_day(renamed, title):
    bill = view_with("titles", [{"bill_id": "new", "date": renamed, "title": "Health insurance markets"}]).agenda[3]
    assert (bill["title"].item(), bill["vehicle"].item()) == (title, renamed == EVE)


@pytest.mark.parametrize(
    ("day", "whose", "information", "ayes"),
    [
        (EVE, "Birch", "live", 0),
        (DAY, "Birch", "live", None),
        (EVE, "Birchall", "live", None),
        (EVE, "Birch", "frozen", None),
    ],
)
def test_the_chairs_call_on_the_movers_amendment_counts_from_the_next_day(day, whose, information, ayes):
    text = (
        f"POSTPONED PROCEEDINGS - At the conclusion of debate on the {whose} (OR) amendment, the Chair put the "
        "question and by voice vote, announced that the noes had prevailed."
    )
    corpus = replace(
        CORPUS,
        rollcalls=CORPUS.rollcalls.with_columns(mover_id=pl.lit("b")),
        members=pl.LazyFrame([{"member_id": "b", "name": "Bo Birch"}], SCHEMAS["members"]),
        actions=pl.LazyFrame([{"bill_id": "new", "date": day, "text": text}], SCHEMAS["actions"]),
    )
    view = build_view(corpus, choose_period(corpus, SplitOptions(information=information)), seed=0)
    assert view.agenda["voice_ayes"].to_list()[2:5] == [ayes, ayes, None]


def test_a_members_state_is_that_of_the_training_period():
    terms = [{"member_id": "a", "chamber": "house", "start": day, "state": s} for day, s in ((OLD, "OR"), (EVE, "KS"))]
    assert view_with("terms", terms).members["state"][0] == "OR"


def test_the_library_knows_no_later_bills():
    bills = [{"bill_id": name, "title": name, "introduced": day} for name, day in (("idle", OLD), ("late", EVE))]
    corpus = replace(CORPUS, bills=pl.LazyFrame(bills, SCHEMAS["bills"]))
    library = build_view(corpus, choose_period(corpus, SplitOptions()), seed=0).bills
    assert library["bill_id"].to_list() == ["idle"]


def test_last_per_measure_keeps_no_bill_on_both_sides():
    view = view_of(select="last-per-measure")
    assert (view.training.tolist(), view.test.tolist()) == ([0], [3, 4])


def test_the_party_rule():
    inputs = Inputs(view_of())
    ranking = PartyRule().rank(inputs, PartyRule().fit(inputs, TrainOptions(), SILENT))
    # The minority's a, then the majority's b: recommit, a majority bill, a's own bill, a supermajority.
    assert ranking.predicted[:, :2].tolist() == [[0, 1], [1, 0], [0, 0], [0, 0]]
    # Told yea, members cast 3 yeas and missed one vote in training; one more of each class is added.
    assert ranking.probabilities[1, 1] == pytest.approx([4 / 7, 1 / 7, 2 / 7])
