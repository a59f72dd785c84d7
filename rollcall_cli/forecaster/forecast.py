"""Applying a fitted forecaster to roll calls that it has not seen."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.data.blocs import vice_presidents_party
from rollcall_cli.data.view import positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.forecaster import ballots, leanings, precedents
from rollcall_cli.forecaster import support as first_level
from rollcall_cli.forecaster.abstention import abstention_habits
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.ballot_features import absence_features, stance_features
from rollcall_cli.forecaster.doubt import widened
from rollcall_cli.forecaster.evidence import Evidence, Features, under
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.joint import JointModel
from rollcall_cli.forecaster.learners import Trees
from rollcall_cli.forecaster.lines import Lines
from rollcall_cli.forecaster.lineups import Lineups, forecast_lineups
from rollcall_cli.forecaster.rollcall_features import describe_rollcalls
from rollcall_cli.forecaster.second_opinion import with_borrowed
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.states import levelled
from rollcall_cli.forecaster.tally import Rule
from rollcall_cli.forecaster.threads import in_parallel
from rollcall_cli.forecaster.unscheduled import HELD, Premise, Unscheduled
from rollcall_cli.models.protocol import Fit, Inputs, part
from rollcall_cli.workspace import migrations


@dataclass(frozen=True)
class Forecast:
    """Forecasts for the view's test roll calls; `index` counts within them."""

    evidence: Evidence
    fit: Fit
    support: first_level.Support
    leanings: leanings.Leanings
    lineups: Lineups | None = None  # Where many parties take sides.

    @cached_property
    def stance(self) -> Trees:
        return Trees(self.fit.arrays["stance"])

    @cached_property
    def features(self) -> Features:
        """Of every seated member, roll call by roll call."""
        return ballots.gather(
            stance_features(self.evidence, member_vectors(self.evidence, self.fit)), self.evidence.seated
        )

    @cached_property
    def _shifts(self) -> np.ndarray:
        _check_names(self.stance.names, [*self.features, *ballots.OF_COURSE])
        shifts_if = partial(
            ballots.stance_shifts, self.evidence, self.features, leanings=self.leanings, trees=self.stance
        )
        by_quadrant = in_parallel(*(partial(shifts_if, arcs) for arcs in self.support.precedents.arcs.swapaxes(0, 1)))
        return self.evidence.settings.stance_shrinkage * np.stack(by_quadrant, axis=1)

    @cached_property
    def _absence_shifts(self) -> np.ndarray:
        seated, trees = self.evidence.seated, Trees(self.fit.arrays["absence"])
        features, shifts = ballots.gather(absence_features(self.evidence), seated), np.zeros(seated.shape)
        _check_names(trees.names, list(features))
        shifts[seated] = self.evidence.settings.absence_shrinkage * trees.shifts(features)
        return shifts

    @cached_property
    def unscheduled(self) -> Unscheduled:
        return Unscheduled(self.evidence)

    @cached_property
    def _abstention_habits(self) -> np.ndarray:
        return abstention_habits(self.evidence)

    def ways(self, index: int, premise: Premise = HELD) -> Analogues:
        """Return the ways that the parties could go."""
        evidence, row, floor = self.evidence, int(self.evidence.rows[index]), self.support.analogues(index)
        doubt = float(self.support.doubt[index])
        floor = self.lineups.ways(index, floor, doubt) if self.lineups else floor
        floor = widened(floor, doubt * evidence.settings.doubt_of_unity)
        ways = self.unscheduled.ways(floor, row, premise)
        if self.lineups is None:
            return ways
        ways = self.lineups.with_abstentions(ways)
        if premise.government:
            return evidence.government.as_told(ways, evidence.history, row, premise.government)
        return ways

    def joint(self, index: int, premise: Premise = HELD) -> JointModel:
        """The one way to ask about a vote: `predict`, `upcoming` and `backtest` all count what this returns."""
        evidence, view, history = self.evidence, self.evidence.view, self.evidence.history
        row, columns = int(evidence.rows[index]), np.flatnonzero(evidence.seated[index])
        group, party, leaders = evidence.group[index, columns], view.party[row, columns], history.leaders[row]
        settings = evidence.settings

        @cache
        def wings(of: int) -> np.ndarray | None:
            found = self.leanings.wings.get(history.founders[row, of])
            return None if found is None else found.of(index, columns[group == of], settings.ally_votes)

        def allies(marked: np.ndarray) -> np.ndarray:
            """Members move together if they strayed together on similar questions, or are tied in the graph."""
            correlation = np.zeros((len(columns), marked.sum()))
            for of in np.unique(group[marked]).tolist():
                if (found := wings(of)) is not None:
                    correlation[np.ix_(group == of, group[marked] == of)] = found.T @ found[:, marked[group == of]]
            places = evidence.coordinates[columns, 1:]
            return (1 - settings.graph_share) * correlation + settings.graph_share * places @ places[marked].T

        presiding = view.period.us_congress and view.period.chamber == "senate"
        casting = vice_presidents_party(view.agenda["date"][row]) if presiding else None
        tie_breakers = party == (view.parties.index(casting) if casting in view.parties else -1)
        rule = Rule(view.agenda["threshold"][row], view.agenda["threshold_base"][row], tie_breakers, party >= 0)
        levels, shifts = self.support.absence[index], self._absence_shifts[index, columns]
        absence = levelled(np.tile(shifts, (len(levels), 1)), levels, np.ones(len(columns)))
        loyalty = self.unscheduled.loyalty(row, premise)
        if self.lineups and evidence.uses("sponsors"):
            loyalty = loyalty + settings.movers_loyalty * history.named[row]
        return JointModel(
            self.ways(index, premise),
            self._shifts[index][:, columns] + loyalty[columns],
            absence,
            group,
            party,
            leaders,
            allies,
            rule,
            self.support.absence_if_close[index],
            settings,
            self._abstention_habits[index, columns] if self.lineups else None,
        )


def forecast(inputs: Inputs, fit: Fit, memory: Features | None = None) -> Forecast:
    """`memory` is for votes not yet held; see `Evidence`."""
    view, lines = inputs.view, Lines(fit.facts["by_role"], tuple(fit.facts["parties"]))
    history = History.for_forecasts(view, lines, inputs.live, inputs.live_abstentions)
    evidence = Evidence.of(history, view.test, inputs, settings_of(fit), memory)
    weights = part(fit.arrays, "precedents")

    def look_back() -> Features:
        past = replace(evidence, rows=np.arange(view.n_train))
        facts = describe_rollcalls(past)
        arcs = precedents.recall(past, as_table(facts), weights).arcs
        return under("facts", facts) | {"arcs": arcs[past.rows, evidence.history.quadrant[past.rows]]}

    past = evidence.remembered("past", look_back)
    # Under `live`, a forecast also learns from the test period's roll calls that are not scored.
    later = evidence if inputs.live is None else replace(evidence, rows=np.arange(view.n_train, view.agenda.height))
    later = evidence if np.array_equal(later.rows, evidence.rows) else later
    facts, asked = describe_rollcalls(later), np.searchsorted(later.rows, evidence.rows)
    remembered = part(past, "facts")
    _check_names(list(remembered), list(facts))
    table = np.zeros((view.agenda.height, len(remembered)), np.float32)
    table[: view.n_train], table[later.rows] = (
        as_table(remembered),
        as_table({name: facts[name] for name in remembered}),
    )
    recalled = precedents.recall(later, table, weights)
    arcs = past["arcs"]
    if inputs.live is not None:
        arcs = np.vstack([arcs, recalled.arcs[np.arange(len(later.rows)), evidence.history.quadrant[later.rows]]])

    recalled = recalled.of(asked)
    features = first_level.features_of({name: values[asked] for name, values in facts.items()}, recalled)
    _check_names(Trees(fit.arrays["support.boosted"]).names, list(features))
    support = first_level.apply_support(evidence, features, recalled, part(fit.arrays, "support"))
    support = with_borrowed(support, evidence, part(fit.arrays, "borrowed"))
    traits = precedents.traits_of(evidence, table, np.arange(view.n_train))
    leaned = leanings.recall(evidence, traits, arcs, part(fit.arrays, "leanings"))
    return Forecast(evidence, fit, support, leaned, forecast_lineups(evidence, recalled, part(fit.arrays, "lineups")))


def settings_of(fit: Fit) -> ForecasterSettings:
    return msgspec.convert(migrations.forecaster_settings(fit.facts), ForecasterSettings)


def as_table(facts: Features) -> np.ndarray:
    return np.column_stack(list(facts.values())).astype(np.float32)


def member_vectors(evidence: Evidence, fit: Fit) -> np.ndarray | None:
    if "member_vectors" not in fit.arrays:
        return None
    place = positions(evidence.view.members["member_id"], pl.Series(fit.arrays["member_ids"]))
    return fit.arrays["member_vectors"][place] * (place >= 0)[:, None]


def _check_names(saved: list[str], made: list[str]) -> None:
    if lacking := sorted(set(saved) - set(made)):
        raise RollcallError(
            f"The saved forecaster reads {', '.join(lacking[:3])}, which this version does not make. "
            "Train it again with `rollcall train --model forecaster --force`."
        )
