"""Why one member's forecast differs from their party's."""

from typing import Any

import numpy as np

from rollcall_cli.forecaster.ballots import Course
from rollcall_cli.forecaster.forecast import Forecast
from rollcall_cli.forecaster.leanings import signs_of

# The first entry with a prefix of a feature's name describes it.
_REASONS = {
    "They sponsor or cosponsor it": ("is_",),
    "Sponsors from their state": ("authors_state", "cosponsors_in_state"),
    "How they and their allies voted on it in committee": ("committee_",),
    "Their earlier votes on this measure": ("last_", "moderation_on_measure"),
    "Their votes on similar questions": ("leaning",),
    "Their votes on this kind of motion": ("on_kind", "moderation_on_kind"),
    "Their votes on this author's motions": ("on_author",),
    "How often they cross party lines": ("moderation", "recent_moderation", "career_crossed"),
    "How often they dissent from a consensus": ("dissent", "career_dissented"),
    "Whether members who vote like them back it": ("ties_to", "graph_model_to"),
    "Whose bills they cosponsor": ("company",),
}
_OTHER = "Their length of service, and the kind of vote"
_NEGLIGIBLE = 0.005


def reasons(made: Forecast, index: int, quadrant: int, column: int) -> list[dict[str, Any]]:
    """Split a member's log odds of a yea, less their group's, among the kinds of evidence, if the vote goes one way."""
    evidence = made.evidence
    peers = np.zeros_like(evidence.seated)
    peers[index] = evidence.group[index] == evidence.group[index, column]
    course = Course.of(evidence, made.support.precedents.arcs[:, quadrant])
    features = {name: values[peers[evidence.seated]] for name, values in made.features.items()}
    parts = made.stance.contributions(
        course.turned(features, made.leanings.given(signs_of(course.own, course.rest)), peers)
    )
    own = course.breaking[index, column] * (parts[peers[index, :column].sum()] - parts.mean(axis=0))
    totals: dict[str, float] = {}
    for name, value in zip(made.stance.names, own.tolist(), strict=True):
        plain = name.rpartition(":")[2]
        reason = next((text for text, prefixes in _REASONS.items() if plain.startswith(prefixes)), _OTHER)
        totals[reason] = totals.get(reason, 0) + value
    ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
    return [{"reason": reason, "log_odds": value} for reason, value in ranked if abs(value) > _NEGLIGIBLE]
