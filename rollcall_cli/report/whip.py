"""The whip count: one forecast as a page, with a seat chart and the tally's distribution."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from statistics import fmean
from typing import Any

from rollcall_cli.report.page import party_colors, render_page
from rollcall_cli.report.scales import Scale, count_scale
from rollcall_cli.report.seats import hemicycle, point

Member = dict[str, Any]

# Each begins at a chance of a yea, given that the member votes yea or nay.
_STANCES = ((0.85, "yea"), (0.6, "lean-yea"), (0.4, "toss-up"), (0.15, "lean-nay"), (0, "nay"))
STANCE_LABELS = {
    "yea": "Likely yea",
    "lean-yea": "Leans yea",
    "toss-up": "Toss-up",
    "lean-nay": "Leans nay",
    "nay": "Likely nay",
    "absent": "Likely not voting",
}
_RADIUS = 500  # This is the seat chart's radius, in its own units.
_RIM = 512
_TAIL = 0.002  # This much of the tally's probability is left off each end of its chart.
_FEWEST_BARS, _MOST_BARS = 12, 60


def whip_page(forecast: dict[str, Any], entered: Mapping[str, Mapping[str, str]] | None = None) -> str:
    """Render what `predict --json` prints. `entered` has the owners and notes to publish, by member."""
    members = [member | {"stance": stance(member)} for member in forecast["members"]]
    benches = benches_of(members)
    stances = Counter(member["stance"] for member in members)
    return render_page(
        "whip.html",
        forecast=forecast,
        entered=entered or {},
        members=sorted(members, key=lambda member: -member["p_yea"]),
        colors=party_colors(sorted(benches, key=lambda party: (-len(benches[party]), party))),
        labels=STANCE_LABELS,
        legend=[(name, label, stances[name]) for name, label in STANCE_LABELS.items() if stances[name]],
        chart=seat_chart(benches),
        tally=_tally_chart(forecast["tally"], forecast["votes_needed"], forecast["interval"]),
    )


def benches_of(members: list[Member]) -> dict[str, list[Member]]:
    """Seat the keenest party on the left, so that the undecided of both sides meet in the middle."""
    by_party: dict[str, list[Member]] = {}
    for member in sorted(members, key=_lean, reverse=True):
        by_party.setdefault(member["party"], []).append(member)
    return dict(sorted(by_party.items(), key=lambda bench: -fmean(map(_lean, bench[1]))))


def stance(member: Member) -> str:
    if member["p_not_voting"] > 0.5:
        return "absent"
    return next(name for least, name in _STANCES if _lean(member) >= least)


def _lean(member: Member) -> float:
    voting = member["p_yea"] + member["p_nay"]
    return member["p_yea"] / voting if voting > 0 else 0.5


def seat_chart(benches: dict[str, list[Member]]) -> dict[str, Any]:
    members = [member for bench in benches.values() for member in bench]
    seats, width = hemicycle(len(members))
    rims, before = [], 0
    for party, bench in benches.items():
        start, end = (math.pi * seat / len(members) for seat in (before, before + len(bench)))
        gap = min(0.005, (end - start) / 4)
        rims.append((party, point(start + gap, _RIM), point(end - gap, _RIM)))
        before += len(bench)
    dot = round(0.43 * width * _RADIUS, 1)
    return {
        "seats": [(point(s.angle, s.radius * _RADIUS), member) for s, member in zip(seats, members, strict=True)],
        "dot": dot,
        "rim": _RIM,
        "rims": rims,
        "box": f"{-_RIM - 8} {-_RIM - 8} {2 * _RIM + 16} {_RIM + 12 + dot}",
    }


def _tally_chart(tally: list[float], needed: int, interval: list[int]) -> dict[str, Any]:
    """Show where the probability is, and always the votes needed, however far off they are."""
    running = list(accumulate(tally))
    likely = [bisect_left(running, share * running[-1]) for share in (_TAIL, 1 - _TAIL)]
    first, last = min(*likely, *interval, needed - 1), max(*likely, *interval, needed)
    margin = max((_FEWEST_BARS - (last - first)) // 2, 1)
    first, last = max(first - margin, 0), min(last + margin, max(len(tally) - 1, needed))
    # In a large chamber a bar holds several tallies, and none straddles the votes needed.
    step = math.ceil((last - first + 1) / _MOST_BARS)
    starts = range(first - (first - needed) % step, last + 1, step)
    spans = [(max(start, 0), min(start + step, len(tally)) - 1) for start in starts]
    bars = [(least, most, share) for least, most in spans if (share := sum(tally[least : most + 1])) > 0]
    return {
        "across": count_scale(spans[0][0], max(spans[-1][1], needed)),
        "up": Scale(0, 1.08 * max(share for _, _, share in bars)),
        "bars": bars,
        "gap": 0.07 * step,
    }
