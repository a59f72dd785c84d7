"""Small synthetic chambers whose true ideal points are known."""

import datetime as dt

import numpy as np
import polars as pl

from rollcall_cli import Project

WORDS = {"y": "yea", "n": "nay", "p": "present", ".": "absent"}


def spatial_votes(points, rollcalls, random):
    """Return a string of `y` and `n` for each roll call. Any second dimension matters a third as much."""
    slopes = random.normal(size=(rollcalls, points.shape[1])) * [4, 4 / 3][: points.shape[1]]
    logits = random.normal(0, 2.5, (rollcalls, 1)) + slopes @ points.T
    return ["".join(row) for row in np.where(logits + random.logistic(size=logits.shape) > 0, "y", "n")]


def ingested(folder, parties, years, *, names=None, areas=None):
    """Ingest a chamber. `years` maps each year to its roll calls, each a letter of WORDS a member, or `-` if away."""
    ids = [f"m{index:02}" for index in range(len(parties))]
    held = [
        (f"r{year}-{number}", dt.date(year, 1, 1) + dt.timedelta(360 * number // len(votes)), ballots)
        for year, votes in years.items()
        for number, ballots in enumerate(votes)
    ]
    tables = {
        "members": [
            {"member_id": member, "name": (names or {}).get(member, f"Member {member}"), "party": party}
            for member, party in zip(ids, parties, strict=True)
        ],
        "bills": [
            {"bill_id": f"bill-{name}", "title": f"Act {name}", "policy_area": (areas or {}).get(date.year)}
            for name, date, _ in held
        ],
        "rollcalls": [
            {"rollcall_id": name, "date": date, "bill_id": f"bill-{name}", "motion": "passage"}
            for name, date, _ in held
        ],
        "ballots": [
            {"rollcall_id": name, "member_id": member, "choice": WORDS[letter]}
            for name, _, ballots in held
            for member, letter in zip(ids, ballots.replace(" ", ""), strict=True)
            if letter != "-"
        ],
    }
    (folder / "tables").mkdir()
    for name, rows in tables.items():
        pl.DataFrame(rows).write_csv(folder / "tables" / f"{name}.csv")
    project = Project(folder / "workspace")
    project.ingest(folder / "tables")
    return project
