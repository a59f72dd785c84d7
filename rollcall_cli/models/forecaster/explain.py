"""Why one member's forecast differs from their side's."""

from typing import Any

import numpy as np

from rollcall_cli.models.forecaster import ballots, learners
from rollcall_cli.models.forecaster.ballot_features import stance_features
from rollcall_cli.models.forecaster.model import Forecast

# The first entry with a prefix of a feature's name describes it.
_REASONS = {
    "They sponsor or cosponsor it": ("is_",),
    "Sponsors from their state": ("authors_state", "cosponsors_in_state"),
    "Their earlier votes on this measure": ("last_", "moderation_on_measure"),
    "Their votes in this policy area": ("on_area", "moderation_on_area"),
    "Their votes on bills with similar text": ("on_similar",),
    "Their votes on this kind of motion": ("on_kind", "moderation_on_kind"),
    "Their votes on this author's motions": ("on_author",),
    "How often they cross party lines": ("moderation", "recent_moderation"),
    "How often they dissent from a consensus": ("dissent",),
    "How their neighbours in the influence graph vote": ("neighbours",),
    "Whether members who vote like them back it": ("influence_to", "deviation_to", "graph_model_to"),
    "Whose bills they cosponsor": ("company",),
}
_OTHER = "Their length of service, and the kind of vote"
_NEGLIGIBLE = 0.005


def explain(made: Forecast, index: int, column: int) -> dict[str, Any]:
    """Split a member's log odds of a yea, less their side's, among the kinds of evidence. Pins play no part."""
    evidence = made.evidence
    side = np.zeros_like(evidence.seated)
    side[index] = evidence.group[index] == evidence.group[index, column]
    names, features = ballots.gather(stance_features(evidence, made.support), side)
    parts = learners.contributions(features, made.fit.arrays["ballots.stance"])
    weight, support = (
        float(evidence.ledger.own_and_rest(values, evidence.rows)[0][index, column])
        for values in (ballots.stance_weight(made.support), made.support.shares)
    )
    own = weight * (parts[side[index, :column].sum()] - parts.mean(axis=0))
    totals: dict[str, float] = {}
    for name, value in zip(names, own.tolist(), strict=True):
        reason = next((text for text, prefixes in _REASONS.items() if name.startswith(prefixes)), _OTHER)
        totals[reason] = totals.get(reason, 0) + value
    ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
    return {
        "side_support": support,
        "reasons": [{"reason": reason, "log_odds": value} for reason, value in ranked if abs(value) > _NEGLIGIBLE],
    }
