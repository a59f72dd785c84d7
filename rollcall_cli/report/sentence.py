"""A whip count in words, shared by the terminal, the pages and the JSON."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rollcall_cli.report.prospects import headline_lead

Count = Mapping[str, Any]  # This is what `predict --json` prints.

_MEASURES = {"hr": "H.R.", "hres": "H.Res.", "hjres": "H.J.Res.", "hconres": "H.Con.Res."}
_MEASURES |= {"s": "S.", "sres": "S.Res.", "sjres": "S.J.Res.", "sconres": "S.Con.Res."}
# The motions that --assume bears on.
ON_THE_BILL = ("passage", "other", "suspension", "concur", "conference-report", "veto-override", "cloture", "proceed")
_PARTIES = {"D": "Democrats", "R": "Republicans"}
# What passes when the vote is not on the bill itself.
_MOTIONS = {
    "rule": "the rule {}",
    "amendment": "the amendment to {}",
    "recommit": "the motion to recommit {}",
    "table": "the motion to table {}",
    "conference-report": "the conference report on {}",
    "concur": "the motion to concur on {}",
    "instruct": "the motion to instruct on {}",
    "veto-override": "the veto override of {}",
    "cloture": "cloture on {}",
    "proceed": "the motion to proceed to {}",
    "previous-question": "the previous question on {}",
    "nomination": "the nomination",
    "treaty": "the treaty",
    "passage": "{}",
    "suspension": "{}",
}
_CLOSED = {
    "law": "{} is already law.",
    "vetoed": "{} was vetoed.",
    "dead": "{} is dead.",
    "past-term": "{} is from a term that has ended.",
}
_BASES = {"voting": "those voting", "present": "those present", "seats": "the seats"}
_SOURCES = {
    "congress": "the unitedstates/congress project",
    "clerk": "the Clerk of the House",
    "senate": "the US Senate",
    "voteview": "Voteview",
    "legiscan": "LegiScan",
    "openstates": "Open States",
    "howtheyvote": "HowTheyVote.eu",
}


def headline(count: Count) -> str:
    """Say how likely it is to pass, with how many yeas, how many it needs, and on what assumption."""
    bill = measure_name(count["bill_id"], count["chamber"]) or "the bill"
    subject = _MOTIONS.get(count["motion"], "the motion").format(bill)
    if count.get("no_means"):
        subject = f'the proposal "{count["yes_means"]}" on {bill}' if count["yes_means"] else f"the proposal on {bill}"
    closed = _CLOSED[count["closed"]].format(bill) if count.get("closed") else None
    subject = "it" if closed and subject == bill else subject
    odds = {"<1%": "less than a 1%", ">99%": "more than a 99%"}.get(figure := chance(count["p_pass"]))
    odds = odds or f"{'an' if re.match('8|11%|18%', figure) else 'a'} {figure}"
    room = f" in the {_room(count)} (inferred from floor votes)" if count["committee"] else ""
    low, high = count["interval"]
    sentence = (
        f"{subject} has {odds} chance to pass{room}, with about {count['expected_yeas']:.0f} yeas "
        f"(90% range: {low} to {high}) and {count['votes_needed']} needed, {_premise(count)}."
    )
    if not by_forecaster(count):
        sentence += f" The model is {count['model']['name']}."
    if closed:
        return f"{closed} Put to a vote, {sentence}"
    lead = headline_lead(count.get("prospects"), bill, count.get("assumes_because"))
    if lead and subject == bill and not count["committee"]:
        sentence = f"{lead} If it comes to a vote in the {_room(count)}, it{sentence.removeprefix(bill)}"
    return sentence if subject == count["bill_id"] else sentence[0].upper() + sentence[1:]


def by_forecaster(count: Count) -> bool:
    return bool(count["model"]["name"] == "forecaster")


def overview(counts: Sequence[Count]) -> str:
    """Say how many of several votes are likely to pass, and give the one most in doubt."""
    if len(counts) < 2:
        return headline(counts[0]) if counts else "Nothing on this schedule could be forecast."
    likely = sum(count["p_pass"] >= 0.5 for count in counts)
    closest = min(counts, key=lambda count: abs(count["p_pass"] - 0.5))
    many = {0: "none is", 1: "1 is", len(counts): "all are"}.get(likely, f"{likely:,} are")
    return f"Of {len(counts):,} votes, {many} likely to pass. The closest: {headline(closest)}"


def _premise(count: Count) -> str:
    """Say whether the count takes the leaders' blessing for granted, and what else it does."""
    told = _told(count)
    if count["assumes"] == "scheduled":
        return f"assuming {listed(['the leaders choose to hold the vote', *told])}"
    today = f"as members stand today, assuming {listed(told)}" if told else "as members stand today"
    is_blend = count.get("idea_unclear") and not count["positions"]
    return f"{today}, though it is unclear which party would back it" if is_blend else today


def _told(count: Count) -> list[str]:
    told = [f"it is an idea of the {party_members(count['idea_of'])}"] if count.get("idea_of") else []
    told += [
        f"{party_members(party)} are split" if line == "split" else f"most {party_members(party)} vote {line}"
        for party, line in count["positions"].items()
    ]
    if pinned := sum(member["pinned"] for member in count["members"]):
        sample = {"public": " (those who have spoken up)", "fair": " (a fair sample)"}.get(count["pins_are"], "")
        told.append(f"what is pinned for {plural(pinned, 'member')}{sample}")
    if count.get("turnout") == "full":
        told.append("full turnout")
    return told


def other_question(count: Count) -> str:
    if count["assumes"] == "as-it-stands":
        return "For its chance if the leaders chose to hold the vote, use --assume scheduled."
    return "For its support without the leaders' blessing, use --assume as-it-stands."


def setting(count: Count) -> str:
    """The vote that is forecast: its motion, room, day and threshold, and who is behind it."""
    people = [
        f"{role.title()}: {person['name']}"
        + (f" ({person['party']})" if person["party"] else "")
        + (f", with {plural(count['cosponsors'], 'cosponsor')}." if role == "sponsor" and count["cosponsors"] else ".")
        for role in ("sponsor", "mover")
        if (person := count[role])
    ]
    vote = f"{count['motion'].replace('-', ' ').capitalize()} in the {_room(count)}, as if held on {day(count['date'])}"
    return " ".join([f"{vote}, by {rule(count)}.", *people])


def _room(count: Count) -> str:
    if not (committee := count["committee"]):
        return chamber_name(count["chamber"])
    return committee["name"] + " committee" * ("committee" not in committee["name"].lower())


def party_line(group: Mapping[str, Any]) -> str:
    """Head a party's list of members to call."""
    line = "split" if group["line"] == "split" else f"mostly {group['line']}"
    return f"{party_members(group['party'])} ({line})"


def marks(member: Mapping[str, Any]) -> list[str]:
    pin = member["pin"]
    pinned = f"pinned at {pin:.0%}" if pin not in (None, 0, 1) else "pinned"
    return [pinned] * member["pinned"] + ["newcomer"] * member["newcomer"]


def chance(probability: float) -> str:
    """Never round a forecast to certainty."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def rule(vote: Count) -> str:
    """What a forecast vote or a recorded one needs: "a majority of those voting"."""
    fraction = "a majority" if vote["threshold"] == "1/2" else vote["threshold"]
    return f"{fraction} of {_BASES[vote['threshold_base']]}{' (assumed)' if vote['threshold_assumed'] else ''}"


def data_line(count: Count) -> str:
    """Name the data's source and date. Formats that are the user's own tables have no publisher to credit."""
    names = (
        next((name for key, name in _SOURCES.items() if key in source), "the user's own tables")
        for source in count["source"]
    )
    sources = "the synthetic sample" if count["synthetic"] else listed(list(dict.fromkeys(names)))
    return f"Data: roll calls up to {day(count['model']['last_rollcall'])}{sources and ', from ' + sources}."


def measure_name(bill_id: str | None, chamber: str) -> str | None:
    """Write Congress's `hr1-115` as "H.R. 1", and a state's `hb4-mi2021` as "HB 4". Any other id stays."""
    parts = re.fullmatch(r"([a-z]+)(\d+)-\d+", bill_id or "")
    if parts and parts[1] in _MEASURES and chamber in ("house", "senate"):
        return f"{_MEASURES[parts[1]]} {parts[2]}"
    parts = re.fullmatch(r"([ahls][a-z]{1,3})(\d+)-([a-z]{2})?\d{4}\w*", bill_id or "")
    return f"{parts[1].upper()} {parts[2]}" if parts else bill_id


def party_members(party: str) -> str:
    return _PARTIES.get(party, f"{party} members")


def full_name(member: Mapping[str, Any]) -> str:
    """Write a member's name with their party and state: "Ann Alder (D-NJ)"."""
    return f"{member['name']} ({'-'.join(filter(None, (member['party'], member['state'])))})"


def seat(member: Mapping[str, Any]) -> str:
    """A member's state and district, as far as they are known: "NJ-4"."""
    # District 0 is at large, and -1 is unknown.
    district = None if member.get("district") in ("0", "-1") else member.get("district")
    return "-".join(str(part) for part in (member.get("state"), district) if part)


def day(date: dt.date | str) -> str:
    parsed = dt.date.fromisoformat(str(date))
    return f"{parsed.day} {parsed:%B %Y}"


def chamber_name(chamber: str) -> str:
    """Turn `mi-house` into `MI House`."""
    return " ".join(word.upper() if len(word) == 2 else word.capitalize() for word in chamber.split("-"))


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
