"""The ways in which a vote on a bill could go, with or without the leaders' blessing.

The forecaster learns from the votes that leaders chose to hold, and so believes that the majority backs nearly
anything. For any other bill, the chances of who is for and who against come from evidence that the leaders did not
select: its words, its signers, and the parties' votes on it elsewhere. The floor still says who breaks ranks.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import special

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION
from rollcall_cli.data.direction import FOR_THE_BILL
from rollcall_cli.data.vocabulary import DRAFT_ID
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.evidence import Evidence
from rollcall_cli.forecaster.history import DIRECTIONS, QUADRANTS
from rollcall_cli.forecaster.ideas import EarlierBills, Idea, index_titles, one_sidedness
from rollcall_cli.forecaster.precedents import from_arc, to_arc
from rollcall_cli.forecaster.settings import ForecasterSettings

_NEITHER, _BOTH = 0, 3  # In these quadrants the first two groups agree.
_CAUSES = [2, 1]  # Each side has here the quadrant in which it alone is for.
_SIDES = np.array([GOVERNING, OPPOSITION])
_MOVES = ("reported", "discharged", "rule", "suspension_moved", "debated", "senate_consent", "conference")
_LEVELS = (np.arange(24) + 0.5) / 24  # These are levels of a party's support, on the scale of `to_arc`.
_STEEPNESS = 6  # With this, a lean that is a little short of decisive leaves the sponsor's side nearly all its weight.
_DRAFT_STEEPNESS = 2  # where a draft's words and its sponsor disagree, neither is trusted
_SHORTEST_TITLE = 8  # A title of fewer words than this is read together with the start of the summary.


@dataclass(frozen=True)
class Premise:
    """What a forecast takes as given. The default is that of a vote that was held."""

    scheduled: bool = True  # The leaders have chosen to hold the vote.
    reported: bool = False  # A committee of this chamber has approved the bill.
    own_committee: bool = False  # A committee of this chamber has held a roll call on it.
    idea_of: str | None = None  # The user says that it is this party's idea.
    government: tuple[str, ...] = ()  # the parties that the user says govern


HELD = Premise()


@dataclass(frozen=True)
class Clues:
    """What shows where the parties stand on a bill. Arrays go by side: the majority, then the minority."""

    idea: Idea  # Here a positive lean is toward the majority.
    draft: bool  # The words are the user's own.
    sponsor_divides: float
    sponsor: int  # This is the sponsor's side, or -1.
    stated: int  # The user says that it is this side's idea. It is -1 if they have not said.
    cosponsors: np.ndarray
    seats: np.ndarray
    in_committee: np.ndarray  # This is the share in favor, or NaN.
    own_committee: bool  # That vote was of this chamber's own members.
    other_chamber: np.ndarray
    by_consent: bool  # The other chamber passed it with nobody objecting.


def sponsor_overruled(clues: Clues, settings: ForecasterSettings) -> float:
    """Return the chance that the sponsor has crossed over: that the bill is plainly what the other party wants."""
    if clues.sponsor < 0:
        return 0.0
    if clues.stated >= 0:
        return float(clues.stated != clues.sponsor)
    against = max(-clues.idea.lean if clues.sponsor == GOVERNING else clues.idea.lean, 0)
    if clues.idea.divides <= 0:
        return 0.0
    if clues.draft:
        odds = (against / settings.decisive_draft_lean) ** _DRAFT_STEEPNESS
    else:
        odds = (against / settings.decisive_lean) ** _STEEPNESS
    return float(odds / (1 + odds))


def quadrant_chances(clues: Clues, settings: ForecasterSettings) -> np.ndarray:
    """Return the chance of each quadrant before the votes elsewhere are weighed: a multinomial logit."""
    idea, chance_crossed = clues.idea, sponsor_overruled(clues, settings)
    common = np.array([settings.majority_cause, settings.minority_cause])
    by_words = settings.divisive_words * idea.divides * (settings.plain_words if clues.draft else 1)
    common += by_words + settings.divisive_lean * abs(idea.lean)
    common += one_sidedness(clues.cosponsors + (clues.sponsor == _SIDES), clues.cosponsors[::-1], settings)
    common -= settings.passed_by_consent * clues.by_consent

    def chances(lean: float, added: np.ndarray | float = 0) -> np.ndarray:
        if clues.stated >= 0:
            whose = np.where(clues.stated == _SIDES, settings.stated_cause, -np.inf)
        else:
            whose = np.log(2 * special.expit([lean, -lean]))  # This is 0 for both sides if the words favor neither.
        scores = np.zeros(QUADRANTS)
        scores[_NEITHER] = settings.nobodys_cause + min(by_words, 0)
        scores[_CAUSES] = common + whose + added
        return special.softmax(scores)

    if clues.sponsor < 0:
        return chances(idea.lean)
    sponsored = np.where(clues.sponsor == _SIDES, settings.sponsors_cause, -settings.sponsors_opponents)
    sponsored += settings.divisive_sponsor * clues.sponsor_divides
    loyal = chances(settings.lean_beside_sponsor * idea.lean, sponsored)
    return chance_crossed * chances(idea.lean) + (1 - chance_crossed) * loyal


def cause_chances(clues: Clues, settings: ForecasterSettings) -> np.ndarray:
    """Return, by side, the chance that it is for the bill and the other is against, before any votes elsewhere."""
    return quadrant_chances(clues, settings)[_CAUSES]


def as_members_stand(floor: Analogues, clues: Clues, settings: ForecasterSettings, *, reported: bool) -> Analogues:
    """Turn the ways that a scheduled bill could go into those of the same bill without the leaders' blessing."""
    ways = _with_chances(_unselected(floor, clues.idea, settings), quadrant_chances(clues, settings))
    shares = from_arc(ways.arcs[:, :2])
    elsewhere = settings.changed_minds + (1 - 2 * settings.changed_minds) * shares
    log_likelihood = np.zeros(len(shares))
    for seen, ballots in (
        (clues.in_committee, settings.own_committee_ballots if clues.own_committee else settings.committee_ballots),
        (clues.other_chamber, settings.other_chamber_ballots),
    ):
        log_likelihood += ballots * np.nansum(seen * np.log(elsewhere) + (1 - seen) * np.log(1 - elsewhere), axis=1)
    weights = ways.weights * np.exp(log_likelihood)

    arcs = ways.arcs.copy()
    signers = (clues.cosponsors + (clues.sponsor == _SIDES)) / np.maximum(clues.seats, 1)
    arcs[:, :2] = to_arc(np.maximum(shares, settings.signers_stay * signers.clip(max=1)))
    ways = Analogues(arcs, weights / weights.sum(), 2 * (arcs[:, 0] > 0.5) + (arcs[:, 1] > 0.5))
    return _mixed(ways, floor, settings.reported_like_floor) if reported else ways


def _chances_of(ways: Analogues) -> np.ndarray:
    return np.bincount(ways.quadrant, ways.weights, QUADRANTS) / ways.weights.sum()


def _with_chances(ways: Analogues, chances: np.ndarray) -> Analogues:
    totals = np.bincount(ways.quadrant, ways.weights, QUADRANTS)
    return replace(ways, weights=ways.weights * (chances / totals)[ways.quadrant])


def _mixed(first: Analogues, second: Analogues, of_second: float) -> Analogues:
    return Analogues(
        np.vstack([first.arcs, second.arcs]),
        np.concatenate([(1 - of_second) * first.weights, of_second * second.weights]),
        np.concatenate([first.quadrant, second.quadrant]),
    )


def _unselected(floor: Analogues, idea: Idea, settings: ForecasterSettings) -> Analogues:
    """Return ways for every quadrant. Those in which both parties are for the bill are the floor's own.

    The floor is no guide to the others: a bill that the majority opposes gets there only if enough of them defect.
    """
    first, second = (levels.ravel() for levels in np.meshgrid(_LEVELS, _LEVELS))
    arcs, quadrant = np.column_stack([first, second]), 2 * (first > 0.5) + (second > 0.5)
    opponents_stray = settings.opponents_stray * np.exp(-settings.divisive_discipline * max(idea.divides, 0))
    strays = np.where(arcs > 0.5, (1 - arcs) / settings.backers_stray, arcs / opponents_stray)
    # Any further party stays where it usually is in that quadrant.
    even = _with_chances(floor, np.ones(QUADRANTS))
    usual = np.stack([(even.weights * (even.quadrant == each)) @ even.arcs[:, 2:] for each in range(QUADRANTS)])
    spread = Analogues(np.hstack([arcs, usual[quadrant]]), np.exp(-strays.sum(axis=1)) * (quadrant != _BOTH), quadrant)
    return _mixed(spread, replace(floor, weights=floor.weights * (floor.quadrant == _BOTH)), 0.5)


@dataclass(frozen=True)
class Unscheduled:
    """Reads the clues to a view's bills, and weighs the ways that their votes could go."""

    evidence: Evidence

    @property
    def settings(self) -> ForecasterSettings:
        return self.evidence.settings

    def ways(self, floor: Analogues, row: int, premise: Premise) -> Analogues:
        """`floor` is the forecast of the view's roll call `row` from the votes that were held."""
        if premise.scheduled and premise.idea_of is None and not self.unlike_floor_bills[row]:
            return floor
        backers = self._group_of(premise.idea_of, row)
        if not self.evidence.history.lines.by_role:
            # Where no party governs, none decides alone what is voted on, so the floor is a fair guide.
            return self._backed_by(floor, backers)
        reported = premise.reported and premise.idea_of is None
        clues = self.clues(row, premise)
        today = as_members_stand(floor, clues, self.settings, reported=reported)
        if not premise.scheduled:
            return self._backed_by(today, backers) if backers > OPPOSITION else today
        chosen = _chances_of(today) * np.where(DIRECTIONS[:, GOVERNING], 1, self.settings.held_against_majority)
        # The floor's forecast cannot tell whether the minority objects, for want of a committee's vote or a rule.
        # For a bill on record it still knows much else, and so has half the say.
        chances = np.sqrt(chosen * _chances_of(floor)) if premise.idea_of is None and not clues.draft else chosen
        return _with_chances(floor, chances / chances.sum())

    def loyalty(self, row: int, premise: Premise) -> np.ndarray:
        """By member, the log odds that signing adds to a yea. The floor seldom shows signers against their party."""
        view = self.evidence.view
        signed = view.cosponsored[row] | (np.arange(view.members.height) == view.sponsor[row])
        if premise.scheduled:
            # The trees know what signing is worth on the floor, unless no earlier signature had a date to learn from.
            unlearned = view.agenda["motion"][row] in (*FOR_THE_BILL, "other") and not self._has_dated_signers
            signed = view.cosponsored[row] & unlearned
        return self.settings.signers_loyalty * signed * self.evidence.uses("sponsors")

    @cached_property
    def _has_dated_signers(self) -> bool:
        view = self.evidence.view
        return bool(view.cosponsored[: view.n_train].any())

    def clues(self, row: int, premise: Premise) -> Clues:
        view, uses = self.evidence.view, self.evidence.uses
        asked, group = view.agenda.row(row, named=True), self.evidence.history.group[row]
        sponsor, sponsor_id = (int(view.sponsor[row]), asked["sponsor_id"]) if uses("sponsors") else (-1, None)
        signed = view.cosponsored[row] & uses("sponsors")
        # A bill outlives its sponsor's seat, and may have begun in the other chamber.
        sponsors_party = self.earlier_bills.party_of(sponsor_id)
        side = group[sponsor] if sponsor >= 0 and group[sponsor] >= 0 else self._group_of(sponsors_party, row)

        def shares(place: str) -> np.ndarray:
            seen = np.array([asked[f"{place}_governing"], asked[f"{place}_opposition"]], float)
            return seen if uses("history") else np.full(2, np.nan)

        return Clues(
            idea=self._idea(row) if uses("text") else Idea(),
            draft=asked["bill_id"] == DRAFT_ID,
            sponsor_divides=self.earlier_bills.divides_by(sponsor_id, asked["bill_id"]),
            sponsor=min(int(side), OPPOSITION),  # A third party counts with the minority.
            stated=min(self._group_of(premise.idea_of, row), OPPOSITION),
            cosponsors=np.array([(signed & (group == each)).sum() for each in _SIDES]),
            seats=self.evidence.history.sizes[row, :2],
            in_committee=shares("in_committee"),
            own_committee=premise.own_committee,
            other_chamber=shares("other_chamber"),
            by_consent=bool(asked["did_senate_consent"]) and uses("actions"),
        )

    def read_earlier_bills(self) -> EarlierBills:
        """This is slow the first time. The evidence's memory keeps the work, and is saved with the model."""
        backing = self.evidence.view.backing
        index = self.evidence.remembered("titles", lambda: index_titles(backing["words"]))
        return EarlierBills(backing, index, self.settings)

    @cached_property
    def earlier_bills(self) -> EarlierBills:
        return self.read_earlier_bills()

    def _idea(self, row: int) -> Idea:
        view = self.evidence.view
        asked = view.agenda.row(row, named=True)
        titles = ". ".join(filter(None, (asked["short_title"], asked["title"])))
        if len(titles.split()) < _SHORTEST_TITLE:
            titles = ". ".join(filter(None, (titles, asked["summary"]))) or asked["subject"] or ""
        idea = self.earlier_bills.idea_of(titles, asked["bill_id"])
        sides = [self._group_of(party, row) for party in view.main_parties][:2]  # There may be fewer than two.
        return replace(idea, lean=idea.lean * (1 if sides == [0, 1] else -1 if sides == [1, 0] else 0))

    def _group_of(self, party: str | None, row: int) -> int:
        """Return the group in which most of a party's members sit, or -1 if it has none."""
        view = self.evidence.view
        if party not in view.parties:
            return -1
        groups = self.evidence.history.group[row, view.party[row] == view.parties.index(party)]
        return int(np.bincount(groups).argmax()) if len(groups) else -1

    def _backed_by(self, floor: Analogues, group: int) -> Analogues:
        if group < 0:
            return floor
        weights = floor.weights * np.where(floor.arcs[:, group] > 0.5, 1, np.exp(self.settings.nobodys_cause))
        return replace(floor, weights=weights / weights.sum())

    @cached_property
    def unlike_floor_bills(self) -> np.ndarray:
        """By roll call: it is on passing a bill that has not moved, in a chamber whose bills nearly all have."""
        view = self.evidence.view
        recorded = (pl.col(f"did_{move}") > 0 for move in _MOVES)
        acted = pl.any_horizontal(*recorded, pl.col("^(in_committee|other_chamber)_.*$").is_not_null())
        first_vote = np.full(view.measure.max() + 1, np.inf)
        np.minimum.at(first_vote, view.measure[: view.n_train], view.days[: view.n_train])
        moved = view.agenda.select(acted.fill_null(False)).to_series().to_numpy()
        described = pl.col("has_record") | pl.col("bill_id").eq_missing(DRAFT_ID)
        passage = view.agenda.select(described & (pl.col("motion") == "passage")).to_series().to_numpy()
        learned = moved[: view.n_train][passage[: view.n_train]]
        usual = len(learned) > 0 and learned.mean() >= self.settings.usually_moved
        return passage & ~moved & (first_vote[view.measure] >= view.days) & usual
