"""The forecaster behind the vote-model protocol."""

from dataclasses import fields, replace

import numpy as np

from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.forecaster import ballots, leanings, precedents
from rollcall_cli.forecaster import support as first_level
from rollcall_cli.forecaster.ballot_features import absence_features, stance_features
from rollcall_cli.forecaster.evidence import Evidence, under
from rollcall_cli.forecaster.forecast import as_table, forecast, member_vectors, settings_of
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.joint import KnownArrays
from rollcall_cli.forecaster.learners import Trees
from rollcall_cli.forecaster.lines import Lines
from rollcall_cli.forecaster.lineups import fit_lineups
from rollcall_cli.forecaster.rollcall_features import describe_rollcalls
from rollcall_cli.forecaster.second_opinion import fit_borrowed
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.threads import in_parallel
from rollcall_cli.models.protocol import Fit, Inputs, Ranking, Shares, load_model, mean_shares
from rollcall_cli.options import RatioOptions, TrainOptions
from rollcall_cli.progress import Reporter

DESIGN = 8  # Raise it when a saved model would be misread.
_FEATURES_SHOWN = 5


class Forecaster:
    takes_known = True

    def fit(self, inputs: Inputs, options: TrainOptions, reporter: Reporter) -> Fit:
        view, lines = inputs.view, Lines.of(inputs.view)
        facts = {"design": DESIGN, "by_role": lines.by_role, "parties": list(lines.named)}
        fit = Fit(
            {}, facts | {"settings": {each.name: getattr(options, each.name) for each in fields(ForecasterSettings)}}
        )
        if options.graph_model:
            graph_model = load_model("influence-gcn").fit(inputs, replace(options, model="influence-gcn"), reporter)
            fit.arrays["member_vectors"] = graph_model.arrays["member_vectors"][view.veteran]
            fit.arrays["member_ids"] = view.members["member_id"].filter(view.veteran).to_numpy().astype(str)
            fit.environment = graph_model.environment
        history = History.for_training(view, lines, options.seed)
        evidence = Evidence.of(history, history.held, inputs, options)

        reporter.note(f"Fitting each party's support on {view.n_train:,} roll calls…")
        described = describe_rollcalls(evidence)
        table = as_table(described)
        weights = precedents.fit_precedents(evidence, table)
        recalled = precedents.recall(evidence, table, weights)

        reporter.note("Fitting each member's ballot…")
        arcs, traits = (
            recalled.arcs[history.held, history.quadrant],
            precedents.traits_of(evidence, table, history.held),
        )
        ways = leanings.fit_leanings(evidence, traits, arcs)
        leaned, columns = (
            leanings.recall(evidence, traits, arcs, ways),
            stance_features(evidence, member_vectors(evidence, fit)),
        )
        stance, absence, support, borrowed, lineups = in_parallel(
            lambda: ballots.fit_stance(evidence, columns, arcs, leaned),
            lambda: ballots.fit_absence(evidence, absence_features(evidence)),
            lambda: first_level.fit_support(evidence, first_level.features_of(described, recalled), recalled),
            lambda: fit_borrowed(evidence),
            lambda: fit_lineups(evidence, recalled),
        )
        members = {"stance": stance, "absence": absence}
        fit.arrays |= under("precedents", weights) | under("support", support) | under("leanings", ways)
        fit.arrays |= under("borrowed", borrowed) | {name: trees.saved for name, trees in members.items()}
        fit.arrays |= under("lineups", lineups)
        levels = {"roll call": Trees(support["boosted"])} | members
        fit.facts["features"] = {level: trees.names for level, trees in levels.items()}
        fit.summary["importance"] = [
            {"level": level, "feature": feature, "gain": gain}
            for level, trees in levels.items()
            for feature, gain in list(trees.gains().items())[:_FEATURES_SHOWN]
        ]
        return fit

    def _counted(self, inputs: Inputs, fit: Fit) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the probabilities by roll call, member and class, and the tallies' columns."""
        if "counted" in fit.scratch:
            return fit.scratch["counted"]
        made, known = forecast(inputs, self._current(inputs, fit)), inputs.known
        probabilities, tallies = np.zeros((*made.evidence.seated.shape, 3), np.float32), []
        for index, seated in enumerate(made.evidence.seated):
            count = made.joint(index).count(KnownArrays.of(known, index, seated) if known else None)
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
        options = TrainOptions(model="forecaster", without=settings_of(fit).without)
        return self.fit(replace(inputs, live=None, known=None), options, inputs.reporter)

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking:
        probabilities = self._counted(inputs, fit)[0]
        return Ranking(probabilities[..., YEA] / np.maximum(1 - probabilities[..., NOT_VOTING], 1e-9), probabilities)

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares:
        probabilities, tallies = self._counted(inputs, fit)
        return Shares(mean_shares(probabilities, inputs.view.seated[inputs.view.test]), tallies)
