"""Roll calls as the unitedstates/congress scraper writes them: one data.json each."""

import re
from contextlib import suppress
from typing import Any, Literal

import msgspec

from rollcall_cli.data.names import join_text
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, nominations
from rollcall_cli.sources.conventions.amendments import house_purpose, senate_purpose
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.formats import congress_rollcall
from rollcall_cli.sources.records import RollCall

FORMAT = "congress-votes"


class _Voter(msgspec.Struct, frozen=True, gc=False):
    id: str | None = None
    display_name: str | None = None
    party: str | None = None
    state: str | None = None


class _Measure(msgspec.Struct):
    type: str
    number: int | str
    congress: int | str


class _Vote(msgspec.Struct):
    vote_id: str
    chamber: str
    congress: int
    number: int
    date: str
    votes: dict[str, msgspec.Raw]
    question: str | None = None
    type: str | None = None
    subject: str | None = None
    category: str | None = None
    requires: str | None = None
    result: str | None = None
    result_text: str | None = None
    bill: _Measure | None = None
    amendment: dict[str, Any] | None = None
    nomination: dict[str, Any] | None = None


_DECODER = msgspec.json.Decoder(_Vote, strict=False)
_ANY_VOTERS = msgspec.json.Decoder(list[_Voter | Literal["VP"]])


class _Voters(dict[bytes, int]):
    """The mention for each voter's JSON text, in one chamber and Congress.

    The same few hundred objects recur millions of times, so each is decoded once, on first sight.
    """

    def __init__(self, collector: Collector, chamber: str, term: int) -> None:
        self._collector, self._chamber, self._term = collector, chamber, term

    def listed(self, text: bytes) -> tuple[list[int], bool]:
        """Return the mentions in a JSON list of voters, and whether the Vice President is among them."""
        *objects, rest = text.split(b"}")
        if rest.strip() == (b"]" if objects else b"[]"):
            # Cutting at braces fails on anything unusual, such as a brace in a name.
            with suppress(msgspec.MsgspecError):
                return list(map(self.__getitem__, objects)), False
        voters = _ANY_VOTERS.decode(text)
        return [self._mention(voter) for voter in voters if isinstance(voter, _Voter)], "VP" in voters

    def __missing__(self, text: bytes) -> int:
        # The text begins with the "[" or "," before the voter.
        voter = msgspec.json.decode(text.lstrip()[1:] + b"}", type=_Voter)
        self[text] = self._mention(voter)
        return self[text]

    def _mention(self, voter: _Voter) -> int:
        scheme = "lis" if re.fullmatch(r"S\d{3}", voter.id or "") else "bioguide"
        mention = congress.mention(
            scheme, voter.id, voter.display_name, voter.state, voter.party, chamber=self._chamber, congress=self._term
        )
        return self._collector.mention(mention)


class VoteReader:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._voters: dict[tuple[str, int], _Voters] = {}

    def read(self, data: bytes) -> None:
        vote = _DECODER.decode(data)
        report = self._collector.report
        if vote.category == "quorum" or vote.requires == "QUORUM":
            return report.skip(congress.QUORUM_CALLS, vote.vote_id)
        unknown = [option for option in vote.votes if choice_of(option) is None]
        if vote.category == "leadership" or (unknown and congress.is_election(vote.question)):
            return report.skip(congress.ELECTIONS, vote.vote_id)
        if unknown:
            raise ValueError(f"{unknown[0]!r} under `votes` is not a known way to vote")
        if vote.chamber not in congress.CHAMBERS:
            raise ValueError(f"the chamber is {vote.chamber!r}, not h or s")

        rollcall = _rollcall(vote)
        key = (rollcall.chamber, vote.congress)
        voters = self._voters.setdefault(key, _Voters(self._collector, *key))
        groups = []
        for option, members in vote.votes.items():
            choice = str(choice_of(option))
            mentions, breaks_tie = voters.listed(bytes(members))
            if breaks_tie:
                rollcall.tie_break = choice
            groups.append((option, choice, mentions))
        return self._collector.add_rollcall(rollcall, groups)


def _rollcall(vote: _Vote) -> RollCall:
    chamber = congress.CHAMBERS[vote.chamber]
    question, subject, author = _house_wording(vote) if chamber == "house" else _senate_wording(vote)
    bill, amendment = vote.bill, vote.amendment or {}
    purpose = str(amendment.get("purpose") or "")
    # A House vote's amendment number counts within the bill, so it is no id.
    own_number = amendment.get("number") if chamber == "senate" else None
    rollcall = congress_rollcall.described(
        vote.vote_id,
        chamber,
        vote.congress,
        congress.day_of(vote.date),
        measure=None,
        question=question,
        subject=subject,
        result=vote.result or vote.result_text,
        requires=vote.requires,
        number=vote.number,
        author_line=author,
        amendment_id=congress.senate_amendment(own_number, vote.congress),
        purpose=senate_purpose(purpose) if chamber == "senate" else house_purpose(purpose),
        source=FORMAT,
    )
    if bill:  # The bill may be of an earlier Congress.
        rollcall.bill_id, rollcall.measure_type = f"{bill.type}{bill.number}-{bill.congress}", bill.type
    return rollcall


def _house_wording(vote: _Vote) -> tuple[str | None, str | None, str | None]:
    """Return the question, subject and author line. The scraper appends ": H R 1 Title" to the Clerk's question."""
    question = join_text((vote.question or vote.type or "").split(": ")[0])
    author = str((vote.amendment or {}).get("author") or "")
    return question, join_text(author, vote.subject), author


def _senate_wording(vote: _Vote) -> tuple[str | None, str | None, str | None]:
    question, title = vote.question or vote.type or "", vote.subject
    # The scraper swaps the two fields on a cloture vote.
    if title and title.startswith(("On the Cloture Motion", "On Cloture")):
        question, title = title, question
    question = congress.senate_question(question)
    if vote.nomination and vote.nomination.get("title"):
        # Of nominations taken en bloc the scraper keeps one's title, and the numbers of all.
        numbers = set(re.findall(r"\bPN\d[\d-]*", f"{vote.question} {vote.subject}"))
        return question, nominations.subject(join_text(str(vote.nomination["title"])), len(numbers)), None
    purpose = str((vote.amendment or {}).get("purpose") or "")
    return question, congress.senate_subject(title, purpose), congress.senate_author(title)
