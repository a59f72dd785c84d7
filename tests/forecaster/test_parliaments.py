"""Chambers where many parties take sides. Every member and vote here is invented."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from rollcall_cli import Project
from rollcall_cli.data.blocs import lineages
from rollcall_cli.errors import RollcallError
from rollcall_cli.forecaster.lineups import tilted
from rollcall_cli.forecaster.movers import Roll

SEATS = {"Left": 10, "Green": 6, "Centre": 9, "Right": 11}
GIVEN = ("Anna", "Beat", "Carla")


def surname(party, seat):
    return f"{party[0]}{'aeiou'[seat % 5]}{'lmn'[seat // 5]}berg"


def named(names, wording, seated=None):
    roll = Roll.of(names, np.ones(len(names), bool))
    found = roll.named_in(wording, np.ones(len(names), bool) if seated is None else np.array(seated))
    return [[names[member] for member in members] for members in found]


SURNAME_FIRST = ["Amsel Peter", "Fink Peter", "Fink Vera", "Möwe Vera", "Star-Möwe Peter", "Peter Vera", "de Kiwi Vera"]


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("Antrag der Minderheit Amsel (streichen)", [["Amsel Peter"]]),
        ("Proposition de la minorité II Fink Vera", [["Fink Vera"]]),
        ("Proposta Fink", [["Fink Peter", "Fink Vera"]]),
        ("Antrag Mowe/Amsel", [["Möwe Vera"], ["Amsel Peter"]]),
        ("Antrag Star-Möwe", [["Star-Möwe Peter"]]),
        ("Minderheit Peter", [["Peter Vera"]]),
        ("Minorité de Kiwi", [["de Kiwi Vera"]]),
        ("Antrag Vera", []),
        ("ein fink und eine amsel", []),
    ],
)
def test_a_wording_names_members_by_surname(wording, expected):
    assert named(SURNAME_FIRST, wording) == expected


def test_only_those_seated_are_named():
    assert named(SURNAME_FIRST, "Antrag Fink", [1, 0, 1, 1, 1, 1, 1]) == [["Fink Vera"]]


def test_a_whole_name_is_found_whatever_its_endings():
    names = ["Marek Vrabec", "Marek Sokolík", "Alena Straka"]
    assert named(names, "Návrh senátora Mareka Sokolíka") == [["Marek Sokolík"]]


def test_a_party_is_followed_through_new_names_but_not_into_a_splinter():
    party = np.array([[0] * 4 + [1] * 8, [2] * 4 + [1] * 8, [3] * 4 + [1] * 5 + [4] * 3])
    assert lineages(party, 5).tolist() == [[0, 1, 2, 3, 4], [0, 1, 0, 3, 4], [0, 1, 0, 0, 4]]


def test_tilting_reaches_the_mean_and_keeps_the_odds_between_equals():
    weights = tilted(np.array([0.1, 0.3, 0.6]), np.array([[1.0], [1.0], [0.0]]) - 0.8, 1e-9)
    assert weights == pytest.approx([0.2, 0.6, 0.2], abs=1e-5)


@pytest.fixture(scope="module")
def parliament(tmp_path_factory):
    """Centre and Right govern, and Centre becomes Middle. Left backs Green's motions, and Green abstains on Left's."""
    folder, random = tmp_path_factory.mktemp("parliament"), np.random.default_rng(0)
    rollcalls, ballots = [], []
    for number in range(180):
        day = dt.date(2020, 1, 6) + dt.timedelta(days=7 * (number // 4))
        mover, is_the_no = random.choice(["Left", "Green", "Centre"]), random.random() < 0.5
        sides = [f"Antrag {surname(mover, random.integers(6))}", "Antrag der Kommission"]
        words = ["yea", "nay"]
        if is_the_no:
            sides, words = sides[::-1], words[::-1]
        rollcalls.append((number, day, f"Geschäft {number}", *sides))
        backers = {"Left": ["Left"], "Green": ["Left", "Green"], "Centre": ["Centre", "Right"]}[mover]
        for party, seats in SEATS.items():
            choice = "abstain" if (mover, party) == ("Left", "Green") else words[party not in backers]
            label = "Middle" if party == "Centre" and number >= 172 else party
            for seat in range(seats):
                name = f"{surname(party, seat)} {GIVEN[seat % 3]}"
                ballots.append((number, f"{party}{seat}", name, label, "absent" if random.random() < 0.03 else choice))
    (folder / "data").mkdir()
    for name, rows, columns in (
        ("rollcalls", rollcalls, "rollcall_id date title question meaning_no"),
        ("ballots", ballots, "rollcall_id member_id name party choice"),
    ):
        pl.DataFrame(rows, columns.split(), orient="row").write_csv(folder / "data" / f"{name}.csv")
    project = Project(folder / "workspace")
    project.ingest(folder / "data")
    return project


def ask(parliament, mover, **options):
    meanings = {"yes_means": "Antrag der Kommission", "no_means": f"Antrag {surname(mover, 2)}"}
    return parliament.predict(title="Geschäft 200", **meanings | options)


def shares(count, what):
    return {party["party"]: party[f"expected_{what}"] / party["seats"] for party in count["parties"]}


def test_a_movers_party_and_its_ally_follow_them_to_either_side(parliament):
    count = ask(parliament, "Green")
    assert [member["member_id"] for member in count["named"]["no"]] == ["Green2"]
    nays = shares(count, "nays")
    assert min(nays["Green"], nays["Left"]) > 0.8 and max(nays["Middle"], nays["Right"]) < 0.2
    turned = ask(parliament, "Green", yes_means=f"Antrag {surname('Green', 2)}", no_means="Antrag der Kommission")
    assert shares(turned, "yeas")["Left"] > 0.8
    assert turned.p_pass < 0.2 and count.p_pass > 0.8


def test_abstention_is_forecast_for_the_party_that_chooses_it(parliament):
    count = ask(parliament, "Left")
    abstaining, members = shares(count, "abstentions"), count.members
    assert abstaining.pop("Green") > 0.7 and max(abstaining.values()) < 0.05
    assert (members["p_yea"] + members["p_nay"] + members["p_not_voting"]).to_numpy() == pytest.approx(1)
    assert (members["p_abstain"] <= members["p_not_voting"]).all()
    assert count["expected_abstentions"] == pytest.approx(members["p_abstain"].sum())
    assert count["expected_yeas"] == pytest.approx(np.arange(37) @ count["tally"], abs=0.5)
    assert "Expected abstentions" in count.page()


def test_a_member_with_a_position_does_not_abstain(parliament):
    member = ask(parliament, "Left", pins={"Green1": "nay"}).members.filter(member_id="Green1")
    assert member.select("p_nay", "p_abstain").row(0) == (1, 0)


def test_the_government_is_inferred_under_its_new_name_or_told(parliament):
    inferred = ask(parliament, "Centre")
    assert sorted(inferred["government"]["parties"]) == ["Middle", "Right"]
    assert shares(inferred, "nays")["Right"] > 0.8 > 0.2 > shares(inferred, "nays")["Left"]
    told = ask(parliament, "Centre", government=["Middle", "Left"])
    assert told["government"]["told"]
    assert shares(told, "nays")["Left"] > 0.75 > 0.25 > shares(told, "nays")["Right"]
    with pytest.raises(RollcallError, match="Give --government one of: Green, Left, Middle, Right"):
        ask(parliament, "Centre", government="Pirates")


def test_a_live_forecast_reads_no_ballot_or_abstention_of_its_own_day_or_later(parliament, tmp_path):
    data, cut = parliament.workspace.root.parent / "data", 160  # The first roll call of its day.
    ballots = pl.read_csv(data / "ballots.csv")
    later = pl.col("rollcall_id") >= cut
    ballots.with_columns(pl.when(later).then(pl.col("choice").shuffle(1)).otherwise("choice")).write_csv(
        tmp_path / "ballots.csv"
    )
    scrambled = Project(tmp_path / "workspace")
    scrambled.ingest([tmp_path / "ballots.csv", data / "rollcalls.csv"])
    forecasts = []
    for project in (parliament, scrambled):
        project.run(model="forecaster", test_start="2020-09-01", information="live")
        forecasts.append(project.table("predictions").select(pl.col("rollcall_id").cast(pl.String).cast(int), "p_yea"))
    known = [forecast.filter(pl.col("rollcall_id") < cut + 4) for forecast in forecasts]
    assert known[0].height and known[0].equals(known[1])
    assert not forecasts[0].equals(forecasts[1])
