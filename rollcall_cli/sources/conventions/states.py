"""Conventions of US state legislatures, shared by LegiScan and Open States."""

import re
from collections import defaultdict

from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.motions import motion_of, passed_of
from rollcall_cli.sources.conventions.wordings import UNKNOWN, committee_step_of, step_of
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import IngestReport

SOURCES = ("legiscan", "openstates")
# Neither source gives thresholds. Where a state is not named here, a bill is taken to need a majority of
# the seats and an override two thirds of them. `checks.py` reports the results that say otherwise.
_PASS_BY_THOSE_VOTING = "al ct fl ky ma me ms mt nc nh nm ri sc tx va vt wi wv"
_OVERRIDES = {
    "al ar in ky tn wv": ("1/2", "seats"),
    "de il md ne oh": ("3/5", "seats"),
    "nc ri": ("3/5", "voting"),
    "fl id ma me ms mt nh nm or sc tx va vt wa wi": ("2/3", "voting"),
}
# The measures that amend a constitution.
_CONSTITUTIONAL = {("mi", "hjr"): "2/3", ("mi", "sjr"): "2/3", ("nh", "cacr"): "3/5"}
_CONSTITUTIONAL |= {("ca", "aca"): "2/3", ("ca", "sca"): "2/3", ("il", "hjrca"): "3/5", ("il", "sjrca"): "3/5"}
_COMMITTEE = re.compile(
    r"^reported\b|\bdo (not )?pass|(?<!conference )(?<!to )\b(sub)?committee\b(?! of (the whole|conf)| amend| sub)",
    re.IGNORECASE,
)
# "Do Pass" and "On Passage" name the motion, whereas "Passed" is its result.
_PROPOSED = re.compile(
    r"\b((do|ought) not( to)? )?(pass(age)?|adopt(ion)?|reject(ion)?|(non-?|not )?(concur(rence)?|cncr))\b", re.I
)
_DEFEAT = re.compile(r"\b(failed|defeated|lost)\b", re.IGNORECASE)
_RESOLUTION = re.compile(r"[hsal][cj]?[rm]|[hs]res")
_FINAL = ("passage", "concur", "conference-report")


def describe_all(rollcalls: dict[str, RollCall], voters: dict[str, int], report: IngestReport) -> None:
    """Read each `wording`. Committee votes are often filed under the chamber, so a roll's size counts too."""
    rolls: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    alike: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for key, rollcall in rollcalls.items():
        alike[rollcall.chamber, rollcall.wording].append(voters[key])
        if not rollcall.committee and not _COMMITTEE.search(rollcall.wording or ""):
            rolls[rollcall.chamber, rollcall.term].append(voters[key])
    # The very largest rolls may be joint sittings.
    sizes = {place: sorted(counts, reverse=True)[len(counts) // 20] for place, counts in rolls.items()}
    # A wording that names no step, and that the whole chamber never votes under, is a committee's name.
    largest = {name: max(n) for name, n in alike.items() if len(n) > 2 and step_of(name[1] or "") is UNKNOWN}
    for key, rollcall in rollcalls.items():
        seats = sizes.get((rollcall.chamber, rollcall.term), 0)
        if _COMMITTEE.search(rollcall.wording or ""):
            rollcall.committee |= voters[key] < 0.75 * seats or not seats
        else:
            is_named = largest.get((rollcall.chamber, rollcall.wording), seats) < 0.75 * seats
            rollcall.committee |= is_named or voters[key] < 0.45 * seats
        _describe(rollcall)
        # The sources' flag is often just "more yeas than nays".
        if rollcall.passed and rollcall.motion in _FINAL and _DEFEAT.search(rollcall.wording or ""):
            report.warn("roll calls marked as passed but described as failed, stored as failed", key)
            rollcall.passed = False


def _describe(rollcall: RollCall) -> None:
    """Set the motion, question and usual threshold, which come out the same whichever way the vote went."""
    rollcall.wording = description = rollcall.wording or ""
    if rollcall.chamber.startswith("us-") and not rollcall.committee:
        # These sources cover Congress too, in the clerks' own words, which give no result.
        wording = re.sub(r"\s*RC# ?\d+", "", description)
        question = congress.senate_question(wording) if rollcall.chamber == "us-senate" else wording
        rollcall.question = question or None
        rollcall.motion = motion_of(wording if question == "On the Motion" else question)
    else:
        # Descriptions give the outcome away, even by what they leave out ("Given Immediate Effect" or
        # nothing). So the question is rebuilt from the step that a description names, not trimmed from it.
        rollcall.motion, rollcall.question, _ = (committee_step_of if rollcall.committee else step_of)(description)
        # What is adopted on a bill may be an amendment.
        is_adoption = "adopt" in description.lower() and _RESOLUTION.fullmatch(rollcall.measure_type or "")
        if rollcall.motion == "other" and is_adoption:
            rollcall.motion, rollcall.question = "passage", "Passage"
    assume_threshold(rollcall)


def assume_threshold(rollcall: RollCall) -> None:
    rollcall.threshold, rollcall.threshold_base = _usual_threshold(rollcall)


def _usual_threshold(rollcall: RollCall) -> tuple[str, str]:
    state, _, chamber = rollcall.chamber.partition("-")
    if rollcall.committee:
        return "1/2", "voting"
    if state == "us":
        return congress.threshold(None, chamber, rollcall.motion)[:2]
    if rollcall.motion == "veto-override":
        return next((rule for named, rule in _OVERRIDES.items() if state in named.split()), ("2/3", "seats"))
    if rollcall.motion == "suspension" or (state, rollcall.question) == ("nh", "Motion to suspend the rules"):
        return "2/3", "voting"
    if rollcall.motion not in _FINAL or rollcall.question in ("Second reading", "Committee report"):
        return "1/2", "voting"
    if fraction := _CONSTITUTIONAL.get((state, rollcall.measure_type or "")):
        return fraction, "seats"
    return "1/2", "voting" if state in _PASS_BY_THOSE_VOTING.split() else "seats"


def stated_result(description: str | None) -> bool | None:
    """Whether a description says that the motion passed or failed; None if it only names the motion."""
    return passed_of(_PROPOSED.sub("", description or ""))


def chamber_name(state: str | None, chamber: str) -> str:
    return f"{state}-{chamber}" if state else chamber


def measure(label: str, term: str) -> tuple[str, str | None, str]:
    """The bill id, type and number of "HB 4001", or of Michigan's lettered "HJRA"."""
    compact = re.sub(r"[\s.]", "", label).lower()
    match = re.fullmatch(r"([a-z]+)0*(\d.*)", compact) or re.fullmatch(r"([hs]jr)([a-z]+)", compact)
    if match is None:
        return f"{compact}-{term}", None, compact
    return f"{match[1]}{match[2]}-{term}", match[1], match[2]
