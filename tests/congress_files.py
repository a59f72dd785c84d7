"""The synthetic sample, rewritten as Congress's own files, with or without a scrambled future."""

import csv
import datetime as dt
import json
import random
from collections import defaultdict
from xml.sax.saxutils import escape

from rollcall_cli.sample import SAMPLE_DIR

TEST_START = "2023-01-01"
QUESTIONS = {
    "passage": "On Passage",
    "suspension": "On Motion to Suspend the Rules and Pass",
    "amendment": "On Agreeing to the Amendment",
    "recommit": "On Motion to Recommit",
    "adjourn": "On Motion to Adjourn",
}
OPTIONS = {"yea": "Yea", "nay": "Nay", "present": "Present", "absent": "Not Voting"}


def _rows(name):
    with (SAMPLE_DIR / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _bioguide(member_id):
    return f"Z9000{member_id[1:]}"


def _congress(date):
    return (int(date[:4]) - 1787) // 2


def _later(date, days):
    return str(dt.date.fromisoformat(date) + dt.timedelta(days))


def _item(**fields):
    return "<item>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in fields.items()) + "</item>"


def write_congress(folder, *, scramble=lambda date: False, scramble_bills=False, bills_from="", senate=False):
    """Change the ballots and result of each day that `scramble` accepts; and, if asked, what bills say after a vote.

    `bills_from` spares the bills last voted on before that date, whose fate is by then part of the known past.
    With `senate`, the same members vote on each bill in a second chamber too: on the day, or in training a day early.
    """
    folder.mkdir()
    chance = random.Random(1)
    members = {row["member_id"]: row for row in _rows("members")}
    bills = {row["bill_id"]: row | {"number": number} for number, row in enumerate(_rows("bills"), 1)}
    ballots, cosponsors, last_vote = defaultdict(list), defaultdict(list), {}
    for row in _rows("ballots"):
        ballots[row["rollcall_id"]].append(row)
    for row in _rows("cosponsors"):
        cosponsors[row["bill_id"]].append((row["member_id"], row["joined"], ""))

    for number, row in enumerate(_rows("rollcalls"), 1):
        date, scrambled = row["date"], scramble(row["date"])
        votes = defaultdict(list)
        for place, ballot in enumerate(ballots[row["rollcall_id"]]):
            member = members[ballot["member_id"]]
            choice = (chance.choice(list(OPTIONS)) if place else "nay") if scrambled else ballot["choice"]
            votes[OPTIONS[choice]].append(
                {
                    "id": _bioguide(member["member_id"]),
                    "display_name": member["name"].split()[-1],
                    "party": {"Meadow": "R", "Harbor": "D"}.get(member["party"], "I"),
                    "state": {"Coast": "OR", "Hills": "VT", "Plains": "KS"}.get(member["state"], "NY"),
                }
            )
        result = "Passed" if (row["result"] == "passed") != scrambled else "Failed"
        vote = {
            "vote_id": f"h{number}-{_congress(date)}.{date[:4]}",
            "chamber": "h",
            "congress": _congress(date),
            "session": date[:4],
            "number": number,
            "date": f"{date}T12:00:00-05:00",
            "question": QUESTIONS[row["motion"]],
            "type": QUESTIONS[row["motion"]],
            "category": "unknown",
            "requires": row["threshold"],
            "result": result,
            "result_text": result,
            "votes": votes,
        }
        if bill := bills.get(row["bill_id"]):
            vote["bill"] = {"congress": _congress(bill["introduced"]), "type": "hr", "number": bill["number"]}
            last_vote[row["bill_id"]] = date
        if row["mover_id"]:
            author = members[row["mover_id"]]["name"].split()[-1]
            vote["amendment"] = {"author": f"{author} Amendment", "number": 1, "type": "h-bill"}
            afterwards = (
                "Amendment sought to tax coal." if (result == "Failed") != scramble_bills else "Amendment taxes coal."
            )
            amendment = {
                "amendment_id": f"hamdt{number}-{_congress(date)}",
                "congress": _congress(date),
                "purpose": f"An amendment numbered 1 printed in House Report 1-1 {bill['title'].lower()}.",
                "description": afterwards,
                "sponsor": {"bioguide_id": _bioguide(row["mover_id"]), "type": "person"},
                "actions": [{"acted_at": date, "text": result, "roll": number}],
            }
            if row["motion"] == "amendment":
                (folder / f"amendment{number}.json").write_text(json.dumps(amendment))
        (folder / f"vote{number}.json").write_text(json.dumps(vote))
        if senate and row["motion"] == "passage":
            day = date if number % 2 or date >= TEST_START else _later(date, -1)
            there = {"vote_id": "s" + vote["vote_id"][1:], "chamber": "s", "date": f"{day}T09:00:00-05:00"}
            (folder / f"senate{number}.json").write_text(json.dumps(vote | there))

    for bill_id, bill in bills.items():
        voted = last_vote.get(bill_id)
        signers = [
            (member, joined, left) for member, joined, left in cosponsors[bill_id] if not voted or joined < voted
        ]
        summaries = [(bill["introduced"], bill["introduced"], bill["summary"])]
        actions = [(bill["introduced"], "Ordered to be Reported by Voice Vote.")]
        actions += [(bill["introduced"], "Referred to the House Committee on Agriculture.")]
        committees = ["Agriculture"]
        latest_title = bill["title"]
        if voted and scramble_bills and voted >= bills_from:
            others = sorted(set(members) - {member for member, _, _ in signers} - {bill["sponsor_id"]})
            signers = [(member, joined, voted) for member, joined, _ in signers]
            signers += [(member, _later(voted, days), "") for days, member in enumerate(chance.sample(others, 3))]
            summaries += [(voted, voted, "Passed by acclamation: teacher pay and coal.")]
            summaries += [(bill["introduced"], voted, "Reported early, but described only after the vote.")]
            committees += ["Ways and Means"]
            actions += [(voted, "Referred sequentially to the House Committee on Ways and Means.")]
            actions += [(voted, "Ordered to be Reported by the Yeas and Nays: 20 - 19."), (voted, "Hearings Held.")]
            actions += [(voted, "On passage Passed by voice vote.")]
            called = "POSTPONED PROCEEDINGS - After debate on the {} amendment, the Chair said the noes had prevailed."
            actions += [(voted, called.format(member["name"])) for member in members.values()]
            latest_title = "An act to honor dairy farms"
        titles = _item(titleType="Official Title as Introduced", title=bill["title"])
        titles += _item(titleType="Official Title as Amended by House", title=latest_title)
        signed = "".join(
            _item(bioguideId=_bioguide(member), sponsorshipDate=joined, sponsorshipWithdrawnDate=left)
            for member, joined, left in signers
        )
        summarized = "".join(
            _item(actionDate=day, lastSummaryUpdateDate=f"{written}T15:00:00Z", text=text)
            for day, written, text in summaries
        )
        referred = "".join(
            f"<item><name>{name} Committee</name><chamber>House</chamber>"
            f"<activities>{_item(name='Referred to')}</activities></item>"
            for name in committees
        )
        (folder / f"bill{bill['number']}.xml").write_text(
            f"<billStatus><bill><billType>HR</billType><billNumber>{bill['number']}</billNumber>"
            f"<congress>{_congress(bill['introduced'])}</congress><title>{latest_title}</title><titles>{titles}</titles>"
            f"<introducedDate>{bill['introduced']}</introducedDate><policyArea><name>{bill['policy_area']}</name></policyArea>"
            f"<sponsors>{_item(bioguideId=_bioguide(bill['sponsor_id']))}</sponsors><cosponsors>{signed}</cosponsors>"
            f"<actions>{''.join(_item(actionDate=day, text=text) for day, text in actions)}</actions>"
            f"<committees>{referred}</committees>"
            f"<summaries><billSummaries>{summarized}</billSummaries></summaries></bill></billStatus>"
        )
    return folder
