"""What a bill's record shows of the leaders' blessing, in the chamber that is to vote."""

import datetime as dt
from types import SimpleNamespace

import polars as pl
import pytest

from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.whip.drafts import Upcoming
from rollcall_cli.whip.progress import BillRecords, Progress

START = dt.date(2021, 2, 1)
PASSED = ["Reported favorably", "Third reading passed"]


def progress(chamber, actions, days_later=30):
    """The actions are a day apart, on a bill that began in the House."""
    bill = {"bill_id": "hb1-2021", "term": "2021", "measure_type": "hb", "introduced": START}
    dated = [{**bill, "date": START + dt.timedelta(day), "text": text} for day, text in enumerate(actions)]
    tables = {"bills": [bill], "actions": dated}
    corpus = Corpus(**{name: pl.from_dicts(tables.get(name, []), schema).lazy() for name, schema in SCHEMAS.items()})
    view = SimpleNamespace(period=SimpleNamespace(chamber=chamber, us_congress=False))
    return BillRecords(corpus, view).progress(
        Upcoming("hb1-2021", bill, {"date": START + dt.timedelta(days_later)}, [])
    )


@pytest.mark.parametrize(
    ("chamber", "actions", "expected"),
    [
        ("house", ["Read second time", "Referred to the Committee on Rules"], Progress()),
        ("house", ["Placed on the Union Calendar, Calendar No. 3."], Progress(reported=True)),
        ("house", ["Rules Committee Resolution H. Res. 6 Reported to House."], Progress(taken_up=True)),
        ("house", ["Placed on third reading"], Progress(taken_up=True)),
        ("house", PASSED, Progress(taken_up=True, reported=True)),
        ("senate", [*PASSED, "Referred to Finance"], Progress()),
        ("senate", [*PASSED, "Referred to Finance", "Special order"], Progress(taken_up=True)),
        ("senate", [*PASSED, "Committee on Finance: postpone indefinitely"], Progress(closed="dead")),
        ("senate", [*PASSED, "Governor signed"], Progress(closed="law")),
    ],
)
def test_only_this_chambers_steps_count(chamber, actions, expected):
    assert progress(chamber, actions) == expected


def test_the_days_own_actions_are_not_known_and_a_term_ends():
    assert progress("house", ["Introduced", "Placed on third reading"], days_later=1) == Progress()
    assert progress("house", ["Introduced"], days_later=1000).closed == "past-term"
