"""`Project.predict` in a Python session."""

import html

import pytest

from rollcall_cli import Project
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.whip.vote_counter import VoteCounter


def test_the_method_gives_the_commands_answer_with_frames_and_prints_nothing(trained, saved, capsys):
    count = Project(trained.workspace).predict("AB 5", positions={"harbor": "no"}, pins={"Acorn": "lean nay"}, top=3)
    assert capsys.readouterr() == ("", "")
    pins = saved("member,position\nM01,lean nay\n")
    assert count.to_dict() == trained.json("predict", "--bill=AB 5", "--position=Harbor=nay", "--pin", pins, "--top=3")
    assert count.members["p_yea"].sum() == pytest.approx(count.expected_yeas)
    assert count.parties["seats"].sum() == 30
    assert html.escape(count.page()) in count._repr_html_() and str(count) == count["headline"]


def test_a_drafts_text_may_be_a_string(trained, saved):
    count = Project(trained.workspace).predict(text="Raise teacher pay.")
    assert count.to_dict() == trained.json("predict", "--text-file", saved("Raise teacher pay.", "draft.txt"))


def test_a_what_if_prepares_nothing_again_and_leaves_no_trace(trained, monkeypatch):
    project = Project(trained.workspace)
    plain = project.predict("AB 5").to_dict()
    monkeypatch.delattr(VoteCounter, "prepare")
    assert project.predict("AB 5", pins={"Acorn": "absent"}).expected_yeas != plain["expected_yeas"]
    assert project.predict("AB 5").to_dict() == plain


def test_a_session_survives_gc_and_sees_a_new_ingest(trained, tmp_path, saved):
    cli = trained.copy(tmp_path / "copy")
    project = Project(cli.workspace)
    before = project.predict("AB 5")
    cli("gc")
    assert project.predict("AB 6")["model"]["last_rollcall"] == before["model"]["last_rollcall"] == "2023-11-08"
    rows = "".join(f"r999,assembly,2023-12-01,{member},yea\n" for member in before.members["member_id"])
    project.ingest([SAMPLE_DIR, saved("rollcall_id,chamber,date,member_id,choice\n" + rows)])
    assert project.predict("AB 5")["model"]["last_rollcall"] == "2023-12-01"
