"""The numbers behind the count of a bill that nobody has scheduled.

Those on words, sponsors and votes elsewhere were chosen on Colorado's first committee votes of 2018 to 2021, and those
on signers from the US House's votes. `benchmarks/committee_votes.py` scores them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class UnscheduledSettings:
    """A bill is one party's cause if that party is for it and the other against. Odds are relative to both being for."""

    similar_bills: int = 250
    """How many earlier bills a title is compared with."""
    weight_of_votes: float = 1.5
    """How much an earlier bill counts if it had a recorded vote."""
    weight_of_signers: float = 0.6
    """How much an earlier bill counts for each unit in the logarithm of its signers."""
    doubt_of_side: float = 0.01
    """How many identical bills' worth of doubt there is about whose cause an idea is."""
    doubt_of_sponsor: float = 8.0
    """How many bills' worth of doubt there is that a member's bills divide the parties more or less than others'."""
    lean_by_count: float = 0.5
    """The weight, in an idea's lean, of the log odds that the closest bills are one party's."""
    lean_by_regression: float = 2.5
    """The weight, in an idea's lean, of the regression on similar bills' words."""

    majority_cause: float = -1.4
    """The log odds that an ordinary bill with no sponsor is the majority's cause."""
    minority_cause: float = -1.3
    """The log odds that an ordinary bill with no sponsor is the minority's cause."""
    nobodys_cause: float = -3.0
    """The log odds that both parties are against a bill."""
    divisive_lean: float = 0.15
    """The log odds added to either cause for each unit of an idea's lean, whichever way it points."""
    lean_beside_sponsor: float = 0.3
    """The part of an idea's lean that still counts once the sponsor's side is known."""
    divisive_words: float = 5.0
    """The log odds added to either cause if similar bills divide the parties wholly more than others do."""
    divisive_sponsor: float = 3.7
    """The same, for the sponsor's other bills."""
    sponsors_cause: float = 0.35
    """The log odds that a sponsor adds to the bill's being their own party's cause."""
    sponsors_opponents: float = 2.2
    """The log odds that a sponsor takes from its being the other party's."""
    decisive_lean: float = 2.0
    """The lean at which the words overrule a sponsor of the other party half the time."""
    stated_cause: float = 1.6
    """The log odds added to a party's cause when the user says that the idea is theirs."""
    own_signers: float = 0.6
    """The log odds added to a party's cause for each unit in the logarithm of its signers."""
    first_crossing: float = 0.6
    """The log odds taken from a party's cause once anyone of the other party cosponsors."""
    further_crossing: float = 1.3
    """The log odds taken from it for each unit in the logarithm of those cosponsors."""

    committee_ballots: float = 0.7
    """How many independent ballots a party's vote on the bill in committee is worth."""
    other_chamber_ballots: float = 0.7
    """How many independent ballots a party's vote on the bill in the other chamber is worth."""
    changed_minds: float = 0.01
    """The share of a party that votes otherwise elsewhere, however united it is here."""
    passed_by_consent: float = 3.0
    """The log odds taken from either cause if the other chamber passed the bill with nobody objecting."""
    reported_like_floor: float = 0.9
    """The chance that a bill which this chamber's committee has reported goes as scheduled bills do."""
    loose: float = 0.15
    """The chance that the parties are not as united as on the floor, where the leaders have worked on them."""
    signers_stay: float = 0.9
    """The share of a bill's signers who vote for it even if their party is against."""
    held_against_majority: float = 0.02
    """How likely the leaders are to hold a vote that their party opposes, beside one that it backs."""
    usually_moved: float = 0.8
    """The share of bills that must reach the floor through a recorded step, for one without any to be unlike them."""


SETTINGS = UnscheduledSettings()
