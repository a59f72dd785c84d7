"""What every source of the US Congress does alike: work out a roll call's motion, threshold and result."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.choices import known_choice
from rollcall_cli.sources.conventions.motions import motion_of, passed_of
from rollcall_cli.sources.records import Mention, RollCall


def described(
    rollcall_id: str,
    chamber: str,
    term: int,
    date: dt.date,
    *,
    measure: str | None,
    question: str | None,
    subject: str | None,
    result: str | None,
    requires: str | None = None,
    title: str | None = None,
    **more: Any,
) -> RollCall:
    """Build a roll call from the clerks' wording. `more` holds any other fields of `RollCall`.

    `requires` is the fraction that the source states, if any. The Senate names some motions only in its `title`.
    """
    motion = congress.senate_motion(question, title or subject) if chamber == "senate" else motion_of(question)
    threshold, base, assumed = congress.threshold(requires, chamber, motion)
    if assumed and (hidden := congress.hidden_threshold(chamber, motion, question, subject)):
        threshold, base, _ = congress.threshold(hidden, chamber, motion)
    bill_id, measure_type = congress.measure(measure, term)
    if chamber == "house":
        more["author_line"] = more.get("author_line") or congress.motion_author(question)
    return RollCall(
        rollcall_id=rollcall_id,
        chamber=chamber,
        term=str(term),
        date=date,
        bill_id=bill_id,
        measure_type=measure_type,
        motion=motion,
        question=question,
        subject=subject,
        threshold=threshold,
        threshold_base=base,
        threshold_assumed=assumed,
        result=result,
        passed=passed_of(result),
        **more,
    )


def official_id(chamber: str, term: int, session: int, number: int) -> str:
    return congress.rollcall_id(chamber, number, term, congress.session_year(term, session))


def required_by(vote_type: str | None) -> str | None:
    """Return the fraction in a type such as "2/3 YEA-AND-NAY". A type without one means a simple majority."""
    fraction = re.match(r"\d/\d", vote_type or "")
    return fraction[0] if fraction else vote_type and "1/2"


def add(rollcall: RollCall, ballots: Iterable[tuple[Mention, str]], collector: Collector) -> None:
    """Add a roll call with each member and the source's word for their vote."""
    voters = defaultdict(list)
    for mention, word in ballots:
        voters[word].append(collector.mention(mention))
    collector.add_rollcall(rollcall, [(word, known_choice(word), group) for word, group in voters.items()])
