"""Abstention, which in a parliament is a party's choice and not absence.

How much of each party abstains comes with its line-up; see `lineups.py`. This says which of its members do.
"""

import numpy as np

from rollcall_cli.forecaster.evidence import Evidence


def abstention_habits(evidence: Evidence) -> np.ndarray:
    """Return, by roll call and member, their odds of abstaining as a multiple of their party's."""
    history, settings = evidence.history, evidence.settings
    if not evidence.uses("history"):
        return np.ones(evidence.seated.shape)
    expected = history.by_seat(history.abstaining, history.held) * (history.voted | history.abstained)
    did, usual = (history.sums(each, evidence.rows, settings.habit_days) for each in (history.abstained, expected))
    return (did + settings.abstention_prior) / (usual + settings.abstention_prior)


def chances_of_abstaining(shares: np.ndarray, habits: np.ndarray) -> np.ndarray:
    """`shares` has, by draw and member, the share of their party that abstains."""
    return shares * habits / (shares * habits + 1 - shares)
