"""The user's own readings of motions, and the account of how each wording was read."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from rollcall_cli.data.thresholds import parse_fraction
from rollcall_cli.data.vocabulary import MOTIONS, THRESHOLD_BASES
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, states
from rollcall_cli.sources.conventions.motions import motion_named
from rollcall_cli.sources.conventions.wordings import NO_SIDE, YEA, Step, shape_of, step_of
from rollcall_cli.sources.lists import read_list
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import IngestReport

_LISTED = 200
_ALSO = {"wording": "motion_text text description question", "motion": "read_as", "threshold_base": "base"}


class _Reading(NamedTuple):
    wording: str
    step: Step | None
    threshold: str | None
    base: str | None


def read_motions(collector: Collector) -> None:
    """Apply `--motions`, and list the commonest wordings. Those of Congress are fixed, so they are not listed."""
    path, report = collector.options.motions, collector.report
    readings = _read_table(Path(path), collector.options.encoding, report) if path else []
    patterns = [(_pattern(reading.wording), reading) for reading in readings]
    by_wording: dict[str, list[RollCall]] = defaultdict(list)
    for rollcall in collector.rollcalls:
        wording = rollcall.question if rollcall.wording is None else rollcall.wording
        if wording is not None:
            by_wording[wording].append(rollcall)
    unused = dict.fromkeys(readings)
    # They are keyed by id, since a roll call may be found twice; the later copy is the one kept.
    listed: dict[tuple[str, str], tuple[str, str, str]] = {}
    for wording, rollcalls in by_wording.items():
        spaced = " ".join(wording.split())
        shape = shape_of(wording)
        own = next((r for pattern, r in patterns if pattern.fullmatch(spaced) or pattern.fullmatch(shape)), None)
        for rollcall in rollcalls:
            if own:
                unused.pop(own, None)
                _apply(own, rollcall)
            if own or not congress.ROLLCALL_ID.fullmatch(rollcall.rollcall_id):
                step = own.step if own and own.step else step_of(wording)
                yea = step.yea if step.motion == rollcall.motion else YEA.get(rollcall.motion, NO_SIDE)
                listed[rollcall.chamber, rollcall.rollcall_id] = shape[:120] or "(none)", rollcall.motion, yea
    counts = Counter(listed.values()).most_common()
    report.wordings = [
        {"wording": wording, "motion": motion, "yea": yea, "count": count}
        for (wording, motion, yea), count in counts[:_LISTED]
    ]
    unknown = {wording: count for (wording, motion, _), count in counts if motion == "other"}
    what = "roll calls whose wording is not known, read as other (state it with --motions)"
    report.warn(what, *unknown, count=sum(unknown.values()))
    report.warn("rows of --motions that fit no wording", *(reading.wording for reading in unused))


def _pattern(wording: str) -> re.Pattern[str]:
    """The whole wording, so that "Table" leaves "Remove from Table" alone. A star is any text."""
    pattern = ".*".join(map(re.escape, " ".join(wording.split()).split("*")))
    return re.compile(re.sub("['’]", "['’]", pattern), re.IGNORECASE)


def _apply(reading: _Reading, rollcall: RollCall) -> None:
    if reading.step and reading.step.motion != rollcall.motion:
        rollcall.motion = reading.step.motion
        if rollcall.wording is not None:
            rollcall.question = reading.step.question
        if rollcall.threshold_assumed and rollcall.source in states.SOURCES:
            states.assume_threshold(rollcall)
        elif rollcall.threshold_assumed:
            rollcall.threshold, rollcall.threshold_base, _ = congress.threshold(None, rollcall.chamber, rollcall.motion)
    if reading.threshold:
        rollcall.threshold, rollcall.threshold_assumed = reading.threshold, False
    rollcall.threshold_base = reading.base or rollcall.threshold_base


def _read_table(path: Path, encoding: str | None, report: IngestReport) -> list[_Reading]:
    """The rows, those without a star first."""
    wanted = "wording motion threshold threshold_base"
    table = read_list(path, wanted, needs="wording motion|threshold|threshold_base", also=_ALSO, encoding=encoding)
    report.skip("parts of --motions", *table.notes)
    readings: dict[str, _Reading] = {}
    for row in table.rows:
        try:
            reading = _reading(*(row[column] for column in wanted.split()))
            if readings.setdefault(reading.wording.lower(), reading)[1:] != reading[1:]:
                raise ValueError(f"{reading.wording[:60]!r} is read otherwise on an earlier line. Keep one")
        except ValueError as error:
            raise RollcallError(f"{row['place']}: {error}.") from None
    return sorted(readings.values(), key=lambda reading: "*" in reading.wording)


def _reading(wording: str | None, motion: str | None, threshold: str | None, base: str | None) -> _Reading:
    if not wording or not (motion or threshold or base):
        raise ValueError("give a wording, and a motion or a threshold for it")
    if base and base.lower() not in THRESHOLD_BASES:
        raise ValueError(f"threshold_base is {base[:60]!r}. Write {' or '.join(THRESHOLD_BASES)}")
    step = None
    if motion:
        name, step = motion_named(motion), step_of(motion)
        if name and step.motion != name:
            step = Step(name, None if name == "other" else name.capitalize(), YEA.get(name, NO_SIDE))
        elif step.question is None and name != "other":
            raise ValueError(f"there is no motion {motion[:60]!r}. Choose from: {', '.join(MOTIONS)}")
    return _Reading(wording, step, threshold and parse_fraction(threshold), base and base.lower())
