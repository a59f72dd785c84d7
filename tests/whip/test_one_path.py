"""What a backtest scores is what `predict` serves."""

import datetime as dt
import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.forecaster.model import Forecaster
from rollcall_cli.models.protocol import Inputs
from rollcall_cli.options import RatioOptions
from rollcall_cli.progress import SILENT
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.common.model_inputs import load_trained
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.session import Seating, Session
from rollcall_cli.workspace.workspace import Workspace


def test_a_backtests_row_is_what_predict_gives_with_the_same_model(cli, tmp_path):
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

    session = Session(Workspace(cli.workspace), Plan(), day, SILENT)
    corpus, period = session.counter.corpus, session.counter.view.period
    view = build_view(corpus, replace(period, test_end=day), seed=0)
    vote = view.agenda.row(int(view.test[-1]), named=True)
    question = Question(bill=vote["bill_id"], motion=vote["motion"], assume="scheduled")
    served = session.counter.count(session.ask(question, Seating()).vote)

    fit, inputs = load_trained(session.counter.trained)[1], Inputs(view, live=reveal(corpus, view))
    scored = Forecaster().rank(inputs, fit).probabilities[-1]
    tallies = Forecaster().ratio(inputs, fit, RatioOptions(), SILENT).tally
    by_member = dict(zip(view.members["member_id"], scored, strict=True))
    for member in served["members"]:
        chances = [member[key] for key in ("p_yea", "p_nay", "p_not_voting")]
        np.testing.assert_allclose(by_member[member["member_id"]], chances, atol=1e-5)
    assert served["p_pass"] == pytest.approx(tallies["p_pass"][-1], abs=1e-6)
    assert served["interval"] == [tallies["low"][-1], tallies["high"][-1]]
