"""Stata and R files read as the tables that they hold. `r/make.R` wrote the R files."""

import gzip
import io
from pathlib import Path

import pandas as pd
import pytest
from source_fixtures import read

from rollcall_cli.errors import RollcallError

R_FILES = Path(__file__).parent / "r"


def stata(version):
    ballots = {"rollcall_id": [7.0, 7.0], "date": pd.Timestamp("2019-02-14"), "name": ["Ann Alder", "Zoé Cedar"]}
    table, file = pd.DataFrame(ballots | {"vote": pd.Categorical(["Yea", "Nay"])}), io.BytesIO()
    table.to_stata(file, version=version, convert_dates={"date": "td"}, write_index=False)
    return file.getvalue()


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_labels_and_day_numbers_are_read_as_words_and_dates(version):
    result = read({"votes.dta": stata(version)})
    assert result.choices("7") == {"Ann Alder": "yea", "Zoé Cedar": "nay"}
    assert str(result.only("rollcalls")["date"]) == "2019-02-14"


def test_a_pscl_rollcall_is_read_by_its_own_codes():
    result = read({"votes.rds": (R_FILES / "rollcall.rds").read_bytes()})
    assert result.choices("Vote 1") == {"Ann Alder": "yea", "Bo Birch": "yea", "Zoé Cedar": "nay", "Di Dock": "absent"}
    assert result.choices("Vote 2") == {"Ann Alder": "nay", "Bo Birch": "yea", "Di Dock": "yea"}
    assert [str(day) for day in result.table("rollcalls")["date"]] == ["2019-02-14", "2019-03-22"]
    assert dict(result.rows("members", "name party"))["Di Dock"] == "Blue"


def test_a_saved_session_gives_each_table_and_an_evening_vote_keeps_its_day():
    result = read({"session.RData": (R_FILES / "session.RData").read_bytes()})
    assert result.choices("100000") == {"Ann Alder": "nay", "Zoé Cedar": "yea"}
    assert str(result.only("rollcalls")["date"]) == "2019-02-14"
    assert result.rows("members", "party") == [("Red",), (None,)]


def test_a_cut_off_file_is_refused_by_name():
    whole = {"votes.dta": stata(118), "votes.rds": gzip.decompress((R_FILES / "rollcall.rds").read_bytes())}
    for name, data in whole.items():
        with pytest.raises(RollcallError, match=f"{name} is not a readable"):
            read({name: data[: len(data) // 2]})
