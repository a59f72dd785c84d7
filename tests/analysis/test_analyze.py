"""`rollcall analyze` on a chamber small enough to work by hand."""

import networkx as nx
import polars as pl
import pytest

from rollcall_cli.workspace.manifest import Recipe
from rollcall_cli.workspace.workspace import Workspace

MEMBERS = {
    "a1": ("Ann Reed", "A"),
    "a2": ("Bo Reed", "A"),
    "a3": ("Zoë Marsh", "A"),
    "a4": ("=[bold]<Rebel> & co", "A"),
    "b1": ("Di Hill", "B"),
    "b2": ("Ed Vale", "B"),
    "b3": ("Flo Glen", "B"),
    "i1": ("Gus Lone", "I"),
}
# A ballot for each member above; `.` is absent. Five roll calls train and three test.
VOTES = [
    ("2020-01-10", "b1", "passage", "yyyy nnn y"),
    ("2020-02-10", "b1", "passage", "yyyn nnn n"),  # a4 deviates
    ("2020-03-10", "b2", "passage", "yy.y nnn y"),  # a3 deviates only in three classes
    ("2020-04-10", "b3", "passage", "yynn nnn y"),  # A is tied, so has no position
    ("2020-05-10", "b3", "passage", "yyyy yyy y"),
    ("2021-01-10", "b4", "cloture", "yyyn nnn n"),  # a4 deviates, on failed cloture
    ("2021-02-10", "b5", "passage", "yy.y nny y"),  # b3 deviates
    ("2021-03-10", "b6", "passage", "yy.y yyy y"),
]
AREAS = {"b1": "Taxes", "b2": "Taxes", "b3": "Parks", "b4": "Parks", "b5": None, "b6": None}


def ingest(cli):
    folder = cli.workspace.parent / "chamber"
    folder.mkdir()
    words = {"y": "yea", "n": "nay", ".": "absent"}
    tables = {
        "members": [{"member_id": m, "name": name, "party": party} for m, (name, party) in MEMBERS.items()],
        "bills": [{"bill_id": f"bill-{b}", "title": f"Act {b}", "policy_area": area} for b, area in AREAS.items()],
        "rollcalls": [
            {"rollcall_id": f"r{n}", "date": date, "bill_id": f"bill-{bill}", "motion": motion}
            | {"result": "failed" if motion == "cloture" else "passed"}
            for n, (date, bill, motion, _) in enumerate(VOTES, 1)
        ],
        "ballots": [
            {"rollcall_id": f"r{n}", "member_id": member, "choice": words[vote]}
            for n, (*_, votes) in enumerate(VOTES, 1)
            for member, vote in zip(MEMBERS, votes.replace(" ", ""), strict=True)
        ],
    }
    for name, rows in tables.items():
        pl.DataFrame(rows).write_csv(folder / f"{name}.csv")
    cli("ingest", folder)


@pytest.fixture(scope="module")
def original(cli_at, tmp_path_factory):
    cli = cli_at(tmp_path_factory.mktemp("analyze") / "workspace")
    ingest(cli)
    cli("run", "--model", "always-yea", "--test-year", "2021")
    return cli


@pytest.fixture
def chamber(original, tmp_path):
    return original.copy(tmp_path / "workspace")


@pytest.fixture(scope="module")
def found(original):
    return original.json("analyze", "--top", "20")


def column(rows, key, value):
    return {row[key]: row[value] for row in rows}


def test_cohesion_is_the_mean_share_that_makes_the_commonest_choice(found):
    assert column(found["parties"], "party", "cohesion_yea_nay") == {
        "A": pytest.approx((1 + 3 / 4 + 1 + 1 / 2 + 1 + 3 / 4 + 1 + 1) / 8),
        "B": pytest.approx((7 + 2 / 3) / 8),
        "I": None,
    }
    assert found["parties"][0]["cohesion"] == pytest.approx((2 + 5 * 3 / 4 + 1 / 2) / 8)


def test_absence_is_deviation_only_in_three_classes(original, found):
    members = found["deviant_members"]
    assert [member["member_id"] for member in members[:2]] == ["a4", "b3"]
    assert column(members, "member_id", "deviation_yea_nay") == pytest.approx(
        dict.fromkeys(("a1", "a2", "a3", "b1", "b2"), 0) | {"a4": 2 / 7, "b3": 1 / 8}
    )
    assert members[0]["maybe_tactical"] == 1
    first = original.json("analyze", "--rank-by", "three-class")["deviant_members"][0]
    assert (first["member_id"], first["deviation"]) == ("a3", pytest.approx(3 / 7))


def test_an_areas_deviation_is_the_mean_over_its_bills(found):
    assert column(found["deviant_bills"], "bill_id", "deviation_yea_nay") == pytest.approx(
        {"bill-b1": 1 / 14, "bill-b2": 0, "bill-b3": 0, "bill-b4": 1 / 7, "bill-b5": 1 / 6, "bill-b6": 0}
    )
    areas = found["policy_areas"]
    assert column(areas, "policy_area", "deviation_yea_nay") == pytest.approx({"Parks": 1 / 14, "Taxes": 1 / 28})
    assert column(areas, "policy_area", "cohesion_yea_nay:A") == pytest.approx({"Parks": 3 / 4, "Taxes": 11 / 12})
    assert found["bills_without_policy_area"] == 2


def test_members_are_scored_both_ways_beside_the_baselines(found):
    forecast = found["forecast"]
    best = {member["member_id"]: member for member in forecast["best"]}
    assert (best["a3"]["accuracy_yea_nay"], best["a3"]["accuracy"]) == (1, pytest.approx(1 / 3))
    assert (best["b1"]["accuracy"], best["b1"]["accuracy:party-rule"]) == pytest.approx((1 / 3, 2 / 3))
    assert [member["member_id"] for member in forecast["worst"][:2]] == ["b1", "b2"]
    # In training b1 agrees five times with b2 and b3, and at most three times with anyone else.
    assert best["b1"]["neighbors"] == 2
    assert best["b1"]["ideology_rank"] < best["a4"]["ideology_rank"] < best["a1"]["ideology_rank"]
    deviant = forecast["groups"]["most_deviant"]
    assert (deviant["members"], deviant["accuracy_yea_nay"]) == (1, pytest.approx(2 / 3))
    assert forecast["groups"]["all"]["accuracy_yea_nay"] == pytest.approx(15 / 22)


def test_surprises_are_the_least_expected_misses(found):
    surprises = found["forecast"]["surprises"]
    assert [(s["member_id"], s["rollcall_id"]) for s in surprises] == [
        ("a4", "r6"),
        ("b1", "r7"),
        ("b2", "r7"),
        ("b1", "r6"),
    ]
    # Training has 23 yeas and 16 nays, and the baseline adds one of each.
    assert surprises[0]["p_cast"] == pytest.approx(17 / 41)
    assert (surprises[0]["party_with"], surprises[0]["maybe_tactical"]) == (0.25, True)


def test_two_members_side_by_side(original, tmp_path):
    pair = original.json("analyze", "--compare", "zoe marsh", "A4", "-o", tmp_path)
    assert {name: (a["shared"], a["same"]) for name, a in pair["agreement"].items()} == {
        "yea_nay": (5, 3),
        "contested": (4, 2),
        "three_class": (8, 3),
    }
    assert [vote["rollcall_id"] for vote in pair["opposed"]] == ["r6", "r2"]
    assert pl.read_csv(tmp_path / "compare.csv").height == 8
    assert "60.0%" in original("analyze", "--compare", "a3", "a4").stdout


def test_another_period_has_no_forecast(original):
    year = original.json("analyze", "--start", "2021", "--end", "2030-01-01")
    assert (year["rollcalls"], year["forecast"]) == (3, None)
    assert year["parties"][0]["cohesion_yea_nay"] == pytest.approx(11 / 12)


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (("--compare", "Reed", "b1"), 1, "Ann Reed (A, a1); Bo Reed (A, a2)"),
        (("--compare", "Di Hil", "a1"), 1, "Did you mean Di Hill"),
        (("--compare", "b1", "Hill"), 2, "the same member"),
        (("--start", "soon"), 2, "--start"),
        (("--start", "2021", "--end", "2020"), 2, "is after"),
        (("--start", "1990", "--end", "1991"), 1, "run from 2020-01-10"),
        (("--graphml", "unwritten.graphml"), 1, "rollcall influence"),
        (("--graphml", "unwritten.graphml", "--start", "2020"), 2, "training period"),
    ],
)
def test_a_wrong_request_names_its_remedy(original, args, status, message):
    assert message in original.error("analyze", *args, status=status)


def test_a_stale_forecast_is_left_out_aloud(chamber, cli_at, tmp_path):
    chamber("split", "--test-start", "2021-02-01")
    result = chamber("analyze")
    assert "stale" in result.stderr
    assert "Party cohesion" in result.stdout and "best predicted" not in result.stdout
    assert "rollcall ingest" in cli_at(tmp_path / "empty").error("analyze")


def test_names_stay_text_in_every_output(chamber, tmp_path):
    name = MEMBERS["a4"][0]
    chamber("influence")
    assert name in chamber("analyze", "--graphml", tmp_path / "graph.graphml", "-o", tmp_path).stdout
    assert f"'{name}" in pl.read_csv(tmp_path / "members.csv")["name"]
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    assert (len(graph), graph.nodes["a4"]["label"]) == (8, name)
    assert graph.edges["b1", "b2"]["weight"] == (100 - 60) ** 3
    assert graph.number_of_edges() == chamber.table("influence").height


def publish(cli, stage, name, table, *, on_corpus=True):
    workspace = Workspace(cli.workspace)
    inputs = {"ingest": workspace.current("ingest").link} if on_corpus else {}
    recipe = Recipe(stage, 1, {}, inputs, [])
    workspace.make_current(workspace.publish(recipe, lambda draft: draft.table(name, pl.DataFrame(table)) or {}))


def test_topics_and_filled_areas_are_marked_as_model_labelled(chamber, tmp_path):
    publish(chamber, "topics", "assignments", {"id": ["1"], "topic": [1], "label": ["own"]}, on_corpus=False)
    assert chamber.json("analyze")["topics"] == []

    bills = ["bill-b1", "bill-b4", "bill-b5"]
    publish(chamber, "topics", "assignments", {"bill_id": bills, "topic": [1, 2, 2], "label": ["levy", "oak", "oak"]})
    publish(chamber, "classify", "policy_areas", {"bill_id": bills, "policy_area": ["Parks"] * 3})
    found = chamber.json("analyze")
    assert column(found["topics"], "label", "deviation_yea_nay") == pytest.approx({"oak": 13 / 84, "levy": 1 / 14})
    # Only b5 lacked an area; the source's own are never overruled.
    assert [(a["policy_area"], a["bills"], a["model_labelled"]) for a in found["policy_areas"]] == [
        ("Parks", 3, 1),
        ("Taxes", 2, 0),
    ]
    assert "Parks (model-labelled)" in chamber("analyze").stdout
    chamber("report", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "1 model-labelled" in page and "By topic (model-labelled)" in page
