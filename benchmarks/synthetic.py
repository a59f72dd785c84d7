"""A synthetic chamber of any size, in the plain layout, for measuring how cost grows."""

import datetime as dt
import string
from pathlib import Path

import numpy as np
import polars as pl

MEMBERS, TOPICS, WORDS_A_TOPIC = 435, 30, 100


def write_chamber(folder: Path, rollcalls: int) -> None:
    """Write five years of roll calls, each on its own bill."""
    random = np.random.default_rng(0)
    folder.mkdir()
    party = np.arange(MEMBERS) < 235
    ideology = np.where(party, 1, -1) + random.normal(0, 0.35, MEMBERS)
    topic, sponsor = random.integers(TOPICS, size=rollcalls), random.integers(MEMBERS, size=rollcalls)
    divisive = random.random(rollcalls) < topic / TOPICS
    lean = np.where(divisive[:, None], 3 * ideology * np.sign(ideology[sponsor, None]), 4)
    choice = np.where(random.random(lean.shape) < 0.04, 2, random.logistic(size=lean.shape) > lean)
    words = np.array(["".join(w) for w in random.choice(list(string.ascii_lowercase), (TOPICS * WORDS_A_TOPIC, 7))])
    titles = words[topic[:, None] * WORDS_A_TOPIC + random.integers(WORDS_A_TOPIC, size=(rollcalls, 30))]
    dates = pl.Series([dt.date(2001, 1, 9) + dt.timedelta(3 * (n * 600 // rollcalls)) for n in range(rollcalls)])
    ids, members = pl.Series([f"r{n}" for n in range(rollcalls)]), pl.Series([f"m{n}" for n in range(MEMBERS)])
    row, column = np.divmod(np.arange(choice.size), MEMBERS)
    tables = {
        "members": {"member_id": members, "party": np.where(party, "A", "B")},
        "bills": {"bill_id": ids, "title": list(map(" ".join, titles)), "sponsor_id": members.gather(sponsor)},
        "rollcalls": {"rollcall_id": ids, "bill_id": ids, "date": dates},
        "ballots": {
            "rollcall_id": ids.gather(row),
            "member_id": members.gather(column),
            "choice": pl.Series(["yea", "nay", "absent"]).gather(choice.ravel()),
        },
    }
    for name, columns in tables.items():
        pl.DataFrame(columns).write_parquet(folder / f"{name}.parquet")
