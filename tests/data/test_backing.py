"""What the parties did with a bill elsewhere and earlier, with each motion's direction."""

import datetime as dt

import polars as pl

from rollcall_cli.data.backing import backing_of_bills
from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.elsewhere import COLUMNS, add_votes_elsewhere
from rollcall_cli.data.periods import Period

FIRST, SECOND, CUT_OFF = (dt.date(2021, 3, day) for day in (1, 2, 3))
PERIOD = Period("senate", False, FIRST, CUT_OFF, None, "all", "live", "as-of")
VOTES = [  # chamber, in committee, day, motion, question, then the choices of x1, x2 and z1
    ("house", False, FIRST, "passage", "Third reading", "yea nay yea"),
    ("senate", True, SECOND, "table", "Motion to postpone indefinitely", "yea yea nay"),
    ("senate", True, SECOND, "table", "Motion to table an amendment", "nay nay yea"),
    ("senate", True, CUT_OFF, "passage", "Committee report", "yea yea nay"),
]
TABLES = {
    "rollcalls": [
        dict(zip(("chamber", "committee", "date", "motion", "question"), vote, strict=False))
        | {"rollcall_id": f"r{number}", "bill_id": "voted"}
        for number, vote in enumerate(VOTES)
    ],
    "ballots": [
        {"rollcall_id": f"r{number}", "member_id": member, "party": member[0], "choice": choice}
        for number, vote in enumerate(VOTES)
        for member, choice in zip(("x1", "x2", "z1"), vote[-1].split(), strict=True)
    ],
    "members": [{"member_id": member, "party": member[0]} for member in ("x1", "x2", "z1")],
    "bills": [
        {"bill_id": name, "title": name, "sponsor_id": "z1", "introduced": day}
        for name, day in (("voted", FIRST), ("idle", FIRST), ("late", CUT_OFF))
    ],
    "cosponsors": [
        {"bill_id": "idle", "member_id": member, "joined": day}
        for member, day in (("x1", SECOND), ("x2", CUT_OFF), ("x2", None))
    ],
}
CORPUS = Corpus(**{name: pl.LazyFrame(TABLES.get(name, []), schema) for name, schema in SCHEMAS.items()})


def test_a_yea_on_postponing_indefinitely_opposes_the_bill():
    agenda = pl.DataFrame({"bill_id": ["voted"], "date": [CUT_OFF]})
    found = add_votes_elsewhere(CORPUS, agenda, pl.Series(["x"]), PERIOD).select(COLUMNS).row(0, named=True)
    assert (found["in_committee_governing"], found["in_committee_opposition"]) == (0, 1)
    assert (found["other_chamber_governing"], found["other_chamber_opposition"]) == (0.5, 1)


def test_backing_knows_no_bill_signature_or_vote_from_the_cut_off_on():
    found = backing_of_bills(CORPUS, PERIOD, ["x", "z"]).select(
        "bill_id", "sponsor_party", "^signers_.$", "^support_.$"
    )
    assert found.rows() == [("idle", "z", 1, 1, None, None), ("voted", "z", 0, 1, 1 / 4, 1)]
