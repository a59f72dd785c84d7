import polars as pl

from rollcall_cli.data.direction import direction


def test_a_yea_is_for_the_bill_or_against_it_or_neither():
    rows = [
        ("passage", "Committee report", True, 1),
        ("concur", None, False, 1),
        ("table", "Motion to postpone indefinitely", False, -1),
        ("table", "Motion to table", True, -1),
        ("recommit", "On Motion to Recommit", False, -1),
        ("table", "Motion to table an amendment", True, 0),
        ("table", "On Motion to Table the Motion to Reconsider", False, 0),
        ("amendment", "Amendment", True, 0),
    ]
    rollcalls = pl.DataFrame(rows, ["motion", "question", "committee", "expected"], orient="row")
    assert rollcalls.select(direction()).to_series().to_list() == rollcalls["expected"].to_list()
