"""`rollcall ingest`: its account, `--add`, and results that do not depend on how the input is arranged."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from source_fixtures import ALDER, BALLOTS, BIRCH, CROSSWALK, bill, read, vote, write
from test_read_congress import SENATOR, billstatus
from test_read_other_legislatures import HOWTHEYVOTE, legiscan
from test_read_voteview import VOTEVIEW

from rollcall_cli import Project
from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import SILENT
from rollcall_cli.sources import batches
from rollcall_cli.sources.read import read_sources
from rollcall_cli.stages.ingest_command import ingest_before_run
from rollcall_cli.workspace.workspace import Workspace


def test_the_summary_counts_what_was_read(cli, tmp_path):
    folder = write(tmp_path / "in", {"7.json": vote(), "b.json": bill(), "p.csv": CROSSWALK, "README": "Notes"})
    summary = cli.json("ingest", folder)
    assert [summary[key] for key in ("rollcalls", "members", "bills", "ballots")] == [1, 4, 1, 4]
    assert summary["choices"] == {"yea": 2, "nay": 1, "not_voting": 1}
    assert summary["files"] == {"congress-bills": 1, "congress-legislators": 1, "congress-votes": 1}
    shown = cli("ingest", folder).stdout
    assert "files in no known format" in shown
    assert "members missing from the roster" in shown


def test_a_workspace_inside_the_folder_is_not_read_as_a_source(cli_at, tmp_path):
    folder = write(tmp_path / "in", {"b.csv": BALLOTS})
    cli = cli_at(folder / "workspace")
    first = cli.json("ingest", folder)
    again = cli.json("ingest", folder, "--force")
    assert (again["files"], again["skipped"], again["artifact"]) == (
        first["files"],
        first["skipped"],
        first["artifact"],
    )


def test_another_tools_workspace_file_hides_nothing(cli, tmp_path):
    folder = write(tmp_path / "in", {"workspace.json": '{"folders": []}', "current/b.csv": BALLOTS})
    assert cli.json("ingest", folder)["files"] == {"plain": 1}


def test_a_file_past_the_limit_is_refused_before_it_is_hashed(tmp_path, monkeypatch):
    folder = write(tmp_path / "in", {"b.csv": BALLOTS})
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(3 << 30)
    monkeypatch.delattr("hashlib.file_digest")
    with pytest.raises(RollcallError, match=r"huge\.csv is larger than 2 GB"):
        Project(tmp_path / "workspace").ingest(folder)


def test_bad_input_exits_with_the_cause(cli, tmp_path):
    write(tmp_path, {"odd.csv": "who,what\na,b\n", "b.csv": BALLOTS})
    assert "a table with the columns who, what" in cli.error("ingest", tmp_path / "odd.csv")
    assert "does not exist" in cli.error("ingest", tmp_path / "gone.csv")
    assert "each meaning and its codes" in cli.error("ingest", tmp_path / "b.csv", "--codes", "1,2", status=2)
    assert "has no corpus" in cli.error("ingest", "--add", tmp_path / "b.csv")


def test_a_table_that_was_not_understood_gets_a_warning(cli, tmp_path):
    folder = write(tmp_path / "in", {"b.csv": BALLOTS, "people.csv": "who,what\na,b\n"})
    assert "people.csv (a table with the columns who, what)" in cli("ingest", folder).stderr


def test_add_needs_only_the_new_files_and_reports_corrections(cli, tmp_path):
    old = write(tmp_path, {"old.json": vote(votes={"Yea": [ALDER, BIRCH]})}) / "old.json"
    cli("ingest", old)
    old.unlink()
    new = write(tmp_path / "new", {"7.json": vote(votes={"Yea": [BIRCH], "Nay": [ALDER]}), "8.json": vote(8)})
    summary = cli.json("ingest", "--add", new)
    assert (summary["rollcalls"], summary["ballots"]) == (2, 6)
    assert [(c["about"], c["kept"]) for c in summary["conflicts"]["listed"]] == [("A900001", "nay (congress-votes)")]
    assert cli.json("ingest", "--add", new)["reused"]


CODED = "rollcall_id,date,member_id,choice\nv,2024-01-15,a,1\nv,2024-01-15,b,2\n"


def test_run_points_to_ingest_for_an_option_that_it_lacks(cli, tmp_path):
    message = cli.error("run", write(tmp_path / "in", {"b.csv": CODED}))
    assert "Give --codes to `rollcall ingest`" in " ".join(message.split())


def test_run_keeps_the_options_that_the_same_paths_were_read_with(cli, tmp_path):
    folder = write(tmp_path / "in", {"b.csv": CODED})
    cli("ingest", write(tmp_path / "old", {"b.csv": BALLOTS}))
    cli("ingest", "--add", folder, "--codes", "yea=1;nay=2")
    write(folder, {"b.csv": CODED + "v,2024-01-15,c,2\n"})
    ingest_before_run(Workspace(cli.workspace), SILENT, [folder])
    ballots = cli.table("ballots").cast(pl.String)
    assert ballots.filter(rollcall_id="v")["choice"].to_list() == ["yea", "nay", "nay"]
    assert ballots.height == 7
    with pytest.raises(RollcallError, match="--codes"):
        ingest_before_run(Workspace(cli.workspace), SILENT, [write(tmp_path / "other", {"b.csv": CODED})])


def test_run_names_the_chamber_and_says_what_it_skipped(cli, tmp_path):
    folder = write(tmp_path / "in", {"b.csv": BALLOTS + "Total,,,,4\n"})
    assert "Skipped rows of totals: 1" in cli.error("run", folder, "--chamber", "council", "--test-year", "1990")
    assert set(cli.table("rollcalls")["chamber"]) == {"council"}


HEAD = "rollcall_id,date,bill_id,title,member_id,choice\n"
COUNCIL = {
    "ballots.csv": HEAD + "1,2024-01-15,HB1,Ferries,m1,yea\n",
    "members.csv": "member_id,name,party\nm1,Max Maple,Red\n",
    "bills.csv": "bill_id,title,sponsor_id,introduced,summary\nHB1,Ferries,m1,2024-01-02,Funds ferries.\n",
}
UNDATED = "rollcall_id,member_id,choice\n"


def test_added_ballots_join_the_chamber_of_the_earlier_ones():
    new = {"new.csv": HEAD + "2,2024-02-15,,,m1,nay\n"}
    council = read(COUNCIL, chamber="council")
    assert read(new, base=council).rows("rollcalls", "chamber") == [("council",), ("council",)]
    with pytest.raises(RollcallError, match=r"board and council\. Give --chamber"):
        read(new, base=read({"b.csv": BALLOTS}, base=council, chamber="board"))
    with pytest.raises(RollcallError, match="has no date, though others do"):
        read({"new.csv": UNDATED + "2,m1,nay\n"}, base=council)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"p.csv": CROSSWALK, "b.json": bill(), "8.json": vote(8)}, {"7.json": vote(), "b.xml": billstatus(3, 13)}),
        ({"s.json": vote(chamber="s", votes={"Yea": [SENATOR]}), "b.json": bill()}, {"p.csv": CROSSWALK}),
        ({"7.json": vote(), "p.csv": CROSSWALK}, VOTEVIEW),
        (legiscan(), legiscan(party="I", folder="2023", rollcall=601)),
        (HOWTHEYVOTE, {"b.csv": BALLOTS}),
        (COUNCIL, {"new.csv": HEAD + "2,2024-02-15,hb 1,Ferries,M1,nay\n3,2024-02-16,,,Max Maple,yea\n"}),
        ({"a.csv": UNDATED + "1,a,yea\n2,a,nay\n"}, {"b.csv": UNDATED + "3,a,yea\n"}),
    ],
)
def test_adding_gives_what_reading_everything_would(first, second):
    added, at_once = read(second, base=read(first)).everything(), read(first | second).everything()
    assert added == at_once


def test_those_who_have_left_are_not_missing_from_an_added_roster():
    new = {"b.csv": HEAD + "2,2025-01-15,,,m2,yea\n", "m.csv": "member_id,name,party\nm2,Olive Oak,Blue\n"}
    assert read(new, base=read(COUNCIL)).report["warnings"] == {}


def test_adding_does_not_merge_a_member_with_a_namesake_of_another_time():
    father = {f"old-{name}": text.replace("115,", "100,") for name, text in VOTEVIEW.items()}
    father = {name: text.replace("4000", "3000").replace("B900002", "") for name, text in father.items()}
    earlier = read(VOTEVIEW | father)
    assert {"icpsr-30002", "B900002"} <= set(earlier.table("members")["member_id"])
    assert read(VOTEVIEW, base=earlier).everything() == earlier.everything()


def test_an_earlier_crosswalk_still_places_new_voters():
    added = read({"s.json": vote(chamber="s", votes={"Yea": [SENATOR]})}, base=read({"p.csv": CROSSWALK}))
    assert added.choices("s7-115.2017") == {"D900005": "yea"}


def test_several_processes_give_what_one_does(monkeypatch):
    files = {"7.json": vote(), "8.json": vote(8), "b.json": bill(), "c.xml": billstatus(3, 13), "p.csv": CROSSWALK}
    files |= legiscan()
    alone = read(files)
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    monkeypatch.setattr(batches, "FEWEST_PARALLEL_BYTES", 1)
    together = read(files)
    assert (together.everything(), together.report) == (alone.everything(), alone.report)
    with pytest.raises(RollcallError, match=r"9\.json"):
        read(files | {"9.json": vote()[:50]})


@given(
    cast=st.dictionaries(
        st.tuples(st.integers(1, 12), st.sampled_from("abcd")), st.sampled_from(["yea", "nay"]), min_size=1
    ),
    data=st.data(),
)
@pytest.mark.slow
def test_ballots_come_back_in_one_order_however_they_were_listed(cast, data):
    lines = data.draw(st.permutations([f"r{n},2024-01-01,{who},{choice}\n" for (n, who), choice in cast.items()]))
    cut = data.draw(st.integers(0, len(lines)))
    header = "rollcall_id,date,member_id,choice\n"
    result = read({"a.csv": header + "".join(lines[:cut]), "b.csv": header + "".join(lines[cut:])})
    expected = [(f"r{n}", who, choice) for (n, who), choice in sorted(cast.items())]
    assert result.rows("ballots", "rollcall_id member_id choice") == expected


def test_the_real_107th_house_is_the_same_from_voteview_and_json(real_data):
    sources = [real_data / "formats/voteview-house-107.tar.xz", real_data / "us/house/votes-107.tar.xz"]
    voteview, clerk = (read_sources([source])[0].ballots.collect().cast(pl.String) for source in sources)
    assert set(clerk["rollcall_id"]) < set(voteview["rollcall_id"])
    both = clerk.join(voteview, on=["rollcall_id", "member_id"]).filter(pl.col("choice").is_in(["yea", "nay"]))
    assert both.height > 400_000
    assert (both["choice"] == both["choice_right"]).all()

    corpus, report = read_sources(sources)
    assert corpus.rollcalls.collect().height == 989
    assert [(c["kept"], c["other"]) for c in report.conflicts] == [("nay (congress-votes)", "no ballot (voteview)")] * 6


@pytest.mark.parametrize("form", ["polars", "pandas", "columns", "rows", "list", "named"])
def test_the_library_reads_frames_as_it_reads_files(tmp_path, form):
    import pandas as pd

    frame = pl.DataFrame({"rollcall_id": [1, 1], "date": ["2024-01-15"] * 2, "name": ["Al", "Bo"], "vote": [1, 0]})
    roster = [{"name": "Al", "party": "Red"}, {"name": "Bo", "party": "Blue"}]
    given = {
        "polars": frame,
        "pandas": pd.DataFrame(frame.to_dict(as_series=False)),
        "columns": frame.to_dict(as_series=False),
        "rows": frame.to_dicts(),
        "list": [frame, roster],
        "named": {"ballots": frame, "members": roster},
    }[form]
    result = Project(tmp_path).ingest(given, codes={"yea": 1, "nay": [0, 2]})
    assert (result.rollcalls, result.choices) == (1, {"yea": 1, "nay": 1, "not_voting": 0})
    assert result.remarks["what"].str.contains("no party").any() == (form not in ("list", "named"))
    assert not result.has_split and "No default split" in result.warnings[0]
    assert Project(tmp_path).ingest(given, codes={"yea": 1, "nay": [0, 2]}).reused
