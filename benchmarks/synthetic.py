"""A synthetic chamber of any size, in the plain layout, for measuring how cost grows.

Its proportions are the US House's: five bills introduced for each roll call, two roll calls on each bill that gets
any, sixteen cosponsors a bill, and a summary for each bill that is voted on.
"""

import datetime as dt
import string
from pathlib import Path

import numpy as np
import polars as pl

MEMBERS, MAJORITY, TOPICS, WORDS_A_TOPIC = 435, 235, 30, 100
BILLS_A_ROLLCALL, COSPONSORS, TITLE_WORDS, SUMMARY_WORDS = 5, 16, 25, 150
START = dt.date(2001, 1, 9)


def write_chamber(folder: Path, rollcalls: int) -> None:
    """Write five years of an even number of roll calls."""
    random, bills, voted = np.random.default_rng(0), BILLS_A_ROLLCALL * rollcalls, rollcalls // 2
    party = np.arange(MEMBERS) < MAJORITY
    ideology = np.where(party, 1, -1) + random.normal(0, 0.35, MEMBERS)
    topic, sponsor = random.integers(TOPICS, size=bills), random.integers(MEMBERS, size=bills)
    words = np.array(["".join(w) for w in random.choice(list(string.ascii_lowercase), (TOPICS * WORDS_A_TOPIC, 7))])

    def texts(count: int, length: int) -> list[str]:
        drawn = topic[:count, None] * WORDS_A_TOPIC + random.integers(WORDS_A_TOPIC, size=(count, length))
        return list(map(" ".join, words[drawn]))

    bill = np.arange(rollcalls) // 2
    divisive = random.random(rollcalls) < topic[bill] / TOPICS
    lean = np.where(divisive[:, None], 3 * ideology * np.sign(ideology[sponsor[bill], None]), 4)
    choice = np.where(random.random(lean.shape) < 0.04, 2, random.logistic(size=lean.shape) > lean)
    row, column = np.divmod(np.arange(choice.size), MEMBERS)
    signed = np.arange(bills * COSPONSORS) // COSPONSORS
    signer = (sponsor[signed] + np.cumsum(random.integers(1, 9, size=(bills, COSPONSORS)), axis=1).ravel()) % MEMBERS

    introduced = pl.Series([START + dt.timedelta(3 * (n % voted * 600 // voted)) for n in range(bills)])
    members, bill_ids, ids = (
        pl.Series([f"{letter}{n}" for n in range(count)])
        for letter, count in (("m", MEMBERS), ("b", bills), ("r", rollcalls))
    )
    tables = {
        "members": {"member_id": members, "party": np.where(party, "A", "B")},
        "bills": {
            "bill_id": bill_ids,
            "introduced": introduced,
            "title": texts(bills, TITLE_WORDS),
            "summary": texts(voted, SUMMARY_WORDS) + [None] * (bills - voted),
            "sponsor_id": members.gather(sponsor),
        },
        "cosponsors": {
            "bill_id": bill_ids.gather(signed),
            "member_id": members.gather(signer),
            "joined": introduced.gather(signed),
        },
        "rollcalls": {
            "rollcall_id": ids,
            "bill_id": bill_ids.gather(bill),
            "date": introduced.gather(bill) + dt.timedelta(7),
            "motion": ["amendment", "passage"] * voted,
        },
        "ballots": {
            "rollcall_id": ids.gather(row),
            "member_id": members.gather(column),
            "choice": pl.Series(["yea", "nay", "absent"]).gather(choice.ravel()),
        },
    }
    folder.mkdir()
    for name, columns in tables.items():
        pl.DataFrame(columns).write_parquet(folder / f"{name}.parquet")
