"""The Senate's roll-call XML."""

from rollcall_cli.files.cells import date_of
from rollcall_cli.files.markup import Element, number_at, text_at
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, nominations
from rollcall_cli.sources.conventions.amendments import senate_purpose
from rollcall_cli.sources.conventions.choices import known_choice
from rollcall_cli.sources.formats import congress_rollcall
from rollcall_cli.sources.records import Mention

FORMAT = "senate-lis"


def read(root: Element, collector: Collector) -> None:
    term, number = number_at(root, "congress"), number_at(root, "vote_number")
    title, purpose = text_at(root, "vote_title"), text_at(root, "amendment/amendment_purpose")
    kind = text_at(root, "document/document_type")
    if kind == "PN":
        nominees = [name for document in root.iterfind("document") if (name := text_at(document, "document_title"))]
        described = nominations.JOINER.join(nominees) or text_at(root, "vote_document_text", "vote_title")
        subject = nominations.subject(described, len(nominees))
    else:
        subject = congress.senate_subject(title, purpose)
    amended = text_at(root, "amendment/amendment_to_document_number")
    tie_break = text_at(root, "tie_breaker/tie_breaker_vote")
    declared = number_at(root, "count/yeas", 0), number_at(root, "count/nays", 0)
    rollcall = congress_rollcall.described(
        congress_rollcall.official_id("senate", term, number_at(root, "session"), number),
        "senate",
        term,
        date_of(text_at(root, "vote_date")),
        measure=amended or f"{kind}{text_at(root, 'document/document_number')}",
        question=text_at(root, "question"),
        subject=subject,
        result=text_at(root, "vote_result"),
        requires=text_at(root, "majority_requirement"),
        title=title,
        number=number,
        author_line=congress.senate_author(title),
        amendment_id=congress.senate_amendment(text_at(root, "amendment/amendment_number"), term),
        purpose=senate_purpose(purpose),
        tie_break=known_choice(tie_break) if tie_break else None,
        declared=declared if any(declared) else None,
        source=FORMAT,
    )
    congress_rollcall.add(rollcall, (_ballot(member, term) for member in root.iterfind("members/member")), collector)


def _ballot(member: Element, term: int) -> tuple[Mention, str]:
    label = f"{text_at(member, 'last_name', 'member_full') or ''}, {text_at(member, 'first_name') or ''}"
    lis, state, party = (text_at(member, tag) for tag in ("lis_member_id", "state", "party"))
    mention = congress.mention("lis", lis, label, state, party, chamber="senate", congress=term)
    return mention, text_at(member, "vote_cast") or ""
