"""A stage that is rerun or swapped changes the whip count, which says so."""

import polars as pl
import pytest

from rollcall_cli import Project


def chances(count):
    return dict(count.members["member_id", "p_yea"].rows())


def says(count, words):
    return any(words in note for note in count["notes"])


def test_the_options_of_influence_and_then_a_users_own_pairs_change_the_count(demo):
    project, ask = Project(demo.workspace), {"bill": "AB 70", "pins": {"M01": "nay"}}
    usual = project.predict(**ask)
    project.influence(n=85, k=1)
    rerun = project.predict(**ask)
    assert chances(rerun) != pytest.approx(chances(usual), abs=1e-3)
    assert says(rerun, "`influence` with n=85.0, k=1.0") and not says(usual, "`influence`")

    ally, other = usual.members.filter(pl.col("member_id") != "M01", party="Harbor")["member_id"].sort()[:2]
    project.influence(source=pl.DataFrame({"member_a": ["M01"], "member_b": [ally], "weight": [1.0]}))
    told, untold = project.predict(**ask), project.predict("AB 70")
    moved = {member: chances(told)[member] - chances(untold)[member] for member in (ally, other)}
    assert moved[ally] < min(moved[other], 0) - 0.005 and says(told, "your own `influence` table")


def test_swapped_bill_vectors_and_neighbours_are_used_and_a_draft_that_they_lack_is_said_to_be(demo):
    project = Project(demo.workspace)
    usual, bills = project.predict("AB 70"), project.table("rollcalls")["bill_id"].drop_nulls().unique().sort()
    project.embed_bills(source=pl.DataFrame({"bill_id": bills}).with_row_index("x").with_columns(y=pl.col("x") % 3))
    project.similarity(source=pl.DataFrame({"rollcall_id": ["r9"], "neighbor_id": ["r1"], "weight": [1.0]}))
    voted, draft = project.predict(bills[-1]), project.predict(title="To protect wetlands")
    assert chances(project.predict("AB 70")) != pytest.approx(chances(usual), abs=1e-3)
    assert says(draft, "`embed-bills` table does not have") and not says(voted, "`embed-bills` table does not have")
    assert says(draft, "`similarity` table does not have")


def test_training_the_forecaster_alone_makes_the_stages_that_it_reads(ingested):
    assert "similarity: published" in ingested("train", "--model", "forecaster").stderr
    assert ingested.json("rank")["rollcalls"] > 0


def test_set_reaches_the_forecasters_numbers(demo):
    ask = ("predict", "--title", "To protect wetlands", "--assume", "scheduled")
    spread = [
        pl.DataFrame(demo.json(*ask, "--position", "Meadow=yea", *more)["members"])
        .filter(party="Meadow")["p_yea"]
        .std()
        for more in ((), ("--set", "train.stance_shrinkage=0", "--turnout", "full"))
    ]
    assert spread[0] > 0.01 > spread[1]
    assert "lean_ratio" in demo.error(*ask, "--set", "train.lean_ratio=0", status=2).replace("-", "_")
