import datetime as dt

import polars as pl

from rollcall_cli.data.referrals import referrals

MARCH, JUNE = dt.date(2023, 3, 1), dt.date(2023, 6, 1)


def test_a_referral_counts_from_the_first_action_that_names_it():
    bills = pl.LazyFrame(
        {
            "bill_id": ["hr1", "own"],
            "committees": [["House Science, Space, and Technology", "House Rules", "House Budget"], ["Roads"]],
        }
    )
    actions = [
        ("hr1", MARCH, "Referred to the Committee on Science, Space & Technology."),
        ("hr1", MARCH, "Rules Committee Resolution H. Res. 5 Reported to House."),
        ("hr1", JUNE, "Referred sequentially to the House Committee on Rules."),
    ]
    dated = referrals(bills, pl.LazyFrame(actions, ["bill_id", "date", "text"], orient="row")).collect()
    assert dated.sort("committee").rows() == [
        ("hr1", "House Rules", JUNE),
        ("hr1", "House Science, Space, and Technology", MARCH),
        ("own", "Roads", dt.date.min),
    ]
