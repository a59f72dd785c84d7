"""What a backtest scores is what `predict` serves."""

import datetime as dt
import shutil

import numpy as np
import polars as pl
import pytest

from rollcall_cli.sample import SAMPLE_DIR


def test_a_backtests_row_is_what_predict_gives_with_the_same_model(cli, tmp_path, monkeypatch):
    # Both models are fitted on every earlier vote, where `predict` would do without the current quarter's.
    monkeypatch.setattr("rollcall_cli.data.view._ENOUGH_SETTLED", 2)
    # A saved model holds who had signed what by its last roll call, so the vote is moved to the very next day.
    # `predict` gives a vote its bill's title as its subject, so the record is given that too.
    sample = shutil.copytree(SAMPLE_DIR, tmp_path / "sample")
    held = pl.read_csv(sample / "rollcalls.csv", try_parse_dates=True)
    held = held[: held["motion"].eq("passage").arg_true()[-1] + 1]
    day = held["date"].unique().sort()[-2] + dt.timedelta(1)
    titles = pl.read_csv(sample / "bills.csv").select("bill_id", subject="title")
    held = held.with_columns(pl.col("date").clip(upper_bound=day)).join(
        titles, "bill_id", "left", maintain_order="left"
    )
    held.write_csv(sample / "rollcalls.csv")
    pl.read_csv(sample / "ballots.csv").join(held, "rollcall_id", "semi").write_csv(sample / "ballots.csv")
    cli("ingest", sample)

    options = ("--select", "all", "--information", "live", "--test-start", day, "--test-end", day)
    cli("run", "--model", "forecaster", *options)
    vote = held.row(-1, named=True)
    scored = cli.table("predictions").filter(rollcall_id=vote["rollcall_id"])
    tallies = cli.table("tallies").filter(rollcall_id=vote["rollcall_id"])
    served = cli.json("predict", "--bill", vote["bill_id"], "--date", day, "--assume", "scheduled")

    by_member = {member: chances for member, *chances in scored["member_id", "p_yea", "p_nay", "p_not_voting"].rows()}
    for member in served["members"]:
        chances = [member[key] for key in ("p_yea", "p_nay", "p_not_voting")]
        np.testing.assert_allclose(by_member[member["member_id"]], chances, atol=1e-5)
    assert served["p_pass"] == pytest.approx(tallies["p_pass"][-1], abs=1e-6)
    assert served["interval"] == [tallies["low"][-1], tallies["high"][-1]]
