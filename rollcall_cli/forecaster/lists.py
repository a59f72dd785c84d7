"""What a list of members' positions says about the members who are not on it.

Nobody knows how a list was gathered, so being on it is part of the evidence. A *selection* gives the chance that
a member is listed, by how they will vote and by whether that breaks ranks. Every selection is weighed by how well
it explains the names. Six rebels and no loyalist then reads as a list of rebels, which says little of their
party's line. Eighty names on both sides, in the expected proportions, read as a fair sample.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.states import BLUR, MOSTLY_FOR, SHARES, STATES

# A selection is one of each of these. They span every order of size, and none is preferred.
_REBELS_LISTED = (0.01, 0.03, 0.08, 0.18, 0.32, 0.5, 0.7, 0.9, 0.99)
_LOYALISTS_TO_REBELS = (0.001, 0.01, 0.03, 0.1, 0.3, 1)
_YEAS_AND_NAYS_LISTED = ((1, 0.001), (1, 0.1), (1, 1), (0.1, 1), (0.001, 1))


@dataclass(frozen=True)
class Bench:
    """One party's members, before the list is read."""

    prior: np.ndarray  # The chance of each state.
    yea: np.ndarray  # Each member's chance of a yea, by state and member.
    way_states: np.ndarray  # The party's state in each way that the vote could go.
    for_it: np.ndarray  # By member: 1 for a firm yea, a part of that for a soft one, and otherwise 0.
    against_it: np.ndarray  # The same for nays.
    silent: np.ndarray  # Marks the members who are not on the list.

    @property
    def named(self) -> bool:
        return bool(self.for_it.any() or self.against_it.any())


@dataclass(frozen=True)
class Reading:
    states: list[np.ndarray]  # For each party, the weight of each state among its members who are not listed.
    fair: float  # The chance that the list is a fair sample.


@dataclass(frozen=True)
class _Selections:
    yeas_listed: np.ndarray  # The chance that a member who votes yea is listed, by state and selection.
    nays_listed: np.ndarray
    prior: np.ndarray
    fair: np.ndarray


@cache
def _selections(fair_prior: float) -> _Selections:
    rebels, ratio, sides = zip(*product(_REBELS_LISTED, _LOYALISTS_TO_REBELS, _YEAS_AND_NAYS_LISTED), strict=True)
    rebel, loyalist, (yeas, nays) = np.array(rebels), np.multiply(rebels, ratio), np.transpose(sides)
    fair = (rebel == loyalist) & (yeas == nays)
    return _Selections(
        yeas_listed=yeas * np.where(MOSTLY_FOR[:, None], loyalist, rebel),
        nays_listed=nays * np.where(MOSTLY_FOR[:, None], rebel, loyalist),
        prior=np.where(fair, fair_prior / fair.sum(), (1 - fair_prior) / (~fair).sum()),
        fair=fair,
    )


def read_list(benches: list[Bench], way_weights: np.ndarray, settings: ForecasterSettings) -> Reading:
    """Weigh every state of every party together with every selection."""
    selections, shared = _selections(settings.fair_list_prior), settings.same_selection
    likelihoods = [_likelihood(bench, selections, settings) for bench in benches]
    # A party's names came by the selection of the whole list, or else by one of their own.
    either_way = [shared * each + (1 - shared) * (each @ selections.prior)[:, None] for each in likelihoods]
    overall = [bench.prior @ each for bench, each in zip(benches, either_way, strict=True)]
    by_selection = selections.prior * np.prod(overall, axis=0)
    fair = float(by_selection[selections.fair].sum() / by_selection.sum())
    # No selection describes every real list, so a short one that is no fair sample is believed only in part.
    names = sum((~bench.silent).sum() for bench in benches)
    doubt = settings.list_misleads * (1 - fair) * 0.5 ** (names / settings.long_list)

    states = []
    for place, bench in enumerate(benches):
        from_others = np.tile(selections.prior, (STATES, 1))
        for other in (other for other in range(len(benches)) if other != place):
            given_ours = _states_given(bench, benches[other], way_weights, settings.parties_move_together)
            from_others *= given_ours @ either_way[other]
        selection = shared * from_others + (1 - shared) * selections.prior * from_others.sum(axis=1, keepdims=True)
        weights = bench.prior[:, None] * likelihoods[place] * selection
        read = _among_the_silent(bench, selections, weights) if bench.named else weights.sum(axis=1) / weights.sum()
        states.append((1 - doubt) * read + doubt * bench.prior)
    return Reading(states, fair)


def _states_given(ours: Bench, theirs: Bench, way_weights: np.ndarray, together: float) -> np.ndarray:
    """Return the chance of each of their states (a column) if we are in each of ours (a row)."""
    both = np.bincount(ours.way_states * STATES + theirs.way_states, way_weights, STATES**2).reshape(STATES, STATES)
    both = BLUR.T @ both @ BLUR * (theirs.prior > 0) + 1e-12 * theirs.prior
    return together * both / both.sum(axis=1, keepdims=True) + (1 - together) * theirs.prior


def _likelihood(bench: Bench, selections: _Selections, settings: ForecasterSettings) -> np.ndarray:
    """Return the chance of exactly these names from a party, by state and selection, up to a constant."""
    yea = (1 - settings.surprising_names) * bench.yea + settings.surprising_names * SHARES[:, None]
    who = np.log(yea) @ bench.for_it + np.log1p(-yea) @ bench.against_it
    listed = bench.for_it.sum() * np.log(selections.yeas_listed)
    listed += bench.against_it.sum() * np.log(selections.nays_listed)
    share = _silent_share(bench, yea)[:, None]
    unlisted = bench.silent.sum() * np.log1p(-share * selections.yeas_listed - (1 - share) * selections.nays_listed)
    total = who[:, None] + listed + unlisted
    if not bench.named:  # Lists often leave a whole party out, so its silence says little.
        return settings.party_left_out + (1 - settings.party_left_out) * np.exp(total)
    return _at_face_value(bench, selections, np.exp((total - total[bench.prior > 0].max()).clip(-200, 0)))


def _at_face_value(bench: Bench, selections: _Selections, likelihood: np.ndarray) -> np.ndarray:
    """Keep names that are all on one side from showing that their party is on the other, or is less united on theirs.

    Three moderates who back a bill look like rebels against their party's line. Were that believed, the other party
    would be taken for the bill's author, and gain a hundred yeas from a list that names none of its members.
    """
    are_for = bench.for_it.any()
    theirs = are_for == MOSTLY_FOR
    if (are_for and bench.against_it.any()) or not bench.prior[theirs].any():
        return likelihood
    found = likelihood @ selections.prior
    believed, inward = found.copy(), np.flatnonzero(theirs)[:: -1 if are_for else 1]
    believed[inward] = np.minimum.accumulate(found[inward])
    if bench.prior[~theirs].any():
        agreeing, contrary = (np.average(believed[half], weights=bench.prior[half]) for half in (theirs, ~theirs))
        believed[~theirs] *= min(agreeing / contrary, 1)
    return likelihood * (believed / found / believed.max())[:, None]


def _silent_share(bench: Bench, yea: np.ndarray) -> np.ndarray:
    """Return the mean chance of a yea among the members who are not listed, in each state."""
    return yea[:, bench.silent].mean(axis=1) if bench.silent.any() else SHARES


def _among_the_silent(bench: Bench, selections: _Selections, weights: np.ndarray) -> np.ndarray:
    """Turn weights by state and selection into the chance of each state among those who are not listed.

    Where most rebels have spoken, those who have not are more loyal than their party as a whole.
    """
    shares = _silent_share(bench, bench.yea)
    yeas, nays = shares[:, None] * (1 - selections.yeas_listed), (1 - shares[:, None]) * (1 - selections.nays_listed)
    state = np.interp((yeas / (yeas + nays)).ravel(), shares, np.arange(STATES))
    below, above = state.astype(int), state % 1
    chances = np.bincount(below, weights.ravel() * (1 - above), STATES + 1)
    chances += np.bincount(below + 1, weights.ravel() * above, STATES + 1)
    return chances[:STATES] / chances.sum()
