"""`rollcall network` on a chamber of two parties, each with two factions."""

import numpy as np
import polars as pl
import pytest
from chambers import ingested

FACTION = np.repeat([0, 1, 2, 3], 10)
BRIDGE = "m00"  # sides with the other party on two party-line votes in five


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    random, votes = np.random.default_rng(0), []
    for number in range(120):
        yea = FACTION < 2 if number < 80 else number % 4 != FACTION
        yea[0] ^= number < 80 and number % 5 < 2
        votes.append("".join(np.where(yea ^ (random.random(40) < 0.01), "y", "n")))
    years = {2020: [ballots + "-" for ballots in votes], 2021: [votes[0] + "y"]}
    project = ingested(tmp_path_factory.mktemp("network"), "A" * 20 + "B" * 21, years, names={"m05": "<img src=x>'"})
    project.influence(n=30)
    return project


@pytest.fixture(scope="module")
def cli(cli_at, project):
    return cli_at(project.root)


def test_blocs_are_the_factions_and_camps_the_parties(cli):
    found = cli.json("network")
    factions = [[f"m{index:02}" for index in np.flatnonzero(number == FACTION)] for number in range(4)]
    assert [sorted(bloc["members"]) for bloc in found["blocs"]] == factions
    assert [(bloc["camp"], bloc["parties"]) for bloc in found["blocs"]] == [(1, "A 10")] * 2 + [(2, "B 10")] * 2
    assert found["bridges"][0]["member_id"] == BRIDGE
    assert found["central"][0]["centrality"] == 1 and BRIDGE not in [m["member_id"] for m in found["central"]]


def test_turnover_does_not_cut_a_party_into_camps(cli_at, tmp_path):
    """In each party ten members serve the first year, ten the second, and two both."""
    served = np.tile(np.repeat([2019, 2020, 0], [10, 10, 2]), 2)
    random, years = np.random.default_rng(0), {}
    for year in (2019, 2020):
        yeas = (np.arange(44) < 22) ^ (random.random((60, 44)) < 0.02)
        years[year] = ["".join(np.where(np.isin(served, (year, 0)), np.where(yea, "y", "n"), "-")) for yea in yeas]
    project = ingested(tmp_path, "A" * 22 + "B" * 22, years | {2021: years[2020][:1]})
    project.influence(n=30)
    blocs = project.network().blocs
    assert blocs.height >= 4 and blocs["camp"].n_unique() == 2
    assert blocs.select("camp", pl.col("parties").str.head(1)).n_unique() == 2
    assert "never served together" in cli_at(project.root)("network").stdout


def test_a_members_neighbors_are_the_graphs_edges(project):
    found = project.network(member=BRIDGE, top=3)
    edges = project.table("influence").filter(member_a=BRIDGE).sort("member_b")
    neighbors = found.neighbors.sort("member_id")
    assert neighbors["member_id"].equals(edges["member_b"]) and set(neighbors["shared"]) == {120}
    assert neighbors["agreement"].to_list() == pytest.approx((edges["agreement"] / 100).to_list())
    assert found.across["party"].to_list() == ["B"] * 3


def test_it_says_once_that_agreement_is_not_influence(cli, tmp_path):
    for call in ((), ("--member", "m05")):
        assert cli("network", *call, "--html", tmp_path / "graph.html").stdout.count("no proof of influence") == 1
        page = (tmp_path / "graph.html").read_text(encoding="utf-8")
        assert page.count("no proof of influence") == 1 and "<svg" in page and "<img" not in page


def test_a_swapped_graph_is_the_one_that_is_read(cli, tmp_path):
    cli = cli.copy(tmp_path / "workspace")
    edges = {"member_a": ["m01", "m01", "m02", "m03"], "member_b": ["m21", "m31", "m22", "m40"], "weight": [2, 5, 1, 1]}
    pl.DataFrame(edges).write_csv(tmp_path / "edges.csv")
    cli("influence", "--from", tmp_path / "edges.csv")
    found = cli.json("network", "--html", tmp_path / "graph.html")
    assert [sorted(bloc["members"]) for bloc in found["blocs"]] == [
        ["m01", "m21", "m31"],
        ["m02", "m22"],
        ["m03", "m40"],
    ]
    assert (found["swapped"], found["isolated"]) == (True, 34)
    neighbors = cli.json("network", "--member", "m01")["neighbors"]
    assert [(one["member_id"], one["weight"], one["across"]) for one in neighbors] == [
        ("m31", 5, True),
        ("m21", 2, True),
    ]
    assert "has 0 neighbours" in cli("network", "--member", "m07").stdout


def test_someone_outside_the_graph_gets_a_short_error(cli):
    assert "is not in the graph, which covers 2020-01-01" in cli.error("network", "--member", "m40")
