"""How scores are named to the user. Imports nothing heavy, so that every command can use it."""

from collections.abc import Mapping

# Each score has a label and a number of decimals. Coverage is shown as a percentage.
WHIP_SCORES = {
    "tally_error": ("Tally error", 1),
    "width": ("90% width", 1),
    "coverage": ("Coverage", 3),
    "interval_score": ("Interval score", 1),
    "defector_hits": ("Defector hits", 3),
    "log_loss": ("Log loss, yea or nay", 3),
    "pass_brier": ("Brier of passage", 3),
}


def conditional_note(told: Mapping[str, int] | None) -> str:
    what = "{positions:,} party positions and {ballots:,} ballots".format_map(told) if told else "part of the outcome"
    return (
        f"Conditional: the model was told {what} in advance, so these are not a cold forecast's scores. Told ballots "
        "are left out of defector hits and the yea-or-nay log loss. Of the baselines, only as-told knows the same."
    )
