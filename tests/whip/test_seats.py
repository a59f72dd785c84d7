"""Who is counted: absentees, vacancies, the Speaker, a Congress that has not voted, and committees."""

import datetime as dt
import json

import polars as pl
import pytest
from congress_files import write_congress

from rollcall_cli import Project
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip import ledger

DRAFT = ("predict", "--title", "To expand public funding for crop insurance")
SPEAKER, RETIRING = "Z900001", "Z900002"
COMMITTEE = ["Z900003", "Z900005", "Z900006", "Z900017", "Z900018"]


def seated(count):
    return {member["member_id"] for member in count["members"]}


def rolls(days, listed):
    """A chamber whose rolls list only those who voted."""
    first = dt.date(2020, 1, 1)
    rows = (
        f"r{day},{first + dt.timedelta(day)},m{seat},{'AB'[seat % 2]},{'nay' if (seat + day) % 5 == 0 else 'yea'}\n"
        for day in range(days)
        for seat in listed(day)
    )
    return "rollcall_id,date,member_id,party,choice\n" + "".join(rows)


def test_absentees_keep_their_seats_and_the_departed_do_not(cli, saved):
    def listed(day):
        seats = [*range(9), 9] if day < 12 else [*range(9), 10]  # m10 succeeds m9
        return [seat for seat in seats if not (day == 29 and seat < 3)]

    cli("ingest", saved(rolls(30, listed)))
    count = cli.json(*DRAFT, "--base", "seats")
    assert seated(count) == {f"m{seat}" for seat in (*range(9), 10)}
    assert (count["votes_needed"], count["roll"]["seats"], count["roll"]["vacancies"]) == (6, 10, 0)
    assert "3 members are seated from earlier ones" in " ".join(count["notes"])


@pytest.mark.parametrize("on_last_roll", [8, 20])
def test_a_short_last_roll_never_shrinks_the_chamber(cli, saved, on_last_roll):
    text = rolls(30, lambda day: range(on_last_roll if day == 29 else 21))
    cli("ingest", saved(text.replace("m7,B,nay", "m7,B,absent")))  # these rolls do list absentees
    count = cli.json(*DRAFT, "--base", "seats")
    assert (len(count["members"]), count["votes_needed"]) == (21, 11)


def test_a_seat_left_empty_is_a_vacancy(cli, saved):
    cli("ingest", saved(rolls(30, lambda day: range(10 if day < 12 else 9))))
    count = cli.json(*DRAFT, "--base", "seats")
    assert (len(count["members"]), count["roll"]["seats"], count["roll"]["vacancies"]) == (9, 10, 1)
    assert count["votes_needed"] == 6
    assert "Vacant seats (1) count toward a threshold of the seats." in count["notes"]


@pytest.mark.slow
def test_michigans_house_has_110_seats_and_needs_56(cli, real_data):
    cli("ingest", real_data / "other/michigan-2019-2022.tar.xz")
    count = cli.json(*DRAFT, "--chamber", "mi-house", "--train-years", 1)
    assert (len(count["members"]), count["votes_needed"]) == (110, 56)


def legislator(member_id, name, district, *terms):
    spans = [{"start": start, "end": end, "party": party} for start, end, party in terms]
    return {
        "id": {"bioguide": member_id},
        "name": dict(zip(("first", "last"), name.split(), strict=True)),
        "terms": [{"type": "rep", "state": "OR", "district": district} | span for span in spans],
    }


@pytest.fixture(scope="module")
def house(tmp_path_factory, cli_at):
    """Republicans govern until the election of 2024, which eight of them lose. One leaves on 20 November 2023."""
    folder = write_congress(tmp_path_factory.mktemp("house") / "files")
    for path in folder.glob("vote*.json"):
        vote = json.loads(path.read_text())
        if vote["number"] % 25:
            vote["votes"] = {way: [m for m in cast if m["id"] != SPEAKER] for way, cast in vote["votes"].items()}
            path.write_text(json.dumps(vote))
    sitting = pl.read_csv(SAMPLE_DIR / "ballots.csv").filter(rollcall_id="r307")
    members, people = pl.read_csv(SAMPLE_DIR / "members.csv").join(sitting, "member_id", "semi"), []
    for district, (member_id, name, party, _) in enumerate(members.rows(), 1):
        bioguide, party = f"Z9000{member_id[1:]}", "Republican" if party == "Meadow" else "Democrat"
        now = ("2023-01-03", "2023-11-20" if bioguide == RETIRING else "2025-01-03", party)
        then = ("2025-01-03", "2027-01-03", "Democrat" if district <= 8 else party)
        people.append(legislator(bioguide, name, district, now, *[then] * (district > 8)))
        if district <= 8:
            people.append(legislator(f"N90000{district}", f"Nova {'Ink' + 'abcdefgh'[district - 1]}", district, then))
    names = [
        {"type": "house", "thomas_id": "HSAG", "name": "House Committee on Agriculture"}
        | {"subcommittees": [{"thomas_id": "03", "name": "Nutrition"}]},
        {"type": "house", "thomas_id": "HSWM", "name": "House Committee on Ways and Means"},
    ]
    seats = {"HSAG": COMMITTEE, "HSAG03": COMMITTEE[:3], "HSWM": ["N900001", "N900002", "Z900020"]}
    membership = {key: [{"bioguide": m, "rank": n} for n, m in enumerate(ids, 1)] for key, ids in seats.items()}
    files = {"legislators-current": people, "committees-current": names, "committee-membership-current": membership}
    for name, records in files.items():
        (folder / f"{name}.json").write_text(json.dumps(records))
    cli = cli_at(folder.parent / "workspace")
    cli("ingest", folder)
    return cli


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    def set_clock(day):
        monkeypatch.setattr(ledger, "now", lambda: dt.datetime.fromisoformat(day).astimezone())

    set_clock("2023-11-10")
    return set_clock


def test_the_speaker_is_seated_though_seldom_listed(house):
    count = house.json(*DRAFT)
    assert SPEAKER in seated(count) and (count["roll"]["seats"], count["roll"]["vacancies"]) == (30, 0)
    speaker = next(member for member in count["members"] if member["member_id"] == SPEAKER)
    assert speaker["p_not_voting"] > 0.9 and speaker["district"] == "1"


def test_a_term_that_has_ended_leaves_a_vacancy(house, clock):
    before, after = (house.json(*DRAFT, "--date", day) for day in ("2023-11-20", "2023-11-21"))
    assert seated(before) - seated(after) == {RETIRING} and after["roll"]["vacancies"] == 1
    clock("2023-12-01")
    assert seated(house.json(*DRAFT)) == seated(after)


def test_a_congress_that_has_not_voted_is_seated_from_its_terms(house, clock):
    old, new = (house.json(*DRAFT, "--date", day) for day in ("2025-01-02", "2025-01-03"))
    assert (old["majority"], new["majority"], len(new["members"])) == ("R", "D", 30)
    assert {m["member_id"] for m in new["members"] if m["newcomer"]} == {f"N90000{n}" for n in range(1, 9)}
    assert "Congress 119 has not voted yet. Its members are taken from their terms." in new["notes"]
    clock("2025-01-05")
    assert seated(house.json(*DRAFT)) == seated(new)


def test_a_congress_whose_members_are_unknown_brings_a_caution(house):
    assert "Caution: a new Congress opens" in house(*DRAFT, "--date", "2027-01-03").stdout


@pytest.mark.parametrize(("name", "members"), [("agriculture", 5), ("HSAG", 5), ("Nutrition subcommittee", 3)])
def test_a_committee_is_counted_alone(house, name, members):
    count = house.json(*DRAFT, "--committee", name)
    assert count["committee"]["name"].startswith("House Committee on Agriculture")
    assert "inferred from its members' floor votes" in " ".join(count["notes"])
    assert seated(count) == set(COMMITTEE[:members]) and count["votes_needed"] == members // 2 + 1
    assert count["roll"]["seats"] == len(count["tally"]) - 1 == members


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Agricultur", "Did you mean House Committee on Agriculture"),
        ("Zoos", "It has: House Committee on Agriculture"),
        ("Ways & Means", "not the Congress being forecast"),
    ],
)
def test_wrong_committees(house, name, message):
    assert message in house.error(*DRAFT, "--committee", name)


def test_a_committee_from_a_roster(trained, saved):
    assert "--roster FILE" in trained.error(*DRAFT, "--committee", "Farms")
    rows = {"name": ["Acorn", "Quill", "Walnut", "Ember"], "committees": ["Farms; Rules", "Farms", "Farms", "Rules"]}
    project = Project(trained.workspace)
    count = project.predict("AB 5", committee="farms", roster=rows)
    assert (count["committee"]["name"], count["roll"]["seats"]) == ("Farms", 3)
    alone = project.predict("AB 5", committee="Farms", roster={"name": rows["name"][:3]})
    assert alone["members"] == count["members"] and count.members.height == 3
    pins = {"Acorn": "yea", "Quill": "yea", "Walnut": "nay"}
    settled = project.predict("AB 5", committee="farms", roster=rows, pins=pins)
    assert (settled.interval, settled.p_pass) == ([2, 2], 1)
