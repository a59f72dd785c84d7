"""govinfo's BILLSTATUS XML, in its unversioned, first and third schemas.

Only direct child paths are used, since amendments and related bills reuse the tag names.
"""

import re
from itertools import repeat

from rollcall_cli.files.markup import Element, number_at, plain_text, text_at, xpath
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.titles import as_introduced, dated_titles
from rollcall_cli.sources.formats.congress_amendments import voted_on
from rollcall_cli.sources.records import Bill

FORMAT = "billstatus"
_STAGED = re.compile(r"(official|short) title(?:s|\(s\))? (?:as|on) ((?!.*portion).+)")
_SUMMARY_DATES = ("actionDate", "updateDate", "lastSummaryUpdateDate")
_REFERRAL = ("referred to", "reported original measure")


_TITLES = xpath("titles/item")
_ACTIONS = xpath("actions/item")
_SPONSORS = xpath("sponsors/item")
_SUMMARIES = xpath("summaries/billSummaries/item | summaries/summary")
_COMMITTEES = xpath("committees/billCommittees/item | committees/item")
_POLICY_AREA = xpath(
    "(policyArea | subjects/policyArea | subjects/billSubjects/policyArea | primarySubject)/name/text()"
)
_AMENDMENTS = xpath("amendments/amendment")
_AMENDMENT_VOTES = xpath(
    "(actions/actions/item | actions/item | latestAction)"
    "[recordedVotes/recordedVote or contains(text, 'Roll ') or contains(text, 'Record Vote')]"
)
_COSPONSOR_COUNT = xpath("count(cosponsors/item)")
_COSPONSOR_IDS = xpath("cosponsors/item/bioguideId/text()")
_COSPONSOR_DATES = xpath("cosponsors/item/sponsorshipDate/text()")
_ANY_WITHDRAWN = xpath("boolean(cosponsors/item/sponsorshipWithdrawnDate/text())")


class BillStatusReader:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._mentions: dict[tuple[str | None, ...], int] = {}

    def read(self, root: Element) -> None:
        bill = root.find("bill")
        if bill is None:
            raise ValueError("there is no <bill>")
        fields = _children(bill)
        kind = (fields.get("billType") or fields.get("type") or "").strip().lower()
        number = (fields.get("billNumber") or fields.get("number") or "").strip()
        term = (fields.get("congress") or "").strip()
        if not (kind and number and term):
            raise ValueError("<bill> lacks its type, number or congress")
        listed = [_children(item) for item in _TITLES(bill)]
        titles = [
            (staged[1], staged[2], title)
            for item in listed
            if (staged := _STAGED.fullmatch((item.get("titleType") or "").lower())) and (title := item.get("title"))
        ]
        sponsor = next(iter(_SPONSORS(bill)), None)

        for amendment in _AMENDMENTS(bill):
            self._amendment(amendment, f"{kind}{number}-{term}", term)

        items = map(_children, reversed(_ACTIONS(bill)))  # The file lists them newest first.
        actions = [(item.get("actionDate"), text) for item in items if (text := item.get("text"))]
        self._collector.bills.append(
            Bill(
                bill_id=f"{kind}{number}-{term}",
                term=term,
                measure_type=kind,
                number=number,
                introduced=fields.get("introducedDate"),
                title=as_introduced(titles, "official") if listed else fields.get("title"),
                short_title=as_introduced(titles, "short"),
                latest_title=fields.get("title"),
                policy_area=next(iter(_POLICY_AREA(bill)), None),
                committees=_committees(bill, "House" if kind.startswith("h") else "Senate"),
                source=FORMAT,
                updated=fields.get("updateDate") or "",
                sponsor=None if sponsor is None else self._mention(_children(sponsor), term),
                cosponsors=self._cosponsors(bill, term),
                summaries=_summaries(bill),
                actions=actions,
                titles=dated_titles(titles, actions),
            )
        )

    def _amendment(self, amendment: Element, bill_id: str, term: str) -> None:
        votes = [
            (item.findtext("actionDate"), item.findtext("recordedVotes/recordedVote/rollNumber"), item.findtext("text"))
            for item in _AMENDMENT_VOTES(amendment)
        ]
        if votes:
            members = [person for person in map(_children, _SPONSORS(amendment)) if person.get("bioguideId")]
            self._collector.amendments += voted_on(
                f"{(text_at(amendment, 'type') or '').lower()}{number_at(amendment, 'number')}-{term}",
                bill_id,
                self._mention(members[0], term) if members else None,
                (text_at(amendment, "purpose"), text_at(amendment, "description")),
                votes,
            )

    def _cosponsors(self, bill: Element, term: str) -> list[tuple[int, str | None, str | None]]:
        # Most lists hold only members met before, none withdrawn. Those are read a column at a time.
        ids, joined = _COSPONSOR_IDS(bill), _COSPONSOR_DATES(bill)
        known = [self._mentions.get((member_id, term), -1) for member_id in ids]
        if len(ids) == len(joined) == _COSPONSOR_COUNT(bill) and -1 not in known and not _ANY_WITHDRAWN(bill):
            return list(zip(known, joined, repeat(None)))
        return [
            (self._mention(person, term), person.get("sponsorshipDate"), person.get("sponsorshipWithdrawnDate"))
            for person in map(_children, bill.iterfind("cosponsors/item"))
        ]

    def _mention(self, person: dict[str, str | None], term: str) -> int:
        member_id, name = person.get("bioguideId"), person.get("fullName")
        key = (congress.clean_id("bioguide", member_id) or name, term)
        if (index := self._mentions.get(key)) is None:
            # The oldest schema has the party and state only in "Sen. Doe, Jane [R-WY]".
            label = re.search(r"\[(\w+)-([A-Z]{2})(?:-(\d+))?", name or "")
            party, state, district = label.groups() if label else (person.get("party"), person.get("state"), None)
            district = person.get("district") or district
            mention = congress.mention("bioguide", member_id, name, state, party, congress=term, district=district)
            index = self._mentions[key] = self._collector.mention(mention)
        return index


def _children(element: Element) -> dict[str, str | None]:
    return {child.tag: child.text for child in element}


def _committees(bill: Element, origin: str) -> list[str]:
    """Named as in the scraper's JSON ("House Ways and Means"), so that the two sources agree."""
    return [
        f"{origin} {(item.findtext('name') or '').removesuffix(' Committee')}"
        for item in _COMMITTEES(bill)
        if item.findtext("chamber") == origin
        and any((name.text or "").lower() in _REFERRAL for name in item.iterfind("activities/item/name"))
    ]


def _summaries(bill: Element) -> list[tuple[str | None, str, bool]]:
    """A summary is written after the action that it describes, so it counts from the latest of its dates."""
    return [
        (max((item.findtext(tag) or "").strip() for tag in _SUMMARY_DATES) or None, text, False)
        for item in _SUMMARIES(bill)
        if (text := plain_text(item.findtext("text") or item.findtext("cdata/text") or ""))
    ]
