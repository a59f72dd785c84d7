"""`rollcall ideal-points` on synthetic chambers whose true points are known."""

import numpy as np
import polars as pl
import pytest
from chambers import ingested, spatial_votes

from rollcall_cli.analysis.scaling.estimate import count_ballots
from rollcall_cli.analysis.scaling.tables import fit_statistics

TRUE = np.concatenate([np.linspace(-1.5, -0.4, 19), np.linspace(0.4, 1.5, 21)])
PARTIES = ["Left"] * 19 + ["Right"] * 21
MOVER, REBEL, BRIEF = "m02", "m38", "m10"
HOSTILE = "</script><img src=x> [bold]"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """In the second year the mover has gone to the centre. The rebel opposes a third of what their party backs."""
    random, years = np.random.default_rng(0), {}
    for year, mover in ((2020, TRUE[2]), (2021, 0.0)):
        points = TRUE.copy()
        points[2] = mover
        votes = [list(ballots) for ballots in spatial_votes(points[:, None], 260, random)]
        for number, ballots in enumerate(votes):
            left, right = ballots[:19].count("y") > 9, ballots[19:].count("y") > 10
            if left != right and random.random() < 1 / 3:
                ballots[38] = "y" if left else "n"
            ballots[10] = ballots[10] if number < 8 else "-"
        years[year] = ["".join(ballots) for ballots in votes]
    folder = tmp_path_factory.mktemp("ideal")
    return ingested(folder, PARTIES, years, names={"m00": HOSTILE}, areas={2020: "Taxes", 2021: "Tax Courts"})


@pytest.fixture(scope="module")
def cli(cli_at, project):
    return cli_at(project.root)


@pytest.fixture(scope="module")
def found(project):
    return project.ideal_points(end=2020)


def test_members_come_out_in_their_true_order(found):
    members = found.members.filter(pl.col("member_id") != REBEL)
    true = TRUE[members["member_id"].str.slice(1).cast(int)]
    assert np.corrcoef(members["dim1"], true)[0, 1] > 0.985
    assert members.select(pl.col("dim1").is_between("dim1_low", "dim1_high", "none").all()).item()
    assert (found.right, found.device) == ("Right", "cpu")


def test_json_has_what_the_frames_have_and_the_seed_repeats_it(cli, found):
    printed = cli.json("ideal-points", "--end", 2020)
    assert printed["members"] == found.members.to_dicts()
    assert {"member_id", "dim1", "dim1_low", "dim1_high", "dim2"} <= printed["members"][0].keys()


def test_what_is_left_out_is_counted(project, found):
    tallies = (
        project.table("ballots")
        .filter(pl.col("rollcall_id").cast(str).str.starts_with("r2020"), pl.col("member_id") != BRIEF)
        .group_by("rollcall_id")
        .agg(pl.col("choice").n_unique())
    )
    # One dissenter among 39 is over 2.5%, but one among 40 is not.
    unanimous = (tallies["choice"] == 1).sum()
    assert unanimous <= found.left_out["rollcalls"] == 260 - found.rollcalls.height <= unanimous + 8
    assert found.left_out["members"] == 1 and BRIEF not in found.members["member_id"]


def test_leaving_out_a_member_can_make_a_vote_lopsided():
    choices = np.array([[0, 0, 1, -1], [0, 1, 1, -1], [0, 0, 0, 1], [0, 0, 0, 2]])
    counted = count_ballots(choices, [np.arange(4)], lopsided=0.025, min_votes=2)
    assert (counted.periods[0].tolist(), counted.members.tolist()) == ([0, 1], [0, 1, 2])


def test_the_fit_is_scored_as_the_field_scores_it():
    likelihoods = [10 * np.log(0.8), 10 * np.log(0.2)]
    rollcalls = pl.DataFrame({"yeas": [6, 2], "nays": [4, 8], "errors": [1, 1], "log_likelihood": likelihoods})
    expected = {"ballots": 20, "correct": 0.9, "majority_correct": 0.7, "apre": 4 / 6, "gmp": 0.4}
    assert fit_statistics(rollcalls) == pytest.approx(expected)


def test_the_cutting_lines_give_the_errors_that_are_reported(project, found):
    ballots = project.table("ballots").cast({"rollcall_id": str, "member_id": str})
    both = ballots.join(found.members, on="member_id").join(found.rollcalls, on="rollcall_id")
    side = pl.col("intercept") + pl.col("slope1") * pl.col("dim1") + pl.col("slope2") * pl.col("dim2")
    assert both.filter((side > 0) != (pl.col("choice") == "yea")).height == found.rollcalls["errors"].sum()
    line = found.rollcalls.row(0, named=True)
    assert line["intercept"] + line["slope1"] * line["midpoint"] == pytest.approx(0)
    along = np.radians(line["angle"])
    assert line["slope1"] * np.cos(along) + line["slope2"] * np.sin(along) == pytest.approx(0)


def test_a_rebel_from_the_far_end_is_marked_and_a_moderate_is_not(cli, found):
    (rebel,) = found.members.filter("far_end").to_dicts()
    median = found.members.filter(party="Right")["dim1"].median()
    assert rebel["member_id"] == REBEL and rebel["dim1"] < median < rebel["dim1_far_end"]
    assert "Member m38" in cli("ideal-points", "--end", 2020).stdout.split("May not be moderates")[1]


def test_analyze_ranks_the_rebel_on_the_far_right(project):
    (rebel,) = project.analyze().tables["members"].filter(member_id=REBEL).to_dicts()
    assert rebel["far_end"] and rebel["ideology_rank"] > 33


def test_by_year_shows_who_moved(cli):
    printed = cli("ideal-points", "--by", "year", "--top", 1).stdout
    assert "Member m02" in printed.split("Who moved most")[1].split("Parties")[0]
    members = pl.DataFrame(cli.json("ideal-points", "--by", "year", "--dimensions", 1)["members"])
    moves = dict(members.group_by("member_id").agg(pl.col("dim1").diff().last()).rows())
    assert moves.pop(MOVER) > 0.9 and np.abs(list(moves.values())).mean() < 0.2


@pytest.mark.parametrize("right", ["left", "m01"])
def test_the_user_can_name_who_is_on_the_right(project, found, right):
    mirrored = project.ideal_points(end=2020, right=right, dimensions=1).members
    assert (-mirrored["dim1"].reverse()).to_list() == found.members["dim1"].to_list()


def test_an_issue_keeps_to_its_bills(cli, project, found):
    taxes = project.ideal_points(issue="taxes", dimensions=1)
    assert taxes.issue == "Taxes" and taxes.members["dim1"].equals(found.members["dim1"])
    assert "Tax Courts; Taxes" in cli.error("ideal-points", "--issue", "tax")
    assert "Tax Courts; Taxes" in cli.error("ideal-points", "--issue", "parks")


def test_files_are_written_and_names_stay_text(cli, tmp_path):
    cli("ideal-points", "--by", "year", "--html", tmp_path / "map.html", "-o", tmp_path)
    page = (tmp_path / "map.html").read_text(encoding="utf-8")
    assert "<img" not in page and "&lt;img src=x&gt; [bold]" in page
    assert pl.read_csv(tmp_path / "members.csv")["year"].value_counts()["count"].to_list() == [39, 39]


def test_wrong_calls_get_a_short_error(cli):
    assert "Too few votes" in cli.error("ideal-points", "--end", "2020-01-15")
    assert "also takes a party: Left, Right" in cli.error("ideal-points", "--right", "Nobody")
    assert "too few of these votes" in cli.error("ideal-points", "--right", BRIEF)
    assert "they run from 2020-01-01" in cli.error("ideal-points", "--start", 2030)
    assert "--dimensions" in cli.error("ideal-points", "--dimensions", 3, status=2)


def test_a_chamber_that_always_agrees_gets_a_short_error(cli_at, tmp_path):
    project = ingested(tmp_path, "AAABBB", {2020: ["yyyyyy"] * 30, 2021: ["yyyyy."] * 30})
    cli = cli_at(project.root)
    assert "agreed on every one of these 60 roll calls" in cli.error("ideal-points")
    cli("influence")
    assert "Nobody voted against anyone" in cli.error("network")


def test_parties_that_never_split_are_two_points(tmp_path):
    found = ingested(tmp_path, "DDDDRRR", {2020: ["yyyynnn", "nnnnyyy"] * 15}).ideal_points()
    assert found.members["dim1"].sign().to_list() == [-1] * 4 + [1] * 3
    assert found.fit["apre"] == 1 and "<svg" in found.page()


def test_the_intervals_hold_about_nine_true_points_in_ten(tmp_path):
    random = np.random.default_rng(1)
    true = random.normal(size=(100, 2))
    found = (
        ingested(tmp_path, "A" * 100, {2020: spatial_votes(true, 300, random)}).ideal_points().members.sort("member_id")
    )
    # The votes cannot show the true axes' origin, scale or direction.
    axis = (true - true.mean(axis=0)) @ np.linalg.lstsq(true - true.mean(axis=0), found["dim1"].to_numpy())[0]
    assert 0.82 <= pl.Series(axis / axis.std()).is_between(found["dim1_low"], found["dim1_high"]).mean() <= 0.96


def test_nobody_is_marked_among_many_parties(project, tmp_path):
    rows = project.table("matrix", end=2020).drop("member_id", "name", "party", "state").transpose().rows()
    votes = ["".join({1: "y", 0: "n", 9: "-"}[code] for code in row) for row in rows]
    found = ingested(tmp_path, "A" * 10 + "B" * 9 + "C" * 10 + "D" * 11, {2020: votes}).ideal_points(dimensions=1)
    assert not found.members["far_end"].any()
