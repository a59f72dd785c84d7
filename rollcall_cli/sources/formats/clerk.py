"""The Clerk of the House's roll-call XML."""

from rollcall_cli.data.names import join_text
from rollcall_cli.files.cells import date_of
from rollcall_cli.files.markup import Element, number_at, text_at
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.formats import congress_rollcall
from rollcall_cli.sources.records import Mention

FORMAT = "house-clerk"


def read(root: Element, collector: Collector) -> None:
    about = root.find("vote-metadata")
    if about is None:
        raise ValueError("there is no <vote-metadata>")
    term, number = number_at(about, "congress"), number_at(about, "rollcall-num")
    rollcall_id = congress_rollcall.official_id("house", term, number_at(about, "session"), number)
    if text_at(about, "vote-type") == "QUORUM":
        return collector.report.skip(congress.QUORUM_CALLS, rollcall_id)
    if about.find("vote-totals/totals-by-candidate") is not None:
        return collector.report.skip(congress.ELECTIONS, rollcall_id)

    author, totals = text_at(about, "amendment-author"), about.find("vote-totals/totals-by-vote")
    rollcall = congress_rollcall.described(
        rollcall_id,
        "house",
        term,
        date_of(text_at(about, "action-date")),
        measure=text_at(about, "legis-num"),
        question=text_at(about, "vote-question"),
        subject=join_text(author, text_at(about, "vote-desc")),
        result=text_at(about, "vote-result"),
        requires=congress_rollcall.required_by(text_at(about, "vote-type")),
        number=number,
        author_line=author,
        declared=None if totals is None else (number_at(totals, "yea-total", 0), number_at(totals, "nay-total", 0)),
        source=FORMAT,
    )
    ballots = (_ballot(ballot, term) for ballot in root.iterfind("vote-data/recorded-vote"))
    return congress_rollcall.add(rollcall, ballots, collector)


def _ballot(ballot: Element, term: int) -> tuple[Mention, str]:
    member = ballot.find("legislator")
    if member is None:
        raise ValueError(f"line {ballot.sourceline} has a vote without a <legislator>")
    bioguide, state, party = map(member.get, ("name-id", "state", "party"))
    mention = congress.mention("bioguide", bioguide, member.text, state, party, chamber="house", congress=term)
    return mention, (ballot.findtext("vote") or "").strip()
