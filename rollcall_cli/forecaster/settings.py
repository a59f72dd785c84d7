"""Every number of the forecaster that a user might change, with `--set train.NAME=VALUE`.

The defaults were chosen on the US House up to 2010. This module imports nothing heavy, and nothing of the package.
"""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(ge=1, le=100_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Chance = Annotated[float, Meta(gt=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=100_000)]


@dataclass(frozen=True)
class ForecasterSettings:
    # How a list of members' positions is read.

    fair_list_prior: Chance = 0.25
    """The chance, before its names are read, that a list is a fair sample of the chamber."""
    same_selection: Share = 0.9
    """The chance that a party's members came onto a list in the same way as the other parties' did."""
    surprising_names: Chance = 0.15
    """The share of a list's names who are there for reasons that their record does not show."""
    parties_move_together: Share = 0.8
    """How far one party's names speak for another party, from 0 (not at all) to 1 (as in the precedents)."""
    own_reasons: Chance = 0.002
    """The chance that a pin in a fair sample says nothing of anyone else."""
    lean_ratio: Annotated[float, Meta(ge=1, le=1000)] = 4.0
    """A lean multiplies the odds that its member votes that way by this."""
    lean_floor: Chance = 0.1
    """A member who is said to lean one way had at least this chance of going that way."""
    lean_weight: Share = 0.25
    """As evidence about other members, a lean counts as this much of a firm position."""
    ally_variance: Positive = 1.5
    """How far members who break ranks together stray from their forecasts, as a variance in log odds."""
    small_party_loyalty: Chance = 0.93
    """The share of a party with no line of its own who follow its stated position."""
    short_list: Positive = 2.0
    """A list of this many names or fewer moves a party only toward their side. The limit fades by twice as many."""

    # Turnout.

    close_margin: Share = 0.025
    """A vote is close, and so draws absent members in, when its share of yeas is this near the threshold."""
    fewest_for_turnout: Share = 0.1
    """The share of members that a fair sample must cover before its absences speak for the rest."""
