"""What a backtest scores is what `predict` serves."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pytest

from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.forecaster.model import Forecaster
from rollcall_cli.models.protocol import Inputs
from rollcall_cli.options import RatioOptions
from rollcall_cli.progress import SILENT
from rollcall_cli.stages.common.model_inputs import load_trained
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.session import Seating, Session
from rollcall_cli.workspace.workspace import Workspace

DAY = dt.date(2023, 10, 31)


def test_a_backtests_row_is_what_predict_gives_with_the_same_model(trained):
    session = Session(Workspace(trained.workspace), Plan(), DAY, SILENT)
    corpus, period = session.counter.corpus, session.counter.view.period
    view = build_view(corpus, replace(period, test_end=DAY), seed=0)
    vote = view.agenda.row(int(view.test[-1]), named=True)
    question = Question(bill=vote["bill_id"], motion=vote["motion"], assume="scheduled")
    served = session.counter.count(session.ask(question, Seating()).vote)

    fit, inputs = load_trained(session.counter.trained)[1], Inputs(view, live=reveal(corpus, view))
    scored = Forecaster().rank(inputs, fit).probabilities[-1]
    tallies = Forecaster().ratio(inputs, fit, RatioOptions(), SILENT).tally
    by_member = dict(zip(view.members["member_id"], scored, strict=True))
    for member in served["members"]:
        chances = [member[key] for key in ("p_yea", "p_nay", "p_not_voting")]
        np.testing.assert_allclose(by_member[member["member_id"]], chances, atol=1e-3)
    assert served["p_pass"] == pytest.approx(tallies["p_pass"][-1], abs=1e-3)  # rounding may turn one draw of 2,000
    assert served["interval"] == [tallies["low"][-1], tallies["high"][-1]]
