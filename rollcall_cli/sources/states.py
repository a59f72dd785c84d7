"""Conventions of US state legislatures, shared by LegiScan and Open States."""

import re

from rollcall_cli.sources.records import RollCall

# Descriptions give the outcome away, even by what they leave out ("Given Immediate Effect" or
# nothing). So the question is rebuilt from the steps that a description names, not trimmed from it.
_STEPS = [
    (motion, question, re.compile(pattern, re.IGNORECASE))
    for motion, question, pattern in (
        ("table", "Motion to table", r"\btabl(e|ed|ing)\b"),
        ("previous-question", "Previous question", r"previous question"),
        ("procedural", "Motion to reconsider", r"(motion|move[ds]?) (to|for) reconsider|^reconsider"),
        ("veto-override", "Veto override", r"\bveto|overrid"),
        ("conference-report", "Conference report", r"conference (committee )?rep|\bccr\b"),
        ("concur", "Concurrence in the other chamber's amendments", r"concur(?!rent)|recede"),
        ("recommit", "Motion to recommit", r"recommit|motion to (commit|(re-?)?refer)"),
        ("procedural", "Motion to suspend the rules", r"(motion|move[ds]?) to suspend|suspension of"),
        ("procedural", "Motion to postpone", r"postpone"),
        ("proceed", "Motion to discharge", r"discharge"),
        ("adjourn", "Motion to adjourn", r"adjourn"),
        ("nomination", "Confirmation", r"confirm|nominat|appointment|advice and consent"),
        ("amendment", "Amendment", r"(?<!with )(?<!without )(?<!constitutional )\b(amendment|amdt?\b|amend\b)"),
    )
]
_READINGS = {
    "Third reading": re.compile(r"(third|3rd) (reading|time)", re.IGNORECASE),
    "Second reading": re.compile(r"(second|2nd) (reading|time)", re.IGNORECASE),
}
_COMMITTEE = re.compile(
    r"^reported\b|\bdo (not )?pass|(?<!conference )(?<!to )\b(sub)?committee\b(?! of the whole| amend| sub)",
    re.IGNORECASE,
)
_FINAL = ("passage", "concur", "conference-report")


def describe(rollcall: RollCall, description: str | None) -> None:
    """Set the motion, question and usual threshold, which come out the same whichever way the vote went."""
    rollcall.motion, rollcall.question = _wording(rollcall, description or "")
    state = rollcall.chamber.partition("-")[0]
    # Michigan's joint resolutions amend its constitution.
    constitutional = state == "mi" and rollcall.measure_type in ("hjr", "sjr") and rollcall.motion in _FINAL
    if not rollcall.committee and (rollcall.motion == "veto-override" or constitutional):
        rollcall.threshold = "2/3"
    if not rollcall.committee and state != "us" and rollcall.motion in (*_FINAL, "veto-override"):
        rollcall.threshold_base = "seats"


def _wording(rollcall: RollCall, description: str) -> tuple[str, str | None]:
    if rollcall.committee:
        return "passage", "Committee report"
    for motion, question, pattern in _STEPS:
        if pattern.search(description):
            return motion, question
    reading = next((name for name, pattern in _READINGS.items() if pattern.search(description)), None)
    return ("passage", reading or "Passage") if rollcall.bill_id or reading else ("other", None)


def sounds_like_committee(description: str | None) -> bool:
    return bool(_COMMITTEE.search(description or ""))


def held_in_committee(description: str | None, voters: int, seats: int) -> bool:
    """`seats` is the largest roll of that chamber and session that does not sound like a committee's."""
    if sounds_like_committee(description):
        return voters < 0.75 * seats or not seats
    return voters < 0.45 * seats


def chamber_name(state: str | None, chamber: str) -> str:
    return f"{state}-{chamber}" if state else chamber


def measure(label: str, term: str) -> tuple[str, str | None, str]:
    """The bill id, type and number of "HB 4001", or of Michigan's lettered "HJRA"."""
    compact = re.sub(r"[\s.]", "", label).lower()
    match = re.fullmatch(r"([a-z]+)0*(\d.*)", compact) or re.fullmatch(r"([hs]jr)([a-z]+)", compact)
    if match is None:
        return f"{compact}-{term}", None, compact
    return f"{match[1]}{match[2]}-{term}", match[1], match[2]
