"""What a user knows reaches the count, and the count says what it was told."""

import csv
import io

import pytest

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError

BILL = ("predict", "--bill", "AB 70")


@pytest.fixture(scope="module")
def project(trained):
    return Project(trained.workspace)


def share(count, party):
    totals = count.parties.filter(party=party).row(0, named=True)
    return totals["expected_yeas"] / (totals["expected_yeas"] + totals["expected_nays"])


def test_a_position_sets_which_way_a_party_goes(project):
    nay, split, yea = (project.predict("AB 70", positions={"Harbor": way}) for way in ("nay", "split", "yea"))
    assert share(nay, "Harbor") < share(split, "Harbor") < share(yea, "Harbor")
    assert share(nay, "Harbor") < 0.5 < share(yea, "Harbor")
    assert nay["positions"] == {"Harbor": "nay"} and "most Harbor members vote nay" in nay["headline"]


@pytest.mark.parametrize("pin", ["yea", "lean yea", 0.99])
def test_pins_that_contradict_a_position_are_refused(project, pin):
    harbor = project.predict("AB 70").members.filter(party="Harbor")["member_id"]
    with pytest.raises(RollcallError, match="Harbor"):
        project.predict("AB 70", positions={"Harbor": "nay"}, pins=dict.fromkeys(harbor, pin))


def test_pins_that_outweigh_a_position_are_pointed_out(project):
    harbor = project.predict("AB 70").members.filter(party="Harbor")["member_id"]
    pins = dict.fromkeys(harbor[: len(harbor) // 2], "nay")
    count = project.predict("AB 70", positions={"Harbor": "yea"}, pins=pins)
    assert share(count, "Harbor") < 0.5 and "outweigh --position Harbor=yea" in count["notes"][0]


def test_a_count_says_when_pins_move_many_others(project):
    meadow = project.predict("AB 70").members.filter(party="Meadow")["member_id"]
    mostly_opponents = dict.fromkeys(meadow[:5], "nay") | {meadow[-1]: "lean yea"}
    for pins, kind, said in (
        (mostly_opponents, "fair", True),
        (mostly_opponents, "public", False),
        (dict.fromkeys(meadow[:5], 0.5), "fair", False),
    ):
        notes = project.predict("AB 70", pins=pins, pins_are=kind)["notes"]
        assert any("take away" in note and "--pins-are public" in note for note in notes) == said


def test_soft_pins_lie_between_the_firm_ones(project):
    counts = [project.predict("AB 70", pins={"Acorn": pin}) for pin in ("nay", "lean nay", "lean yea", "yea")]
    chances = [count.members.filter(member_id="M01")["p_yea"].item() for count in counts]
    assert chances == sorted(set(chances)) and (chances[0], chances[-1]) == (0, 1)


def test_a_public_list_of_opponents_spares_the_silent(project):
    opponents = dict.fromkeys(("Acorn", "Bramble", "Cobble", "Ember"), "nay")
    fair, public = (project.predict("AB 70", pins=opponents, pins_are=kind) for kind in ("fair", "public"))
    assert public.expected_yeas > fair.expected_yeas and public["pins_are"] == "public"


def test_a_lean_never_moves_a_sure_member_back(project):
    sure = project.predict("AB 70", positions={"Meadow": "yea"}, turnout="full").members.row(0, named=True)
    leaning = project.predict("AB 70", positions={"Meadow": "yea"}, pins={sure["member_id"]: "lean yes"})
    assert leaning.members.filter(member_id=sure["member_id"])["p_yea"].item() >= sure["p_yea"] > 0.8


def test_full_turnout_leaves_out_only_those_pinned_as_absent(trained, saved):
    count = trained.json(*BILL, "--turnout", "full", "--pin", saved("member,position\nM01,absent\n"))
    assert [member["member_id"] for member in count["members"] if member["p_not_voting"]] == ["M01"]
    assert count["votes_needed"] == (len(count["members"]) - 1) // 2 + 1 and "full turnout" in count["headline"]


def test_top_and_assume(trained):
    count = trained.json(*BILL, "--top", 1, "--assume", "as-it-stands")
    assert max(len(party["members"]) for party in count["calls"]) == 1 and count["assumes"] == "as-it-stands"


def test_every_kind_of_pin_fits_in_one_csv(trained, saved):
    pins = saved("member,position\nM01,absent\nM02,lean nay\nM03,yea\n")
    rows = csv.DictReader(io.StringIO(trained(*BILL, "--pin", pins, "--csv").stdout))
    assert {row["member_id"] for row in rows if row["pinned"] == "true"} == {"M01", "M02", "M03"}


def test_a_mover_does_not_change_a_vote_on_passage(project):
    moved = project.predict("AB 70", mover="Acorn")
    assert moved.expected_yeas == project.predict("AB 70").expected_yeas
    assert any("--mover had no effect" in note for note in moved["notes"])


def test_an_amendment_claims_no_assumption_that_it_does_not_use(trained):
    shown = trained(*BILL, "--motion", "amendment", "--mover", "Acorn", "--assume", "as-it-stands").stdout
    assert "--assume had no effect" in shown
    assert "as it stands" not in shown and "use --assume" not in shown
