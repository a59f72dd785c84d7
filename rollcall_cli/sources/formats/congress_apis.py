"""One roll call as Congress.gov's API (`house-vote/.../members`) or ProPublica's Congress API gives it."""

from typing import Any

import msgspec

from rollcall_cli.data.names import join_text
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.formats import congress_rollcall

CONGRESS_GOV, PROPUBLICA = "congress-gov", "propublica"


class _HouseBallot(msgspec.Struct, rename="camel"):
    vote_cast: str
    # The API's answers write `bioguideID`, and its manual writes `bioguideId`.
    bioguide: str | None = msgspec.field(name="bioguideID", default=None)
    bioguide_id: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    vote_party: str | None = None
    vote_state: str | None = None


class _HouseVote(msgspec.Struct, rename="camel"):
    congress: int
    session_number: int
    roll_call_number: int
    start_date: str
    results: list[_HouseBallot] | dict[str, list[_HouseBallot]]  # The API's manual puts the list under `item`.
    legislation_type: str | None = None
    legislation_number: str | int | None = None
    amendment_author: str | None = None
    vote_question: str | None = None
    vote_type: str | None = None
    result: str | None = None


class _Position(msgspec.Struct):
    member_id: str
    vote_position: str
    name: str | None = None
    party: str | None = None
    state: str | None = None


class _ProPublicaVote(msgspec.Struct):
    congress: int
    session: int
    chamber: str
    roll_call: int
    date: str
    positions: list[_Position]
    bill: dict[str, Any] | None = None
    amendment: dict[str, Any] | None = None
    question: str | None = None
    description: str | None = None
    vote_type: str | None = None
    result: str | None = None
    tie_breaker_vote: str | None = None
    total: dict[str, int] = {}


def read_congress_gov(record: dict[str, Any], collector: Collector) -> None:
    vote = msgspec.convert(record, _HouseVote, strict=False)
    rollcall = congress_rollcall.described(
        congress_rollcall.official_id("house", vote.congress, vote.session_number, vote.roll_call_number),
        "house",
        vote.congress,
        congress.day_of(vote.start_date),
        measure=f"{vote.legislation_type}{vote.legislation_number}",
        question=vote.vote_question,
        subject=vote.amendment_author,
        result=vote.result,
        requires=congress_rollcall.required_by(vote.vote_type),
        number=vote.roll_call_number,
        author_line=vote.amendment_author,
        source=CONGRESS_GOV,
    )
    ballots = []
    for ballot in vote.results if isinstance(vote.results, list) else vote.results.get("item", []):
        label = f"{ballot.last_name or ''}, {ballot.first_name or ''}"
        bioguide = ballot.bioguide or ballot.bioguide_id
        mention = congress.mention(
            "bioguide", bioguide, label, ballot.vote_state, ballot.vote_party, chamber="house", congress=vote.congress
        )
        ballots.append((mention, ballot.vote_cast))
    if _is_a_vote(rollcall.rollcall_id, vote.vote_type, vote.vote_question, collector):
        congress_rollcall.add(rollcall, ballots, collector)


def read_propublica(record: dict[str, Any], collector: Collector) -> None:
    vote = msgspec.convert(record, _ProPublicaVote, strict=False)
    chamber, bill, amendment = vote.chamber.lower(), vote.bill or {}, vote.amendment or {}
    if chamber not in congress.CHAMBERS.values():
        raise ValueError(f"the chamber is {vote.chamber!r}, not House or Senate")
    in_senate = chamber == "senate"
    rollcall = congress_rollcall.described(
        congress_rollcall.official_id(chamber, vote.congress, vote.session, vote.roll_call),
        chamber,
        vote.congress,
        congress.day_of(vote.date),
        measure=str(bill.get("bill_id") or bill.get("number")).partition("-")[0],
        question=vote.question,
        subject=join_text(vote.description),
        result=vote.result,
        requires=congress_rollcall.required_by(vote.vote_type),
        number=vote.roll_call,
        amendment_id=congress.senate_amendment(amendment.get("number"), vote.congress) if in_senate else None,
        tie_break=choice_of(vote.tie_breaker_vote or ""),
        declared=(vote.total.get("yes", 0), vote.total.get("no", 0)) if vote.total else None,
        source=PROPUBLICA,
    )
    ballots = []
    for member in vote.positions:
        mention = congress.mention(
            "bioguide", member.member_id, None, member.state, member.party, chamber=chamber, congress=vote.congress
        )
        # A Speaker who chose not to vote has the position "Speaker".
        word = "Not Voting" if member.vote_position == "Speaker" else member.vote_position
        ballots.append((msgspec.structs.replace(mention, name=member.name), word))
    if _is_a_vote(rollcall.rollcall_id, vote.vote_type, vote.question, collector):
        congress_rollcall.add(rollcall, ballots, collector)


def _is_a_vote(rollcall_id: str, vote_type: str | None, question: str | None, collector: Collector) -> bool:
    """Count a quorum call or an election of the Speaker as skipped."""
    if congress.is_election(question):
        collector.report.skip(congress.ELECTIONS, rollcall_id)
    elif (vote_type or "").lower() == "quorum":
        collector.report.skip(congress.QUORUM_CALLS, rollcall_id)
    else:
        return True
    return False
