"""An invented house of three yearly sessions, in which the majority's bills pass, and its road bills most of all."""

import datetime as dt

import numpy as np
import polars as pl

YEARS = (2021, 2022, 2023)
BILLS_A_YEAR = 80
PARTIES = {f"m{number}": "Oak" if number < 6 else "Pine" for number in range(10)}
SUBJECTS = ("Road repair", "Casino licence")
PASSES = {("Oak", "Road repair"): 0.9, ("Oak", "Casino licence"): 0.35}
MINORITY_PASSES, SIGNED = 0.05, 0.7
PATH = ("Reported favorably", "Third reading passed", "Sent to the Governor", "Signed by the Governor")


def tables():
    random = np.random.default_rng(7)
    bills, actions, cosponsors, rollcalls, ballots = [], [], [], [], []

    def vote(rollcall_id, year, day, bill_id):
        facts = {"chamber": "house", "term": str(year), "date": day, "motion": "passage", "result": "passed"}
        rollcalls.append({"rollcall_id": rollcall_id, "bill_id": bill_id} | facts)
        for member, party in PARTIES.items():
            choice = "yea" if party == "Oak" or random.random() < 0.5 else "nay"
            ballots.append({"rollcall_id": rollcall_id, "member_id": member, "choice": choice})

    for year in YEARS:
        vote(f"opening-{year}", year, dt.date(year, 1, 5), None)
        for number in range(1, BILLS_A_YEAR + 1):
            bill_id, day = f"hb{number}-{year}", dt.date(year, 1, 5) + dt.timedelta(number // 2)
            sponsor, subject = str(random.choice(list(PARTIES))), SUBJECTS[number % 2]
            bills.append(
                {"bill_id": bill_id, "term": str(year), "measure_type": "hb", "number": number, "introduced": day}
                | {"title": f"{subject} in district {number}", "sponsor_id": sponsor}
            )
            actions.append({"bill_id": bill_id, "date": day, "text": "Referred to Committee on Finance"})
            cosponsors.append(
                {"bill_id": bill_id, "member_id": f"m{number % 10}", "joined": day + dt.timedelta(number % 3)}
            )
            passes = random.random() < PASSES.get((PARTIES[sponsor], subject), MINORITY_PASSES)
            steps = (4 if random.random() < SIGNED else 2) if passes else int(random.random() < 0.15)
            for text in PATH[:steps]:
                day += dt.timedelta(int(random.integers(5, 20)))
                actions.append({"bill_id": bill_id, "date": day, "text": text})
                if text == PATH[1]:
                    vote(f"on-{bill_id}", year, day, bill_id)
    members = [{"member_id": member, "name": f"Member {member}", "party": party} for member, party in PARTIES.items()]
    named = {"members": members, "bills": bills, "actions": actions, "cosponsors": cosponsors}
    return {name: pl.DataFrame(rows) for name, rows in (named | {"rollcalls": rollcalls, "ballots": ballots}).items()}


def until(tables, day):
    """The record as it would have been downloaded on the evening of `day`."""
    dates = {"bills": "introduced", "actions": "date", "cosponsors": "joined", "rollcalls": "date"}
    cut = tables | {name: tables[name].filter(pl.col(column) <= day) for name, column in dates.items()}
    return cut | {"ballots": tables["ballots"].join(cut["rollcalls"], on="rollcall_id", how="semi")}


def ingest(cli, tables, folder):
    folder.mkdir()
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv")
    cli("ingest", folder)
    return cli
