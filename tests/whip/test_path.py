"""`predict --goal`."""

import pytest

from rollcall_cli import Project


@pytest.fixture(scope="module")
def project(trained):
    return Project(trained.workspace)


@pytest.mark.parametrize("pins_are", [None, "fair", "public"])
@pytest.mark.parametrize(("goal", "vote", "told"), [("defeat", "nay", {}), ("pass", "yea", {"threshold": "9/10"})])
def test_pinning_each_step_gives_its_figure_and_only_the_last_crosses(project, goal, vote, told, pins_are):
    pins, told = {"M01": "yea", "M02": "absent", "M03": "lean nay"}, told | {"pins_are": pins_are}
    path = project.predict("AB 70", goal=goal, pins=pins, **told)["path"]
    assert [(step["p_pass"] > 0.5) == (goal == "pass") for step in path] == [False] * (len(path) - 1) + [True]
    assert not {"M01", "M02"} & {step["member_id"] for step in path}
    for step in path:
        pins[step["member_id"]] = vote
        assert project.predict("AB 70", pins=pins, **told).p_pass == step["p_pass"]


def test_a_goal_that_is_met_needs_nobody(project):
    count = project.predict("AB 70", goal="pass")
    assert count["path"] == [] and count["path_note"] == "It is already likelier to pass than to fail."


def test_a_revolt_needs_the_leaders_and_one_vote_does_not(project):
    members = project.predict("AB 70").members["member_id"].to_list()
    count = project.predict("AB 70", goal="defeat", pins_are="public", positions={"Harbor": "yea"})
    assert count["path_note"].startswith("No path is plausible without the Harbor leaders")
    close = dict.fromkeys(members[:15], "yea") | dict.fromkeys(members[15:29], "nay") | {members[29]: "0.1"}
    count = project.predict("AB 70", goal="pass", pins=close)
    assert [(step["member_id"], step["p_pass"]) for step in count["path"]] == [(members[29], 1)]
    assert count["path_note"] is None


def test_firm_positions_are_never_turned(project):
    members = project.predict("AB 70").members["member_id"].to_list()
    count = project.predict("AB 70", goal="pass", pins=dict.fromkeys(members[:16], "nay"))
    assert count["path"] == [] and "cannot be reached" in count["path_note"]


def test_the_command_lists_the_path_with_any_model(trained, tmp_path):
    cli = trained.copy(tmp_path / "copy")
    asked = ("predict", "--bill", "AB 70", "--goal", "defeat")
    assert f"A path to defeat it: {len(cli.json(*asked)['path'])} member" in cli(*asked).stdout
    assert cli.json(*asked, "--model", "party-rule")["path"][-1]["p_pass"] < 0.5
