"""The forecaster behind the vote-model protocol."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import vice_presidents_party
from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.errors import RollcallError
from rollcall_cli.forecaster import ballots, leanings, precedents
from rollcall_cli.forecaster import support as first_level
from rollcall_cli.forecaster.ballot_features import absence_features, stance_features
from rollcall_cli.forecaster.evidence import Evidence, Features, part, under
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.joint import Given, JointModel, levelled
from rollcall_cli.forecaster.learners import Trees
from rollcall_cli.forecaster.lines import Lines
from rollcall_cli.forecaster.rollcall_features import describe_rollcalls
from rollcall_cli.forecaster.tally import Rule
from rollcall_cli.forecaster.unscheduled import HELD, Premise, Unscheduled
from rollcall_cli.forecaster.word_vectors import fit_lexicon
from rollcall_cli.models.protocol import Fit, Inputs, Ranking, Shares, load_model, mean_shares
from rollcall_cli.options import RatioOptions, TrainOptions
from rollcall_cli.progress import Reporter

DESIGN = 5  # raise it when a saved model would be misread
_SHOWN = 5
_STANCE_SHRINKAGE = 0.95
_ABSENCE_SHRINKAGE = 0.9


@dataclass(frozen=True)
class Forecast:
    """Forecasts for the view's test roll calls; `index` counts within them."""

    evidence: Evidence
    fit: Fit
    support: first_level.Support
    leanings: leanings.Leanings

    @cached_property
    def stance(self) -> Trees:
        return Trees(self.fit.arrays["stance"])

    @cached_property
    def features(self) -> Features:
        """Of every seated member, roll call by roll call."""
        return ballots.gather(stance_features(self.evidence, _vectors(self.evidence, self.fit)), self.evidence.seated)

    @cached_property
    def _shifts(self) -> np.ndarray:
        _check_names(self.stance, [*self.features, *ballots.OF_COURSE])
        by_quadrant = [
            ballots.stance_shifts(self.evidence, self.features, arcs, self.leanings, self.stance)
            for arcs in self.support.precedents.arcs.swapaxes(0, 1)
        ]
        return _STANCE_SHRINKAGE * np.stack(by_quadrant, axis=1)

    @cached_property
    def _absence_shifts(self) -> np.ndarray:
        seated, trees = self.evidence.seated, Trees(self.fit.arrays["absence"])
        features, shifts = ballots.gather(absence_features(self.evidence), seated), np.zeros(seated.shape)
        _check_names(trees, list(features))
        shifts[seated] = _ABSENCE_SHRINKAGE * trees.shifts(features)
        return shifts

    @cached_property
    def unscheduled(self) -> Unscheduled:
        return Unscheduled(self.evidence)

    def joint(self, index: int, premise: Premise = HELD) -> JointModel:
        """The one way to ask about a vote: `predict`, `upcoming` and `backtest` all count what this returns."""
        evidence, view, history = self.evidence, self.evidence.view, self.evidence.history
        row, columns = int(evidence.rows[index]), np.flatnonzero(evidence.seated[index])
        group, party, leaders = evidence.group[index, columns], view.party[row, columns], history.leaders[row]

        @cache
        def wings(of: int) -> np.ndarray | None:
            found = self.leanings.wings.get(leaders[of])
            return None if found is None else found.of(index, columns[group == of])

        def allies(marked: np.ndarray) -> np.ndarray:
            correlation = np.zeros((len(columns), marked.sum()))
            for of in np.unique(group[marked]).tolist():
                if (found := wings(of)) is not None:
                    correlation[np.ix_(group == of, group[marked] == of)] = found.T @ found[:, marked[group == of]]
            return correlation

        presiding = view.period.us_congress and view.period.chamber == "senate"
        casting = vice_presidents_party(view.agenda["date"][row]) if presiding else None
        tie_breakers = party == (view.parties.index(casting) if casting in view.parties else -1)
        rule = Rule(view.agenda["threshold"][row], view.agenda["threshold_base"][row], tie_breakers, party >= 0)
        levels, shifts = self.support.absence[index], self._absence_shifts[index, columns]
        absence = levelled(np.tile(shifts, (len(levels), 1)), levels, np.ones(len(columns)))
        analogues = self.unscheduled.ways(self.support.analogues(index), row, premise)
        return JointModel(
            analogues,
            self._shifts[index][:, columns],
            absence,
            group,
            party,
            leaders,
            allies,
            rule,
            self.support.absence_if_close[index],
        )


def forecast(inputs: Inputs, fit: Fit, memory: Features | None = None) -> Forecast:
    """`memory` is for votes not yet held; see `Evidence`."""
    view, lines = inputs.view, Lines(fit.facts["by_role"], tuple(fit.facts["parties"]))
    history = History.for_forecasts(view, lines, inputs.live)
    evidence = Evidence.of(history, view.test, fit.facts["without"], part(fit.arrays, "lexicon"), memory)
    weights = part(fit.arrays, "precedents")

    def look_back() -> Features:
        past = replace(evidence, rows=np.arange(view.n_train))
        facts = describe_rollcalls(past)
        arcs = precedents.recall(past, _table(facts), weights).arcs
        return {"facts": _table(facts), "arcs": arcs[past.rows, evidence.history.quadrant[past.rows]]}

    past = evidence.remembered("past", look_back)
    # Under `live`, a forecast also learns from the test period's roll calls that are not scored.
    later = evidence if inputs.live is None else replace(evidence, rows=np.arange(view.n_train, view.agenda.height))
    later = evidence if np.array_equal(later.rows, evidence.rows) else later
    facts, asked = describe_rollcalls(later), np.searchsorted(later.rows, evidence.rows)
    table = np.zeros((view.agenda.height, len(facts)), np.float32)
    table[: view.n_train], table[later.rows] = past["facts"], _table(facts)
    recalled = precedents.recall(later, table, weights)
    arcs = past["arcs"]
    if inputs.live is not None:
        arcs = np.vstack([arcs, recalled.arcs[np.arange(len(later.rows)), evidence.history.quadrant[later.rows]]])

    recalled = recalled.of(asked)
    features = first_level.features_of({name: values[asked] for name, values in facts.items()}, recalled)
    _check_names(Trees(fit.arrays["support.boosted"]), list(features))
    support = first_level.apply_support(evidence, features, recalled, part(fit.arrays, "support"))
    traits = precedents.traits_of(evidence, table, np.arange(view.n_train))
    return Forecast(evidence, fit, support, leanings.recall(evidence, traits, arcs, fit.arrays["leanings"]))


def _table(facts: Features) -> np.ndarray:
    return np.column_stack(list(facts.values())).astype(np.float32)


def _vectors(evidence: Evidence, fit: Fit) -> np.ndarray | None:
    if "member_vectors" not in fit.arrays:
        return None
    place = positions(evidence.view.members["member_id"], pl.Series(fit.arrays["member_ids"]))
    return fit.arrays["member_vectors"][place] * (place >= 0)[:, None]


def _check_names(trees: Trees, names: list[str]) -> None:
    if lacking := sorted(set(trees.names) - set(names)):
        raise RollcallError(
            f"The saved forecaster reads {', '.join(lacking[:3])}, which this version does not make. "
            "Train it again with `rollcall train --model forecaster --force`."
        )


class Forecaster:
    takes_known = True

    def fit(self, inputs: Inputs, options: TrainOptions, reporter: Reporter) -> Fit:
        view, lines = inputs.view, Lines.of(inputs.view)
        facts = {"design": DESIGN, "by_role": lines.by_role, "parties": list(lines.named)}
        fit = Fit({}, facts | {"without": sorted(set(options.without))})
        if options.graph_model:
            graph_model = load_model("influence-gcn").fit(inputs, replace(options, model="influence-gcn"), reporter)
            fit.arrays["member_vectors"] = graph_model.arrays["member_vectors"][view.veteran]
            fit.arrays["member_ids"] = view.members["member_id"].filter(view.veteran).to_numpy().astype(str)
            fit.environment = graph_model.environment
        history = History.for_training(view, lines, options.seed)
        lexicon = fit_lexicon(view)
        evidence = Evidence.of(history, history.held, options.without, lexicon)

        reporter.note(f"Fitting each party's support on {view.n_train:,} roll calls…")
        described = describe_rollcalls(evidence)
        table = _table(described)
        weights = precedents.fit_precedents(evidence, table)
        recalled = precedents.recall(evidence, table, weights)
        support = first_level.fit_support(
            evidence, first_level.features_of(described, recalled), recalled, options.seed
        )

        reporter.note("Fitting each member's ballot…")
        arcs, traits = support["forecast"], precedents.traits_of(evidence, table, history.held)
        ways = leanings.fit_leanings(evidence, traits, arcs)
        columns = stance_features(evidence, _vectors(evidence, fit))
        members = {
            "stance": ballots.fit_stance(
                evidence, columns, arcs, leanings.recall(evidence, traits, arcs, ways), options.seed
            ),
            "absence": ballots.fit_absence(evidence, absence_features(evidence), options.seed),
        }
        fit.arrays |= under("precedents", weights) | under("support", support) | {"leanings": ways}
        fit.arrays |= under("lexicon", lexicon) | {name: trees.saved for name, trees in members.items()}
        levels = {"roll call": Trees(support["boosted"])} | members
        fit.facts["features"] = {level: trees.names for level, trees in levels.items()}
        fit.summary["importance"] = [
            {"level": level, "feature": feature, "gain": gain}
            for level, trees in levels.items()
            for feature, gain in list(trees.gains().items())[:_SHOWN]
        ]
        return fit

    def _counted(self, inputs: Inputs, fit: Fit) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the probabilities by roll call, member and class, and the tallies' columns."""
        if "counted" in fit.scratch:
            return fit.scratch["counted"]
        made, known = forecast(inputs, self._current(inputs, fit)), inputs.known
        probabilities, tallies = np.zeros((*made.evidence.seated.shape, 3), np.float32), []
        for index, seated in enumerate(made.evidence.seated):
            given = None
            if known is not None:
                pins, leaning, absent = (marks[index, seated] for marks in (known.pins, known.leaning, known.absent))
                given = Given(known.positions[index], pins, leaning, absent, known.pins_are)
            count = made.joint(index).count(given)
            probabilities[index, seated] = count.probabilities
            tallies.append(count.tally)
        columns = {name: np.array([getattr(tally, name) for tally in tallies]) for name in ("low", "high", "p_pass")}
        expected = probabilities[..., YEA].sum(axis=1, dtype=np.float64)
        fit.scratch["counted"] = probabilities, {"expected_yeas": expected} | columns
        return fit.scratch["counted"]

    def _current(self, inputs: Inputs, fit: Fit) -> Fit:
        if fit.facts.get("design") == DESIGN:
            return fit
        inputs.reporter.warn(
            "The saved forecaster is from another version of rollcall, so it is trained again for this run. "
            "`rollcall train --model forecaster` keeps a new one."
        )
        options = TrainOptions(model="forecaster", without=tuple(fit.facts.get("without", ())))
        return self.fit(Inputs(inputs.view), options, inputs.reporter)

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking:
        probabilities = self._counted(inputs, fit)[0]
        return Ranking(probabilities[..., YEA] / np.maximum(1 - probabilities[..., NOT_VOTING], 1e-9), probabilities)

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares:
        probabilities, tallies = self._counted(inputs, fit)
        return Shares(mean_shares(probabilities, inputs.view.seated[inputs.view.test]), tallies)
