"""What a paper's model would score with advantages that no forecast has. Only `reproduce` comes here.

These steps are no options of any stage, and they store nothing, so no other command can take them for a forecast.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rollcall_cli.data.as_of import reveal
from rollcall_cli.data.view import View, class_shares
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.evaluation import ballot_scores, published
from rollcall_cli.graphs.influence import agreement, agreement_counts, influence
from rollcall_cli.models.cuts import cut_order
from rollcall_cli.models.protocol import Ranking
from rollcall_cli.progress import SILENT
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.model_inputs import load_inputs, load_trained
from rollcall_cli.stages.plan import Plan
from rollcall_cli.workspace.workspace import Workspace


class ViewOfTheFuture(View):
    """A view in which the test roll calls are trained on as well. Its `choices` must have a row for each."""

    @cached_property
    def training(self) -> np.ndarray:
        return self.rows("train", "validation", "test")


def steps_with_hindsight(workspace: Workspace, evaluated: str, plan: Plan) -> dict[str, dict[str, Any]]:
    """Start from one window's `evaluate` artifact, add each advantage to those before it, and score each step."""
    window = workspace.open("evaluate", evaluated)
    lineage = workspace.ancestors(window)
    inputs, (model, fit) = load_inputs(lineage), load_trained(lineage["train"])
    view = inputs.view
    choices = reveal(load_corpus(lineage["ingest"]), view)
    future = ViewOfTheFuture(**vars(replace(view, choices=choices)))

    actual = np.where(view.veteran, choices[view.test], -1)
    baselines = {
        name: ballot_scores.score(actual, rule) for name, rule in ballot_scores.baseline_rankings(view).items()
    }

    def scores(order: Ranking, shares: np.ndarray) -> dict[str, Any]:
        predicted = cut_order(order.preference, actual >= 0, shares, plan.options("evaluate").cut)
        found = ballot_scores.score(actual, Ranking(order.preference, predicted=predicted), shares)
        return window.summary | found | {"baselines": baselines}

    order = model.rank(inputs, fit)
    steps = {published.NO_NEWCOMERS: scores(order, lineage["ratio"].table("shares").select(CLASSES).to_numpy())}

    if inputs.influence is not None:
        alike, graph = agreement(*agreement_counts(choices[future.training])), plan.options("influence")
        for label, n in ((published.LATER_GRAPH, graph.n), (published.CASE_STUDY_GRAPH, published.CASE_STUDY_N)):
            inputs = replace(inputs, influence=influence(alike, n, graph.k))
            fit = model.fit(inputs, plan.options("train"), SILENT)
            order = model.rank(inputs, fit)
            steps[label] = scores(order, model.ratio(inputs, fit, plan.options("ratio"), SILENT).shares)

    learned = model.ratio(replace(inputs, view=future), fit, plan.options("ratio"), SILENT).shares
    steps[published.TEST_TALLIES] = scores(order, learned)
    steps[published.TRUE_SHARES] = scores(order, class_shares(actual)) | {"oracle": True}
    return steps
