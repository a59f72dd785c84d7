"""Every number of the forecaster that a user might change, with `--set train.NAME=VALUE`.

Except where a comment says otherwise, the defaults were chosen on the US House up to 2010.
This module imports nothing heavy.
"""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(ge=1, le=10_000)]
Sample = Annotated[int, Meta(ge=100, le=10_000_000)]
Depth = Annotated[int, Meta(ge=1, le=16)]
Share = Annotated[float, Meta(ge=0, le=1)]
Chance = Annotated[float, Meta(gt=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=100_000)]
Weight = Annotated[float, Meta(ge=0, le=20)]
LogOdds = Annotated[float, Meta(ge=-20, le=20)]


@dataclass(frozen=True)
class ForecasterSettings:
    without: tuple[str, ...] = ()
    """The groups of evidence to leave out."""
    graph_model: bool = False
    """Whether influence-gcn is also trained, and its member vectors are read."""
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    """Decides which ballots and features the trees are shown."""

    # What is read of the record.

    half_life_days: Positive = 900.0
    """In training, a roll call counts half for every so many days of its age."""
    habit_days: Positive = 160.0
    """A member's habits fade by half in so many sitting days."""
    recent_days: Positive = 25.0
    """What counts as recent fades by half in so many sitting days."""
    habit_prior: Positive = 0.9
    """A member is taken to vote like their party until they have about this many breaks' worth of record."""
    consensus: Chance = 0.7
    """A nay is a dissent from a consensus when at least this share of every side voted yea."""
    fewest_votes: Count = 10
    """A member with fewer votes than this is a newcomer, and is placed by the bills that they sign."""
    signing_days: Positive = 365.0
    """A signature on a bill fades by half in so many days."""
    signing_lately_days: Positive = 21.0
    """The same for telling whether a member has stopped signing, as the ill and the absent do."""
    words_read: Count = 70
    """So many words are read from the start of each text, to find those that two roll calls share."""
    graph_dimensions: Annotated[int, Meta(ge=1, le=256)] = 16
    """The influence graph is summarised by this many numbers for each member."""

    # Each party's support.

    precedents_kept: Count = 3000
    """The most training roll calls of one family that a vote is compared with. Time grows with its cube."""
    precedents_weighed: Count = 800
    """So many of the latest of them decide which kinds of likeness matter."""
    kernel_steps: Count = 10
    """Those weights are refined in so many steps."""
    habits_carried: Share = 0.9
    """How much of one majority's habits are taken to carry over to the next."""
    month_days: Positive = 30.0
    """The mood of the moment lasts about so many days."""
    year_days: Positive = 500.0
    """The ways of a term last about so many days."""
    support_trees: Count = 110
    """So many rounds of trees refine which parties are for, and as many forecast the share absent."""
    support_depth: Depth = 5
    """The depth of the trees that refine which parties are for."""
    support_rate: Chance = 0.06
    """The learning rate of both."""
    unseen_outcome: Positive = 0.15
    """A line-up of the parties that never came up in training counts as so many roll calls."""
    fewest_analogues: Count = 12
    """A line-up with fewer roll calls than this borrows its spread from the others."""
    analogues_reach: Positive = 1.5
    """A forecast's spread comes from about this many times the square root of the roll calls that it could use."""
    analogues_corrected: Share = 0.8
    """Their outcomes are moved by this share of the gap between their forecasts and this one."""
    borrowed_share: Share = 0.25
    """The weight of the second opinion, which reads a bill's trail and also learns from other chambers."""
    borrowed_when_new: Share = 0.65
    """Its weight under a majority that the chamber has no training votes of."""
    settling_votes: Positive = 300.0
    """After so many of them, its weight is halfway between the two."""
    borrowed_votes: Sample = 20_000
    """The most votes that it learns from. The legislature's own come first, and then the latest of the others'."""
    other_legislatures: Share = 0.3
    """A vote in another legislature counts for this much of one in this."""

    # Little history, or a new majority. These were chosen on the US House of 1995 and 2007, each trained on one year.

    doubt_lasts: Positive = 600.0
    """Ranges are widened until so many votes under today's majority can be read."""
    doubt_of_likeness: Share = 0.5
    """With none, this share of a forecast's spread comes from all earlier votes, and not from the most alike."""
    doubt_of_sides: Share = 0.07
    """With none, this share of the forecast of which parties are for is only how they usually line up."""
    doubt_of_unity: Share = 0.1
    """With none, each party's share of yeas may stray by about this much more, on the arcsine scale."""
    doubt_of_absence: Weight = 0.25
    """With none, the logarithm of the share absent may stray by about this much more."""

    # A chamber where three or more parties take sides. These were chosen on the Swiss National Council up to 2020
    # and the Czech Senate up to 2013.

    lineup_trees: Count = 90
    """So many trees forecast each party's share of yeas, and as many its share of abstentions."""
    lineup_depth: Depth = 4
    """Their depth."""
    lineup_rate: Chance = 0.04
    """Their learning rate."""
    lineup_leaf: Positive = 1.0
    """The least weight of parties' votes in one of their leaves."""
    lineup_penalty: Positive = 10.0
    """How hard their leaves are pulled toward no effect."""
    lineups_kept: Count = 2000
    """So many of the latest line-ups of the parties are the ways that a vote could go."""
    lineups_reach: Positive = 0.25
    """An earlier line-up counts for about a third if its forecast was this far from today's, in each party's share."""
    lineups_unseen: Chance = 0.05
    """The weight of line-ups that are pieced together from the precedents, and may never have come up."""
    lineups_slack: Positive = 0.002
    """How far the weighted line-ups may miss the trees' forecasts, rather than rest on a few of them."""
    movers_loyalty: Weight = 3.0
    """The log odds by which a member is likelier than their party to back a proposal that bears their name."""
    abstention_prior: Positive = 4.0
    """A member is taken to abstain like their party until they have about this many abstentions' worth of record."""
    abstention_votes: Positive = 10.0
    """After so many votes on one party's motions, they say as much of who will abstain as all recent votes do."""
    divided_chamber: Chance = 0.15
    """A vote shows who governs if at least this share of the yeas and nays was on its smaller side."""
    government_days: Positive = 12.0
    """What such votes show fades by half in so many sitting days."""

    # Who breaks ranks, and who is absent.

    divided: Chance = 0.012
    """A roll call divided a party if at least this share of it was on its smaller side."""
    leanings_kept: Count = 2400
    """The most such roll calls from which members' leanings are read. Time grows with its cube."""
    leanings_weighed: Count = 450
    """So many of the latest of them decide which kinds of likeness matter."""
    ballots_sampled: Sample = 120_000
    """The trees for breaking ranks learn from about so many ballots, with the surprising ones favoured."""
    absences_sampled: Sample = 60_000
    """The trees for absence learn from about so many."""
    member_trees: Count = 90
    """The number of trees of each kind."""
    member_depth: Depth = 7
    """The depth of the trees for breaking ranks."""
    absence_depth: Depth = 4
    """The depth of the trees for absence."""
    member_rate: Chance = 0.15
    """Their learning rate."""
    smallest_leaf: Positive = 20.0
    """The least weight of ballots in one of their leaves, in a chamber the size of the US House."""
    leaf_penalty: Positive = 100.0
    """How hard their leaves are pulled toward no effect, in such a chamber."""
    stance_shrinkage: Share = 0.95
    """This share of a member's forecast difference from their party is believed."""
    absence_shrinkage: Share = 0.9
    """The same for how much more or less than others they are absent."""

    # Which party backs which ideas.

    compared_titles: Annotated[int, Meta(ge=1, le=2000)] = 250
    """How many earlier bills a title is compared with."""
    weight_of_votes: Weight = 1.5
    """How much an earlier bill counts if it had a recorded vote."""
    weight_of_signers: Weight = 0.6
    """How much an earlier bill counts for each unit in the logarithm of its signers."""
    doubt_of_side: Positive = 0.003
    """How many identical bills' worth of doubt there is about whose cause an idea is."""
    doubt_of_sponsor: Positive = 8.0
    """How many bills' worth of doubt there is that a member's bills divide the parties more or less than others'."""
    opposite_likeness: Share = 0.4
    """What is left of two titles' likeness if only one of them would ban, repeal or cut something."""
    lean_by_count: Weight = 0.8
    """The weight, in an idea's lean, of the log odds that the closest bills are one party's."""
    lean_by_regression: Weight = 1.3
    """The weight, in an idea's lean, of the regression on similar bills' words."""

    # Who is for a bill that nobody has scheduled. It is a party's cause if that party is for it and the other against,
    # and odds are relative to both being for. The numbers for words, sponsors and votes elsewhere were chosen on
    # Colorado's first committee votes of 2018 to 2021, and those for signers on the US House's floor votes.

    majority_cause: LogOdds = -1.4
    """The log odds that an ordinary bill with no sponsor is the majority's cause."""
    minority_cause: LogOdds = -1.3
    """The log odds that an ordinary bill with no sponsor is the minority's cause."""
    nobodys_cause: LogOdds = -3.0
    """The log odds that both parties are against an ordinary bill."""
    divisive_lean: Weight = 0.15
    """The log odds added to either cause for each unit of an idea's lean, whichever way it points."""
    lean_beside_sponsor: Share = 0.3
    """The part of an idea's lean that still counts once the sponsor's side is known."""
    divisive_words: Weight = 5.0
    """The log odds added to either cause if similar bills divide the parties wholly more than others do."""
    plain_words: Weight = 2.6
    """How many times more a draft's words count. A user says what it does, where an official title often hides it."""
    divisive_sponsor: Weight = 3.7
    """The log odds added to either cause if the sponsor's other bills divide the parties wholly more than others do."""
    sponsors_cause: Weight = 0.35
    """The log odds that a sponsor adds to the bill's being their own party's cause."""
    sponsors_opponents: Weight = 2.2
    """The log odds that a sponsor takes from its being the other party's."""
    decisive_lean: Positive = 2.0
    """The lean at which the words overrule a sponsor of the other party half the time."""
    decisive_draft_lean: Positive = 1.3
    """The same for a draft, whose words are plainer, and whose sponsor may be no more than the user's hope."""
    stated_cause: Weight = 1.6
    """The log odds added to a party's cause when the user says that the idea is theirs."""
    own_signers: Weight = 0.6
    """The log odds added to a party's cause for each unit in the logarithm of its signers."""
    first_crossing: Weight = 0.6
    """The log odds taken from a party's cause once anyone of the other party cosponsors."""
    further_crossing: Weight = 1.3
    """The log odds taken from it for each unit in the logarithm of those cosponsors."""

    committee_ballots: Weight = 0.7
    """How many independent ballots a party's vote on the bill in the other chamber's committee is worth."""
    own_committee_ballots: Weight = 2.0
    """The same in this chamber's committee, whose members will vote again."""
    other_chamber_ballots: Weight = 0.7
    """How many independent ballots a party's vote on the bill in the other chamber is worth."""
    changed_minds: Chance = 0.01
    """The share of a party that votes otherwise elsewhere, however united it is here."""
    passed_by_consent: Weight = 3.0
    """The log odds taken from either cause if the other chamber passed the bill with nobody objecting."""
    reported_like_floor: Share = 0.9
    """The chance that a bill which this chamber's committee has reported goes as scheduled bills do."""
    backers_stray: Chance = 0.09
    """How far a party that backs a contested bill strays from unanimity, on the arcsine scale: about 4% of it."""
    opponents_stray: Chance = 0.16
    """The same for a party that opposes it: about 10%, on an issue that divides the parties no more than most."""
    divisive_discipline: Weight = 2.0
    """How far the logarithm of that falls if similar bills divide the parties wholly more than others do."""
    signers_stay: Share = 0.9
    """The share of a bill's signers who vote for it even if their party is against."""
    signers_loyalty: Weight = 5.0
    """The log odds of a yea that signing such a bill adds to a member's, among the others of their party."""
    held_against_majority: Chance = 0.02
    """How likely the leaders are to hold a vote that their party opposes, beside one that it backs."""
    usually_moved: Share = 0.8
    """The share of bills that must reach the floor through a recorded step, for one without any to be unlike them."""

    # How a list of members' positions is read.

    fair_list_prior: Chance = 0.25
    """The chance, before its names are read, that a list is a fair sample of the chamber."""
    same_selection: Share = 0.9
    """The chance that a party's members came onto a list in the same way as the other parties' did."""
    surprising_names: Chance = 0.25
    """The share of a list's names who are there for reasons that their record does not show."""
    parties_move_together: Share = 0.8
    """How far one party's names speak for another party, from 0 (not at all) to 1 (as in the precedents)."""
    party_left_out: Chance = 0.3
    """The chance that whoever made a list did not ask a party that has no name on it."""
    list_misleads: Share = 0.3
    """The chance that a short, selected list says nothing of the members who are not on it."""
    long_list: Positive = 20.0
    """That chance halves with every so many names."""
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
    graph_share: Share = 0.3
    """The influence graph has this share in deciding who those are. Votes on similar questions have the rest."""
    ally_votes: Count = 400
    """So many of the most similar earlier votes are read for that."""
    small_party_loyalty: Chance = 0.93
    """The share of a party with no line of its own who follow its stated position."""
    short_list: Positive = 3.0
    """A list of this many names or fewer moves a party only toward their side."""
    list_fade: Positive = 5.0
    """That limit fades away over so many further names."""

    # Turnout.

    close_margin: Share = 0.025
    """A vote is close, and so draws absent members in, when its share of yeas is this near the threshold."""
    fewest_for_turnout: Share = 0.1
    """The share of members that a fair sample must cover before its absences speak for the rest."""
